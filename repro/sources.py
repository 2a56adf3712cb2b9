"""What a command reads: files, folders and pipes."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from repro.documents.document import ReadOptions
from repro.documents.forms import form_of, text_documents
from repro.documents.lines import PIECE
from repro.runtime.arrivals import arrivals
from repro.runtime.batching import chunks
from repro.runtime.files import is_live, read_lines
from repro.text.sentences import Sentence, breaks_with, read_sentences, sentences_of

T = TypeVar("T")

_PAUSE = 0.25  # seconds without input, after which running text is taken to wait for its answer
_LINES_AHEAD = 256


def add_abbreviations_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--abbreviations", metavar="FILE", help="words that end no sentence, one a line"
    )


def listed_abbreviations(arguments: argparse.Namespace) -> list[str]:
    path = arguments.abbreviations
    return list(read_lines(path, arguments.encoding)) if path else []


def _is_output(path: Path) -> bool:
    with suppress(OSError, io.UnsupportedOperation):
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False


def _raise(error: OSError) -> None:
    raise error


def documents_in(folder: str) -> list[str]:
    """The text files at any depth, by name, but for hidden ones and the one being written."""
    found = []
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            is_document = form_of(name) != "text" or name.lower().endswith(".txt")
            if is_document and not name.startswith(".") and not _is_output(Path(parent, name)):
                found.append(os.path.join(parent, name))
    return sorted(found)


def _ends_a_sentence(line: str, abbreviations: Sequence[str]) -> bool:
    if not line.endswith("\n") or len(line) >= PIECE // 2:
        return False
    probe = "Smith left."  # a name, since a title or an initial could go on with one
    text = f"{line.strip()} {probe}"
    found = list(read_sentences([text], "", "text", False, abbreviations=abbreviations))
    return bool(found) and found[-1].text == probe


def _running_text(
    lines: Iterable[str],
    read: Callable[[Iterable[str], int], Iterable[Sentence]],
    abbreviations: Sequence[str],
) -> Iterator[Sentence]:
    """Only the next line tells whether a paragraph is over. Its writer may not send that before
    having an answer, so a pause after a finished sentence ends the paragraph too."""
    batches = arrivals(lines, _LINES_AHEAD, _PAUSE)
    length = 0

    def until_a_pause(batch: list[str]) -> Iterator[str]:
        nonlocal length
        last = ""
        while batch or not _ends_a_sentence(last, abbreviations):
            yield from batch
            length += sum(map(len, batch))
            last = batch[-1] if batch else last
            if (following := next(batches, None)) is None:
                return
            batch = following

    for first in batches:
        yield from read(until_a_pause(first), length)


def file_sentences(
    path: str | Path, split_hyphens: bool, options: ReadOptions
) -> Iterator[Sentence]:
    """The sentences of a file of any form, or of a pipe: lazily, and in flat memory."""
    path = os.fspath(path)
    options = replace(options, form=options.form or form_of(path))
    breaks = breaks_with(options.abbreviations)

    def read(lines: Iterable[str], offset: int = 0) -> Iterator[Sentence]:
        documents = text_documents(lines, path, breaks, options, offset)
        return sentences_of(documents, split_hyphens, breaks)

    lines = read_lines(path, options.encoding, PIECE)
    if options.form == "text" and is_live(path):
        return _running_text(lines, read, options.abbreviations)
    return read(lines)


def batches_from(paths: Sequence[str], items: Iterable[T], size: int) -> Iterator[list[T]]:
    """`items`, read from `paths`. If one of those is a pipe, a batch is whatever has arrived, and
    an empty one marks a pause, at which all answers must be written out."""
    return arrivals(items, size) if any(map(is_live, paths)) else chunks(items, size)
