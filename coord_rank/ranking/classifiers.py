"""The supporting classifiers (§5): is this word a coordinator, and is this coordination an NP?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coord_rank.gold.trees import Annotated
from coord_rank.lists.coordination import Span
from coord_rank.lists.joiners import coordinator_positions
from coord_rank.ranking.settings import ClassifierSettings
from repro.neural.layers import LSTM, Linear, embed
from repro.neural.runtime import Expression, constant, dy, graph, seed_dynet, values
from repro.neural.vocabulary import Vocabulary
from repro.neural.weights import Weights
from repro.runtime.batching import map_batches
from repro.scores import Counts
from repro.storage.model_file import State


class Window(NamedTuple):
    """The words that the biLSTM may see, the one it is centred on and, in training, the answer."""

    words: Sequence[str]
    centre: int
    answer: bool = False


def np_window(words: Sequence[str], coordinator: int, pair: tuple[Span, Span]) -> Window:
    """w_i:m, from the start of the left conjunct to the end of the right one."""
    (start, _), (_, end) = pair
    return Window(words[start:end], coordinator - start)


def coordination_words(
    words: Sequence[str], tags: Sequence[str], settings: ClassifierSettings
) -> list[int]:
    """What the coordinator classifier is asked about: "the coordination words (marked with CC)"."""
    return [k for k in coordinator_positions(words) if not settings.only_cc or tags[k] == "CC"]


def coordinator_examples(
    sentences: Sequence[Annotated], settings: ClassifierSettings
) -> list[Window]:
    return [
        Window(s.words, position, any(c.coordinator == position for c in s.coordinations))
        for s in sentences
        for position in coordination_words(s.words, s.tags, settings)
    ]


def np_examples(sentences: Sequence[Annotated]) -> list[Window]:
    return [
        np_window(s.words, c.coordinator, c.inner)._replace(answer=c.type == "NP")
        for s in sentences
        for c in s.coordinations
    ]


class Classifier:
    """σ(v · biLSTM(w, k) + b)."""

    def __init__(self, settings: ClassifierSettings, words: Vocabulary) -> None:
        self.settings, self.words = settings, words
        seed_dynet(settings.seed)
        self.weights = weights = Weights()
        self.table = weights.add_table("words", len(words), settings.embedding_dim)
        self.forward = LSTM(weights.part("forward"), settings.embedding_dim, settings.lstm_dim)
        self.backward = LSTM(weights.part("backward"), settings.embedding_dim, settings.lstm_dim)
        self.output = Linear(weights.part("output"), 2 * settings.lstm_dim, 1)

    def _logit(self, batch: Sequence[Window]) -> Expression:
        items, sequences = embed(self.table, [self.words.ids(window.words) for window in batch])
        prefixes = [sequence[: w.centre + 1] for sequence, w in zip(sequences, batch)]
        suffixes = [sequence[w.centre :][::-1] for sequence, w in zip(sequences, batch)]
        state = [self.forward.final(items, prefixes), self.backward.final(items, suffixes)]
        return self.output(dy.concatenate(state))

    def loss(self, batch: Sequence[Window]) -> Expression:
        signs = constant(np.array([[1.0 if window.answer else -1.0] for window in batch]))
        return -dy.sum_batches(dy.log_sigmoid(dy.cmult(signs, self._logit(batch))))

    def probabilities(self, windows: Sequence[Window]) -> list[float]:
        def run(batch: list[Window]) -> list[float]:
            with graph():
                return values(dy.logistic(self._logit(batch))).ravel().tolist()

        return map_batches(run, windows, lambda window: len(window.words), 2000)

    def counts(self, examples: Sequence[Window]) -> Counts:
        predicted = {n for n, p in enumerate(self.probabilities(examples)) if p > 0.5}
        return Counts.of(predicted, {n for n, window in enumerate(examples) if window.answer})

    def state(self) -> State:
        return {"words": self.words.items, "weights": self.weights.arrays()}

    @classmethod
    def restore(cls, settings: ClassifierSettings, state: State) -> "Classifier":
        classifier = cls(settings, Vocabulary(state["words"]))
        classifier.weights.restore(state["weights"])
        return classifier
