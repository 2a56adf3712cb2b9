"""The encoder and the transition scorer (Kiperwasser & Goldberg 2016), with S_conj added.

With L labels, transition 0 is SHIFT, 1 + l is LEFT(l), and 1 + L + l is RIGHT(l).
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from bist_conj import lexicon
from bist_conj.conj_features import Word, describe
from bist_conj.conj_scorer import ConjScorer
from bist_conj.settings import Settings
from bist_conj.slot_mlp import SlotMLP
from bist_conj.transitions import NOTHING, Configuration
from repro.neural.layers import BiLSTM
from repro.neural.runtime import Expression, constant, dy, gather, seed_dynet
from repro.neural.vocabulary import UNKNOWN, Vocabulary
from repro.neural.weights import Weights
from repro.storage import allowance
from repro.storage.model_file import State
from repro.storage.settings import restore

CONJ = "conj"
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)*")
_ROOT_WORD = Word("*", "*", "*", 0)


class Tagged(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str]


def normalize(word: str) -> str:
    return "NUM" if _NUMBER.fullmatch(word) else word.lower()


@dataclass(frozen=True)
class Inventory:
    """What a network knows by name. A label may serve root arcs, other arcs, or both."""

    word_counts: list[tuple[str, int]]
    tags: list[str]
    root_labels: list[str]
    other_labels: list[str]
    pretrained: list[str]
    pretrained_dim: int

    @property
    def labels(self) -> list[str]:
        return sorted({*self.root_labels, *self.other_labels})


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


class Steps(NamedTuple):
    """Configurations, a row each: their feature words, and (s1, s0) or NOTHING twice."""

    slots: np.ndarray
    arcs: np.ndarray


class Network:
    def __init__(
        self, settings: Settings, inventory: Inventory, words: lexicon.LemmasAndSentiment
    ) -> None:
        self.settings, self.inventory, self.lexicon = settings, inventory, words
        self.words = Vocabulary(word for word, _ in inventory.word_counts)
        self.tags, self.pretrained = Vocabulary(inventory.tags), Vocabulary(inventory.pretrained)
        self.labels = labels = inventory.labels
        counts = np.array([1, *(count for _, count in inventory.word_counts), np.inf])
        self.drop_chance = settings.word_dropout / (settings.word_dropout + counts)

        seed_dynet(settings.seed)
        self.weights = weights = Weights()
        # Each table has one more row than its vocabulary, for the root.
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

        self._selection = (
            settings.stack_items, settings.use_head, settings.use_descendants, settings.use_children
        )  # fmt: skip
        allowance.spend(settings.stack_items)
        slots = len(Configuration(1).features(*self._selection))
        dims = [dim, settings.hidden_dim, *filter(None, [settings.hidden2_dim])]
        self.mlps = [
            SlotMLP(weights.part(name), slots, [*dims, outputs], settings.activation)
            for name, outputs in (("unlabelled", 3), ("labelled", 1 + 2 * len(labels)))
        ]
        self.moves = np.repeat([0, 1, 2], [1, len(labels), len(labels)])
        self.conj = None
        if settings.sconj and CONJ in map(str.lower, labels):
            self.conj = ConjScorer(weights.part("conj"), slots, dim, settings)
            self.mlps.append(self.conj.mlp)
            self.right_conj = 1 + len(labels) + [label.lower() for label in labels].index(CONJ)

    def encode(
        self, batch: Sequence[Tagged], dropout: np.random.Generator | None = None
    ) -> Encoded:
        def ids(vocabulary: Vocabulary, sentences: Sequence[Sequence[int]]) -> list[int]:
            return [number for sentence in sentences for number in (*sentence, len(vocabulary))]

        words = np.array(ids(self.words, [self.words.ids(map(normalize, s.words)) for s in batch]))
        if dropout:
            words[dropout.random(len(words)) < self.drop_chance[words]] = UNKNOWN
        parts = [dy.lookup_batch(self.word_table, words.tolist())]
        if self.inventory.pretrained:
            known = self.pretrained
            rows = [[known[word] or known[word.lower()] for word in s.words] for s in batch]
            words = np.array(ids(known, rows))
            parts.append(dy.lookup_batch(self.pretrained_table, words.tolist()))
        embeddings = parts[-1]
        if self.conj and not self.settings.unknown_alike:
            # Unknown words share one row, whose cosine with itself would be 1.
            embeddings = dy.cmult(embeddings, constant((words != UNKNOWN)[:, None].astype(float)))
        if self.settings.tag_dim:
            tags = ids(self.tags, [self.tags.ids(s.tags) for s in batch])
            parts.append(dy.lookup_batch(self.tag_table, tags))
        vectors, lengths = dy.concatenate(parts), [len(s.words) + 1 for s in batch]
        for lstm in self.lstms:
            vectors = lstm(vectors, lengths)
        vectors = dy.concatenate_to_batch([vectors, self.missing])
        described = []
        if self.conj and self.conj.discrete:
            described = [w for s in batch for w in (*describe(*s, self.lexicon), _ROOT_WORD)]
        projections = [mlp.project(vectors) for mlp in self.mlps]
        return Encoded(np.cumsum([0, *lengths]), vectors, embeddings, described, projections)

    def steps(
        self, encoded: Encoded, sentences: Sequence[int], states: Sequence[Configuration]
    ) -> Steps:
        starts = encoded.starts[sentences, None]
        slots = np.array([state.features(*self._selection) for state in states])
        arcs = np.array([s.stack[-2:] if len(s.stack) > 1 else (NOTHING, NOTHING) for s in states])
        return Steps(
            np.where(slots == NOTHING, encoded.starts[-1], slots + starts),
            np.where(arcs == NOTHING, NOTHING, arcs + starts),
        )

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

    def state(self) -> State:
        return {
            "settings": asdict(self.settings),
            "inventory": vars(self.inventory),
            "lexicon": self.lexicon.state,
            "weights": self.weights.arrays(),
        }

    @classmethod
    def restore(cls, state: State) -> "Network":
        settings = restore(Settings(), state["settings"])
        network = cls(
            settings, Inventory(**state["inventory"]), lexicon.LemmasAndSentiment(state["lexicon"])
        )
        network.weights.restore(state["weights"])
        return network


def count_words(sentences: Sequence[Tagged]) -> list[tuple[str, int]]:
    return sorted(Counter(normalize(word) for s in sentences for word in s.words).items())
