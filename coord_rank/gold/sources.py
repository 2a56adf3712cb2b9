"""Names for the span models' sources of examples, and for sets of them."""

LABELLED = "labelled"  # the data folder's labelled lists
CONTRASTS, MORE_CONTRASTS = "contrasts", "contrasts-more"  # our own
LABELLED_SETS = (LABELLED, CONTRASTS, MORE_CONTRASTS)
OWN_LABELS, UNLABELLED = "own", "unlabelled"  # the files of --labelled and of --unlabelled
MIXTURES = {
    "english": ("genia", "craft", "ewt", "masc"),
    "all": ("genia", "craft", "ewt", "gum", "masc", "masc-full", "mctb"),
}
WEIGHED = (*MIXTURES["all"][:-1], "ptb", "sample", *LABELLED_SETS, OWN_LABELS, UNLABELLED)
