"""One training run of the paper's system, from trees to a stored and scored model."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from coord_rank.gold.metrics import corpus_counts
from coord_rank.gold.splits import Split, Splits
from coord_rank.lists.joiners import coordinator_positions
from coord_rank.models.names import KIND, MODEL_FILE, RESULTS_FILE
from coord_rank.ranking.classifiers import coordinator_examples, np_examples
from coord_rank.ranking.pipeline import Networks, Pipeline
from coord_rank.ranking.settings import Settings
from coord_rank.ranking.stages import Stages, gold_ranks
from repro.errors import InputError
from repro.scores import Counts
from repro.storage import model_file
from repro.storage.run_folder import claim, library_versions, resumed, write_json
from repro.text.tokens import splits_hyphens

_SYSTEM = "ranker"


def _score(stages: Stages, networks: Networks, split: Split) -> dict[str, Any]:
    parsed, gold, mode = stages.parsed(split), split.sentences, stages.settings.candidates.mode
    windows = coordinator_examples(gold, stages.settings.classifier)
    joining = sum(window.answer for window in windows)
    return {
        "checksum": split.checksum,
        "systems": {
            "1-best": corpus_counts([p.baseline for p in parsed], gold),
            "ranker": corpus_counts(networks.decide(parsed), gold),
        },
        "candidates": {
            "found": sum(len(gold_ranks(p, g, mode)) for p, g in zip(parsed, gold)),
            "gold": sum(len(g.coordinations) for g in gold),
            "total": sum(len(found) for p in parsed for found in p.candidates.values()),
            "coordinators": sum(len(coordinator_positions(g.words)) for g in gold),
        },
        "classifiers": {
            "coordinator": networks.coordinator.counts(windows),
            "always yes": Counts(joining, len(windows), joining),
            "np": networks.noun_phrase.counts(np_examples(gold)),
        },
    }


def train(
    data: Splits, settings: Settings, outdir: Path, stage_folder: Path, overwrite: bool = False
) -> dict[str, Any]:
    """Writes the model and its results into `outdir`. The model is scored as it was stored."""
    if not (settings.grammar.marks and settings.ranker.components):
        raise InputError("the ranker needs the grammar's marks and at least one component")
    settings = resumed(outdir, _SYSTEM, settings, overwrite)
    run = {
        "system": _SYSTEM,
        "settings": asdict(settings),
        "data": {"train": data.train.checksum, "dev": data.dev.checksum},
    }
    with claim(outdir, run, [MODEL_FILE, RESULTS_FILE], overwrite):
        return _write(Stages(data, settings, stage_folder), run, outdir)


def _write(stages: Stages, run: dict[str, Any], outdir: Path) -> dict[str, Any]:
    data = stages.data
    parts = {
        "grammar": stages.grammar(),
        "tagger": stages.tagger(),
        "coordinator": stages.classifier("coordinator"),
        "noun_phrase": stages.classifier("noun_phrase"),
        "ranker": stages.ranker(),
    }
    seconds = {name: round(part.pop("cpu_seconds")) for name, part in parts.items()}
    history = {name: part.pop("history") for name, part in parts.items() if "history" in part}
    about = run | {"trained_on": data.train.name, "versions": library_versions()}
    hyphens = splits_hyphens(sentence.words for sentence in data.train.sentences)
    model_file.write(
        outdir / MODEL_FILE, KIND, about | parts | {"split_hyphens": hyphens}, half=True
    )

    networks = model_file.read(outdir / MODEL_FILE, KIND, Pipeline).networks
    splits = {name: _score(stages, networks, split) for name, split in data.held_out().items()}
    results = about | {"history": history, "stage_cpu_seconds": seconds, "splits": splits}
    write_json(outdir / RESULTS_FILE, results)
    return results
