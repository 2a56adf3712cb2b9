"""A parsed sentence: its spans' scores, and the best subtree of any cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from nltk import Tree

from coord_rank.lists.coordination import Span
from coord_rank.pcfg.forest import LEFT, Forest, max_rule
from coord_rank.pcfg.grammar import Skeleton
from coord_rank.pcfg.treebank import INTERMEDIATE


class SpanScores(NamedTuple):
    """Sums over some symbols. Inside and outside carry scales that cancel in their product."""

    inside: float
    outside: float
    posterior: float


@dataclass(frozen=True, eq=False)
class Chart:
    skeleton: Skeleton
    words: Sequence[str]
    forest: Forest
    spans: np.ndarray
    inner: np.ndarray
    outer: np.ndarray
    edge_posteriors: np.ndarray

    @cached_property
    def posteriors(self) -> np.ndarray:
        """Each node's, with substates summed out."""
        return np.einsum("ns,ns->n", self.inner, self.outer)

    @cached_property
    def _best_edges(self) -> np.ndarray:
        is_leaf = self.forest.symbols < self.skeleton.phrases
        return max_rule(self.forest, self.edge_posteriors, is_leaf)

    def span_scores(self, symbols: np.ndarray) -> dict[Span, SpanScores]:
        """The spans that survived pruning under any of the symbols in this mask."""
        nodes = np.flatnonzero(symbols[self.forest.symbols] & (self.posteriors > 0))
        ends = len(self.words) + 1
        cells, which = np.unique(self.spans[nodes] @ (ends, 1), return_inverse=True)
        parts = self.inner[nodes].sum(axis=1), self.outer[nodes].sum(axis=1), self.posteriors[nodes]
        sums = zip(*(np.bincount(which, part).tolist() for part in parts))
        return {divmod(cell, ends): SpanScores(*x) for cell, x in zip(cells.tolist(), sums)}

    def subtree(self, span: Span, symbols: np.ndarray) -> Tree | None:
        """The max-rule subtree under the cell's likeliest symbol in this mask, if there is one."""
        in_cell = (self.spans[:, 0] == span[0]) & (self.spans[:, 1] == span[1])
        scores = self.posteriors * (in_cell & symbols[self.forest.symbols])
        return self._build(int(scores.argmax())) if scores.any() else None

    def tree(self) -> Tree:
        """The tree with the greatest product of rule posteriors."""
        return self._build(len(self.spans) - 1)

    def _build(self, top: int) -> Tree:
        holder = Tree("", [])
        stack = [(top, holder)]
        while stack:
            node, parent = stack.pop()
            symbol = self.forest.symbols[node]
            label = self.skeleton.symbols[symbol]
            if symbol < self.skeleton.phrases:
                parent.append(Tree(label, [self.words[self.spans[node, 0]]]))
                continue
            if not label.startswith(INTERMEDIATE):
                parent.append(Tree(label, []))
                parent = parent[-1]
            children = self.forest.edges[self._best_edges[node], LEFT:].tolist()
            stack += [(child, parent) for child in reversed(children) if child]
        return holder[0]
