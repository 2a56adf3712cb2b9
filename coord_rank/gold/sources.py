"""Names for sets of corpora."""

MIXTURES = {
    "english": ("genia", "craft", "ewt", "masc"),
    "all": ("genia", "craft", "ewt", "gum", "masc", "masc-full", "mctb"),
}
