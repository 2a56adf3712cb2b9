"""A BiLSTM tagger, which knows a word by its form, affixes, shape and pretrained vector.

This is ours. `tagger_training` trains it on DyNet, and it predicts on NumPy.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bist_conj.architecture import normalize
from bist_conj.frozen_layers import BiLSTM, Unpacker
from repro.neural.vocabulary import Vocabulary
from repro.runtime import blas
from repro.runtime.batching import map_batches
from repro.storage.model_file import State

KIND = "bilstm"
FEATURE_DIM, LSTM_DIM = 100, 100
_BATCH_WORDS = 2400
Words = Sequence[str]


def _shape(word: str) -> str:
    """`McCoy-2000` is `XxXxx-dd`."""
    marks = (
        "X" if c.isupper() else "x" if c.islower() else "d" if c.isdigit() else c for c in word
    )
    return re.sub(r"(.)\1+", r"\1\1", "".join(marks))


@lru_cache(20_000)
def features(word: str) -> tuple[str, ...]:
    """The word itself comes first."""
    lower = word.lower()
    suffixes = (f"suffix{n} {lower[-n:]}" for n in (1, 2, 3, 4))
    prefixes = (f"prefix{n} {lower[:n]}" for n in (2, 3))
    return f"word {normalize(word)}", f"shape {_shape(word)}", *suffixes, *prefixes


def input_rows(
    sentences: Sequence[Words], known: Vocabulary, pretrained: Vocabulary
) -> tuple[np.ndarray, np.ndarray]:
    """For the words end to end: their features' rows, (words, features), and their vectors'."""
    words = [word for sentence in sentences for word in sentence]
    vector_rows = [pretrained[word] or pretrained[word.lower()] for word in words]
    return np.array([known.ids(features(word)) for word in words]), np.array(vector_rows)


class LSTMTagger:
    def __init__(self, state: State) -> None:
        self.state, take = state, Unpacker(state["weights"])
        self._features = Vocabulary(state["features"])
        self._pretrained = Vocabulary(state["pretrained"])
        self._feature_table = take("features", len(self._features), FEATURE_DIM)
        self._vectors = take("vectors", len(self._pretrained), state["pretrained_dim"])
        self._lstm = BiLSTM(take, "lstm", FEATURE_DIM + state["pretrained_dim"], LSTM_DIM)
        self._weight = take("output.weight", len(state["tags"]), 2 * LSTM_DIM).T
        self._bias = take("output.bias", len(state["tags"]))

    @blas.one_thread()
    def scores(self, batch: Sequence[Words]) -> np.ndarray:
        """(words, tags), for the words end to end."""
        forms: dict[str, int] = {}
        rows = np.array([forms.setdefault(word, len(forms)) for words in batch for word in words])
        feature_rows, vector_rows = input_rows([list(forms)], self._features, self._pretrained)
        embedded = self._feature_table[feature_rows.T].sum(axis=0)
        inputs = np.hstack([embedded, self._vectors[vector_rows]])
        states = self._lstm(inputs, rows, np.cumsum([0, *map(len, batch)]))
        return states @ self._weight + self._bias

    def _tag_batch(self, batch: Sequence[Words]) -> list[list[str]]:
        tags = (self.state["tags"][n] for n in self.scores(batch).argmax(axis=1).tolist())
        return [[next(tags) for _ in sentence] for sentence in batch]

    def tag_all(self, sentences: Sequence[Words]) -> list[list[str]]:
        return map_batches(self._tag_batch, sentences, len, _BATCH_WORDS)
