"""A number in several words is one number: *$ 5*, *3 1/2*, *one hundred and five*."""

import re
from collections.abc import Iterator, Sequence

from coord_rank.lists.coordination import Span

CURRENCY = "$¢£¤¥€₹₩₽"
PER = "%‰"
_SMALL = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    "|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_ORDINAL = r"third|(four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie|hundred|thousand)th"
_MAGNITUDES = ("dozen", "hundred", "thousand", "million", "billion", "trillion")

# Each word is given a letter, so that the grammar of numbers is a pattern over letters.
_CLASSES = {
    "$": rf"[a-z]{{0,3}}[{CURRENCY}]",
    "%": rf"[{PER}]",
    "&": r"and|&",
    "a": r"an?",
    "F": rf"(\d\d?[/⁄]\d\d?(th|rd)?s?|[¼-¾⅐-⅞]|(a|{_SMALL})-(half|(quarter|{_ORDINAL})s?))(-\w+)*",
    "D": r"[-−+]?\.?\d+([.,]\d+)*",
    "N": rf"({_SMALL})(-({_SMALL}))?",
    "M": "|".join(_MAGNITUDES),
    "H": r"(half|halves|quarters?)(-\w+)*",
    "P": rf"({_ORDINAL})s?",
    "O": rf"(({_SMALL})-)?(first|second|{_ORDINAL})|({_SMALL})(-\w+)+",  # can only end a number
}
_CLASS = re.compile("|".join(f"(?P<c{n}>{words})" for n, words in enumerate(_CLASSES.values())))
_LETTERS = {f"c{n}": letter for n, letter in enumerate(_CLASSES)}
_PLAIN = re.compile(r"\$?(?:DF|[DF]M*|(?:a(?=M)|N)[NM]*)%?")  # $ 5 million, 3 1/2, twenty one
_MIXED = re.compile(r"(?=([DNM]&(?:F|[aND][HP]|H)M*))")  # three and a half
_AROUND_A_UNIT = re.compile(r"(?=([aDNM]w&(?:[aN]H|aP(?!w))))")  # an hour and a half
_AFTER_A_MAGNITUDE = re.compile(r"(?=(M&(?:N+|[DOP])M?))")  # one hundred and five


def _letters(words: Sequence[str]) -> str:
    matches = map(_CLASS.fullmatch, words)
    return "".join(
        _LETTERS[str(match.lastgroup)] if match else "w" if word.isalpha() else "."
        for word, match in zip(words, matches)
    )


def _goes_on_counting(words: Sequence[str]) -> bool:
    """*hundred and five thousand*, but not *million and three million* or *million and 30*."""
    first, last = words[0], words[-1]
    if first == "hundred":
        return last != "hundred"
    if last in _MAGNITUDES:
        return _MAGNITUDES.index(last) < _MAGNITUDES.index(first)
    return last[0].isalpha()


class Numerals:
    """The numbers among a sentence's lower-case words. Those with an *and* inside are `joined`."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words, self._letters = words, _letters(words)
        self.plain = [match.span() for match in _PLAIN.finditer(self._letters)]
        self.joined = list(self._joined())

    def _joined(self) -> Iterator[Span]:
        for pattern in (_MIXED, _AROUND_A_UNIT, _AFTER_A_MAGNITUDE):
            for match in pattern.finditer(self._letters):
                start, end = match.span(1)
                if pattern is not _AFTER_A_MAGNITUDE or _goes_on_counting(self._words[start:end]):
                    yield start, end

    def around(self, span: Span) -> Span:
        """The span with the rest of any number that it starts or ends in."""
        start, end = span
        numbers = sorted([*self.plain, *self.joined])
        for first, last in reversed(numbers):
            start = first if first < start < last else start
        for first, last in numbers:
            end = last if first < end < last else end
        return start, end

    def with_their_signs(self, conjuncts: Sequence[Span]) -> list[Span]:
        """*$ [5] and [$] 10* becomes *[$ 5] and [$ 10]*; a sign that is written once is shared."""
        letters = self._letters
        spans = [(a, b + (letters[b - 1 : b + 1] == "$D")) for a, b in conjuncts]
        spans[1:] = [(a - (letters[a - 1 : a + 1] == "$D"), b) for a, b in spans[1:]]
        spans[:-1] = [(a, b + (letters[b - 1 : b + 1] == "D%")) for a, b in spans[:-1]]
        (start, end), (first, last) = spans[0], spans[-1]
        if start and letters[start - 1] == letters[first] == "$":
            spans[0] = start - 1, end
        if letters[end - 1] == letters[last : last + 1] == "%":
            spans[-1] = first, last + 1
        are_apart = all(one[1] < other[0] for one, other in zip(spans, spans[1:]))
        return spans if are_apart else list(conjuncts)

    def are_cut(self, conjuncts: Sequence[Span]) -> bool:
        """Whether one conjunct in the place of all would state a number that the sentence does not.

        The outer edges may part a number from what all can share: *$ [4] and [1] billion*.
        """
        start, *inner, end = (edge for conjunct in conjuncts for edge in conjunct)
        is_joined = any(a < edge < b for a, b in self.joined for edge in (start, *inner, end))
        if is_joined or any(map(self._is_inside, inner)):
            return True
        if self._is_inside(start) and (
            self._letters[start - 1] != "$" or any(self._letters[a] != "D" for a, _ in conjuncts)
        ):
            return True
        if self._is_inside(end):
            return not all(self._can_take(self._letters[end], last - 1) for _, last in conjuncts)
        return self._may_lack_a_magnitude(conjuncts)

    def _is_inside(self, edge: int) -> bool:
        return any(start < edge < end for start, end in self.plain)

    def _can_take(self, shared: str, at: int) -> bool:
        """Whether this word can stand before a shared sign or magnitude, as *500,000* cannot."""
        is_large = re.search(r"\d,?\d{3}(?!\d)", self._words[at].partition(".")[0])
        return self._letters[at] in "DNF" and (shared == "%" or (shared == "M" and not is_large))

    def _may_lack_a_magnitude(self, conjuncts: Sequence[Span]) -> bool:
        """The 4 of *[$ 4] and [$ 1 billion]* may be billions too."""
        *earlier, last = (self._letters[start:end] for start, end in conjuncts)
        return bool(re.match(r"\$?[DN]M", last)) and any(
            re.fullmatch(r"\$?[DN]", letters) and self._can_take("M", end - 1)
            for letters, (_, end) in zip(earlier, conjuncts)
        )
