"""Makes `fork` wait until no other thread is loading a model or predicting.

A child has only the thread that forked, so a lock that another thread held, whether ours, Numba's
or a network library's, would never be released there.
"""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager


class _Gate:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._depths: Counter[int] = Counter()  # by thread
        self._forking: set[int] = set()

    @contextmanager
    def held_off(self) -> Iterator[None]:
        """No other thread forks during this block. Any number of threads may be in one."""
        thread = threading.get_ident()
        with self._changed:
            self._changed.wait_for(lambda: thread in self._depths or not self._forking)
            self._depths[thread] += 1
        try:
            yield
        finally:
            with self._changed:
                self._depths -= Counter([thread])
                self._changed.notify_all()

    def before_fork(self) -> None:
        with self._changed:
            self._forking.add(threading.get_ident())
            self._changed.wait_for(lambda: self._depths.keys() <= self._forking)

    def after_fork_in_parent(self) -> None:
        with self._changed:
            self._forking.discard(threading.get_ident())
            self._changed.notify_all()

    def after_fork_in_child(self) -> None:
        self._changed, self._forking = threading.Condition(), set()


_gate = _Gate()
held_off = _gate.held_off
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_gate.before_fork,
        after_in_parent=_gate.after_fork_in_parent,
        after_in_child=_gate.after_fork_in_child,
    )
