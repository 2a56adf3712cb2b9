"""Reading users' text files, and writing files whole or not at all."""

import codecs
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from repro.errors import InputError

STDIN = "-"
_UNDECODED = re.compile("[\udc80-\udcff\0]")


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """A file's lines with their own line ends, so that offsets count carriage returns."""
    piped = path == STDIN
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    source = sys.stdin.fileno() if piped else path
    number = 0
    with open(
        source, encoding=codec, errors="surrogateescape", newline="", closefd=not piped
    ) as file:
        try:
            for line in file:
                if _UNDECODED.search(line):
                    raise UnicodeError
                number += 1
                yield line
        except UnicodeError:
            raise InputError(
                f"{path}:{number + 1}: not {encoding} text; name its encoding with --encoding"
            ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path, which becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield temporary
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")
