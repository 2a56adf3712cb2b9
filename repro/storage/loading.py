"""Each model is loaded once in a process, and again only if its file changes.

DyNet never frees a model's memory, and a pickled model is loaded wherever it is unpickled, which
in a worker pool is once for each task.
"""

import hashlib
import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from repro.runtime import forking
from repro.storage import model_file
from repro.storage.model_file import State

T = TypeVar("T")

_lock = threading.RLock()
_loaded: dict[Hashable, tuple[Hashable, Any]] = {}


def _once(key: Hashable, stamp: Hashable, read: Callable[[], T]) -> T:
    with forking.held_off(), _lock:
        if key not in _loaded or _loaded[key][0] != stamp:
            _loaded[key] = stamp, read()
        return _loaded[key][1]


def from_file(path: Path, kind: str, build: Callable[[Path, State], T]) -> T:
    """`build(path, state)`, or what that gave before for the same file."""
    status = path.stat()
    stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _once(
        (path.resolve(), build),
        stamp,
        lambda: model_file.read(path, kind, lambda state: build(path, state)),
    )


def from_bytes(content: bytes, name: Path, kind: str, build: Callable[[Path, State], T]) -> T:
    """The same for a file's content. Messages call it `name`."""
    return _once(
        (hashlib.sha256(content).digest(), build),
        None,
        lambda: model_file.read(name, kind, lambda state: build(name, state), content),
    )
