"""A coordination, and the one interface that every system meets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np

Span = tuple[int, int]  # token indices, 0-based and half-open
SENTENCES = frozenset({"S", "SINV", "SQ", "SBARQ"})  # the Penn categories of a whole sentence
CLAUSES = SENTENCES | {"SBAR"}


@dataclass(frozen=True)
class Coordination:
    """All the conjuncts of a phrase, in order, as seen from one of its coordinators.

    The coordinator is `width` tokens from `coordinator` on, and spells its kind of joiner. `score`
    is the chance that the two conjuncts beside it are right, and `start_score` that those before
    them are too.
    """

    coordinator: int
    conjuncts: tuple[Span, ...]
    type: str
    score: float = 1.0
    width: int = 1
    start_score: float = field(default=1.0, compare=False)

    @property
    def coordinator_span(self) -> Span:
        return self.coordinator, self.coordinator + self.width

    @property
    def has_both_sides(self) -> bool:
        """Gold may lack them, where merging a compound has swallowed the coordinator."""
        return self.conjuncts[0][1] <= self.coordinator < self.conjuncts[-1][0]

    @property
    def inner(self) -> tuple[Span, Span]:
        """The two conjuncts nearest the coordinator."""
        before = sum(end <= self.coordinator for _, end in self.conjuncts)
        return self.conjuncts[before - 1], self.conjuncts[before]

    @property
    def whole(self) -> Span:
        return self.conjuncts[0][0], self.conjuncts[-1][1]

    def shifted(self, tokens: int) -> "Coordination":
        conjuncts = tuple((start + tokens, end + tokens) for start, end in self.conjuncts)
        return replace(self, coordinator=self.coordinator + tokens, conjuncts=conjuncts)


@dataclass(frozen=True)
class Syntax:
    """What a model sees in a sentence besides its coordinations.

    `tags` are Penn Treebank tags. `phrases` never cross each other, and have the Penn category of
    the lowest phrase over their words; a noun phrase that modifies a noun is NML or NP.
    `alternatives` are each site's likeliest pairs of conjuncts, chosen or not, with their scores.
    """

    tags: tuple[str, ...]
    phrases: dict[Span, str]
    alternatives: tuple[Coordination, ...] = ()

    def with_phrases(self, known: dict[Span, str]) -> "Syntax":
        """With these phrases, and without any of its own that crosses one. Its own categories
        hold where it has the same span."""
        fitting = {
            span: category
            for span, category in self.phrases.items()
            if not any(crosses(span, other) for other in known)
        }
        return replace(self, phrases=known | fitting)

    def shifted(self, tokens: int) -> "Syntax":
        """For the sentence with that many tokens of a list's marker before it."""
        return Syntax(
            ("LS",) * tokens + self.tags,
            {(start + tokens, end + tokens): kind for (start, end), kind in self.phrases.items()},
            tuple(pair.shifted(tokens) for pair in self.alternatives),
        )


class Findings(NamedTuple):
    """`syntax` is None if the model gives none, or the sentence had nothing that could join.

    `states` are an encoder's, (words + 2, state), from which its reader reads the lists.
    """

    coordinations: list[Coordination]
    syntax: Syntax | None = None
    states: np.ndarray | None = None

    def shifted(self, tokens: int) -> "Findings":
        """For the sentence with that many tokens of a list's marker before it, which have the
        state of the start mark."""
        if not tokens:
            return self
        found, syntax, states = self
        return Findings(
            [coordination.shifted(tokens) for coordination in found],
            syntax and syntax.shifted(tokens),
            None if states is None else np.pad(states, ((tokens, 0), (0, 0)), "edge"),
        )


class Finder(Protocol):
    """Tokenized sentences in, coordinations out."""

    @property
    def max_tokens(self) -> int: ...

    def find(self, sentences: Sequence[Sequence[str]]) -> list[Findings]: ...


def crosses(one: Span, other: Span) -> bool:
    return one[0] < other[0] < one[1] < other[1] or other[0] < one[0] < other[1] < one[1]


def cuts(edges: Iterable[int], spans: Sequence[Span]) -> bool:
    """Whether one of the edges lies inside one of the spans."""
    return any(start < edge < end for edge in edges for start, end in spans)


def is_punctuation(word: str) -> bool:
    return not word.strip(",;:.!?\"'`()[]{}-/")
