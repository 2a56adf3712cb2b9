"""A coordination, and the one interface that every system meets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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

    def shifted(self, tokens: int) -> "Coordination":
        conjuncts = tuple((start + tokens, end + tokens) for start, end in self.conjuncts)
        return replace(self, coordinator=self.coordinator + tokens, conjuncts=conjuncts)


class Finder(Protocol):
    """Tokenized sentences in, coordinations out."""

    max_tokens: int

    def find(self, sentences: Sequence[Sequence[str]]) -> list[list[Coordination]]: ...


def coordinator_positions(words: Sequence[str]) -> list[int]:
    return [index for index, word in enumerate(words) if word.lower() in COORDINATORS]


def is_punctuation(word: str) -> bool:
    return not word.strip(",;:.!?\"'`()[]{}-/")


def join_chains(found: Sequence[Coordination]) -> list[Coordination]:
    """In `A and B and C` the coordinators share a conjunct, so each gets all three."""
    chains: list[list[Coordination]] = []
    for coordination in found:
        for chain in chains:
            if chain[-1].conjuncts[-1] == coordination.inner[0]:
                chain.append(coordination)
                break
        else:
            chains.append([coordination])
    joined = []
    for chain in chains:
        conjuncts = (*chain[0].conjuncts, *(link.conjuncts[-1] for link in chain[1:]))
        joined += [replace(link, conjuncts=conjuncts) for link in chain]
    return sorted(joined, key=lambda coordination: coordination.coordinator)
