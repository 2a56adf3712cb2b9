"""Batches of sentences to output, in this process or, in the same order, in several."""

import os
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from pathlib import Path

from coord_rank.models.loading import load_system
from coord_rank.output.formats import Output, Written
from coord_rank.prediction.predictor import Predictor
from repro.errors import InputError
from repro.runtime.processes import Pool
from repro.text.sentences import Sentence


def _written(predictor: Predictor, output: Output, batch: list[Sentence]) -> list[Written]:
    return [output.write(analysis) for analysis in predictor.analyse(batch)]


def _work(
    model: Path, joiners: tuple[str, ...], output: Output, batch: list[Sentence]
) -> list[Written]:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # or each worker's network takes every core
    return _written(Predictor(load_system(model).with_joiners(joiners)), output, batch)


def rendered(
    predictor: Predictor, output: Output, batches: Iterable[list[Sentence]], jobs: int
) -> Generator[list[Written], None, None]:
    """Only a few batches are in flight, so memory stays flat. An empty batch marks a pause in the
    input, at which every answer is given out."""
    if jobs == 1:
        yield from (_written(predictor, output, batch) for batch in batches if batch)
        return
    pending: deque[Future] = deque()
    system, fault = predictor.system, None
    with Pool(jobs) as pool:
        batches = iter(batches)
        while True:
            try:
                batch = next(batches, None)
            except (InputError, OSError) as error:
                batch, fault = None, error  # what was read before it is still given out
            if batch:
                pending.append(pool.submit(_work, system.path, system.joiners, output, batch))
            while len(pending) > (2 * jobs if batch else 0):
                yield pending.popleft().result()
            if batch is None:
                break
    if fault:
        raise fault
