"""Our span models, beside the 2016 system and spaCy."""

from collections.abc import Iterator, Sequence

import numpy as np

from coord_rank.spans.calibration import LEAST_PRECISION, calibration_error
from eval.bootstrap import paired
from eval.records import Record, Records, by_sentence
from eval.span_jobs import AVERAGED, DISTILLED, DISTILLED_AGAIN, MADE_BY, RAW_CORPORA
from eval.tables.cells import CORPUS_NAMES, NOT_RUN, PUBLISHED, cell, counts, published, table
from repro.corpora.named import MCTB_GENRES
from repro.scores import Counts, percent

RAW_SYSTEMS = {
    "coord_rank english": "raw-english",
    "coord_rank english-large": "raw-english-large",
    "coord_rank genia": "raw-genia",
    "spaCy with the rule": "raw-spacy",
}
_MEASURES = ("inner", "exact", "whole")
_TYPES = ("NP", "VP", "S", "ADJP", "PP", "SBAR", "UCP", "ADVP")

# A column is a title, the test sets that it pools, a measure and a figure.
Column = tuple[str, Sequence[str], str, str]
_UNSEEN: Column = ("MCTB recall", MCTB_GENRES, "alike", "recall")
_MAIN: list[Column] = [
    _UNSEEN,
    *((f"{CORPUS_NAMES[c]} F1", [c], "inner", "f1") for c in RAW_CORPORA),
]


def _rows(run: Record, column: Column) -> np.ndarray:
    _, sets, measure, _ = column
    return np.vstack([by_sentence(counts(run, f"{name} raw", "raw", measure)) for name in sets])


def _score(run: Record | None, column: Column, interval: bool = False) -> str:
    if not run:
        return NOT_RUN
    rows, figure = _rows(run, column), column[3]
    if not interval:
        return f"{getattr(Counts(*rows.sum(axis=0)), figure):.2f}"
    found = paired([np.zeros_like(rows)], [rows], figure)
    return f"{found.gain:.2f} [{found.low:.1f}, {found.high:.1f}]"


def _systems_table(records: Records, columns: Sequence[Column], interval: bool) -> str:
    return table(
        ["System", *(column[0] for column in columns)],
        (
            [name, *(_score(records.get(job), column, interval) for column in columns)]
            for name, job in RAW_SYSTEMS.items()
        ),
    )


def headline(records: Records) -> Iterator[str]:
    """For the first screen."""
    yield (
        "Both nearest conjuncts exactly right, from raw text, on the test sets. `english` is the "
        "default. MCTB is a treebank of five genres that no system was trained on; its column "
        "counts the coordinations of like phrases ([method](#from-raw-text-on-the-test-sets))."
    )
    yield _systems_table(records, _MAIN, interval=True)


def _type_recall(run: Record | None, kind: str) -> str:
    if not run:
        return NOT_RUN
    rows = [split["types"].get(kind, (0, 0)) for split in run["splits"].values()]
    return f"{percent(*map(sum, zip(*rows))):.1f}"


def _from_raw_text(records: Records) -> Iterator[str]:
    yield "### From raw text, on the test sets"
    yield (
        "Each system is given one detokenized sentence at a time and finds its own tokens; a "
        "boundary is right if it falls on the gold character. Only *and*, *or*, *but* and *nor* "
        "count. A gold conjunct is accepted as given, or repaired: with its brackets balanced and "
        "an opening connective left out. "
        "`genia` is the 2016 system, and the spaCy row is `en_core_web_sm` with the rule in "
        "`eval/spacy_baseline.py`. Each system was trained once, so its 95% interval covers the "
        "choice of sentences alone."
    )
    yield (
        "On MCTB the figure is recall, among the coordinations that join two phrases of one "
        "category, where no treebank's conventions matter, ignoring punctuation at a conjunct's "
        "edges. By genre:"
    )
    genres = [(genre.title(), [genre], "alike", "recall") for genre in MCTB_GENRES]
    yield _systems_table(records, genres, interval=True)
    yield (
        "On the other corpora the first screen has inner F1. *Exact* F1 asks for every conjunct, "
        "*whole* F1 for the phrase's two ends, and *inner as given* accepts gold only as given:"
    )
    further = {"exact": "exact", "whole": "whole", "inner unmended": "inner as given"}
    others = [
        (f"{CORPUS_NAMES[c]} {further[m]}", [c], m, "f1") for c in RAW_CORPORA for m in further
    ]
    yield _systems_table(records, others, interval=False)
    yield "Inner recall by gold type, over all the test sets together:"
    yield table(
        ["System", *_TYPES],
        (
            [name, *(_type_recall(records.get(job), kind) for kind in _TYPES)]
            for name, job in RAW_SYSTEMS.items()
        ),
    )


def _dev_rows(run: Record, system: str, splits: Sequence[str]) -> np.ndarray:
    return np.vstack([by_sentence(counts(run, split, system, "inner")) for split in splits])


