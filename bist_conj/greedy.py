"""Greedy parsing and its hinge loss. All the sentences of a batch step together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bist_conj.network import Encoded, Network, Steps, Tagged
from bist_conj.oracle import Oracle
from bist_conj.transitions import LEFT, RIGHT, SHIFT, Configuration, to_conll_heads
from repro.batching import map_batches
from repro.neural.runtime import Expression, dy, graph, values

MAX_TOKENS = 500
MARGIN = 1.0


class Example(NamedTuple):
    sentence: Tagged
    oracle: Oracle
    labels: list[int]


class Arcs(NamedTuple):
    """Heads as in CoNLL: 1-based, with 0 for the root."""

    heads: list[int]
    labels: list[str]


def _walk(
    network: Network, encoded: Encoded, states: Sequence[Configuration]
) -> Iterator[tuple[list[int], Steps, np.ndarray]]:
    """The unfinished sentences and their scores, -inf where illegal. The caller moves each on."""
    inventory, labels = network.inventory, network.labels
    ordinary = [label in inventory.other_labels for label in labels]
    to_root = [label in inventory.root_labels for label in labels]
    permitted = np.array([[True, *ordinary, *ordinary], [True, *to_root, *ordinary]])
    active = list(range(len(states)))
    while active := [n for n in active if not states[n].finished]:
        current = [states[n] for n in active]
        steps = network.steps(encoded, active, current)
        legal = np.array([state.legal() for state in current])
        allowed = legal[:, network.moves] & permitted[1 - legal[:, SHIFT]]
        scores = np.nan_to_num(values(network.score(encoded, steps)), copy=False)
        yield active, steps, np.where(allowed, scores, -np.inf)


def _apply(
    network: Network, states: Sequence[Configuration], active: list[int], chosen: np.ndarray
) -> None:
    labels = (chosen - 1) % len(network.labels)
    for n, move, label in zip(active, network.moves[chosen].tolist(), labels.tolist()):
        states[n].apply(move, label)


def parse(network: Network, sentences: Sequence[Tagged]) -> list[Arcs]:
    def run(batch: list[Tagged]) -> list[Arcs]:
        states = [Configuration(len(sentence.words)) for sentence in batch]
        with graph():
            for active, _, scores in _walk(network, network.encode(batch), states):
                _apply(network, states, active, scores.argmax(axis=1))
        return [
            Arcs(to_conll_heads(s.heads), [network.labels[n] for n in s.labels]) for s in states
        ]

    return map_batches(run, sentences, lambda sentence: len(sentence.words) + 1, 800)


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
    violations = []
    for active, steps, scores in _walk(network, encoded, states):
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
