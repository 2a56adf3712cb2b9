"""`python -m eval compare`: two systems side by side, each with one run or with several seeds."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

from eval.bootstrap import paired
from eval.outside.score import RECALL_ONLY, Scored, Scorer
from eval.records import by_sentence
from repro.errors import InputError
from repro.scores import Counts
from repro.storage.run_folder import read_json

Run = dict[str, Scored]  # by the checksum of the gold sentences
_VERDICTS = {"holds": "B is better", "reversed": "A is better"}
_ONE_SEED = (
    "With one run of each, the intervals cover the choice of sentences and not of seed: two seeds "
    "of one system can differ by more. To compare systems, give several: A1 A2 A3 --versus B1 B2 B3"
)


def _stored_split(name: str, split: dict[str, Any]) -> Scored:
    """A parser's results end with its predicted tags, and a ranker's begin with its baseline."""
    systems = split["systems"]
    counts = systems.get("parser") or list(systems.values())[-1]
    unpacked = {
        measure: by_sentence(rows).tolist() if isinstance(rows, dict) else rows
        for measure, rows in counts.items()
    }
    rows = {measure: [Counts(*row) for row in found] for measure, found in unpacked.items()}
    return Scored(name, split["checksum"], rows)


def _read(path: Path, scorer: Scorer | None) -> Run:
    if path.is_dir():
        path /= "results.json"
    if scorer and path.suffix.lower() != ".json":
        scored = scorer.score(path)
        return {scored.checksum: scored}
    try:
        stored = read_json(path)
        found = [_stored_split(name, split) for name, split in stored["splits"].items()]
    except InputError as error:
        hint = "; to score it, pass --gold or --corpus" * (path.suffix.lower() != ".json")
        raise InputError(f"{error}{hint}") from None
    except (LookupError, TypeError, ValueError, AttributeError, zlib.error):
        raise InputError(f"{path}: not the results of a training run, a job or a scoring") from None
    return {scored.checksum: scored for scored in found}


def _rows(before: Sequence[Scored], after: Sequence[Scored]) -> Iterator[str]:
    for measure in before[0].counts:
        if not all(Counts.total(run.counts.get(measure, [])).gold for run in (*before, *after)):
            continue
        figure = "recall" if measure in RECALL_ONLY else "f1"
        sides = [[run.counts[measure] for run in side] for side in (before, after)]
        means = [mean(getattr(Counts.total(rows), figure) for rows in side) for side in sides]
        gain = paired(list(np.array(sides[0])), list(np.array(sides[1])), figure)
        verdict = _VERDICTS.get(gain.verdict(), "inconclusive")
        if len(before) == len(after) == 1:
            verdict = verdict.replace("is better", "is ahead in this run")
        yield f"{measure:<12}{means[0]:8.2f}{means[1]:8.2f}   {gain}  {verdict}"


def compare(first: Sequence[Path], second: Sequence[Path], scorer: Scorer | None) -> Iterator[str]:
    before, after = ([_read(path, scorer) for path in paths] for paths in (first, second))
    runs, names = [*before, *after], " and ".join(map(str, [*first, *second]))
    if len({"las" in split.counts for run in runs for split in run.values()}) > 1:
        raise InputError(f"{names} are runs of different tasks")
    shared = [checksum for checksum in runs[0] if all(checksum in run for run in runs)]
    if not shared:
        raise InputError(f"{names} were not scored on the same sentences")
    for letter, paths in zip("AB", (first, second)):
        yield f"{letter}: {', '.join(map(str, paths))}"
    for checksum in shared:
        yield f"\n{runs[0][checksum].split:<12}{'A':>8}{'B':>8}   B - A [95% interval]"
        yield from _rows([run[checksum] for run in before], [run[checksum] for run in after])
    yield "\n" + (_ONE_SEED if len(runs) == 2 else "The intervals cover sentences and seeds.")
