"""The BiLSTM behind the scorer's interface."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from coord_rank.spans.bilstm.boundaries import SiteBatch
from coord_rank.spans.bilstm.encoder import Encoded
from coord_rank.spans.bilstm.features import WordLists
from coord_rank.spans.bilstm.network import Logits, Network
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.spans.scores import HOPELESS, WHOLE_TOKENS, Query, Scores
from repro.neural.runtime import graph, seed_dynet, values
from repro.neural.weights import Weights
from repro.runtime.batching import map_batches
from repro.storage.model_file import State
from repro.storage.settings import restore

_BATCH_COST = 700
_TYPED_ODDS = 6.0  # below the best pair's, down to which each pair is typed


def _cost(query: Query) -> int:
    """About that of encoding so many words."""
    return len(query.words) * (4 + len(query.sites)) // 6 + 2


def _boundaries(logits: Logits, sites: SiteBatch) -> np.ndarray:
    """(sites, beam × beam, 4), numbered across the batch. Inner boundaries are the likeliest."""
    left_end = sites.position - values(logits.left_gaps).argmax(axis=1)
    right_start = sites.position + 1 + values(logits.right_gaps).argmax(axis=1)
    columns = np.broadcast_arrays(
        logits.left.outer[:, :, None],
        left_end[:, None, None],
        right_start[:, None, None],
        logits.right.outer[:, None, :],
    )
    return np.stack(columns, axis=-1).reshape(len(left_end), -1, 4)


class BiLSTMScorer:
    max_tokens = WHOLE_TOKENS
    gives_syntax = False

    def __init__(self, settings: SpanSettings, lists: WordLists) -> None:
        self.settings, self.lists = settings, lists
        seed_dynet(settings.seed)
        self.weights = Weights()
        self._stored = self.weights.part("network")  # training adds layers beside it
        self.network = Network(self._stored, settings, lists)

    def _types(
        self, encoded: Encoded, sites: SiteBatch, boundaries: np.ndarray, odds: np.ndarray
    ) -> np.ndarray:
        """A pair with next to no chance takes the type of its site's best one."""
        has_words = (boundaries[..., ::2] < boundaries[..., 1::2]).all(axis=-1)
        odds = np.where(has_words, odds, -np.inf)
        best = odds.max(axis=1, keepdims=True)
        typed = (odds > HOPELESS) & (odds > best - _TYPED_ODDS)
        types = np.zeros(odds.shape, int)
        if typed.any():
            positions = sites.position[np.nonzero(typed)[0]]
            logits = self.network.types(encoded, positions, boundaries[typed])
            types[typed] = values(logits).argmax(axis=1)
        return np.where(typed, types, np.take_along_axis(types, odds.argmax(1)[:, None], 1))

    def _score_batch(self, queries: Sequence[Query]) -> list[Scores]:
        with graph():
            encoded = self.network.encoder([query.words for query in queries])
            sites = SiteBatch.of(queries, encoded)
            logits = self.network(encoded, self.network.phrases(encoded), sites)
            pairs = values(logits.pairs)
            odds = pairs[:, 1:] - pairs[:, :1]
            boundaries = _boundaries(logits, sites)
            types = self._types(encoded, sites, boundaries, odds)
        boundaries -= sites.sentence_start[:, None, None]
        never_closing = np.zeros(len(odds))
        ends = np.cumsum([len(query.sites) for query in queries]).tolist()
        own_rows = map(slice, [0, *ends], ends)
        return [Scores(boundaries[r], odds[r], types[r], never_closing[r]) for r in own_rows]

    def score(self, queries: Sequence[Query], syntax: bool = False) -> list[Scores]:
        return map_batches(self._score_batch, queries, _cost, _BATCH_COST)

    def state(self) -> State:
        return {
            "scorer": "bilstm",
            "settings": asdict(self.settings),
            "lexicon": self.lists.state(),
            "weights": self._stored.arrays(),
        }

    @classmethod
    def restore(cls, state: State) -> "BiLSTMScorer":
        settings = restore(SpanSettings(), state["settings"])
        scorer = cls(settings, WordLists.restore(state["lexicon"]))
        scorer._stored.restore(state["weights"])
        return scorer
