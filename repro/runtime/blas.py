"""Keeps NumPy's matrix products to one thread while a model predicts.

Its products are small, so BLAS's threads gain little. They also spin as they wait for each other,
which makes prediction several times slower on a machine that has other work.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

from repro.runtime import forking

_limiting = threading.Lock()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so a thread that finds it set leaves it to its setter."""
    with forking.held_off(), ExitStack() as on_exit:
        if _limiting.acquire(blocking=False):
            on_exit.callback(_limiting.release)
            on_exit.enter_context(_libraries().limit(limits=1))
        yield
