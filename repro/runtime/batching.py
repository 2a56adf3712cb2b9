"""Batches of items of similar length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np

from repro.errors import InputError

T = TypeVar("T")
R = TypeVar("R")


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """If `items` fails midway, what was read before the fault is still given out."""
    chunk: list[T] = []
    try:
        for item in items:
            chunk.append(item)
            if len(chunk) == size:
                yield chunk
                chunk = []
    except (InputError, OSError):
        if chunk:
            yield chunk
        raise
    if chunk:
        yield chunk


def map_groups(
    function: Callable[[list[T]], Iterable[R]], groups: Iterable[list[T]], size: int
) -> Iterator[list[R]]:
    """Each group's results, lazily, while `function` is given the items of `size` groups."""
    for several in chunks(groups, size):
        results = iter(function([item for group in several for item in group]))
        for group in several:
            yield list(islice(results, len(group)))


def shuffled_batches(
    items: Sequence[T], length: Callable[[T], int], size: int, random: np.random.Generator
) -> list[list[T]]:
    """Shuffles, sorts pools of 20 batches by length, and shuffles the batches."""
    batches: list[list[T]] = []
    for pool in chunks((items[i] for i in random.permutation(len(items))), 20 * size):
        batches += chunks(sorted(pool, key=length), size)
    return [batches[i] for i in random.permutation(len(batches))]


def map_batches(
    function: Callable[[list[T]], Iterable[R]],
    items: Sequence[T],
    length: Callable[[T], int],
    budget: int,
) -> list[R]:
    """`function` over batches whose lengths sum to about `budget`, with results in input order."""
    results: dict[int, R] = {}
    batch: list[int] = []
    total = 0
    order = sorted(range(len(items)), key=lambda i: length(items[i]))
    for index in order:
        batch.append(index)
        total += length(items[index])
        if total >= budget or index == order[-1]:
            results.update(zip(batch, function([items[i] for i in batch]), strict=True))
            batch, total = [], 0
    return [results[index] for index in range(len(items))]
