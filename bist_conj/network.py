"""The encoder and the transition scorer (Kiperwasser & Goldberg 2016), with S_conj added.

This is the network that is trained. A change to its arithmetic must be made in `frozen` too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bist_conj.architecture import Architecture, Inventory, Steps, Tagged, word_starts
from bist_conj.conj_features import Word
from bist_conj.conj_scorer import ConjScorer
from bist_conj.lexicon import LemmasAndSentiment
from bist_conj.settings import Settings
from bist_conj.slot_mlp import SlotMLP
from bist_conj.transitions import NOTHING
from repro.neural.layers import BiLSTM
from repro.neural.runtime import Expression, constant, dy, gather, seed_dynet
from repro.neural.vocabulary import UNKNOWN
from repro.neural.weights import Weights


@dataclass(frozen=True)
class Encoded:
    """A batch's words end to end, each sentence followed by its root. The last of `vectors` stands
    for a missing word. `embeddings` are those that SYM compares. `projections` has one entry per
    MLP, or None for each."""

    starts: np.ndarray
    vectors: Expression
    embeddings: Expression
    words: list[Word]
    projections: list[Expression | None]


class Network(Architecture):
    def __init__(self, settings: Settings, inventory: Inventory, words: LemmasAndSentiment) -> None:
        super().__init__(settings, inventory, words)
        counts = np.array([1, *(count for _, count in inventory.word_counts), np.inf])
        self.drop_chance = settings.word_dropout / (settings.word_dropout + counts)

        seed_dynet(settings.seed)
        self.weights = weights = Weights()
        self.word_table = weights.add_table("words", len(self.words) + 1, settings.word_dim)
        if settings.tag_dim:
            self.tag_table = weights.add_table("tags", len(self.tags) + 1, settings.tag_dim)
        if inventory.pretrained:
            shape = (len(self.pretrained) + 1, inventory.pretrained_dim)
            self.pretrained_table = weights.add_table("pretrained", *shape)
        dim = settings.word_dim + settings.tag_dim + inventory.pretrained_dim
        self.lstms = []
        for layer in range(settings.lstm_layers):
            self.lstms.append(BiLSTM(weights.part(f"lstm{layer}"), dim, settings.lstm_dim))
            dim = 2 * settings.lstm_dim
        self.missing = weights.add("missing", dim)

        slots = self.slot_count
        dims = [dim, settings.hidden_dim, *filter(None, [settings.hidden2_dim])]
        self.mlps = [
            SlotMLP(weights.part(name), slots, [*dims, outputs], settings.activation)
            for name, outputs in (("unlabelled", 3), ("labelled", len(self.moves)))
        ]
        self.conj = None
        if self.has_s_conj:
            self.conj = ConjScorer(weights.part("conj"), slots, dim, settings)
            self.mlps.append(self.conj.mlp)

    def encode(
        self, batch: Sequence[Tagged], dropout: np.random.Generator | None = None
    ) -> Encoded:
        words = self.word_rows(batch)
        if dropout:
            words[dropout.random(len(words)) < self.drop_chance[words]] = UNKNOWN
        parts = [dy.lookup_batch(self.word_table, words.tolist())]
        if self.inventory.pretrained:
            words = self.pretrained_rows(batch)
            parts.append(dy.lookup_batch(self.pretrained_table, words.tolist()))
        embeddings = parts[-1]
        if self.conj and not self.settings.unknown_alike:
            # Unknown words share one row, whose cosine with itself would be 1.
            embeddings = dy.cmult(embeddings, constant((words != UNKNOWN)[:, None].astype(float)))
        if self.settings.tag_dim:
            parts.append(dy.lookup_batch(self.tag_table, self.tag_rows(batch).tolist()))
        vectors, lengths = dy.concatenate(parts), [len(s.words) + 1 for s in batch]
        for lstm in self.lstms:
            vectors = lstm(vectors, lengths)
        vectors = dy.concatenate_to_batch([vectors, self.missing])
        described = self.described(batch) if self.conj and self.conj.discrete else []
        projections = [mlp.project(vectors) for mlp in self.mlps]
        return Encoded(word_starts(batch), vectors, embeddings, described, projections)

    def score(self, encoded: Encoded, steps: Steps) -> Expression:
        """Every transition's score: its move's, plus its own, plus S_conj for RIGHT(conj)."""
        unlabelled, labelled = (
            mlp.output(mlp.hidden(encoded.vectors, projected, steps.slots))
            for mlp, projected in zip(self.mlps[:2], encoded.projections)
        )
        count, size = len(self.labels), len(steps.slots)
        shift, left, right = (dy.pick_range(unlabelled, move, move + 1) for move in range(3))
        spread = dy.ones(count)
        scores = labelled + dy.concatenate([shift, spread * left, spread * right])
        rows = np.flatnonzero(steps.arcs[:, 0] != NOTHING)
        if self.conj is None or not len(rows):
            return scores
        hidden = self.conj.mlp.hidden(encoded.vectors, encoded.projections[2], steps.slots[rows])
        s_conj = self.conj(hidden, encoded.words, encoded.embeddings, steps.arcs[rows])
        places = np.zeros(size, int)
        places[rows] = np.arange(1, len(rows) + 1)
        s_conj = gather(dy.concatenate_to_batch([dy.zeros(1), s_conj]), places)
        return scores + dy.one_hot(len(self.moves), self.right_conj) * s_conj
