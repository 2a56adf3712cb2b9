"""The benchmarks."""

import json
from collections.abc import Iterator
from pathlib import Path

from eval.measure.bench import PEER, PREDICTORS
from eval.records import Record, Records
from eval.tables.cells import NOT_RUN, table

_COLUMNS = ("Words", "Seconds", "Words per CPU second, with start-up", "Peak MB")
_PARTS = {
    "predict": (
        "Prediction",
        "On one core, all in one run. The first table is derived from the second: the first "
        "answer is a whole command on one sentence, and the speed is that on the longest input, "
        "less that start-up. The text mixes Genia, CRAFT and EWT; `bist_conj` reads EWT's "
        "training set, with its tags. spaCy's is `en_core_web_sm`, and runs without PyTorch, "
        "which it does not need.",
    ),
    "scale": (
        "Long inputs",
        "`coord_rank` with `english`, with `--jobs 1` and `--jobs 2`. Memory is that of the "
        "largest process.",
    ),
    "documents": (
        "Tables and PDF files",
        "Genia's sentences, one a row or in two columns, on one core. Each file is read in full, "
        "to sentences and tokens, with no model loaded. Only its opening is analysed, by "
        "`coord_rank` with `english`. Reading's share is its time for a word of the longest file, "
        "over the whole command's time for a word of that opening, less start-up.",
    ),
    "train": ("Training", "One epoch, so the tagger and the grammars weigh heavily."),
}


def words_per_second(run: Record) -> float:
    return run["words"] / run["cpu_seconds"]


def _row(name: str, run: Record) -> list[str]:
    speed = f"{words_per_second(run):,.0f}"
    return [name, f"{run['words']:,}", f"{run['seconds']:.1f}", speed, str(run["megabytes"])]


def _past_start_up(runs: list[Record]) -> float:
    """Words per CPU second on the longest input, less the cost of a run on one sentence."""
    return words_per_second({key: runs[-1][key] - runs[0][key] for key in ("words", "cpu_seconds")})


def _beside_spacy(rows: dict[str, list[Record]]) -> str:
    def cells(runs: list[Record] | None) -> list[str]:
        if not runs:
            return [NOT_RUN] * 4
        speed, peak = _past_start_up(runs), max(run["megabytes"] for run in runs)
        ratio = speed / _past_start_up(rows[PEER])
        return [f"{runs[0]['seconds']:.1f}", f"{speed:,.0f}", f"{ratio:.2f} times", str(peak)]

    return table(
        ["Command", "Seconds to a first answer", "Words per CPU second", "To spaCy's", "Peak MB"],
        ([name, *cells(rows.get(name))] for name in PREDICTORS),
    )


def _documents(record: Record) -> str:
    rows = []
    for form, runs in record["forms"].items():
        command = _past_start_up([record["start_up"], runs["analysed"]])
        share = f"{command / words_per_second(runs['read'][-1]):.1%}"
        for run in [*runs["read"], runs["analysed"]]:
            work = "analysed" if run is runs["analysed"] else "read"
            name = f"{form.upper()} of {run['size']:,} {runs['unit']}, {work}"
            rows.append([*_row(name, run), share if run is runs["read"][-1] else ""])
    return table(["File", *_COLUMNS, "Reading's share"], rows)


def _originals() -> Iterator[str]:
    timed = json.loads((Path(__file__).parents[1] / "side_by_side.json").read_bytes())
    yield "### Beside the original programs"
    yield (
        f"Commit `{timed['commit']}` against each original, back to back on one core of an "
        f"{timed['processor']} whose other core was busy, in words per CPU second. One run each, "
        "made outside `python -m eval` and kept in `eval/side_by_side.json`."
    )
    yield table(
        ["Job", "Original", "Ours", "Ratio"],
        (
            [job, f"{theirs:,}", f"{ours:,}", f"{ours / theirs:.1f} times"]
            for job, theirs, ours in timed["rows"]
        ),
    )
    yield timed["note"]


def sections(records: Records) -> Iterator[str]:
    yield (
        "Whole commands, from `python -m eval bench`. Speeds on a shared "
        "machine vary severalfold between runs, so compare rows within one table only."
    )
    for part, (title, about) in _PARTS.items():
        yield f"### {title}"
        if not (record := records.get(f"bench-{part}")):
            yield f"{NOT_RUN.capitalize()}."
            continue
        commit = f", at commit `{record['commit']}`" if record["commit"] else ""
        yield f"{about} {record['processor']}{commit}."
        if part == "documents":
            yield _documents(record)
            continue
        if part == "predict":
            yield _beside_spacy(record["rows"])
        yield table(
            ["Command", *_COLUMNS],
            (_row(name, run) for name, runs in record["rows"].items() for run in runs),
        )
    yield from _originals()
