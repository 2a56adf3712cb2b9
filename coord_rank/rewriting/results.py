"""What splitting gives: simple sentences and expansions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from repro.documents.plain import BULLETS
from repro.text.tokens import Range
from repro.text.view import Piece, View

R = TypeVar("R", bound="_Rewriting")
_BULLET = re.compile(rf"^[{BULLETS}+]\s+")


@dataclass(frozen=True)
class _Rewriting:
    text: str
    source: list[Range]
    score: float = field(default=1.0, compare=False)
    conjuncts: list[Range] = field(default_factory=list, compare=False)
    plain: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "plain", " ".join((self.plain or self.text).split()))


class SimpleSentence(_Rewriting):
    """A sentence with one conjunct in the place of each coordination that was split.

    `source` lists the character ranges of the original sentence that it was made from, and
    `conjuncts` those of the conjuncts that it took. `score` is the product of their lists' scores,
    and `plain` its words with no markup, on one line.
    """


class Expansion(_Rewriting):
    """A phrase with one conjunct in its coordination's place. The fields are a split's."""


def moved(ranges: Iterable[Range], by: int) -> list[Range]:
    return [(start + by, end + by) for start, end in ranges]


def with_offset(found: R, offset: int) -> R:
    """With its ranges counted from that many characters earlier."""
    conjuncts = moved(found.conjuncts, offset)
    return replace(found, source=moved(found.source, offset), conjuncts=conjuncts)


def written(
    kind: type[R],
    view: View,
    pieces: Sequence[Piece],
    score: float = 1.0,
    taken: Iterable[Range] = (),
) -> R:
    """The pieces, and the conjuncts that were `taken`, index the view's text."""
    plain = _BULLET.sub("", view.without_markup(pieces))
    conjuncts = [view.to_source(*span) for span in taken]
    return kind(*view.write(pieces), round(score, 3), conjuncts, plain)
