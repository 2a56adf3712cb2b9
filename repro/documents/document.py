"""What every reader gives, and what a user may tell it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from repro.documents.passage import Passage
from repro.runtime import logs

log = logs.logger(__name__)


@dataclass(frozen=True)
class ReadOptions:
    """With no `form`, a file's name decides. No sentence ends at one of the `abbreviations`.

    The columns name JSON fields too. With no `id_column`, it is `id` if there is one. The text of
    a DOCX or PDF file, which its offsets index, is written under the folder `extracted_text`.
    """

    form: str | None = None
    encoding: str = "utf-8"
    abbreviations: Sequence[str] = ()
    text_column: str = "text"
    id_column: str | None = None
    extracted_text: Path | None = None


@dataclass(frozen=True)
class Document:
    """A file, or one record of it. Its passages are lazy, so read them before the next document.

    Each passage is a `unit`: a block of running text, one sentence, or one sentence's tokens.
    `skipped` says why there are none. `pages` has the offset from which each page number holds,
    and grows as the passages are read.
    """

    name: str | int
    passages: Iterable[Passage] = ()
    unit: Literal["block", "sentence", "tokens"] = "block"
    skipped: str | None = None
    pages: Sequence[tuple[int, int]] = ()


def skipped_record(document: str | int, place: str, reason: str, detail: str = "") -> Document:
    log.warning("warning: %s: skipped the record: %s%s", place, reason, detail)
    return Document(document, skipped=reason)


def skipped_part(path: str, reason: str) -> Document:
    log.warning("warning: %s: skipped %s", path, reason)
    return Document(path, skipped=reason)
