"""What splitting gives: simple sentences and expansions."""

from dataclasses import dataclass, field

from repro.text.tokens import Range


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
