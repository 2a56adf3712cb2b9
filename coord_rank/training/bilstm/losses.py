"""The BiLSTM's losses, each summed over a batch: conjuncts, tags, brackets and teacher states."""

from collections.abc import Sequence

import numpy as np

from coord_rank.gold.trees import phrase_kind
from coord_rank.lists.coordination import Span
from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.spans.bilstm.boundaries import ABSENT, Phrases, SiteBatch
from coord_rank.spans.bilstm.encoder import Encoded
from coord_rank.spans.bilstm.network import Network
from coord_rank.spans.bilstm.scorer import BiLSTMScorer
from coord_rank.spans.scores import TYPES, Query
from coord_rank.spans.sites import sites
from coord_rank.training.augmentation import typed_in_haste
from coord_rank.training.examples import Example
from repro.neural.layers import Linear
from repro.neural.runtime import Expression, constant, dy, gather
from repro.neural.vocabulary import UNKNOWN, Vocabulary

IMITATION_WEIGHT = 8.0


def cross_entropy(logits: Expression, answers: Sequence[int] | np.ndarray) -> Expression:
    return dy.sum_batches(dy.pickneglogsoftmax_batch(logits, np.asarray(answers).tolist()))


def _gold(batch: Sequence[Example], queries: Sequence[Query]) -> tuple[np.ndarray, ...]:
    """The sites that join something: their rows (n,), boundaries (n, 4) and types (n,)."""
    targets = [e.targets[site.start] for e, query in zip(batch, queries) for site in query.sites]
    answers = {row: target.answers[0] for row, target in enumerate(targets) if target.answers}
    boundaries = [(*answer.left, *answer.right) for answer in answers.values()]
    types = [TYPES.index(answer.type) for answer in answers.values()]
    return np.array(list(answers), int), np.array(boundaries, int).reshape(-1, 4), np.array(types)


def conjunct_loss(
    network: Network, batch: Sequence[Example], encoded: Encoded, phrases: Phrases
) -> Expression:
    """For each site its pair or NONE; then each outer boundary alone, the gaps and the type."""
    queries = [Query(example.words, sites(example.words, PAPER_JOINERS)) for example in batch]
    if not any(query.sites for query in queries):
        return dy.zeros(1)
    places = SiteBatch.of(queries, encoded)
    rows, gold, types = _gold(batch, queries)
    gold += places.sentence_start[rows, None]
    left_start, left_end, right_start, right_end = gold.T
    starts, ends = np.full((2, len(places.position)), ABSENT)
    starts[rows], ends[rows] = left_start, right_end
    logits = network(encoded, phrases, places, starts, ends)

    # The gold boundaries lead their beams, so the gold pair comes right after NONE.
    pairs = cross_entropy(logits.pairs, (starts != ABSENT).astype(int))
    if not len(rows):
        return pairs

    def at_joining_sites(scores: Expression, answers: np.ndarray) -> Expression:
        return cross_entropy(gather(scores, rows), answers)

    position = places.position[rows]
    left_distance = places.left_end[rows] - left_start - 1
    right_distance = right_end - places.right_start[rows] - 1
    return (
        pairs
        + at_joining_sites(logits.left.scores_by_distance(), left_distance) / 2
        + at_joining_sites(logits.right.scores_by_distance(), right_distance) / 2
        + at_joining_sites(logits.left_gaps, position - left_end)
        + at_joining_sites(logits.right_gaps, right_start - position - 1)
        + cross_entropy(network.types(encoded, position, gold), types) / 2
    )


def _word_rows(first: int, example: Example) -> np.ndarray:
    return first + np.arange(len(example.words))


def _categories(example: Example) -> dict[Span, str]:
    """Of the highest phrase over each span. Wider phrases come later."""
    return {(start, end): phrase_kind(category) for start, end, category in example.brackets}


