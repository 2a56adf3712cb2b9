"""A sentence as a model reads it, with the map back to the text as it was given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import unescape
from typing import NamedTuple

from repro.documents.passage import Edit, Markup, Passage
from repro.text.tokens import Range

_LITERAL = re.compile(
    r"(`+)(?P<code>.+)\1|<(?P<address>[^\s<>]+[:@][^\s<>]+)>|<\w.*</\w+>", re.DOTALL
)
_TAG = re.compile(r"<[^>]*>")


class Piece(NamedTuple):
    """Characters `start:end` of a view's text, or a `replacement` that stands for them."""

    start: int
    end: int
    replacement: str | None = None


def _unmarked(passage: Passage) -> Passage:
    """With its edits, and none of its markup."""
    return Passage(passage.source, 0, passage.edits)


@dataclass(frozen=True)
class View:
    """`ranges` are the sentence's tokens, one for one, in the clean `text`.

    `passage` holds the map, unless the text is the sentence itself. `lists` has the tokens of each
    item of each itemized list whose layout leaves no doubt about them.
    """

    text: str
    ranges: Sequence[Range]
    passage: Passage | None = None
    lists: Sequence[Sequence[Range]] = ()

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.ranges]

    @property
    def spellings(self) -> list[str]:
        """The words, with the user's own characters where a stand-in took their place."""
        if self.passage is None:
            return self.words
        bare = View(self.text, (), _unmarked(self.passage))
        return [" ".join(bare.write([Piece(*token)])[0].split()) for token in self.ranges]

    def without_markup(self, pieces: Sequence[Piece]) -> str:
        """As `write` gives them, but with no emphasis, links, escapes or marks around code."""
        if self.passage is None:
            return self.write(pieces)[0]
        writer = _PlainWriter(_unmarked(self.passage))
        for piece in pieces:
            writer.add(piece)
        return writer.finish()[0]

    def to_source(self, start: int, end: int) -> Range:
        """The characters of the given sentence that these of the view come from.

        A mark just outside them is taken in if its partner is inside: `fresh **tea**`.
        """
        if self.passage is None:
            return start, end
        first, last = self.passage.to_source(start, end)
        for markup in reversed(self.passage.markup):
            opening, closing = self.passage.from_source(markup.content_start, markup.content_end)
            if start <= opening < closing <= end and (opening, closing) != (start, end):
                first, last = min(first, markup.start), max(last, markup.end)
        return first, last

    def from_source(self, start: int, end: int) -> Range:
        return (start, end) if self.passage is None else self.passage.from_source(start, end)

    def write(self, pieces: Sequence[Piece]) -> tuple[str, list[Range]]:
        """The pieces as one text, and the ranges of the given sentence that it was made from.

        Each word has the markup that it had. A stand-in is written as typed, and never replaced.
        """
        if self.passage is None:
            output = _Output()
            for start, end, replacement in pieces:
                output.add(self.text[start:end] if replacement is None else replacement, start, end)
            return output.text, output.source
        writer = _Writer(self.passage)
        for piece in pieces:
            writer.add(piece)
        return writer.finish()


class _Output:
    def __init__(self) -> None:
        self.text = ""
        self.source: list[Range] = []

    def add(self, text: str, start: int, end: int) -> None:
        self.text += text
        if self.source and self.source[-1][1] == start:
            self.source[-1] = self.source[-1][0], end
        elif start < end:
            self.source.append((start, end))


class _Writer:
    """Opens and closes markup around the words that need it. Spaces wait until the marks before
    them are closed, since `**tea **` is not emphasis."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.output = _Output()
        self.open: list[Markup] = []
        self.spaces: list[Edit] = []
        self.written_to: int | None = None  # where in the text the last piece ended

    def add(self, piece: Piece) -> None:
        origins = [self.passage.origin(position) for position in range(piece.start, piece.end)]
        if piece.replacement is None or (piece.replacement and any(map(self._stands_in, origins))):
            for position, edit in enumerate(origins, piece.start):
                if not (self.written_to == position and edit == self.passage.origin(position - 1)):
                    self._copy(edit)
                self.written_to = position + 1
        else:
            start, end = self.passage.to_source(piece.start, piece.end)
            self._put(Edit(start, end, piece.replacement))
            self.written_to = piece.end

    def finish(self) -> tuple[str, list[Range]]:
        self._enter([])
        return self.output.text, self.output.source

    def _stands_in(self, edit: Edit) -> bool:
        return edit.kept and edit.shown != self.passage.source[edit.start : edit.end]

    def _copy(self, edit: Edit) -> None:
        typed = self.passage.source[edit.start : edit.end]
        if edit.kept:
            self._put(Edit(edit.start, edit.end, typed))
        elif typed.endswith(edit.shown):
            self._put(Edit(edit.end - len(edit.shown), edit.end, edit.shown))
        else:
            self._put(edit)

    def _put(self, edit: Edit) -> None:
        if not edit.shown.strip():
            self.spaces.append(edit)
            return
        word = edit.shown.strip()
        before, _, after = edit.shown.partition(word)
        self.spaces.append(Edit(edit.start, edit.start, before))
        self._enter(
            [m for m in self.passage.markup if m.content_start <= edit.start < m.content_end]
        )
        self.output.add(word, edit.start, edit.end)
        self.spaces.append(Edit(edit.end, edit.end, after))

    def _enter(self, wanted: list[Markup]) -> None:
        source = self.passage.source
        while self.open != wanted[: len(self.open)]:
            _, _, start, end = self.open.pop()
            self.output.add(source[start:end], start, end)
        for space in self.spaces:
            self.output.add(space.shown, space.start, space.end)
        for start, end, _, _ in wanted[len(self.open) :]:
            self.output.add(source[start:end], start, end)
        self.open, self.spaces = wanted, []


class _PlainWriter(_Writer):
    def _copy(self, edit: Edit) -> None:
        typed = self.passage.source[edit.start : edit.end]
        if edit.kept and (literal := _LITERAL.fullmatch(typed)):
            words = literal["code"] or literal["address"] or unescape(_TAG.sub("", typed))
            self._put(Edit(edit.start, edit.end, words.strip()))
        elif edit.kept and typed.startswith(("&", "\\")):
            self._put(edit)
        else:
            super()._copy(edit)
