"""Reading users' text files, and writing files whole or not at all."""

import codecs
import hashlib
import os
import re
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from repro.errors import InputError

STDIN = "-"
_UNDECODED = re.compile("[\udc80-\udcff\0]")


def is_live(path: str | Path) -> bool:
    """Whether this is a pipe or a terminal, where reading may wait for a writer."""
    try:
        mode = os.stat(0 if path == STDIN else path).st_mode
    except OSError:
        return False  # reading it will say why
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def read_lines(path: str | Path, encoding: str = "utf-8", limit: int = -1) -> Iterator[str]:
    """A file's lines with their own line ends, so that offsets count carriage returns.

    A line of more than `limit` characters comes in pieces, of which only the last has a line end.
    """
    piped = path == STDIN
    if piped and (sys.stdin is None or sys.stdin.closed):
        raise InputError("standard input is closed; name a file")
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    source = sys.stdin.fileno() if piped else path
    number = 1
    with open(
        source, encoding=codec, errors="surrogateescape", newline="", closefd=not piped
    ) as file:
        try:
            for line in _pieces(file, limit):
                if _UNDECODED.search(line):
                    raise UnicodeError
                number += line.endswith(("\n", "\r"))
                yield line
        except UnicodeError:
            raise InputError(
                f"{path}:{number}: not {encoding} text; name its encoding with --encoding"
            ) from None


def _pieces(file: TextIO, limit: int) -> Iterator[str]:
    """`readline(limit)` may cut between the two characters of a CRLF, which this rejoins."""
    held = ""
    while piece := file.readline(limit):
        if held and piece == "\n":
            piece = held + piece
        elif held:
            yield held
        held = piece if len(piece) == limit and piece.endswith("\r") else ""
        if not held:
            yield piece
    if held:
        yield held


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path, which becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}.part")
    try:
        yield temporary
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def checksum(*paths: Path) -> str:
    """A short hash of the files' contents, end to end."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()[:16]


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")
