"""A stretch of the user's text, its clean reading, and the map between the two.

    source   We sell **tea** and `rice`.
    text     We sell tea and module.

The source is never altered. Each way of cleaning it is a list of edits.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

Range = tuple[int, int]

_START = attrgetter("start")


class Edit(NamedTuple):
    """Characters `start:end` read as `shown`. If `kept`, they are still written out as typed."""

    start: int
    end: int
    shown: str = ""
    kept: bool = False

    def moved(self, by: int) -> "Edit":
        return Edit(self.start + by, self.end + by, self.shown, self.kept)


class Markup(NamedTuple):
    """A pair of marks in the source, such as those of emphasis or a link, around its content."""

    start: int
    content_start: int
    content_end: int
    end: int

    def moved(self, by: int) -> "Markup":
        return Markup(*(position + by for position in self))


@dataclass(frozen=True)
class Passage:
    """`source` starts `offset` characters into its document.

    `edits` and `markup` are in order, and index the source. `omitted` counts the characters that
    follow the source in a sentence that is too long to hold. `tokens` are given where the
    format says what they are.
    """

    source: str
    offset: int = 0
    edits: Sequence[Edit] = ()
    markup: Sequence[Markup] = ()
    omitted: int = 0
    tokens: Sequence[Range] = ()

    @property
    def end(self) -> int:
        return self.offset + len(self.source) + self.omitted

    @property
    def text(self) -> str:
        return self._edited_text if self.edits else self.source

    @cached_property
    def _edited_text(self) -> str:
        parts, position = [], 0
        for edit in self.edits:
            parts += [self.source[position : edit.start], edit.shown]
            position = edit.end
        return "".join(parts) + self.source[position:]

    @cached_property
    def _places(self) -> list[int]:
        """Where each edit stands in the text."""
        places, shrinkage = [], 0
        for edit in self.edits:
            places.append(edit.start - shrinkage)
            shrinkage += edit.end - edit.start - len(edit.shown)
        return places

    def origin(self, position: int) -> Edit:
        """The edit that gave a character of the text, or else that character, kept as it is."""
        index = bisect_right(self._places, position) - 1
        if index >= 0:
            edit = self.edits[index]
            beyond = position - self._places[index] - len(edit.shown)
            if beyond < 0:
                return edit
            position = edit.end + beyond
        return Edit(position, position + 1, self.source[position : position + 1], kept=True)

    def to_source(self, start: int, end: int) -> Range:
        """From the first of these characters of the text to the last."""
        if not self.edits:
            return start, end
        first = self.origin(start).start
        return first, self.origin(end - 1).end if start < end else first

    def from_source(self, start: int, end: int) -> Range:
        """The text that these characters of the source give, or have a part in."""
        return self._place(start, rounded_up=False), self._place(end, rounded_up=start < end)

    def _place(self, position: int, rounded_up: bool) -> int:
        index = bisect_left(self.edits, position, key=_START) - 1
        if index < 0:
            return position
        edit, place = self.edits[index], self._places[index]
        if position < edit.end:
            return place + len(edit.shown) * rounded_up
        return place + len(edit.shown) + position - edit.end

    def edited(self, edits: Iterable[Edit]) -> "Passage":
        """With further edits, which index the text. They swallow the earlier ones inside them."""
        added = [Edit(*self.to_source(e.start, e.end), e.shown, e.kept) for e in edits]
        if not added:
            return self
        merged: list[Edit] = []
        for edit in sorted([*added, *self.edits], key=lambda edit: (edit.start, -edit.end)):
            if not merged or merged[-1].end <= edit.start:
                merged.append(edit)
        return replace(self, edits=merged)

    def part(self, start: int, end: int) -> "Passage":
        """These characters of the text, with the markup that wraps nothing outside them."""
        if not self.edits:
            return Passage(self.source[start:end], self.offset + start)
        first, last = self.to_source(start, end)
        before = self.origin(start - 1).end if start else 0
        after = self.origin(end).start if end < len(self.text) else len(self.source)
        markup = [m for m in _starting_in(self.markup, before, last) if first < m.end <= after]
        first = min([first, *(m.start for m in markup)])
        last = max([last, *(m.end for m in markup)])
        edits = []
        earliest = max(bisect_right(self.edits, first, key=_START) - 1, 0)
        for index in range(earliest, bisect_left(self.edits, last, key=_START)):
            edit, place = self.edits[index], self._places[index]
            if edit.end > first:
                shown = edit.shown[max(start - place, 0) : end - place]
                inside = Edit(max(edit.start, first), min(edit.end, last), shown, edit.kept)
                edits.append(inside.moved(-first))
        moved = [m.moved(-first) for m in markup]
        return Passage(self.source[first:last], self.offset + first, edits, moved)


def _starting_in(markup: Sequence[Markup], start: int, end: int) -> Sequence[Markup]:
    return markup[bisect_left(markup, start, key=_START) : bisect_left(markup, end, key=_START)]


def concatenated(passages: Sequence[Passage]) -> Passage:
    """Passages that follow one another in their document, as one."""
    if len(passages) == 1:
        return passages[0]
    offset = passages[0].offset
    return Passage(
        "".join(passage.source for passage in passages),
        offset,
        [edit.moved(p.offset - offset) for p in passages for edit in p.edits],
        [markup.moved(p.offset - offset) for p in passages for markup in p.markup],
    )


def spaced_ranges(tokens: Iterable[str]) -> list[Range]:
    """Where tokens lie once they are joined by spaces."""
    ranges, start = [], 0
    for token in tokens:
        ranges.append((start, start + len(token)))
        start += len(token) + 1
    return ranges
