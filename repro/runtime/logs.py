"""Logging, which only a command or its worker sets up."""

import logging
import sys

_PACKAGES = ("repro", "coord_rank", "bist_conj", "eval", "__main__")


def has_standard_error() -> bool:
    return sys.stderr is not None and not getattr(sys.stderr, "closed", False)


def logger(name: str) -> logging.Logger:
    """A logger for code that runs inside other programs. With no handler, `logging` falls back on
    standard error, and raises if that is closed."""
    log = logging.getLogger(name)
    log.addFilter(lambda _: log.hasHandlers() or has_standard_error())
    return log


def start(prefix: str = "") -> None:
    """Sends our packages' progress, and every library's warnings, to standard error."""
    logging.basicConfig(format=f"{prefix}%(message)s", force=True)
    for package in _PACKAGES:
        logging.getLogger(package).setLevel(logging.INFO)
