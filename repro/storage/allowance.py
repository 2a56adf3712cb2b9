"""A bound on the parameters that may be allocated while a stored model is rebuilt.

A network is built from its settings before its weights are copied in, so a few altered digits
could call for gigabytes. A sound file stores every parameter that its settings call for.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_left: ContextVar[float] = ContextVar("numbers left", default=math.inf)
_SPARE = 1_000_000  # for parameters that a network builds and does not store


@contextmanager
def limited_to(stored_numbers: int) -> Iterator[None]:
    token = _left.set(2 * stored_numbers + _SPARE)
    try:
        yield
    finally:
        _left.reset(token)


def spend(*shape: int) -> None:
    """Call this before allocating an array whose shape comes from a file's settings."""
    if any(size < 0 for size in shape):
        raise ValueError(f"its settings call for an array of shape {shape}")
    _left.set(_left.get() - max(math.prod(shape), 1))
    if _left.get() < 0:
        raise ValueError("its settings call for more weights than it holds")
