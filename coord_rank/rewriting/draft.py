"""A split or an expansion in the making: a stretch of the text with cuts and replacements."""

import re
from collections.abc import Sequence

from coord_rank.rewriting.inflection import article
from coord_rank.rewriting.parse import contains, overlaps
from repro.text.tokens import Range
from repro.text.view import Piece

_ARTICLE = re.compile(r"(?<![\w'’-])(an?|An?)\s+$")


class Draft:
    """Offsets index a view's `text`. No repair touches a `protected` range."""

    def __init__(self, text: str, extent: Range, protected: Sequence[Range] = ()) -> None:
        self.text, self.extent, self._protected = text, extent, protected
        self._cuts: list[Range] = []
        self._replacements: dict[Range, str] = {}

    def reduce(self, whole: Range, kept: Sequence[Range]) -> None:
        """Cuts all of `whole` but the `kept` ranges, which are in order."""
        edges = [whole[0], *(edge for span in kept for edge in span), whole[1]]
        self._cuts += [(start, end) for start, end in zip(edges[::2], edges[1::2]) if start < end]

    def drop(self, span: Range) -> None:
        if not self._is_protected(span):
            self._cuts.append(span)

    def replace(self, span: Range, replacement: str) -> None:
        """The last replacement for a span is the one that counts."""
        if not self._is_protected(span):
            self._replacements[span] = replacement

    def capitalise(self, at: int) -> None:
        span = next((span for span in self._replacements if span[0] == at < span[1]), (at, at + 1))
        word = self._replacements.get(span, self.text[at])
        self.replace(span, word[0].upper() + word[1:])

    def _is_protected(self, span: Range) -> bool:
        return any(overlaps(span, kept) for kept in self._protected)

    def remaining(self) -> list[Range]:
        ranges, at, last = [], *self.extent
        for start, end in sorted(self._cuts):
            if at < min(start, last):
                ranges.append((at, min(start, last)))
            at = max(at, end)
        return [*ranges, (at, last)] if at < last else ranges

    def repair_articles(self) -> None:
        """*a* or *an* before a cut suits the word that now follows it."""
        ranges = self.remaining()
        for (start, end), (following, stop) in zip(ranges, ranges[1:]):
            match = _ARTICLE.search(self.text, max(start, end - 8), end)
            if match and (match[1].islower() or not self.text[: match.start()].strip()):
                word = self.text[following:stop].lstrip("\"“‘'(")
                self.replace(match.span(1), match[1][0] + article(word)[1:])

    def pieces(self) -> list[Piece]:
        pieces = []
        replacements = sorted(self._replacements.items())
        for at, end in self.remaining():
            for span, replacement in replacements:
                if contains((at, end), span) and replacement != self.text[slice(*span)]:
                    pieces += [Piece(at, span[0]), Piece(*span, replacement)]
                    at = span[1]
            pieces.append(Piece(at, end))
        return [piece for piece in pieces if piece.start < piece.end or piece.replacement]
