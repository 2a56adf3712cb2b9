"""What a command is given to read: its files, folders and pipes, and the flags for them."""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from repro.documents.document import ReadOptions
from repro.documents.folders import list_folder
from repro.documents.forms import (
    INPUT_FORMS,
    form_of,
)
from repro.errors import InputError
from repro.runtime import logs
from repro.runtime.arrivals import arrivals
from repro.runtime.batching import chunks
from repro.runtime.files import is_live, read_lines
from repro.sources import file_sentences
from repro.text.sentences import Sentence

T = TypeVar("T")

log = logs.logger(__name__)


def add_reading_flags(parser: argparse.ArgumentParser, default_form: str) -> None:
    add = parser.add_argument
    add(
        "--input",
        type=str.lower,
        choices=INPUT_FORMS,
        help="text is running text, lines has a sentence a line, and tokens has spaces between its "
        f"tokens too [by the file's name, or else {default_form}]",
    )
    add("--text-column", default="text", metavar="NAME", help="of a table or JSON record [text]")
    add("--id-column", metavar="NAME", help="that names each row or record [id]")
    add(
        "--extracted-text",
        type=Path,
        metavar="DIR",
        help="write here the text of each DOCX and PDF file, which its offsets index",
    )
    add("--abbreviations", metavar="FILE", help="words that end no sentence, one a line")


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    path = arguments.abbreviations
    return ReadOptions(
        arguments.input,
        arguments.encoding,
        list(read_lines(path, arguments.encoding)) if path else [],
        arguments.text_column,
        arguments.id_column,
        arguments.extracted_text,
    )


def _being_written(folder: Path | None) -> list[os.stat_result]:
    found = []
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            found.append(os.fstat(stream.fileno()))
    return found + ([folder.stat()] if folder and folder.exists() else [])


def documents_in(folder: str) -> list[str]:
    listing = list_folder(folder, _being_written(None))
    if listing.unlisted:
        raise listing.unlisted[0]
    return listing.documents


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class Inputs:
    """The files that a command was given, by name or in a folder. A bad file that was named stops
    the run. One in a folder is skipped, and `finish` counts it."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.paths: list[str] = []
        self._in_folders: set[str] = set()
        self._unlisted: list[OSError] = []
        self._other_kinds = self._skipped = 0

    def add_file(self, path: str) -> None:
        if not self.options.form:
            form_of(path)  # refuses a format with no reader before any work is done
        self.paths.append(path)

    def add_folder(self, folder: str) -> int:
        """Gives the number of its documents."""
        written = _being_written(self.options.extracted_text)
        listing = list_folder(folder, written, self.options.form)
        self.paths += listing.documents
        self._in_folders.update(listing.documents)
        self._unlisted += listing.unlisted
        self._other_kinds += listing.other_kinds
        return len(listing.documents)

    def sentences(self, split_hyphens: bool) -> Iterator[Sentence]:
        for error in self._unlisted:
            yield self._skip(error.filename, error)
        for path in self.paths:
            try:
                if path in self._in_folders and is_live(path):
                    raise InputError("a pipe or a device, which is read only if it is named")
                yield from file_sentences(path, split_hyphens, self.options)
            except (InputError, OSError) as error:
                if path not in self._in_folders:
                    raise
                yield self._skip(path, error)

    def _skip(self, path: str, error: InputError | OSError) -> Sentence:
        message = (isinstance(error, OSError) and error.strerror) or str(error)
        reason = re.sub(r"^(?=\d+: )", "line ", message.removeprefix(f"{path}:")).strip()
        log.warning("warning: %s: skipped the file: %s", path, reason)
        self._skipped += 1
        return Sentence("", [], path, skipped=reason)

    def finish(self) -> None:
        """Call it once the output is whole."""
        passed_over = f"passed over {_counted(self._other_kinds, 'file')} of other kinds"
        if self._skipped:
            skipped = f"skipped {_counted(self._skipped, 'file')} that could not be read"
            raise InputError(f"{skipped}, and {passed_over}" if self._other_kinds else skipped)
        if self._other_kinds:
            log.info("%s", passed_over)


def batches_from(paths: Sequence[str], items: Iterable[T], size: int) -> Iterator[list[T]]:
    """`items`, read from `paths`. If one of those is a pipe, a batch is whatever has arrived, and
    an empty one marks a pause, at which all answers must be written out."""
    return arrivals(items, size) if any(map(is_live, paths)) else chunks(items, size)
