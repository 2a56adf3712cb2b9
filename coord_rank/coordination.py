"""A coordination, and the one interface that every system meets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

COORDINATORS = frozenset({"and", "or", "but", "nor"})
Span = tuple[int, int]  # token indices, 0-based and half-open


@dataclass(frozen=True)
class Coordination:
    """All the conjuncts of a phrase, in order, as seen from one of its coordinators."""

    coordinator: int
    conjuncts: tuple[Span, ...]
    type: str
    score: float = 1.0

    @property
    def inner(self) -> tuple[Span, Span]:
        """The two conjuncts nearest the coordinator."""
        before = sum(end <= self.coordinator for _, end in self.conjuncts)
        return self.conjuncts[before - 1], self.conjuncts[before]

    @property
    def whole(self) -> Span:
        return self.conjuncts[0][0], self.conjuncts[-1][1]


class Finder(Protocol):
    """Tokenized sentences in, coordinations out."""

    max_tokens: int

    def find(self, sentences: Sequence[Sequence[str]]) -> list[list[Coordination]]: ...


def coordinator_positions(words: Sequence[str]) -> list[int]:
    return [index for index, word in enumerate(words) if word.lower() in COORDINATORS]


def is_punctuation(word: str) -> bool:
    return not word.strip(",;:.!?\"'`()[]{}-/")
