"""The replacement component (§4.2)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coord_rank.lists.coordination import Span
from repro.neural.layers import LSTM, embed
from repro.neural.runtime import Expression, dy
from repro.neural.weights import Weights


def connection_points(left: Span, right: Span) -> tuple[tuple[int, int], tuple[int, int]]:
    """Where the sentence is rejoined when one conjunct replaces the phrase: for each point, the
    end of the prefix and the start of the suffix. Pre | Conj2 Post, and Pre Conj1 | Post."""
    return (left[0], right[0]), (left[1], right[1])


class Replacement:
    """Repl = ConPoint(i - 1, l) ∘ ConPoint(j, m + 1), over words or over tags."""

    def __init__(self, weights: Weights, embedding_dim: int, dim: int) -> None:
        self.forward = LSTM(weights.part("forward"), embedding_dim, dim)
        self.backward = LSTM(weights.part("backward"), embedding_dim, dim)

    def __call__(
        self, table: Any, sentences: Sequence[Sequence[int]], owners: Sequence[int],
        pairs: Sequence[tuple[Span, Span]],
    ) -> Expression:  # fmt: skip
        """Each sentence is read once each way, and its candidates, `owners`, share the states."""
        items, sequences = embed(table, sentences)
        forward = self.forward(items, sequences)
        backward = self.backward(items, [sequence[::-1] for sequence in sequences])
        lengths = np.array([len(sentences[owner]) for owner in owners])

        def con_point(points: np.ndarray) -> list[Expression]:
            """ConPoint(i, j) = LSTM_F(w_1:i) ∘ LSTM_B(w_n:j)."""
            prefix_ends, suffix_starts = points.T
            return [
                forward.after(owners, prefix_ends),
                backward.after(owners, lengths - suffix_starts),
            ]

        points = np.array([connection_points(*pair) for pair in pairs])
        return dy.concatenate(con_point(points[:, 0]) + con_point(points[:, 1]))
