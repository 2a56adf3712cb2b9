"""How many worker processes this machine has room for."""

from contextlib import suppress
from pathlib import Path

MOST_WORKERS = 61
_GROWTH = 1.5  # a worker may meet longer sentences than this process has
_CGROUPS = Path("/sys/fs/cgroup")


def _container_limits() -> list[int]:
    """A Linux container's limit in bytes, by cgroups 2 or 1. psutil sees only the host's memory."""
    limits = []
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            limits.append(int((_CGROUPS / name).read_bytes()))
    return limits


def workers_that_fit() -> int:
    """One for each core that we may use, if there is memory for as many processes like this one."""
    import joblib  # which a short run need not wait for
    import psutil

    size = psutil.Process().memory_info().rss
    free = min([psutil.virtual_memory().available, *(most - size for most in _container_limits())])
    return min(joblib.cpu_count(), int(free / (_GROWTH * size)), MOST_WORKERS)
