"""The reading head at prediction: word states and a list's conjuncts in, probabilities out.

A sentence of N words has N + 2 states, with a start and an end mark, so word w is in row w + 1.
`network.py` is the same head in PyTorch, for training.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from coord_rank.lists.coordination import Coordination, Span
from coord_rank.lists.meanings import READINGS
from repro.runtime import blas

VIEWS = 7  # of a list, each a mean of word states
ATTENTION_HEADS = 4
_DISTANCES = np.array([1, 2, 3, 4, 6, 9, 14, 24])  # in words, where each band of distance starts
POSITIONS = 2 * len(_DISTANCES) + 2  # a band before or after the list, between or beyond its pair


class Frame(NamedTuple):
    """A list as one of its joiners sees it: the conjunct on each side, and the whole."""

    joiner: int
    left: Span
    right: Span
    whole: Span

    @classmethod
    def of(cls, coordination: Coordination) -> "Frame":
        return cls(coordination.coordinator, *coordination.inner, coordination.whole)


def views(frames: Sequence[Frame], rows: int) -> np.ndarray:
    """(frames, VIEWS, rows): weights that average the states of the joiner, the word before and
    the word after the list, the start mark, the list's last word, and each conjunct beside it."""
    weights = np.zeros((len(frames), VIEWS, rows), np.float32)
    for n, (joiner, left, right, (start, end)) in enumerate(frames):
        words = (joiner, start - 1, end, -1, end - 1)
        for view, (first, last) in enumerate([*((w, w + 1) for w in words), left, right]):
            weights[n, view, first + 1 : last + 1] = 1 / (last - first)
    return weights


def positions(frames: Sequence[Frame], rows: int) -> np.ndarray:
    """(frames, rows): where each word stands in relation to the list, as a number < POSITIONS."""
    word = np.arange(rows)[None] - 1
    edges = np.array([(*f.whole, f.left[0], f.right[1]) for f in frames]).reshape(-1, 4)
    start, end, pair_start, pair_end = edges.T[:, :, None]
    before = np.searchsorted(_DISTANCES, start - word, side="right")
    after = np.searchsorted(_DISTANCES, word - end + 1, side="right")
    inside = np.where((pair_start <= word) & (word < pair_end), 0, POSITIONS - 1)
    return np.where(word < start, before, np.where(word >= end, len(_DISTANCES) + after, inside))


def _softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


class Chances(NamedTuple):
    readings: np.ndarray  # (frames, readings), in the order of READINGS
    denied: np.ndarray  # (frames,)


class ReadingHead:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = {name: np.asarray(array, np.float32) for name, array in weights.items()}

    def _linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    @blas.one_thread()
    def chances(self, states: np.ndarray, frames: Sequence[Frame]) -> Chances:
        """`states` are (N + 2, state)."""
        count, rows = len(frames), len(states)
        seen = self._linear("view", views(frames, rows) @ states)  # (frames, VIEWS, view)
        seen = seen.reshape(count, -1)
        queries = self._linear("query", seen).reshape(count, ATTENTION_HEADS, -1)
        words = self._linear("word", states).reshape(rows, ATTENTION_HEADS, 2, -1)
        keys, values = words.transpose(2, 1, 0, 3)  # (heads, rows, key) each
        logits = queries.swapaxes(0, 1) @ keys.swapaxes(1, 2) / keys.shape[-1] ** 0.5
        logits += self.weights["position.weight"][positions(frames, rows)].transpose(2, 0, 1)
        attended = (_softmax(logits) @ values).swapaxes(0, 1).reshape(count, -1)
        hidden = self._linear("hidden", np.concatenate([seen, attended], axis=1))
        output = self._linear("output", np.maximum(hidden, 0))
        return Chances(_softmax(output[:, :-1]), np.exp(-np.logaddexp(0, -output[:, -1])))

    def check(self) -> None:
        """Raises ValueError or LookupError unless stored weights fit together."""
        states = np.zeros((5, self.weights["view.weight"].shape[1]), np.float32)
        readings, _ = self.chances(states, [Frame(1, (0, 1), (2, 3), (0, 3))])
        if readings.shape != (1, len(READINGS)) or not np.isfinite(readings).all():
            raise ValueError("its reader gives no chance for each reading")
