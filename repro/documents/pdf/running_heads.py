"""Running heads, feet and page numbers: rows at a page's edge, set apart from its text, that
number the page or come again on a page nearby."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from repro.documents.pdf.lines import Line, body_size

_NEARBY = 4  # pages on either side
_EDGE_ROWS = 3
_SET_APART = 1.6  # ems between baselines
_SPREAD = 3  # ems from a head to its page number, which is more than from a heading's own number
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"(?:(?i:page|p\.) ?)?[-–—\[( ]*(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–—\]) ]*"
)


class _Row(NamedTuple):
    """Lines on one baseline, from left to right."""

    lines: list[Line]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def page(self) -> int:
        return self.lines[0].page

    @property
    def baseline(self) -> float:
        return self.lines[0].baseline

    @property
    def page_shifts(self) -> set[int]:
        """How far the page's number would be from its place, were it alone at either end."""
        gaps = (after.left - before.right for before, after in pairwise(self.lines))
        is_spread = max(gaps, default=0) > _SPREAD * self.lines[0].size
        ends = (self.lines[0].text, self.lines[-1].text) if is_spread else ()
        return {int(text) - self.page for text in ends if _NUMBER.fullmatch(text)}

    def repeats(self, other: "_Row") -> bool:
        """At the same height and in the same words, with numbers that stay or count the pages."""
        if abs(self.baseline - other.baseline) > 2:
            return False
        numbers = zip(_NUMBER.findall(self.text), _NUMBER.findall(other.text))
        return _NUMBER.sub("0", self.text) == _NUMBER.sub("0", other.text) and all(
            int(ours) - int(theirs) in (0, self.page - other.page) for ours, theirs in numbers
        )


class _Page(NamedTuple):
    lines: list[Line]
    rows: list[_Row]  # from the top, of the lines that run as most do
    size: float

    @property
    def edge_rows(self) -> list[_Row]:
        return self.rows[:_EDGE_ROWS] + self.rows[-_EDGE_ROWS:]


def _page(lines: list[Line]) -> _Page:
    angles = Counter(line.angle for line in lines for _ in range(line.words))
    upright = max(angles, key=angles.__getitem__, default=0)
    rows: list[list[Line]] = []
    for line in sorted((x for x in lines if x.angle == upright), key=lambda x: -x.baseline):
        if not rows or rows[-1][0].baseline - line.baseline > line.size / 2:
            rows.append([])
        rows[-1].append(line)
    ordered = [_Row(sorted(row, key=lambda line: line.left)) for row in rows]
    return _Page(lines, ordered, body_size(lines))


def _is_running(row: _Row, others: Sequence[_Row], size: float) -> bool:
    if _PAGE_NUMBER.fullmatch(row.text):
        return True
    if any(line.size > 1.25 * size for line in row.lines):
        return False
    shifts = {0}.union(*(other.page_shifts for other in others))
    return bool(row.page_shifts & shifts) or any(map(row.repeats, others))


def _margin(rows: Sequence[_Row], others: Sequence[_Row], size: float) -> Sequence[_Row]:
    """`rows` run inward from one edge."""
    count = 0
    for index, row in enumerate(rows[:_EDGE_ROWS]):
        if not _is_running(row, others, size):
            break
        if index + 1 == len(rows):
            return rows if _PAGE_NUMBER.fullmatch(row.text) else rows[:count]
        if abs(row.baseline - rows[index + 1].baseline) > _SET_APART * row.lines[0].size:
            count = index + 1
    return rows[:count]


def without_running_heads(pages: Iterable[list[Line]]) -> Iterator[list[Line]]:
    window: deque[_Page | None] = deque([None] * _NEARBY, 2 * _NEARBY + 1)
    for following in chain(map(_page, pages), [None] * _NEARBY):
        window.append(following)
        if len(window) == window.maxlen and (page := window[_NEARBY]):
            others = [row for x in window if x and x is not page for row in x.edge_rows]
            size = max(x.size for x in window if x)
            margins = (_margin(rows, others, size) for rows in (page.rows, page.rows[::-1]))
            dropped = {id(line) for rows in margins for row in rows for line in row.lines}
            yield [line for line in page.lines if id(line) not in dropped]
