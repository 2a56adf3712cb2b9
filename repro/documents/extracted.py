"""Writes out the text that a DOCX or PDF file's offsets index."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from repro.documents.passage import Passage
from repro.runtime.files import replacing


def extracted_path(folder: Path, document: str) -> Path:
    """The document's own path, kept inside the folder, with `.txt` added."""
    path = Path(f"{document}.txt")
    parts = path.parts[bool(path.anchor) :]
    return Path(folder, *("__" if part == ".." else part for part in parts))


def written_to(path: Path, passages: Iterable[Passage]) -> Iterator[Passage]:
    """Passes the passages on. What lies between two of them is line ends."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        written = 0
        for passage in passages:
            file.write("\n" * (passage.offset - written) + passage.source)
            written = passage.offset + len(passage.source)
            yield passage
