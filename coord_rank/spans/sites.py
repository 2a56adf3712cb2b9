"""The places where two conjuncts can meet: coordinators, and the separators of a list."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from coord_rank.lists.joiners import SEPARATORS, Coordinator, coordinators

MAX_CONJUNCT = 120  # tokens
MAX_GAP = 7  # words between a site and its conjunct, as in "and, in some cases, ..."
_PADDING = {",", ";", ":", "--", "-"}


class Site(NamedTuple):
    """Tokens `start:end`, a joiner of some `kind`.

    `left_end` and `right_start` are where the conjuncts likely stop: at the nearest words.
    """

    start: int
    end: int
    kind: str
    left_end: int
    right_start: int

    def shifted(self, by: int) -> "Site":
        start, end, kind, left_end, right_start = self
        return Site(start + by, end + by, kind, left_end + by, right_start + by)


def _separators(
    words: Sequence[str], joining_words: Sequence[Coordinator], joiners: Collection[str]
) -> list[Coordinator]:
    """Those that may lead up to a coordinator. The comma of `, and` is part of that site."""
    starts = {word.start for word in joining_words}
    found = [mark for mark in coordinators(words, SEPARATORS) if mark.end not in starts]
    commas = [mark for mark in found if mark.kind == ","]
    last_marks = [mark for mark in found if mark.kind == ";"] + commas[1:]
    last = max([-1, *starts, *(mark.start for mark in last_marks if mark.kind in joiners)])
    return [mark for mark in found if mark.start <= last]


def sites(words: Sequence[str], joiners: Collection[str]) -> list[Site]:
    joining_words = coordinators(words, [kind for kind in joiners if kind not in SEPARATORS])
    found = []
    for start, end, kind in sorted(joining_words + _separators(words, joining_words, joiners)):
        left_end, right_start = start, end
        while left_end > 0 and words[left_end - 1] in _PADDING:
            left_end -= 1
        while right_start < len(words) and words[right_start] in _PADDING:
            right_start += 1
        if left_end > 0 and right_start < len(words):
            found.append(Site(start, end, kind, left_end, right_start))
    return found
