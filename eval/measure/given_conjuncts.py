"""The built-in parser on EWT's bare tokens, alone and with the lists of `coord_rank`'s default."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import coord_rank
from bist_conj.annotator import Annotator
from bist_conj.data import Treebank
from bist_conj.given_lists import GivenLists
from bist_conj.metrics import corpus_counts
from bist_conj.model import load_predictor
from eval.records import Record
from repro.corpora.conll import BLANK, UPOS, XPOS, ConllSentence

THRESHOLDS = (0.0, 0.2, 0.4, 0.6, 0.8)  # tried on dev alone


def score_split(
    annotator: Annotator,
    gold: Sequence[ConllSentence],
    records: Sequence[Record],
    thresholds: Sequence[float],
) -> Record:
    """Each threshold is a system, beside `alone`."""
    bare = [s.with_columns(dict.fromkeys((UPOS, XPOS), [BLANK] * len(s))) for s in gold]
    tagged = list(annotator.annotate(bare))
    systems, lists = {"alone": corpus_counts(tagged, gold)}, {}
    for threshold in thresholds:
        given = GivenLists(records, threshold)
        trees = annotator.annotate(tagged, (given.select(sentence).kept for sentence in tagged))
        systems[str(threshold)] = corpus_counts(list(trees), gold)
        lists[str(threshold)] = asdict(given.tally)
    return {"systems": systems, "lists": lists}


def built_in(folder: Path, min_score: float) -> Record:
    annotator, finder, splits = load_predictor().annotator, coord_rank.load(), {}
    for name, thresholds in (("dev", sorted({*THRESHOLDS, min_score})), ("test", [min_score])):
        gold = Treebank.of_corpus("ewt", name).sentences
        found = finder.predict("".join(map(str, gold)), input="conll")
        records = [analysis.to_dict() for analysis in found]
        splits[name] = score_split(annotator, gold, records, thresholds)
    return {"splits": splits}
