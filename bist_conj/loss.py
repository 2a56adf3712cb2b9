"""The hinge loss of greedy parsing. All the sentences of a batch step together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bist_conj.architecture import Steps, Tagged
from bist_conj.configurations import Configurations
from bist_conj.greedy import LOWEST
from bist_conj.network import Network
from bist_conj.oracle import Oracle
from bist_conj.transitions import LEFT, RIGHT, SHIFT, Configuration
from repro.neural.runtime import Expression, dy, values

MARGIN = 1.0


class Example(NamedTuple):
    sentence: Tagged
    oracle: Oracle
    labels: list[int]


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
    states, violations = Configurations(encoded.starts), []
    for_oracle = [Configuration(len(example.labels)) for example in batch]
    while active := states.sentences.tolist():
        steps = network.steps(states)
        scores = np.fmax(values(network.score(encoded, steps)), LOWEST)
        scores = np.where(network.open_transitions(states), scores, -np.inf)
        correct = np.zeros(scores.shape, bool)
        for row, n in enumerate(active):
            for transition in _correct(batch[n], for_oracle[n], count):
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
        taken = np.where(stray & settings.explore, wrong, best)
        network.apply(states, taken)
        for n, move in zip(active, network.moves[taken].tolist()):
            for_oracle[n].apply(move)
    slots, arcs, best, wrong = map(np.concatenate, zip(*violations))
    if not len(best):
        return None
    again = network.score(replace(encoded, projections=[None] * 3), Steps(slots, arcs))
    gaps = dy.pick_batch(again, wrong.tolist()) - dy.pick_batch(again, best.tolist())
    return dy.sum_batches(gaps + MARGIN)
