"""Greedy parsing. All the sentences of a batch step together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bist_conj.architecture import Tagged
from bist_conj.configurations import Configurations
from bist_conj.constraints import Constraints
from bist_conj.frozen import FrozenNetwork
from bist_conj.transitions import NOTHING, RIGHT, Configuration
from repro.runtime import blas
from repro.runtime.batching import map_batches

MAX_TOKENS = 500
LOWEST = np.float32(-1e30)  # below any real score; it stands for one that is not a number
_BATCH_WORDS = 4200
Pairs = set[tuple[int, int]]


class Arcs(NamedTuple):
    """Heads as in CoNLL: 1-based, with 0 for the root."""

    heads: list[int]
    labels: list[str]


class _Guide:
    """Follows one sentence's parse, to say which transitions keep its given lists."""

    def __init__(self, network: FrozenNetwork, constraints: Constraints, length: int) -> None:
        self._network, self._constraints = network, constraints
        self._state = Configuration(length)

    def keeping(self) -> np.ndarray:
        network, moves = self._network, self._constraints.moves(self._state)
        keeping = np.array(moves)[network.moves]
        if moves[RIGHT] and self._constraints.joins(self._state):
            keeping[network.moves == RIGHT] = False
            keeping[network.right_conj] = True
        return keeping

    def follow(self, transition: int) -> None:
        self._state.apply(self._network.moves[transition])


@blas.one_thread()
def _parse_batch(
    network: FrozenNetwork,
    batch: Sequence[Tagged],
    constraints: Sequence[Constraints | None] = (),
    pairs: Sequence[Pairs] = (),
) -> list[Arcs]:
    """If `pairs` has a set for each sentence, every (s1, s0) that is scored is added to it."""
    encoded = network.encode(batch)
    states = Configurations(encoded.starts)
    guides = {n: _Guide(network, c, len(batch[n].words)) for n, c in enumerate(constraints) if c}
    while active := states.sentences.tolist():
        steps, allowed = network.steps(states), network.open_transitions(states)
        if pairs:
            for row in np.flatnonzero(steps.arcs[:, 0] != NOTHING).tolist():
                s1, s0 = (steps.arcs[row] - encoded.starts[active[row]]).tolist()
                pairs[active[row]].add((s1, s0))
        guided = {row: guides[n] for row, n in enumerate(active) if n in guides}
        for row, guide in guided.items():
            allowed[row] &= guide.keeping()
        scores = np.fmax(network.score(encoded, steps), LOWEST)
        best = np.where(allowed, scores, -np.inf).argmax(axis=1)
        network.apply(states, best)
        for row, guide in guided.items():
            guide.follow(best[row])
    return [Arcs(heads, [network.labels[n] for n in labels]) for heads, labels in states.trees()]


def _size(sentence: Tagged) -> int:
    return len(sentence.words) + 1


def parse(
    network: FrozenNetwork,
    sentences: Sequence[Tagged],
    constraints: Sequence[Constraints | None] = (),
) -> list[Arcs]:
    """`constraints`, if there are any, have an entry for each sentence."""

    def run(numbers: list[int]) -> list[Arcs]:
        given = [constraints[n] for n in numbers] if constraints else []
        return _parse_batch(network, [sentences[n] for n in numbers], given)

    return map_batches(run, range(len(sentences)), lambda n: _size(sentences[n]), _BATCH_WORDS)


def parse_with_pairs(
    network: FrozenNetwork, sentences: Sequence[Tagged]
) -> list[tuple[Arcs, Pairs]]:
    """Each parse, with the 0-based heads and modifiers that S_conj was asked about on the way."""

    def run(batch: list[Tagged]) -> Iterator[tuple[Arcs, Pairs]]:
        pairs: list[Pairs] = [set() for _ in batch]
        return zip(_parse_batch(network, batch, pairs=pairs), pairs)

    return map_batches(run, sentences, _size, _BATCH_WORDS)
