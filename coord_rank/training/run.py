"""How every span model's run is described and how it ends: calibrated, stored and scored."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from coord_rank.gold.metrics import corpus_counts, count
from coord_rank.gold.trees import Annotated
from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.models.names import KIND, MODEL_FILE, RESULTS_FILE
from coord_rank.models.restoring import restore_reader, restore_span_finder
from coord_rank.readings.reader import Reader
from coord_rank.spans.calibration import (
    Scored,
    calibrated,
    counts_by_joiner,
    outcomes_of,
    reliability,
    with_precise_joiners,
)
from coord_rank.spans.finder import SpanFinder
from coord_rank.training.corpora import Corpora, LabelledPart
from coord_rank.training.reader_calibration import calibrated_reader
from repro.scores import Counts
from repro.storage import model_file
from repro.storage.model_file import State
from repro.storage.run_folder import library_versions, write_json

log = logging.getLogger(__name__)

CHECKPOINT = "training.checkpoint"
OUTPUTS = (MODEL_FILE, RESULTS_FILE, CHECKPOINT)


def description(
    system: str, settings: Any, corpora: Corpora, also: str, other_data: State
) -> State:
    """What makes two runs the same. `also` follows the names of the corpora trained on."""
    data = {
        f"{name} {split}": part.checksum
        for name, parts in corpora.items()
        for split, part in parts.items()
        if split != "test"
    }
    return {
        "system": system,
        "settings": asdict(settings),
        "trained_on": ", ".join(name for name in corpora if "train" in corpora[name]) + also,
        "data": data | other_data,
    }


def dev_gold(corpora: Corpora, repair: bool = True) -> dict[str, list[Annotated]]:
    devs = {name: parts["dev"] for name, parts in corpora.items() if "dev" in parts}
    return {name: part.gold(PAPER_JOINERS, repair) for name, part in devs.items()}


def dev_score(finder: SpanFinder, devs: Mapping[str, Sequence[Annotated]]) -> float:
    """Inner F1, halfway between the mean dev set's and the worst one's."""
    scores = {}
    for name, gold in devs.items():
        answers = zip(Scored.by(finder, gold).predictions(finder), gold)
        scores[name] = Counts.total(count(found, s.coordinations) for found, s in answers).f1
    if len(scores) > 1:
        log.info("%s", ", ".join(f"{name} {f1:.2f}" for name, f1 in scores.items()))
    return (sum(scores.values()) / len(scores) + min(scores.values())) / 2


def _as_stored(state: State, outdir: Path) -> tuple[SpanFinder, Reader | None]:
    """Storing rounds the weights."""
    path = outdir / f"{MODEL_FILE}.uncalibrated"
    try:
        model_file.write(path, KIND, state, half=True)
        return model_file.read(
            path, KIND, lambda stored: (restore_span_finder(stored, path), restore_reader(stored))
        )
    finally:
        path.unlink(missing_ok=True)


def finish(
    state: State, corpora: Corpora, run: State, outdir: Path, cost: State, repair: bool = True
) -> State:
    """Writes the model, whose finder has this `state`, and its results, which include `cost`.

    Each split is scored on the papers' joiners, and the others are counted apart.
    """
    about = run | {"system": "spans", "versions": library_versions()}
    state = about | state | {"split_hyphens": False}
    finder, reader = _as_stored(state, outdir)
    learned = finder.learned_joiners
    scored, paper_scored = {}, {}
    for name, parts in corpora.items():
        for split in parts.keys() - {"train"}:
            scored[name, split] = found = Scored.by(finder, parts[split].gold(learned, repair))
            paper_scored[name, split] = Scored(
                parts[split].gold(PAPER_JOINERS, repair), found.scores
            )

    # Dependencies show too few of the other joiners to judge them by.
    dev_parts = {name: parts["dev"] for name, parts in corpora.items() if "dev" in parts}
    with_trees = [scored[name, "dev"] for name, part in dev_parts.items() if part.has_trees]
    by_joiner = counts_by_joiner(finder, with_trees)
    joiners = with_precise_joiners(finder, by_joiner).joiners
    # Users' text is of kinds that training never saw, so such a dev set calibrates it best.
    unseen = [name for name, parts in corpora.items() if "train" not in parts]
    devs = [paper_scored[name, "dev"] for name in unseen or dev_parts]
    paper = calibrated(finder.with_joiners(PAPER_JOINERS), devs)
    finder = SpanFinder(finder.scorer, learned, joiners, paper.temperature)
    chosen = finder.choices()
    if reader:
        lists = [s for p in dev_parts.values() if isinstance(p, LabelledPart) for s in p.source]
        reader = calibrated_reader(reader, finder, lists)
        state, cost = (
            state | {"reader": reader.state()},
            cost | {"splitting": asdict(reader.soundness)},
        )
    model_file.write(outdir / MODEL_FILE, KIND, state | chosen, half=True)

    splits = {
        f"{name} {split}" if len(corpora) > 1 else split: {
            "checksum": corpora[name][split].checksum,
            "systems": {"spans": corpus_counts(part.predictions(paper), part.gold)},
        }
        for (name, split), part in sorted(paper_scored.items())
    }
    measured = {"calibration": reliability(outcomes_of(paper, devs)), "by_joiner": by_joiner}
    results = about | chosen | cost | measured | {"splits": splits}
    write_json(outdir / RESULTS_FILE, results)
    return results
