"""Words to lines. Distances are in ems, the size of the type."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, median_low

from repro.documents.pdf.words import Word
from repro.documents.plain import marker_length
from repro.documents.superscripts import superscript

_GUTTER = 0.95  # the least gap between columns or cells
_AFTER_STOP = 1.5  # how much wider a space may be after a full stop
_PROSE_WORDS = 4
_TIGHT_LABEL = re.compile(r"^(?:\((?:[a-z]|[ivx]{2,4}|\d{1,2})\)|•)(?=[A-Za-z]{2})")
_NOTE_NUMBER = re.compile(r"^[⁰¹²³⁴-⁹]+ ?(?=[A-Z])")


@dataclass
class Line:
    """Once it has its `column`, `room` is the space left at its end, and `follows_gap` says that
    it stands further below the line before than lines do in a paragraph."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    angle: int
    words: int
    first_word_width: float
    column: int = 0
    room: float = 0.0
    follows_gap: bool = False

    @property
    def is_prose(self) -> bool:
        return self.words >= _PROSE_WORDS

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) < 0.06 * size


def _is_beside(before: Word, word: Word) -> bool:
    is_level = abs(word.baseline - before.baseline) < 0.65 * max(word.size, before.size)
    return is_level and word.angle == before.angle and word.left > before.left - word.size


def _rows(words: Iterable[Word]) -> Iterator[list[Word]]:
    row: list[Word] = []
    for word in words:
        if row and not _is_beside(row[-1], word):
            yield row
            row = []
        row.append(word)
    if row:
        yield row


def _cells(row: list[Word]) -> Iterator[list[Word]]:
    """A row is cut at each gap that is far wider than its others, but not after an item's label."""
    gaps = [(word.left - before.right) / word.size for before, word in pairwise(row)]
    widest_space = max(_GUTTER, 2.5 * min(median_low(gaps or [0]), 1))
    start = 0
    for end, gap in enumerate(gaps, 1):
        is_label = end == start + 1 and marker_length(f"{row[start].text} {row[end].text} ") > 0
        is_label = is_label or (end == 1 and row[0].text.isdigit() and gap < 1.5)  # a heading's
        stretch = _AFTER_STOP if row[end - 1].text.endswith((".", ":", "?", "!")) else 1
        if gap > stretch * widest_space and not is_label:
            yield row[start:end]
            start = end
    yield row[start:]


def _line(words: Sequence[Word], page: int) -> Line:
    size = median_high(word.size for word in words)
    baseline = median_low(word.baseline for word in words)
    is_mark = words[0].size < 0.85 * size and words[0].baseline > baseline + size / 5
    text = superscript(words[0].text, "") if is_mark else words[0].text
    for before, word in pairwise(words):
        is_raised = word.size < 0.85 * before.size and word.baseline > before.baseline + size / 5
        if is_raised and word.left - before.right < size / 2:
            text += superscript(word.text, text)
        else:
            text += f" {word.text}"
    text = _TIGHT_LABEL.sub(r"\g<0> ", text)
    first, last = words[0], words[-1]
    width = first.right - first.left
    return Line(text, page, first.left, last.right, baseline, size, first.angle, len(words), width)


def lines_of(words: Iterable[Word], page: int) -> list[Line]:
    """A footnote loses its raised number, which is no part of its first word."""
    lines = [_line(cell, page) for row in _rows(words) for cell in _cells(row)]
    size = body_size(lines)
    for line in lines:
        if line.size < size and not line.has_size(size):
            line.text = _NOTE_NUMBER.sub("", line.text)
    return lines


def body_size(lines: Iterable[Line]) -> float:
    """That of most of the words."""
    return median_low([line.size for line in lines for _ in range(line.words)] or [0.0])
