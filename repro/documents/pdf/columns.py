"""A page's lines in reading order.

Most programs draw text in that order, so it is kept, unless columns are drawn a row at a time or
from right to left.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from repro.documents.pdf.lines import Line

_MOST_COLUMNS = 4
_NEIGHBOURS = 2  # the lines on either side that show where the margin is

Column = list[Line]


def _drop(above: Line, line: Line) -> float:
    """From baseline to baseline, in ems."""
    return (above.baseline - line.baseline) / line.size


def _is_under(above: Line, line: Line) -> bool:
    overlaps = line.left < above.right + 2 * line.size and above.left < line.right + 2 * line.size
    return overlaps and line.angle == above.angle and _drop(above, line) > 0.5


def _gathered(lines: Sequence[Line]) -> list[Column]:
    columns: list[Column] = []
    for line in lines:
        recent = columns[-_MOST_COLUMNS:]
        close = (
            column
            for column in recent
            if _is_under(column[-1], line)
            and _drop(column[-1], line) < 4
            and abs(column[-1].left - line.left) < 3 * line.size
            and any(one.is_prose for one in (line, *column[-2:]))
        )
        if recent and _is_under(recent[-1][-1], line):
            recent[-1].append(line)
        elif column := next(close, None):
            column.append(line)
        else:
            columns.append([line])
    return columns


def _is_left_of(column: Column, other: Column) -> bool:
    if min(sum(line.is_prose for line in one) for one in (column, other)) < 3:
        return False
    is_level = column[0].baseline > other[-1].baseline and other[0].baseline > column[-1].baseline
    return is_level and max(line.right for line in column) < min(line.left for line in other)


def _left_to_right(columns: list[Column]) -> list[Column]:
    ordered: list[Column] = []
    for column in columns:
        place = len(ordered)
        while place and _is_left_of(column, ordered[place - 1]):
            place -= 1
        ordered.insert(place, column)
    return ordered


def _leading(columns: Sequence[Column]) -> float:
    """The usual drop inside a paragraph, which is that before a word in lower case."""
    drops = [
        _drop(above, line)
        for column in columns
        for above, line in pairwise(column)
        if above.is_prose and line.text[0].islower()
    ]
    return median_low(drops or [1.3])


def _margin(lines: Sequence[Line], index: int) -> float:
    near = lines[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
    return max(line.right for line in near if line.has_size(lines[index].size))


def _measure(column: Column, number: int, leading: float) -> None:
    """The margin is shown by the lines nearby, and not across a gap if that can be helped, since a
    title or a caption may be wider than the column under it."""
    widest = max(line.right for line in column)
    blocks: list[list[Line]] = []
    for above, line in zip([None, *column], column):
        line.column = number
        line.follows_gap = above is not None and _drop(above, line) > leading + 0.3
        if above is None or line.follows_gap or not line.has_size(above.size):
            blocks.append([])
        blocks[-1].append(line)
    for index, line in enumerate(column):
        line.room = (_margin(column, index) if line.is_prose else widest) - line.right
    for block in blocks:
        for index, line in enumerate(block):
            if line.is_prose and len(block) > 1:
                line.room = _margin(block, index) - line.right


def in_reading_order(lines: Sequence[Line]) -> list[Line]:
    columns = _left_to_right(_gathered(lines))
    leading = _leading(columns)
    for number, column in enumerate(columns):
        _measure(column, number, leading)
    return [line for column in columns for line in column]
