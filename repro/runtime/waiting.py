"""Waits that Ctrl-C can end. On Windows it is not heard during a wait on a lock that has no
timeout, so these wake now and then."""

import queue
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

_WAKE = 0.2  # seconds


def next_in(items: queue.Queue[T]) -> T:
    while True:
        with suppress(queue.Empty):
            return items.get(timeout=_WAKE)


def as_completed(futures: Iterable[Future[T]]) -> Iterator[Future[T]]:
    pending = set(futures)
    while pending:
        done, pending = wait(pending, _WAKE, FIRST_COMPLETED)
        yield from done


def result_of(future: Future[T]) -> T:
    return next(as_completed([future])).result()
