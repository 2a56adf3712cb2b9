"""Rules for a conjunct's edges, which hold for gold and for predicted conjuncts alike."""

from collections.abc import Sequence

from coord_rank.lists.coordination import Span, is_punctuation
from coord_rank.lists.joiners import PAPER_JOINERS

_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_BRACKETS = {*_OPENER_OF, *_OPENER_OF.values()}
_MARKS = {'"', "'", *_BRACKETS}
_SAYING = frozenset("said says say asked asks cried replied added adds wrote writes".split())
_DEICTICS = {"now", "here", "there"}
# These tie a conjunct to the one before it.
_CONNECTIVES = frozenset(
    [(word,) for word in "then thus hence therefore also however consequently e.g. i.e.".split()]
    + [("for", "example"), ("for", "instance"), ("in", "turn"), ("in", "particular")]
    + [("in", "addition"), ("that", "is")]
)
# These go with the joiner, as in `and so`, `or else` and `but rather`.
_JOINER_PARTS = frozenset("so yet else rather either neither both".split())


def _bracket_pairs(words: Sequence[str]) -> list[tuple[int, int]]:
    pairs = []
    unclosed: list[int] = []
    for index, word in enumerate(words):
        if word in _OPENER_OF.values():
            unclosed.append(index)
        elif word in _OPENER_OF and unclosed and words[unclosed[-1]] == _OPENER_OF[word]:
            pairs.append((unclosed.pop(), index))
    return pairs


def _double_quotes(words: Sequence[str]) -> list[int]:
    """Their positions. After a number, with no quotation open, the mark stands for inches."""
    quotes: list[int] = []
    for index, (previous, word) in enumerate(zip(["", *words], words)):
        if word == '"' and (len(quotes) % 2 or not previous[-1:].isdigit()):
            quotes.append(index)
    return quotes


def _closes_an_earlier_quotation(words: Sequence[str], quote: int) -> bool:
    """As in `we left," she said`, whose quotation opened in another sentence."""
    earlier, previous = ["", "", *words][quote : quote + 2]
    return previous in (",", ".", "!", "?") and earlier not in _SAYING


def _double_quote_pairs(words: Sequence[str], quotes: list[int]) -> list[tuple[int, int]]:
    if len(quotes) % 2 and _closes_an_earlier_quotation(words, quotes[0]):
        quotes = quotes[1:]
    return list(zip(quotes[::2], quotes[1::2]))


def _single_quote_pairs(words: Sequence[str]) -> list[tuple[int, int]]:
    """A mark after an `s` may be a possessive. It opens a quotation only if every mark from there
    on has a partner, and its own is no such possessive."""
    marks = [index for index, word in enumerate(words) if word == "'"]

    def may_be_possessive(mark: int) -> bool:
        return mark > 0 and words[mark - 1].endswith("s")

    pairs = []
    while len(marks) > 1:
        opening = marks.pop(0)
        is_left_over = len(marks) % 2 == 0 or may_be_possessive(marks[0])
        opens_a_word = words[opening + 1][:1].isalnum()
        if opens_a_word and not (may_be_possessive(opening) and is_left_over):
            pairs.append((opening, marks.pop(0)))
    return pairs


class Edges:
    """Repairs the conjuncts of one sentence."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.has_marks = not _MARKS.isdisjoint(words)
        self.pairs: list[tuple[int, int]] = []
        self.strays: set[int] = set()
        if self.has_marks:
            quotes = _double_quotes(words)
            self.pairs += _bracket_pairs(words) + _single_quote_pairs(words)
            self.pairs += _double_quote_pairs(words, quotes)
            brackets = (index for index, word in enumerate(words) if word in _BRACKETS)
            self.strays = {*brackets, *quotes}.difference(*self.pairs)

    def _is_punctuation(self, start: int, end: int) -> bool:
        return all(map(is_punctuation, self.words[start:end]))

    def balanced(self, span: Span, room: Span) -> Span | None:
        """The span with both marks of each pair or with neither, or None if it cannot be so.

        It sheds a mark at its edge, or else grows over punctuation, within `room`, to the partner.
        A mark with no partner in the whole sentence, as in `step 2) ends`, may stay inside it.
        """
        if not self.has_marks:
            return span
        start, end = span
        while start < end:
            cut = [(a, b) for a, b in self.pairs if (start <= a < end) != (start <= b < end)]
            if start in self.strays or any(start in pair for pair in cut):
                start += 1
            elif end - 1 in self.strays or any(end - 1 in pair for pair in cut):
                end -= 1
            else:
                break
        for opening, closing in self.pairs:
            if start <= opening < end <= closing < room[1] and self._is_punctuation(end, closing):
                end = closing + 1
            elif room[0] <= opening < start <= closing < end and self._is_punctuation(
                opening, start
            ):
                start = opening
        is_cut = any((start <= a < end) != (start <= b < end) for a, b in self.pairs)
        return None if is_cut or start >= end else (start, end)

    def _spells_connective(self, span: Span) -> bool:
        start, end = span
        return end - start <= 2 and tuple(map(str.lower, self.words[start:end])) in _CONNECTIVES

    def is_connective(self, span: Span) -> bool:
        """The `then` of `now and then` is none."""
        if not self._spells_connective(span):
            return False
        start, end = span
        sides = self.words[max(start - 2, 0) : start], self.words[end : end + 2][::-1]
        return not any(
            len(side) == 2 and side[0].lower() in _DEICTICS and side[1] in PAPER_JOINERS
            for side in sides
        )

    def without_connective(self, span: Span) -> Span:
        """`then the walls` gives `the walls`."""
        start, end = span
        if start + 1 < end and self._spells_connective((start, start + 1)):
            start += 1
        elif start + 3 < end and self._spells_connective((start, start + 2)):
            start += 2 * (self.words[start + 2] == ",")  # not `in addition to`
        start += start > span[0] and start + 1 < end and self.words[start] == ","
        return start, end

    def with_own_adverbs(self, span: Span, earliest: int) -> Span:
        """A later verb phrase, with the words between it and `earliest`, the first past its joiner.

        Some treebanks leave out the `never` of `left and never came back`, though it can belong to
        no other conjunct. A connective stays out, and so does what is set off by punctuation.
        """
        start, end = span
        between = self.words[earliest:start]
        if not between or any(map(is_punctuation, between)):
            return span
        earliest += between[0].lower() in _JOINER_PARTS
        return min(start, self.without_connective((earliest, end))[0]), end
