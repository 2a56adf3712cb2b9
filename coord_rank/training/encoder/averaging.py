"""A model whose weights lie halfway between those of a run's start and of its end."""

from pathlib import Path

import torch

from coord_rank.models.names import MODEL_FILE
from coord_rank.training import run
from coord_rank.training.corpora import Corpora
from coord_rank.training.encoder.objective import Objective
from coord_rank.training.encoder.trainer import last_weights, learned_weights
from coord_rank.training.encoder.training import FromModel, stored_state
from repro.runtime.files import checksum
from repro.storage import run_folder
from repro.storage.model_file import State

_SYSTEM = "the mean of two span models"


def average(corpora: Corpora, start: FromModel, finished: Path, outdir: Path) -> State:
    """`finished` is the folder of a run from `start`. Its weights come from its checkpoint, since
    the mean of two int8 models rounds badly. The mean is calibrated anew on the dev sets."""
    scorer, finder = start.build(start.defaults)
    mean = Objective(scorer, start=start.reader)
    last = last_weights(finished / run.CHECKPOINT)
    with torch.no_grad():
        for name, weight in learned_weights(mean).items():
            weight.lerp_(torch.tensor(last[name], device=weight.device), 0.5)

    models = {"start": start.identity, "end": checksum(finished / MODEL_FILE)}
    about = run.description(_SYSTEM, start.defaults, corpora, "", models)
    with run_folder.claim(outdir, about, run.OUTPUTS, overwrite=False):
        return run.finish(stored_state(mean, finder, start.reader), corpora, about, outdir, {})
