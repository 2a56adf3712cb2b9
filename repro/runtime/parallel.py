"""A command's batches, done in this process or in workers, with the results in the same order."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain
from typing import TypeVar

from repro.errors import InputError
from repro.runtime.capacity import workers_that_fit
from repro.runtime.processes import Pool
from repro.runtime.waiting import result_of

T = TypeVar("T")
R = TypeVar("R")

_LARGE = 3.0  # CPU seconds of work, after which an input that goes on is worth workers
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def _pool(size: int) -> Pool:
    for name in _THREAD_COUNTS:  # or each worker's matrix products would take every core
        os.environ.setdefault(name, "1")
    return Pool(size)


def _in_workers(
    pool: Pool, work: Callable[[list[T]], R], batches: Iterator[list[T]]
) -> Iterator[R]:
    """Only a few batches are in flight, so memory stays flat."""
    pending: deque[Future[R]] = deque()
    fault = None
    while True:
        try:
            batch = next(batches, None)
        except (InputError, OSError) as error:
            batch, fault = None, error  # what was read before it is still given out
        if batch:
            pending.append(pool.submit(work, batch))
        while len(pending) > (2 * pool.size if batch else 0):
            yield result_of(pending.popleft())
        if batch is None:
            break
    if fault:
        raise fault


def _as_needed(
    here: Callable[[list[T]], R], in_worker: Callable[[list[T]], R], batches: Iterator[list[T]]
) -> Iterator[R]:
    """Starts workers once the input has proved large, and works on until they are ready."""
    deadline = None
    for batch in batches:
        if deadline is not None and time.process_time() >= deadline:
            break
        yield here(batch)
        if deadline is None:  # the first batch may have paid for loading and compiling
            deadline = time.process_time() + _LARGE
    else:
        return
    batches = chain([batch], batches)
    if (size := workers_that_fit()) < 2:
        yield from map(here, batches)
        return
    with _pool(size) as pool:
        ready = pool.start_all(in_worker, [])
        for batch in batches:
            yield here(batch)
            if ready.done():
                ready.result()
                break
        yield from _in_workers(pool, in_worker, batches)


def in_order(
    here: Callable[[list[T]], R],
    in_worker: Callable[[list[T]], R],
    batches: Iterable[list[T]],
    jobs: int | None,
    is_live: bool,
) -> Generator[R, None, None]:
    """Each batch's result. `in_worker` does what `here` does, but is pickled, and loads its own
    model, even for an empty batch. With no number of `jobs`, the input and the machine decide.

    An input `is_live` if it comes from a pipe or a terminal. An empty batch then marks a pause, at
    which every answer is given out.
    """
    if jobs is None and not is_live:
        yield from _as_needed(here, in_worker, filter(None, batches))
    elif jobs is None or jobs == 1:
        yield from map(here, filter(None, batches))
    else:
        with _pool(jobs) as pool:
            if is_live:  # on Windows, a process can hang as it starts while a thread reads a pipe
                result_of(pool.start_all(in_worker, []))
            yield from _in_workers(pool, in_worker, iter(batches))
