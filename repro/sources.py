"""The sentences of one text, file or pipe."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from repro.documents.document import ReadOptions
from repro.documents.forms import (
    BINARY_FORMS,
    binary_documents,
    form_of,
    text_documents,
)
from repro.documents.invisible import visible
from repro.documents.lines import PIECE, Breaks
from repro.runtime.arrivals import arrivals
from repro.runtime.files import is_live, read_lines
from repro.text.sentences import Sentence, breaks_with, sentences_of

_PAUSE = 0.25  # seconds without input, after which running text is taken to wait for its answer
_LINES_AHEAD = 256


def _ends_a_sentence(line: str, breaks: Breaks) -> bool:
    if not line.endswith("\n") or len(line) >= PIECE // 2:
        return False
    text = f"{visible(line).strip()} "
    return len(text) in breaks(f"{text}Smith left.")  # a name, which could follow a title


def _running_text(
    lines: Iterable[str],
    read: Callable[[Iterable[str], int], Iterable[Sentence]],
    breaks: Breaks,
) -> Iterator[Sentence]:
    """Only the next line tells whether a paragraph is over. Its writer may not send that before
    having an answer, so a pause after a finished sentence ends the paragraph too."""
    batches = arrivals(lines, _LINES_AHEAD, _PAUSE)
    length = 0

    def until_a_pause(batch: list[str]) -> Iterator[str]:
        nonlocal length
        last = ""
        while batch or not _ends_a_sentence(last, breaks):
            yield from batch
            length += sum(map(len, batch))
            last = batch[-1] if batch else last
            if (following := next(batches, None)) is None:
                return
            batch = following

    for first in batches:
        yield from read(until_a_pause(first), length)


def text_sentences(
    lines: Iterable[str], name: str, split_hyphens: bool, options: ReadOptions, offset: int = 0
) -> Iterator[Sentence]:
    breaks = breaks_with(options.abbreviations)
    return sentences_of(text_documents(lines, name, breaks, options, offset), split_hyphens, breaks)


def file_sentences(
    path: str | Path, split_hyphens: bool, options: ReadOptions
) -> Iterator[Sentence]:
    """The sentences of a file of any form, or of a pipe: lazily, and in flat memory."""
    path = os.fspath(path)
    options = replace(options, form=options.form or form_of(path))
    breaks = breaks_with(options.abbreviations)
    if options.form in BINARY_FORMS:
        return sentences_of(binary_documents(path, breaks, options), split_hyphens, breaks)

    def read(lines: Iterable[str], offset: int = 0) -> Iterator[Sentence]:
        return text_sentences(lines, path, split_hyphens, options, offset)

    lines = read_lines(path, options.encoding, PIECE)
    if options.form == "text" and is_live(path):
        return _running_text(lines, read, breaks)
    return read(lines)
