"""Keeps NumPy's matrix products to one thread while a model predicts.

Its products are small, so BLAS's threads gain little. They also spin as they wait for each other,
which makes prediction several times slower on a machine that has other work.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

from repro.runtime import forking

_turn = threading.RLock()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so threads take turns."""
    with forking.held_off(), _turn, _libraries().limit(limits=1):
        yield
