"""Greedy parsing. All the sentences of a batch step together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bist_conj.architecture import Tagged
from bist_conj.constraints import Constraints
from bist_conj.frozen import FrozenNetwork
from bist_conj.transitions import RIGHT, Configuration, to_conll_heads
from repro.runtime.batching import map_batches

MAX_TOKENS = 500
LOWEST = np.float32(-1e30)  # below any real score; it stands for one that is not a number
_BATCH_WORDS = 2400
Pairs = set[tuple[int, int]]


class Arcs(NamedTuple):
    """Heads as in CoNLL: 1-based, with 0 for the root."""

    heads: list[int]
    labels: list[str]


def _keeping(network: FrozenNetwork, constraints: Constraints, state: Configuration) -> np.ndarray:
    """Whether each transition keeps the given lists."""
    moves = constraints.moves(state)
    keeping = np.array(moves)[network.moves]
    if moves[RIGHT] and constraints.joins(state):
        keeping[network.moves == RIGHT] = False
        keeping[network.right_conj] = True
    return keeping


def _parse_batch(
    network: FrozenNetwork,
    batch: Sequence[Tagged],
    constraints: Sequence[Constraints | None] = (),
    pairs: Sequence[Pairs] = (),
) -> list[Arcs]:
    """If `pairs` has a set for each sentence, every (s1, s0) that is scored is added to it."""
    encoded = network.encode(batch)
    states = [Configuration(len(sentence.words)) for sentence in batch]
    given = {n: one for n, one in enumerate(constraints) if one}
    active = list(range(len(batch)))
    while active := [n for n in active if not states[n].finished]:
        current = [states[n] for n in active]
        for seen, state in zip(pairs, states):
            seen.update(pairwise(state.stack[-2:]))
        scores = network.score(encoded, network.steps(encoded.starts, active, current))
        allowed = network.open_transitions(current)
        for row, n in enumerate(active if given else ()):
            if n in given:
                allowed[row] &= _keeping(network, given[n], states[n])
        network.apply(current, np.where(allowed, np.fmax(scores, LOWEST), -np.inf).argmax(axis=1))
    return [Arcs(to_conll_heads(s.heads), [network.labels[n] for n in s.labels]) for s in states]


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
