"""Where a command writes: standard output, or a file that is replaced whole or not at all."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from repro.errors import InputError
from repro.runtime.files import STDIN, replacing


def _file_name(text: str) -> Path | None:
    if not text or text.endswith(("/", os.sep)) or os.path.isdir(text):
        raise argparse.ArgumentTypeError(f"expected a file's name, not the folder {text or '.'}")
    return None if text == "-" else Path(text).expanduser()


def add_output_flag(parser: argparse.ArgumentParser, description: str) -> None:
    parser.add_argument("--output", type=_file_name, metavar="FILE", help=description)


def is_same_file(output: Path | None, name: str | Path) -> bool:
    """Under whatever name or link, or as standard input."""
    with suppress(OSError):
        if output is not None and output.is_file():
            return os.path.samestat(output.stat(), os.stat(0 if name == STDIN else name))
    return False


def refuse_to_replace(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    if any(name and is_same_file(output, name) for name in inputs):
        raise InputError(f"{output}: is also an input, and would be lost; name another --output")


def starts_with(path: Path, signatures: Sequence[str]) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(max(map(len, signatures))).startswith(tuple(signatures))


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def writing(output: Path | None) -> Iterator[TextIO]:
    """A file that is replaced keeps its permissions, and a link still leads to it."""
    if output is None:
        yield sys.stdout
    elif output.exists() and not output.is_file():  # a device or a pipe, which must stay one
        with _open(output) as file:
            yield file
    else:
        with _replacement(output) as file:
            yield file


@contextmanager
def _replacement(output: Path) -> Iterator[TextIO]:
    target, temporary = Path(os.path.realpath(output)), None
    if target.exists():
        target.open("ab").close()  # one that is read-only, or open in Excel, is refused at once
    try:
        with replacing(target) as temporary, _open(temporary) as file:
            with suppress(OSError):  # the file is new, or its disk has no permissions
                shutil.copymode(target, temporary)
            yield file
    except OSError as error:
        if temporary and error.filename in (temporary, str(temporary)):
            error.filename = str(output)
        raise
