"""The M-step: from a grammar's counts to the weights of its rules and words."""

import numpy as np

from coord_rank.pcfg.forest import Rules, exact_kernel
from coord_rank.pcfg.grammar import Grammar
from coord_rank.pcfg.settings import GrammarSettings
from coord_rank.pcfg.signatures import signature

_TINY = 1e-30
_SIGNATURE_WEIGHT = 0.5  # a rare word's signature counts as this many occurrences


class Emissions:
    """Scores P(word | state) / P(word), which is P(state | word) / P(state)."""

    def __init__(self, grammar: Grammar, rare: int, smoothing: float) -> None:
        self.layout = layout = grammar.layout
        self.smoothing = smoothing
        skeleton = layout.skeleton
        offsets = layout.offsets[skeleton.phrase_rules :]
        self.counts = grammar.counts[offsets[0] :].copy()  # a view would keep every rule's alive
        self.states = layout.parents(skeleton.phrase_rules)
        self.words = np.repeat(skeleton.entries, np.diff(offsets))
        self.first = np.searchsorted(self.words, np.arange(len(skeleton.words) + 1))
        self.totals = np.bincount(self.words, self.counts)
        self.leaning = np.where(self.totals < rare + 0.5, _SIGNATURE_WEIGHT, 0.0)
        width = layout.states[skeleton.phrases]
        self.prior = grammar.state_counts[:width] / self.counts.sum() + _TINY

        names, self.signature_of = skeleton.signatures
        of_rare = self.counts * (self.leaning > 0)[self.words]
        cells = self.signature_of[self.words] * width + self.states
        table = np.bincount(cells, of_rare, (len(names) + 1) * width).reshape(-1, width)
        table += table.sum(axis=0) / table.sum() if of_rare.any() else self.prior
        self.by_signature = table / table.sum(axis=1, keepdims=True)

    def seen(self) -> np.ndarray:
        """Unsmoothed scores of the cells that training met."""
        leaning = self.leaning[self.words]
        guess = self.by_signature[self.signature_of[self.words], self.states]
        given_word = (self.counts + leaning * guess) / (self.totals[self.words] + leaning + _TINY)
        return given_word / self.prior[self.states]

    def scores(self, word: str) -> np.ndarray:
        """The score of every tag state. A word seen only in lower case is read as that."""
        skeleton = self.layout.skeleton
        number = skeleton.word_ids.get(word, skeleton.word_ids.get(word.lower()))
        if number is None:
            given_word = self.by_signature[skeleton.signatures[0].get(signature(word), 0)]
        else:
            cells = slice(self.first[number], self.first[number + 1])
            given_word = self.leaning[number] * self.by_signature[self.signature_of[number]]
            given_word[self.states[cells]] += self.counts[cells]
            given_word /= self.totals[number] + self.leaning[number] + _TINY
        scores = given_word / self.prior
        tags = self.layout.symbol_of[: len(scores)]
        means = np.bincount(tags, scores)[tags] / self.layout.sizes[tags]
        return scores + self.smoothing * (means - scores)


@exact_kernel
def _smooth(
    weights: np.ndarray, offsets: np.ndarray, parents: np.ndarray, pulls: np.ndarray
) -> None:
    """Pulls each cell toward the mean of those that differ from it only in the parent's state.
    For each rule, `parents` has the number of those states, and `pulls` the share of the way."""
    for rule in range(len(parents)):
        start, end = offsets[rule], offsets[rule + 1]
        stride = (end - start) // parents[rule]
        for first in range(start, start + stride):
            total = 0.0
            for cell in range(first, end, stride):
                total += weights[cell]
            mean = total / parents[rule]
            for cell in range(first, end, stride):
                weights[cell] += pulls[rule] * (mean - weights[cell])


def maximize(grammar: Grammar, settings: GrammarSettings, smooth: bool) -> tuple[Rules, Emissions]:
    layout, skeleton = grammar.layout, grammar.layout.skeleton
    lexicon = Emissions(grammar, settings.rare, settings.word_smoothing if smooth else 0.0)
    weights = layout.by_parent(grammar.state_counts + _TINY)
    np.divide(grammar.counts, weights, out=weights)
    weights[len(weights) - len(lexicon.counts) :] = lexicon.seen()
    if smooth:
        pulls = np.full(len(skeleton.rules), float(settings.word_smoothing))
        pulls[: skeleton.phrase_rules] = settings.rule_smoothing
        _smooth(weights, layout.offsets, layout.sizes[skeleton.rules[:, 0]], pulls)
    weights[weights < _TINY] = 0.0  # denormal numbers are slow
    return Rules(layout.sizes, layout.offsets, weights), lexicon
