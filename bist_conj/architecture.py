"""All of the network but its arithmetic: vocabularies, feature words and transitions.

`network` does the arithmetic on DyNet, for training, and `frozen` on NumPy, for prediction. With L
labels, transition 0 is SHIFT, 1 + l is LEFT(l), and 1 + L + l is RIGHT(l).
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from bist_conj.configurations import Configurations, feature_columns
from bist_conj.conj_features import Word, describe
from bist_conj.lexicon import LemmasAndSentiment
from bist_conj.settings import Settings
from bist_conj.transitions import SHIFT
from repro.neural.vocabulary import Vocabulary
from repro.storage import allowance

CONJ = "conj"
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)*")
_ROOT_WORD = Word("*", "*", "*", 0)


class Tagged(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str]


@lru_cache(20_000)
def normalize(word: str) -> str:
    return "NUM" if _NUMBER.fullmatch(word) else word.lower()


def count_words(sentences: Sequence[Tagged]) -> list[tuple[str, int]]:
    return sorted(Counter(normalize(word) for s in sentences for word in s.words).items())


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


class Steps(NamedTuple):
    """Configurations, a row each: their feature words, and (s1, s0) or NOTHING twice."""

    slots: np.ndarray
    arcs: np.ndarray


def _with_roots(vocabulary: Vocabulary, sentences: Iterable[Sequence[int]]) -> np.ndarray:
    """Each table of embeddings has one more row than its vocabulary, for the root."""
    return np.array([row for sentence in sentences for row in (*sentence, len(vocabulary))])


def word_starts(batch: Sequence[Tagged]) -> np.ndarray:
    """A batch's words lie end to end, each sentence followed by its root. This is where each
    sentence starts, and then the place of a vector that stands for a missing word."""
    return np.cumsum([0, *(len(sentence.words) + 1 for sentence in batch)])


class Architecture:
    def __init__(self, settings: Settings, inventory: Inventory, words: LemmasAndSentiment) -> None:
        self.settings, self.inventory, self.lexicon = settings, inventory, words
        self.words = Vocabulary(word for word, _ in inventory.word_counts)
        self.tags, self.pretrained = Vocabulary(inventory.tags), Vocabulary(inventory.pretrained)
        self.labels = labels = inventory.labels
        self.moves = np.repeat([0, 1, 2], [1, len(labels), len(labels)])
        lower = [label.lower() for label in labels]
        self.right_conj = 1 + len(labels) + lower.index(CONJ) if CONJ in lower else None
        self.has_s_conj = settings.sconj and self.right_conj is not None

        allowance.spend(settings.stack_items)
        self._columns = feature_columns(
            settings.stack_items, settings.use_head, settings.use_descendants, settings.use_children
        )
        self.slot_count = len(self._columns)

    def word_rows(self, batch: Sequence[Tagged]) -> np.ndarray:
        return _with_roots(self.words, (self.words.ids(map(normalize, s.words)) for s in batch))

    def pretrained_rows(self, batch: Sequence[Tagged]) -> np.ndarray:
        known = self.pretrained
        return _with_roots(known, ([known[w] or known[w.lower()] for w in s.words] for s in batch))

    def tag_rows(self, batch: Sequence[Tagged]) -> np.ndarray:
        return _with_roots(self.tags, (self.tags.ids(s.tags) for s in batch))

    def described(self, batch: Sequence[Tagged]) -> list[Word]:
        """The words as S_conj's discrete features see them."""
        return [word for s in batch for word in (*describe(*s, self.lexicon), _ROOT_WORD)]

    def steps(self, states: Configurations) -> Steps:
        return Steps(states.features(self.settings.stack_items, self._columns), states.right_arcs())

    @cached_property
    def _open_by_moves(self) -> np.ndarray:
        """A row for each value of `legal()`, read as bits."""
        ordinary = [label in self.inventory.other_labels for label in self.labels]
        to_root = [label in self.inventory.root_labels for label in self.labels]
        permitted = np.array([[True, *to_root, *ordinary], [True, *ordinary, *ordinary]])
        legal = np.array(list(product((0, 1), repeat=3)))
        return (legal[:, self.moves] == 1) & permitted[legal[:, SHIFT]]

    def open_transitions(self, states: Configurations) -> np.ndarray:
        """(states, transitions): whether the move is legal, and the label suits such an arc."""
        shift, left, right = states.legal()
        return self._open_by_moves.take(4 * shift + 2 * left + right, axis=0)

    def apply(self, states: Configurations, transitions: np.ndarray) -> None:
        states.apply(self.moves[transitions], (transitions - 1) % len(self.labels))