def _dev_changes(before: tuple[Record, str], after: tuple[Record, str]) -> Iterator[str]:
    """On MCTB, and on all the dev sets. Each side is a run and one of its systems."""
    for splits in (["mctb dev"], list(after[0]["splits"])):
        old, new = (_dev_rows(*side, splits) for side in (before, after))
        yield f"{Counts(*new.sum(axis=0)).f1:.2f}"
        yield str(paired([old], [new], "f1"))


def _distillation(records: Records) -> Iterator[str]:
    yield "### What distillation adds, and what int8 costs"
    run, again, mean = map(records.get, (DISTILLED, DISTILLED_AGAIN, AVERAGED))
    if not run or not again or not mean:
        yield NOT_RUN.capitalize() + "."
        return
    yield (
        "In each round the teacher labelled the sentences that the student then found hardest: "
        f"first {run['labelled_words']:,} tokens, from {run['text_words']:,} words of plain text, "
        f"and then {again['labelled_words']:,}, from {again['text_words']:,} of those words. A "
        "gain includes that of meeting the gold again. `english` is the mean of the two rounds' "
        "weights. Inner F1 on dev, on gold tokens:"
    )
    steps = {
        "The first round, over gold alone": ((run, "start"), (run, "spans")),
        "The second round, over the first": ((again, "start"), (again, "spans")),
        "Their mean, over the first": ((again, "start"), (mean, "spans")),
        "The second round in int8, over float32": ((again, "float"), (again, "spans")),
    }
    yield table(
        ["Step", "MCTB", "Gain", "All dev sets", "Gain"],
        ([step, *_dev_changes(*sides)] for step, sides in steps.items()),
    )


def _joiner_cell(run: Record, kind: str) -> str:
    found = Counts(*run["by_joiner"][kind])
    state = "on" if kind in run["joiners"]["on"] else "off"
    return f"{found.precision:.1f} / {found.recall:.1f}, {state}"


def _joiners(records: Records) -> Iterator[str]:
    yield "### By joiner, on dev"
    runs = {name: run for name, job in MADE_BY.items() if (run := records.get(job))}
    if not runs:
        yield NOT_RUN.capitalize() + "."
        return
    yield (
        "Inner precision / recall on gold tokens, over the dev sets of Genia, CRAFT, MASC, the "
        "rest of MASC and MCTB, ignoring punctuation at a conjunct's edges. Beyond the papers' "
        f"four, a joiner is on by default if its precision here reaches {LEAST_PRECISION}%."
    )
    gold = next(iter(runs.values()))["by_joiner"]
    yield table(
        ["Joiner", "Gold", *(f"`{name}`" for name in runs)],
        (
            [f"`{kind}`", f"{size:,}", *(_joiner_cell(run, kind) for run in runs.values())]
            for kind, (_, _, size) in gold.items()
        ),
    )


def _calibration(records: Records) -> Iterator[str]:
    yield "### Calibration, on MCTB dev"
    names = "english", "english-large"
    runs = {name: run["calibration"] for name in names if (run := records.get(f"raw-{name}"))}
    if not runs:
        yield NOT_RUN.capitalize() + "."
        return
    yield (
        "From raw text: the share of answers whose nearest conjuncts are right, by `score`, with "
        "their number. The one parameter, a temperature, was fitted on these sentences too."
    )

    def share(size: int, scores: float, right: float) -> str:
        return f"{percent(right, size):.0f}% of {size}" if size else "–"

    by_score = [
        [f"{n / 10:.1f} to {(n + 1) / 10:.1f}", *(share(*bins[n]) for bins in runs.values())]
        for n in range(10)
    ]
    errors = (f"{calibration_error(bins):.1f}" for bins in runs.values())
    yield table(
        ["Score", *(f"`{name}`" for name in runs)],
        [*by_score, ["Expected calibration error, in points", *errors]],
    )


def _on_genia(records: Records) -> Iterator[str]:
    yield "### Trained on Genia alone, on Genia's own tokens"
    yield "F1, one seed. The BiLSTM span model also reads general-English word vectors."
    rows = [
        ("BiLSTM span model", "spans-genia", "spans"),
        ("2016 ranker", "2016-genia-ranker-1", "ranker"),
    ]
    columns = [(split, measure) for split in ("dev", "test") for measure in _MEASURES]
    yield table(
        ["System", *(f"{split.title()} {measure}" for split, measure in columns)],
        (
            [title, *(cell(records.get(job), s, system, m) for s, m in columns)]
            for title, job, system in rows
        ),
    )


def _best_published() -> Iterator[str]:
    yield "### The best published scores on this task"
    yield (
        "None is comparable with ours. We lack the Penn Treebank, and Genia Beta is scored in "
        "five folds, with gold tokens, on the phrases that its trees mark."
    )
    rows = PUBLISHED["best"]["rows"]
    yield table(
        ["System", "Corpus and measure", "Published"],
        ([system, data, published(score)] for system, data, score in rows),
    )


def sections(records: Records) -> Iterator[str]:
    yield from _from_raw_text(records)
    yield from _distillation(records)
    yield from _joiners(records)
    yield from _calibration(records)
    yield from _on_genia(records)
    yield from _best_published()
