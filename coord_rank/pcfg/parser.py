"""Coarse-to-fine parsing (Petrov & Klein 2007)."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from coord_rank.pcfg.chart import Chart
from coord_rank.pcfg.forest import Forest, Rules, inside, kernel, outside, prune
from coord_rank.pcfg.grammar import Grammar
from coord_rank.pcfg.settings import GrammarSettings
from coord_rank.pcfg.weights import maximize
from coord_rank.pcfg.xbar import FullChart, XBar, full_chart, xbar_forest
from repro.corpora.penn import split_label

MAX_TOKENS = 250
_MOST_CYCLES = 32  # the bits of a state's code


class _Level(NamedTuple):
    rules: Rules
    states: np.ndarray  # each symbol's first state
    coarser: np.ndarray  # each state's substate in the level before


@kernel
def _start(
    forest: Forest, spans: np.ndarray, level: _Level, lexical: np.ndarray, before: np.ndarray,
    threshold: float,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """The substates whose coarser selves passed the threshold, and a chart of the words' scores."""
    allowed = np.zeros((len(spans), level.rules.sizes.max()), np.bool_)
    chart = np.zeros(allowed.shape)
    for node in range(2, len(spans)):
        first, end = level.states[forest.symbols[node]], level.states[forest.symbols[node] + 1]
        for state in range(first, end):
            if before[node, level.coarser[state]] > threshold:
                allowed[node, state - first] = True
                if state < lexical.shape[1]:
                    chart[node, state - first] = lexical[spans[node, 0], state]
    return allowed, chart


class Parser:
    def __init__(self, grammar: Grammar, settings: GrammarSettings, pruning: float) -> None:
        """Items and edges whose posterior is below e ** -pruning are dropped after each pass."""
        self.skeleton = skeleton = grammar.layout.skeleton
        self.threshold = math.exp(-pruning)
        if settings.cycles > _MOST_CYCLES:
            raise ValueError(f"no grammar has {settings.cycles} split-merge cycles")
        self._levels: list[_Level] = []
        lexicons = []
        for _ in range(settings.cycles + 1):
            finer, (grammar, state_map) = grammar, grammar.projected()
            rules, lexicon = maximize(finer, settings, smooth=True)
            coarser = state_map - grammar.layout.states[finer.layout.symbol_of]
            self._levels.insert(0, _Level(rules, finer.layout.states, coarser))
            lexicons.append(lexicon)
        self._word_scores = lru_cache(4096)(lambda word: [x.scores(word) for x in lexicons[::-1]])

        self._xbar = XBar.of(skeleton, self._levels[0].rules.weights)
        self._tags = np.array([split_label(tag)[0] for tag in skeleton.symbols[: skeleton.phrases]])

    def parse(self, words: Sequence[str], tags: Sequence[str] | None = None) -> Chart | None:
        """None if the grammar has no tree for these words. `tags` restricts the words' tags."""
        lexical = [np.array(rows) for rows in zip(*map(self._word_scores, words))]
        if tags is not None:
            permitted = np.array(tags)[:, None] == self._tags
            for scores, level in zip(lexical, self._levels):
                mask = np.repeat(permitted, level.rules.sizes[: len(self._tags)], axis=1)
                scores[:] = np.maximum(scores, 1e-6) * mask
        full = full_chart(self._xbar, lexical[0])
        if not 1e-290 < full.root_score < 1e290:
            return None
        chart, finished = self._refine(words, lexical, full, self.threshold)
        if not finished:
            chart = self._refine(words, lexical, full, 0.0)[0] or chart
        return chart

    def _refine(
        self, words: Sequence[str], lexical: list[np.ndarray], full: FullChart, threshold: float
    ) -> tuple[Chart | None, bool]:
        """The finest chart that has a parse, and whether that is the last level's."""
        forest, spans = xbar_forest(self._xbar, full, threshold)
        chart, before = None, np.ones((len(spans), 1))
        for level, scores in list(zip(self._levels, lexical))[len(lexical) > 1 :]:
            if chart:
                forest = prune(forest, chart.edge_posteriors, threshold)
                before = chart.inner * chart.outer
            allowed, inner = _start(forest, spans, level, scores, before, threshold)
            inside(forest, level.rules, allowed, inner)
            if not 1e-290 < inner[-1, 0] < 1e290:
                return chart, False
            outer, posteriors = outside(forest, level.rules, inner)
            chart = Chart(self.skeleton, words, forest, spans, inner, outer, posteriors)
        return chart, True
