"""Batches of sentences to output, in this process or, in the same order, in several."""

import sys
from collections.abc import Generator, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from coord_rank.models.loading import load_model
from coord_rank.output.formats import Output, Written
from coord_rank.prediction.predictor import Predictor
from repro.runtime.parallel import in_order
from repro.text.sentences import Sentence


def _written(predictor: Predictor, output: Output, batch: list[Sentence]) -> list[Written]:
    if not output.needs_readings:
        predictor = Predictor(replace(predictor.model, reader=None))
    return output.write(predictor.analyse(batch))


def _in_worker(
    model: Path, joiners: tuple[str, ...], output: Output, batch: list[Sentence]
) -> list[Written]:
    return _written(Predictor(load_model(model).with_joiners(joiners)), output, batch)


def rendered(
    predictor: Predictor,
    output: Output,
    batches: Iterable[list[Sentence]],
    jobs: int | None,
    is_live: bool,
) -> Generator[list[Written], None, None]:
    if jobs is None and "torch" in sys.modules:  # it takes all the cores itself, or the one GPU
        jobs = 1
    here = partial(_written, predictor, output)
    in_worker = partial(_in_worker, predictor.model.path, predictor.model.joiners, output)
    return in_order(here, in_worker, batches, jobs, is_live)
