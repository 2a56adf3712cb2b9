"""A model whose weights lie halfway between those of a model and of its further training."""

from pathlib import Path

import torch
from torch import nn

from coord_rank.training import run
from coord_rank.training.corpora import Corpora
from coord_rank.training.encoder.objective import Objective
from coord_rank.training.encoder.training import FromModel, stored_state
from repro.storage import run_folder
from repro.storage.model_file import State

_SYSTEM = "the mean of two span models"


def _learned(objective: Objective) -> list[nn.Parameter]:
    return [*objective.scorer.trained.values(), *objective.reader.parameters()]


def average(corpora: Corpora, earlier: Path, later: Path, outdir: Path) -> State:
    """`later` must have been trained from `earlier`, so that their weights correspond. The mean
    is calibrated anew on the corpora's dev sets."""
    first, second = FromModel(earlier), FromModel(later)
    settings = second.defaults
    scorer, finder = second.build(settings)
    mean = Objective(scorer, start=second.reader)
    other = Objective(first.build(settings)[0], start=first.reader)
    with torch.no_grad():
        for weight, earlier_weight in zip(_learned(mean), _learned(other), strict=True):
            weight.lerp_(earlier_weight, 0.5)

    models = {"earlier": first.identity, "later": second.identity}
    about = run.description(_SYSTEM, settings, corpora, "", models)
    with run_folder.claim(outdir, about, run.OUTPUTS, overwrite=False):
        return run.finish(stored_state(mean, finder, second.reader), corpora, about, outdir, {})
