"""Greedy parsing and its hinge loss. All the sentences of a batch step together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from bist_conj.network import Encoded, Network, Steps, Tagged
from bist_conj.oracle import Oracle
from bist_conj.transitions import LEFT, RIGHT, SHIFT, Configuration, to_conll_heads
from repro.neural.runtime import Expression, argmax, constant, dy, gather, graph, values
from repro.runtime.batching import map_batches

MAX_TOKENS = 500
MARGIN = 1.0
_LOWEST = np.float32(-1e30)  # below any real score
_BATCH_WORDS = 1200
Pairs = set[tuple[int, int]]


class Example(NamedTuple):
    sentence: Tagged
    oracle: Oracle
    labels: list[int]


class Arcs(NamedTuple):
    """Heads as in CoNLL: 1-based, with 0 for the root."""

    heads: list[int]
    labels: list[str]


def _allowed(network: Network) -> np.ndarray:
    """The transitions open to a configuration, in a row for each value of `legal()` as bits."""
    inventory, labels = network.inventory, network.labels
    ordinary = [label in inventory.other_labels for label in labels]
    to_root = [label in inventory.root_labels for label in labels]
    permitted = np.array([[True, *to_root, *ordinary], [True, *ordinary, *ordinary]])
    legal = np.array(list(product((0, 1), repeat=3)))
    return (legal[:, network.moves] == 1) & permitted[legal[:, SHIFT]]


def _walk(
    network: Network, encoded: Encoded, states: Sequence[Configuration]
) -> Iterator[tuple[list[int], Steps, Expression, np.ndarray]]:
    """The unfinished sentences, their scores and their rows of `_allowed`. The caller moves each
    sentence on."""
    active = list(range(len(states)))
    while active := [n for n in active if not states[n].finished]:
        current = [states[n] for n in active]
        steps = network.steps(encoded, active, current)
        rows = np.array([state.legal() for state in current]) @ (4, 2, 1)
        yield active, steps, network.score(encoded, steps), rows


def _apply(
    network: Network, states: Sequence[Configuration], active: list[int], chosen: np.ndarray
) -> None:
    labels = (chosen - 1) % len(network.labels)
    for n, move, label in zip(active, network.moves[chosen].tolist(), labels.tolist()):
        states[n].apply(move, label)


def _parse_batch(
    network: Network, batch: Sequence[Tagged], pairs: Sequence[Pairs] = ()
) -> list[Arcs]:
    """If `pairs` has a set for each sentence, every (s1, s0) that is scored is added to it."""
    allowed = _allowed(network)
    states = [Configuration(len(sentence.words)) for sentence in batch]
    with graph():
        penalties = constant(np.where(allowed, 0.0, _LOWEST))
        for active, _, scores, rows in _walk(network, network.encode(batch), states):
            for seen, state in zip(pairs, states):
                seen.update(pairwise(state.stack[-2:]))
            best = argmax(scores + gather(penalties, rows))
            # Only scores that are not numbers can make the best one illegal.
            chosen = np.where(allowed[rows, best], best, allowed.argmax(axis=1)[rows])
            _apply(network, states, active, chosen)
    return [Arcs(to_conll_heads(s.heads), [network.labels[n] for n in s.labels]) for s in states]


def _size(sentence: Tagged) -> int:
    return len(sentence.words) + 1


def parse(network: Network, sentences: Sequence[Tagged]) -> list[Arcs]:
    return map_batches(partial(_parse_batch, network), sentences, _size, _BATCH_WORDS)


def parse_with_pairs(network: Network, sentences: Sequence[Tagged]) -> list[tuple[Arcs, Pairs]]:
    """Each parse, with the 0-based heads and modifiers that S_conj was asked about on the way."""

    def run(batch: list[Tagged]) -> Iterator[tuple[Arcs, Pairs]]:
        pairs: list[Pairs] = [set() for _ in batch]
        return zip(_parse_batch(network, batch, pairs), pairs)

    return map_batches(run, sentences, _size, _BATCH_WORDS)


def _correct(example: Example, state: Configuration, label_count: int) -> list[int]:
    """The transitions that cost nothing. An arc must carry its modifier's gold label."""
    costs = example.oracle.costs(state)
    label = example.labels[state.stack[-1]] if state.stack else 0
    options = {SHIFT: 0, LEFT: 1 + label, RIGHT: 1 + label_count + label}
    return [transition for move, transition in options.items() if costs[move] == 0]


def hinge_loss(
    network: Network, batch: Sequence[Example], random: np.random.Generator
) -> Expression | None:
    """The sum over steps of max(0, 1 - best correct + best wrong).

    The parser follows the wrong transition if it scores higher, and now and then if it is only
    within the margin. Just the steps that violate the margin are scored again, for the gradient.
    """
    settings, count = network.settings, len(network.labels)
    encoded = network.encode([example.sentence for example in batch], random)
    states = [Configuration(len(example.labels)) for example in batch]
    allowed, violations = _allowed(network), []
    for active, steps, expression, rows in _walk(network, encoded, states):
        scores = np.where(allowed[rows], np.fmax(values(expression), _LOWEST), -np.inf)
        correct = np.zeros(scores.shape, bool)
        for row, n in enumerate(active):
            for transition in _correct(batch[n], states[n], count):
                correct[row, transition] = True
        # After a mistake the gold label may not suit the arc, and then any label will do.
        for stuck in np.flatnonzero(~(correct & (scores > -np.inf)).any(axis=1)):
            correct[stuck] = np.isin(network.moves, network.moves[correct[stuck]])
        good, bad = np.where(correct, scores, -np.inf), np.where(correct, -np.inf, scores)
        best, wrong, lead = (
            good.argmax(axis=1),
            bad.argmax(axis=1),
            good.max(axis=1) - bad.max(axis=1),
        )
        violated = lead < MARGIN
        violations.append([part[violated] for part in (*steps, best, wrong)])
        stray = (lead <= 0) | (violated & (random.random(len(active)) < settings.exploration))
        _apply(network, states, active, np.where(stray & settings.explore, wrong, best))
    slots, arcs, best, wrong = map(np.concatenate, zip(*violations))
    if not len(best):
        return None
    again = network.score(replace(encoded, projections=[None] * 3), Steps(slots, arcs))
    gaps = dy.pick_batch(again, wrong.tolist()) - dy.pick_batch(again, best.tolist())
    return dy.sum_batches(gaps + MARGIN)
