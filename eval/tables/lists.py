"""The product against the labelled lists."""

from collections.abc import Iterator

from eval.bootstrap import paired
from eval.records import Record, Records, by_sentence
from eval.tables.cells import NOT_RUN, counts, table
from repro.scores import Counts, percent

MODELS = ("english", "english-large")
_SPLITS = ("dev", "test")
_FIGURES = ("Conjuncts", "Readings", "Split precision", "Split recall")
_BANDS = {"Under 0.5": (0, 5), "0.5 to 0.7": (5, 7), "0.7 to 0.9": (7, 9), "0.9 to 1": (9, 10)}


def precision_and_recall(scores: Record, sound: int, split: int) -> tuple[float, float]:
    return percent(sound, split), percent(sound, scores["splittable"])


def _row(scores: Record) -> list[str]:
    shares = [percent(scores[name], scores["lists"]) for name in ("conjuncts", "readings")]
    return [f"{x:.1f}" for x in (*shares, *precision_and_recall(scores, *scores["default"]))]


def _denial(run: Record) -> str:
    names = "denied right", "denied found", "denied"
    return f"{Counts(*(sum(run[split][name] for split in _SPLITS) for name in names)).f1:.1f}"


def _band(run: Record | None, first: int, last: int) -> str:
    if not run:
        return NOT_RUN
    size, scores, right = map(sum, zip(*run["test"]["calibration"][first:last]))
    return f"{percent(right, size):.0f}% of {size}, at {scores / size:.2f}" if size else "–"


def _corrections(run: Record | None) -> Iterator[str]:
    yield "### What 300 labels buy"
    if not run:
        yield NOT_RUN.capitalize() + "."
        return
    yield (
        f"`english` before and after [`--labelled`](docs/labelling.md), with its default settings, "
        f"on {run['labels']} lists, the first in MCTB's trees of law. They give conjuncts and no "
        "readings. The first column is on the rest of that genre, from raw text, and the others "
        "show what changes elsewhere, on the labelled dev set. One run."
    )
    law = {name: by_sentence(counts(run, name, "raw", "inner")) for name in ("before", "after")}
    yield table(
        ["Model", "Law, inner F1", *_FIGURES],
        (
            [name.title(), f"{Counts(*rows.sum(axis=0)).f1:.1f}", *_row(run["lists"][name])]
            for name, rows in law.items()
        ),
    )
    yield f"The gain on law is {paired([law['before']], [law['after']], 'f1')}."


def sections(records: Records) -> Iterator[str]:
    runs = {name: records.get(f"lists-{name}") for name in MODELS}
    yield "## What a list means"
    yield (
        "From raw text, against [model-labelled lists](docs/corpora.md#labelled-lists) of sixteen "
        "genres, about 720 in each set. A list's conjuncts must all be right, but for punctuation, "
        "articles and connectives at their edges. A split is sound if they are, and the label is "
        "`each` or `respectively`. Precision and recall are of the lists that `--split` takes with "
        "no other option. Its threshold was chosen on dev. The labels began as the answers of "
        "release 0.1.0's default, which favours models like it. `denied` is over both sets. "
        "`english` was chosen on dev over the model of its first round of distillation, which had "
        "been scored on test too."
    )
    header = *_FIGURES, "`denied` F1"
    rows = [
        [f"`{name}`", split, *_row(run[split]), _denial(run) if split == "test" else ""]
        if run
        else [f"`{name}`", split, *[NOT_RUN] * len(header)]
        for name, run in runs.items()
        for split in _SPLITS
    ]
    yield table(["Model", "Set", *header], rows)
    yield "![Split precision against recall on the test set](docs/split-precision.png)"
    yield (
        "On test with `--min-score 0`, the share of statements that are sound, by their `score`, "
        "with their number and mean score. Each sentence gives its first."
    )
    yield table(
        ["Score", *(f"`{name}`" for name in runs)],
        ([title, *(_band(run, *bins) for run in runs.values())] for title, bins in _BANDS.items()),
    )
    yield from _corrections(records.get("corrections"))
