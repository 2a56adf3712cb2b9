"""Trains either tagger, and gives a training set the tags that a tagger would give unseen text."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bist_conj import lstm_tagger
from bist_conj.annotator import restore_tagger
from bist_conj.architecture import Tagged
from bist_conj.lstm_tagger import FEATURE_DIM, LSTM_DIM, Words, features, input_rows
from bist_conj.settings import Settings
from repro.neural.layers import BiLSTM, Linear
from repro.neural.runtime import Expression, dy, seed_dynet
from repro.neural.training import Task, fit
from repro.neural.vectors import Vectors
from repro.neural.vocabulary import UNKNOWN, Vocabulary
from repro.neural.weights import Weights
from repro.storage.model_file import State
from repro.text.tagger import Tagger

_EPOCHS, _LEARNING_RATE, _AVERAGING = 5, 0.003, 0.5
_DROPOUT, _WORD_DROPOUT = 0.25, 1.0  # a word is dropped with chance N / (N + its count)
_NO_VECTORS = Vectors([], np.zeros((0, 1), np.float32))


class TaggerNetwork:
    """`LSTMTagger` on DyNet. The pretrained vectors stay as they are."""

    def __init__(self, sentences: Sequence[Tagged], vectors: Vectors) -> None:
        counts = Counter(name for s in sentences for word in s.words for name in features(word))
        self.features = Vocabulary(sorted(name for name, count in counts.items() if count > 1))
        seen = np.array([1, *(counts[name] for name in self.features.items)])
        self.drop_chance = _WORD_DROPOUT / (_WORD_DROPOUT + seen)
        self.tags = sorted({tag for sentence in sentences for tag in sentence.tags})
        self.pretrained, self.pretrained_dim = Vocabulary(vectors.words), vectors.matrix.shape[1]

        self.weights = weights = Weights()
        self.feature_table = weights.add_table("features", len(self.features), FEATURE_DIM)
        self.vectors = weights.add_table("vectors", len(self.pretrained), self.pretrained_dim)
        self.vectors.init_from_array(np.vstack([np.zeros(self.pretrained_dim), vectors.matrix]))
        self.lstm = BiLSTM(weights.part("lstm"), FEATURE_DIM + self.pretrained_dim, LSTM_DIM)
        self.output = Linear(weights.part("output"), 2 * LSTM_DIM, len(self.tags))

    def scores(
        self, batch: Sequence[Words], dropout: np.random.Generator | None = None
    ) -> Expression:
        """A vector over the tags for each word."""
        rows, vector_rows = input_rows(batch, self.features, self.pretrained)
        if dropout:
            rows[dropout.random(len(rows)) < self.drop_chance[rows[:, 0]], 0] = UNKNOWN
        embedded = dy.esum([dy.lookup_batch(self.feature_table, ids) for ids in rows.T.tolist()])
        vectors = dy.lookup_batch(self.vectors, vector_rows.tolist(), update=False)
        inputs = dy.concatenate([embedded, vectors])
        inputs = dy.dropout(inputs, _DROPOUT) if dropout else inputs
        return self.output(self.lstm(inputs, [len(words) for words in batch]))

    def loss(self, batch: Sequence[Tagged], _: int, random: np.random.Generator) -> Expression:
        gold = [self.tags.index(tag) for sentence in batch for tag in sentence.tags]
        scores = self.scores([sentence.words for sentence in batch], random)
        return dy.sum_batches(dy.pickneglogsoftmax_batch(scores, gold))

    def state(self) -> State:
        return {
            "kind": lstm_tagger.KIND,
            "tags": self.tags,
            "features": self.features.items,
            "pretrained": self.pretrained.items,
            "pretrained_dim": self.pretrained_dim,
            "weights": self.weights.arrays(),
        }


def train_tagger(sentences: Sequence[Tagged], settings: Settings, vectors: Vectors | None) -> State:
    if settings.tagger != lstm_tagger.KIND:
        return Tagger.train([list(zip(*sentence)) for sentence in sentences], settings.seed).state
    seed_dynet(settings.seed)
    network = TaggerNetwork(sentences, vectors or _NO_VECTORS)
    with TemporaryDirectory() as scratch:
        fit(
            Task("tagger", sentences, lambda one: len(one.words), network.loss, lambda _: None),
            network.weights,
            dy.AdamTrainer(network.weights.collection, _LEARNING_RATE),
            epochs=_EPOCHS,
            batch_size=settings.batch_size_for(len(sentences)),
            seed=settings.seed,
            checkpoint=Path(scratch, "checkpoint"),
            averaging=_AVERAGING,
            graph_words=1600,
        )
    return network.state()


def jackknifed(
    sentences: Sequence[Tagged], folds: int, train: Callable[[Sequence[Tagged]], State]
) -> list[list[str]]:
    """Each sentence's tags, from a tagger that was trained on the other folds. A fold is a run of
    sentences, so that a document's words are as new to its tagger as they will be in use."""
    tags: list[list[str]] = []
    for start, end in pairwise(len(sentences) * fold // folds for fold in range(folds + 1)):
        tagger = restore_tagger(train([*sentences[:start], *sentences[end:]]))
        tags += tagger.tag_all([sentence.words for sentence in sentences[start:end]])
    return tags
