"""What every entry point shares: one-line errors, logging to standard error, quiet exits."""

import argparse
import codecs
import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from repro import __version__
from repro.errors import InputError
from repro.runtime import imports, logs


class _Arguments(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message} (see {self.prog} --help)\n")


def encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name}") from None


def argument_parser(module: str, description: str | None, example: str) -> argparse.ArgumentParser:
    program = f"python -m {module}"
    parser = _Arguments(
        prog=program,
        description=description,
        epilog=f"example:\n  {program} {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"conjuncts {__version__}")
    parser.add_argument(
        "--encoding", type=encoding, default="utf-8", help="of the input files [utf-8]"
    )
    return parser


class _Terminated(BaseException):
    """SIGTERM, raised so that workers are ended and part-written files removed."""


def _terminate(*_: object) -> NoReturn:
    raise _Terminated


def _is_closed_pipe(error: OSError) -> bool:
    """Windows says EINVAL, as it does of a file whose name is not allowed."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def set_up() -> None:
    """Prepares a process of our own: a command's or a worker's."""
    if not logs.has_standard_error():
        sys.stderr = io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8", "ignore")
    logs.start()
    imports.claim_process()
    gc.set_threshold(50_000)  # a treebank is millions of small objects, none of them garbage


def run(main: Callable[[], None]) -> None:
    """Runs a command, turning what a user can mend into one line and a non-zero exit."""
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    set_up()
    signal.signal(signal.SIGTERM, _terminate)
    try:
        main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except _Terminated:
        print("terminated", file=sys.stderr)
        sys.exit(143)
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        if _is_closed_pipe(error):
            # Python flushes standard output again at exit, which would fail the same way.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}")
    finally:
        gc.freeze()  # or Python's exit searches every library and model for garbage
