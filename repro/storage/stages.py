"""A stage is a costly step of training, which is saved and built only once."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from repro.storage import model_file
from repro.storage.model_file import State


def cached(path: Path, build: Callable[[], State], kind: str = "stage") -> State:
    """What `build` gives, as stored at `path`. Runs that share a stage wait for each other."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            model_file.write(path, kind, build())
    return model_file.read(path, kind, dict)
