"""What the papers say beside their headline figures, each tested on one seed."""

from collections.abc import Iterator

import numpy as np

from eval.bootstrap import Difference, paired
from eval.records import Record, Records, by_sentence
from eval.tables.cells import CORPUS_NAMES, NOT_RUN, PUBLISHED, counts, figure, published, table
from eval.tables.paper_2016 import COMPONENTS, beta_folds, beta_recall
from eval.tables.paper_2017 import found_by_one

Row = tuple[str, float | None, Difference | None]


def _whole_phrases(folds: list[Record]) -> Difference | None:
    if not folds:
        return None
    before, after = (
        np.concatenate([by_sentence(counts(fold, "test", system, "marked")) for fold in folds])
        for system in ("1-best", "ranker")
    )
    return paired([before], [after], "recall")


def _on_dev(before: Record | None, after: Record | None) -> Difference | None:
    if not (before and after):
        return None
    first, second = (by_sentence(counts(run, "dev", "ranker", "inner")) for run in (before, after))
    return paired([first], [second])


def _features(records: Records, corpus: str) -> Difference | None:
    """The share of arcs with a feature, among those that each parser alone finds."""
    if not (arcs := found_by_one(records, corpus)):
        return None
    before, after = (
        np.array([(bool(features), 1, 1) if by == name else (0, 0, 0) for by, features in arcs])
        for name in ("plain", "sconj")
    )
    return paired([before], [after], "recall")


def lesser_claims(records: Records) -> Iterator[Row]:
    beta = PUBLISHED["2016-3"]
    yield (
        "2016, Table 3, whole phrases: ranker over our 1-best (published: over Hara et al.)",
        beta["Ranker"] - beta["Hara et al. 2009"],
        _whole_phrases(beta_folds(records)),
    )
    joint, pos = (records.get(f"2016-genia-{name}") for name in ("ranker-1", "joint-pos"))
    alone = filter(None, (records.get(f"2016-genia-{name}") for name in COMPONENTS.values()))
    best = max(alone, key=lambda run: figure(run, "dev", "ranker", "inner"), default=None)
    yield "2016, Table 4, dev: the joint model over its best component", None, _on_dev(best, joint)
    yield "2016, §4.1, dev: symmetry by paths over symmetry by POS", None, _on_dev(pos, joint)
    sconj, plain = PUBLISHED["2017-5"]["Total"]
    for corpus in ("ewt", "craft"):
        yield (
            f"2017, §5, {CORPUS_NAMES[corpus]} dev: arcs that only S_conj finds have a feature "
            "more often",
            sconj - plain,
            _features(records, corpus),
        )


def sections(records: Records) -> Iterator[str]:
    yield table(
        ["Lesser claim, one seed", "Published gain", "Our gain [95% interval]", "Verdict"],
        (
            [
                title, published(theirs and f"{theirs:+.2f}"), ours or NOT_RUN,
                ours.verdict if ours else NOT_RUN,
            ]
            for title, theirs, ours in lesser_claims(records)
        ),
    )  # fmt: skip
    folds, beta = beta_folds(records), PUBLISHED["2016-3"]
    recall = f"{beta_recall(folds, 'ranker'):.2f}" if folds else NOT_RUN
    yield (
        "The gain over Hara et al. itself is untested, for want of their data. The ranker's recall "
        f"on our stand-in is {recall}, beside their {published(beta['Hara et al. 2009'])} and the "
        f"paper's {published(beta['Ranker'])}. The intervals for §5 resample arcs, not sentences."
    )