def phrase_loss(phrases: Phrases, first: int, example: Example) -> Expression:
    """Whether each span is a phrase. A conjunct is one even where the tree is flat."""
    size, ((dim,), _) = len(example.words), phrases.opening.dim()
    is_phrase = np.zeros((size, size))  # by first word and last word
    conjuncts = [
        span for answer in example.certain_answers() for span in (answer.left, answer.right)
    ]
    for start, end in (*_categories(example), *conjuncts):
        is_phrase[start, end - 1] = 1
    is_other_span = np.triu(1 - is_phrase)
    opening, closing = (
        dy.reshape(gather(side, _word_rows(first, example)), (dim, size), batch_size=1)
        for side in (phrases.opening, phrases.closing)
    )
    odds = dy.transpose(opening) * closing
    phrases_likelihood = dy.cmult(dy.log_sigmoid(odds), dy.inputTensor(is_phrase))
    others_likelihood = dy.cmult(dy.log_sigmoid(-odds), dy.inputTensor(is_other_span))
    return -dy.sum_elems(phrases_likelihood + others_likelihood)


def imitation_loss(guesses: Expression, batch: Sequence[Example], firsts: np.ndarray) -> Expression:
    """Each word's mean squared distance from its teacher state."""
    rows = np.concatenate(list(map(_word_rows, firsts, batch)))
    known = [e.teacher_states[: len(e.words)] for e in batch if e.teacher_states is not None]
    states = np.vstack(known, dtype=np.float64)
    errors = gather(guesses, rows) - constant(states)
    return dy.sum_batches(dy.squared_norm(errors)) / states.shape[1]


class Losses:
    """The total loss, with the layers that only training has."""

    def __init__(self, scorer: BiLSTMScorer, examples: Sequence[Example]) -> None:
        self.network, self.settings = scorer.network, scorer.settings
        weights, dim = scorer.weights, scorer.network.encoder.dim
        self.tags = Vocabulary.count(example.tags for example in examples)
        self.categories = Vocabulary.count(_categories(example).values() for example in examples)
        self.tagger = Linear(weights.part("tagger"), dim, len(self.tags))
        self.opened = Linear(weights.part("opened"), dim, len(self.categories))
        self.closed = Linear(weights.part("closed"), dim, len(self.categories))
        states = examples[0].teacher_states
        self.imitator = None
        if states is not None:
            self.imitator = Linear(weights.part("imitator"), dim, states.shape[1])

    def tag_loss(self, batch: Sequence[Example], encoded: Encoded) -> Expression:
        tags = [n for example in batch for n in (UNKNOWN, *self.tags.ids(example.tags), UNKNOWN)]
        return cross_entropy(self.tagger(encoded.lower), tags)

    def _widest(self, example: Example) -> np.ndarray:
        """(2, words): the widest phrase that each word opens, and that it closes, but the root."""
        size = len(example.words)
        widest = np.full((2, size), UNKNOWN)
        for (start, end), category in _categories(example).items():
            if end - start < size:
                widest[0, start] = widest[1, end - 1] = self.categories[category]
        return widest

    def category_loss(self, parsed: Sequence[tuple[int, Example]], encoded: Encoded) -> Expression:
        states = gather(encoded.states, np.concatenate([_word_rows(*item) for item in parsed]))
        opened, closed = np.hstack([self._widest(example) for _, example in parsed])
        return cross_entropy(self.opened(states), opened) + cross_entropy(
            self.closed(states), closed
        )

    def auxiliary_loss(
        self, batch: Sequence[Example], encoded: Encoded, phrases: Phrases
    ) -> Expression:
        losses = [self.tag_loss(batch, encoded)]
        if parsed := [(first, e) for first, e in zip(encoded.firsts, batch) if e.brackets]:
            losses += [phrase_loss(phrases, first, example) for first, example in parsed]
            losses.append(self.category_loss(parsed, encoded) / 2)
        return dy.esum(losses)

    def __call__(self, batch: Sequence[Example], random: np.random.Generator) -> Expression:
        settings = self.settings
        batch = [typed_in_haste(e) if random.random() < settings.recasing else e for e in batch]
        encoded = self.network.encoder([example.words for example in batch], random)
        phrases = self.network.phrases(encoded)
        loss = conjunct_loss(self.network, batch, encoded, phrases)
        if settings.auxiliary:
            loss += self.auxiliary_loss(batch, encoded, phrases) * settings.auxiliary
        if self.imitator:
            guesses = self.imitator(encoded.states)
            loss += imitation_loss(guesses, batch, encoded.firsts) * IMITATION_WEIGHT
        return loss
