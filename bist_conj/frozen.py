"""A trained network on NumPy, which predicts faster than DyNet and starts at once.

It computes what `network` does, and the tests hold the two to the same scores.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import starmap
from typing import NamedTuple

import numpy as np

from bist_conj.architecture import Architecture, Inventory, Steps, Tagged, word_starts
from bist_conj.conj_features import DISCRETE, Word
from bist_conj.frozen_layers import BiLSTM, SlotMLP, Unpacker
from bist_conj.lexicon import LemmasAndSentiment
from bist_conj.settings import Settings
from bist_conj.transitions import NOTHING
from repro.neural.vocabulary import UNKNOWN
from repro.storage.model_file import State
from repro.storage.settings import restore


class Encoded(NamedTuple):
    """`projected` is ((words + 1) * slots, all the MLPs' hidden units): each word's share of Wx in
    each slot. `directions` are the embeddings that SYM compares, of length 1 or 0.

    A word keeps the same one beneath it for as long as it is on the stack. So its conjunction
    features are worked out once: `conj_shares` has their share of Wx, and `conj_heads` the head.
    """

    starts: np.ndarray
    projected: np.ndarray
    directions: np.ndarray
    words: list[Word]
    conj_heads: np.ndarray
    conj_shares: np.ndarray


class FrozenNetwork(Architecture):
    def __init__(
        self,
        settings: Settings,
        inventory: Inventory,
        words: LemmasAndSentiment,
        weights: Mapping[str, np.ndarray],
    ) -> None:
        super().__init__(settings, inventory, words)
        self.weights, take = weights, Unpacker(weights)
        self._word_table = take("words", len(self.words) + 1, settings.word_dim)
        if settings.tag_dim:
            self._tag_table = take("tags", len(self.tags) + 1, settings.tag_dim)
        if inventory.pretrained:
            shape = (len(self.pretrained) + 1, inventory.pretrained_dim)
            self._pretrained_table = take("pretrained", *shape)
        dim = settings.word_dim + settings.tag_dim + inventory.pretrained_dim
        self._lstms = []
        for layer in range(settings.lstm_layers):
            self._lstms.append(BiLSTM(take, f"lstm{layer}", dim, settings.lstm_dim))
            dim = 2 * settings.lstm_dim
        self._missing = take("missing", dim)

        slots, dims = self.slot_count, [dim, settings.hidden_dim]
        dims += filter(None, [settings.hidden2_dim])
        self._mlps = [
            SlotMLP(take, name, slots, [*dims, outputs], settings.activation)
            for name, outputs in (("unlabelled", 3), ("labelled", len(self.moves)))
        ]
        features = settings.conj_features if self.has_s_conj else ()
        self._discrete = [DISCRETE[name] for name in features if name != "sym"]
        if self.has_s_conj:
            dims = [dim, settings.conj_hidden_dim, 1]
            self._mlps.append(SlotMLP(take, "conj.mlp", slots, dims, "relu"))
        if features:
            self._conj_weight = take("conj.features", settings.conj_hidden_dim, len(features)).T
        if take.left:
            raise ValueError(f"the weights and the network differ in {min(take.left)}")
        # (dim, slots * hidden units), so that one product projects a word for every MLP and slot
        self._blocks = np.hstack([mlp.blocks for mlp in self._mlps]).reshape(-1, dim).T
        self._bias = np.concatenate([mlp.bias for mlp in self._mlps])

    def _embedded(self, batch: Sequence[Tagged]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The batch's distinct inputs, (inputs, dim), their directions, and each word's input."""
        lookups = [(self._word_table, self.word_rows(batch))]
        if self.inventory.pretrained:
            lookups.append((self._pretrained_table, self.pretrained_rows(batch)))
        table, rows = lookups[-1]
        if self.settings.tag_dim:
            lookups.append((self._tag_table, self.tag_rows(batch)))
        keys = np.ravel_multi_index([r for _, r in lookups], [len(t) for t, _ in lookups])
        _, distinct, input_of = np.unique(keys, return_index=True, return_inverse=True)
        compared = table[rows[distinct]]
        directions = compared / (np.linalg.norm(compared, axis=1, keepdims=True) + 1e-12)
        if not self.settings.unknown_alike:
            directions[rows[distinct] == UNKNOWN] = 0
        return np.hstack([t[r[distinct]] for t, r in lookups]), directions[input_of], input_of

    def encode(self, batch: Sequence[Tagged]) -> Encoded:
        (vectors, directions, rows), starts = self._embedded(batch), word_starts(batch)
        for lstm in self._lstms:
            vectors, rows = lstm(vectors, rows, starts), np.arange(len(rows))
        vectors = np.vstack([vectors[rows], self._missing])
        projected = (vectors @ self._blocks).reshape(len(vectors) * self.slot_count, -1)
        words = self.described(batch) if self._discrete else []
        heads = np.full(len(vectors), NOTHING)
        shares = np.zeros((len(vectors), self.settings.conj_hidden_dim * self.has_s_conj), "f4")
        return Encoded(starts, projected, directions, words, heads, shares)

    def _conj_features(self, encoded: Encoded, arcs: np.ndarray) -> np.ndarray:
        """(arcs, features): those of §3, with SYM last."""
        pairs = [(encoded.words[h], encoded.words[m]) for h, m in arcs.tolist() if encoded.words]
        columns = [np.fromiter(starmap(feature, pairs), np.float32) for feature in self._discrete]
        if "sym" in self.settings.conj_features:
            columns.append(np.einsum("ad,ad->a", *encoded.directions[arcs.T]))
        return np.column_stack(columns)

    def _s_conj(self, encoded: Encoded, hidden: np.ndarray, arcs: np.ndarray) -> np.ndarray:
        """S_conj (§4) of each (s1, s0), given the parser features' share of Wx + b."""
        new = arcs[encoded.conj_heads[arcs[:, 1]] != arcs[:, 0]]
        if self.settings.conj_features and len(new):
            encoded.conj_heads[new[:, 1]] = new[:, 0]
            encoded.conj_shares[new[:, 1]] = self._conj_features(encoded, new) @ self._conj_weight
        return self._mlps[2].output(hidden + encoded.conj_shares[arcs[:, 1]])[:, 0]

    def score(self, encoded: Encoded, steps: Steps) -> np.ndarray:
        """(steps, transitions): its move's score, plus its own, plus S_conj for RIGHT(conj)."""
        first, *others = (steps.slots * self.slot_count + np.arange(self.slot_count)).T
        hidden = encoded.projected.take(first, axis=0)
        for shares in others:
            hidden += encoded.projected.take(shares, axis=0)
        hidden += self._bias
        size = self.settings.hidden_dim
        unlabelled = self._mlps[0].output(hidden[:, :size])
        scores = self._mlps[1].output(hidden[:, size : 2 * size]) + unlabelled.take(
            self.moves, axis=1
        )
        rows = np.flatnonzero(steps.arcs[:, 0] != NOTHING)
        if self.has_s_conj and len(rows):
            s_conj = self._s_conj(encoded, hidden[rows, 2 * size :], steps.arcs[rows])
            scores[rows, self.right_conj] += s_conj
        return scores

    def state(self) -> State:
        return {
            "settings": asdict(self.settings),
            "inventory": vars(self.inventory),
            "lexicon": self.lexicon.state,
            "weights": self.weights,
        }

    @classmethod
    def restore(cls, state: State) -> "FrozenNetwork":
        settings, weights = restore(Settings(), state["settings"]), state["weights"]
        parts = settings, Inventory(**state["inventory"]), LemmasAndSentiment(state["lexicon"])
        if isinstance(weights, list):  # version 1, whose order only DyNet's network knows
            from bist_conj.network import Network

            weights = Network(*parts).weights.named(weights)
        return cls(*parts, weights)
