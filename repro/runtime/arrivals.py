"""Batches from a pipe or a terminal, whose writer may be waiting for our answer."""

import queue
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from repro.runtime.waiting import next_in

T = TypeVar("T")


class _End(NamedTuple):
    error: Exception | None


def _feed(items: Iterable[Any], waiting: queue.Queue) -> None:
    try:
        for item in items:
            waiting.put(item)
    except Exception as error:
        waiting.put(_End(error))
    else:
        waiting.put(_End(None))


def arrivals(items: Iterable[T], size: int, patience: float = 0.05) -> Iterator[list[T]]:
    """Like `chunks`, but no item waits more than `patience` seconds for others to arrive. After
    that long with none, one empty batch marks the pause.

    A thread reads ahead, since Windows cannot ask a pipe whether it has input.
    """
    waiting: queue.Queue = queue.Queue(size)
    threading.Thread(target=_feed, args=(items, waiting), daemon=True).start()
    paused = True
    while True:
        batch = [next_in(waiting)] if paused else []
        deadline = time.monotonic() + patience
        with suppress(queue.Empty):
            while len(batch) < size and not (batch and isinstance(batch[-1], _End)):
                batch.append(waiting.get(timeout=max(deadline - time.monotonic(), 0.002)))
        if batch and isinstance(end := batch[-1], _End):
            if batch[:-1]:
                yield batch[:-1]
            if end.error:
                raise end.error
            return
        yield batch
        paused = not batch
