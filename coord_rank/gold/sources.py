"""Names for the span models' sources of examples, and for sets of them."""

LABELLED, CONTRASTS = "labelled", "contrasts"  # the data folder's labelled lists, and our own
OWN_LABELS, UNLABELLED = "own", "unlabelled"  # the files of --labelled and of --unlabelled
MIXTURES = {
    "english": ("genia", "craft", "ewt", "masc"),
    "all": ("genia", "craft", "ewt", "gum", "masc", "masc-full", "mctb"),
}
WEIGHED = (*MIXTURES["all"][:-1], "ptb", "sample", LABELLED, CONTRASTS, OWN_LABELS, UNLABELLED)
