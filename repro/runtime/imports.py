"""A shorter start for processes of our own. Another program's imports are left alone."""

import importlib
import sys

_is_our_process = False


def claim_process() -> None:
    global _is_our_process
    _is_our_process = True


def preload_nltk() -> None:
    """NLTK imports `scipy.stats`, if it can, for statistics that we never ask it for. That is most
    of its import's time and memory, so it is told that there is none."""
    if not _is_our_process or "scipy.stats" in sys.modules:
        return
    sys.modules["scipy.stats"] = None  # type: ignore[assignment]
    try:
        importlib.import_module("nltk")
    finally:
        del sys.modules["scipy.stats"]
