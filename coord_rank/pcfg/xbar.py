"""The first parsing pass: a full chart under the unsplit grammar, pruned into a forest."""

from typing import NamedTuple

import numpy as np
from numba import njit, uint64

from coord_rank.pcfg.forest import LEFT, RIGHT, RULE, Forest, kernel
from coord_rank.pcfg.grammar import Skeleton
from coord_rank.pcfg.lanes import WIDTH, filled, load, multiply_add, store

MAX_EDGES = 4_000_000


class XBar(NamedTuple):
    """Symbol s heads `rules[first[s]:first[s + 1]]`. Tags are the symbols
    below `phrases`, and a unary rule's child is below its parent."""

    rules: np.ndarray  # parent, left, right
    first: np.ndarray
    weights: np.ndarray
    phrases: int
    by_children: np.ndarray  # rule numbers: binary rules grouped by children, then unary ones
    groups: np.ndarray  # where each group of those starts, and then their end

    @classmethod
    def of(cls, skeleton: Skeleton, weights: np.ndarray) -> "XBar":
        rules, count = skeleton.rules[: skeleton.phrase_rules], len(skeleton.symbols)
        first = np.searchsorted(rules[:, 0], np.arange(count + 1))
        # Unary rules keep their order, in which a child is complete before its parent.
        unary = count**2 + np.arange(len(rules))
        children = np.where(rules[:, 2] > 0, rules[:, 1] * count + rules[:, 2], unary)
        order = np.argsort(children, kind="stable")
        groups = np.append(np.unique(children[order], return_index=True)[1], len(rules))
        return cls(rules, first, weights, skeleton.phrases, order, groups)


class FullChart(NamedTuple):
    """I(A, start, length) is `scores[symbols[A] + lengths[length] + start]`, so that the spans of
    one length lie in a row, and are scored `WIDTH` at a time. A tag has only the row of length 1.
    A row ends in zeros, which the lanes past the sentence's end read and write. The empty
    symbol, which is a unary rule's right child, scores 1 everywhere."""

    scores: np.ndarray
    symbols: np.ndarray
    lengths: np.ndarray

    @property
    def root_score(self) -> float:
        return self.scores[self.symbols[-1] + self.lengths[-1]]


def full_chart(grammar: XBar, lexical: np.ndarray) -> FullChart:
    """The inside pass, given each word's score under each tag."""
    n, count = len(lexical), len(grammar.first) - 1
    rows = (np.arange(n, 0, -1) + 2 * WIDTH - 1) // WIDTH * WIDTH  # whole lanes, and one set more
    sizes = np.where(np.arange(count) < grammar.phrases, rows[0], rows.sum())
    memory = np.zeros(sizes.sum() + WIDTH)
    scores = memory[-memory.ctypes.data // 8 % WIDTH :]  # starts at the edge of a cache line
    scores[: grammar.phrases * rows[0]].reshape(-1, rows[0])[:, :n] = lexical.T
    scores[: rows[0]] = 1.0
    chart = FullChart(scores, np.cumsum(sizes) - sizes, np.cumsum([0, 0, *rows[:-1]]))
    _inside(grammar, chart)
    return chart


@njit(inline="always")
def _splits(length: int, left: int, right: int, phrases: int) -> tuple[int, int]:
    """The range of lengths that a rule's left child can have. A tag covers just one word, and the
    empty symbol none."""
    longest = length - 1 if right else length
    low = max(1, longest) if right < phrases else 1
    return low, 1 + (min(1, longest) if left < phrases else longest)


@kernel
def _inside(grammar: XBar, chart: FullChart) -> None:
    """I(B) I(C) is summed over the split points once, for all the rules with those children."""
    rules, _, weights, phrases, by_children, groups = grammar
    scores, symbols, lengths = chart
    n = len(lengths) - 1
    for length in range(1, n + 1):
        for group in range(uint64(len(groups) - 1)):
            first, end = uint64(groups[group]), uint64(groups[group + uint64(1)])
            b, c = rules[by_children[first], 1], rules[by_children[first], 2]
            low, high = _splits(length, b, c, phrases)
            if low >= high:
                continue
            for i in range(0, n - length + 1, WIDTH):
                lefts, rights = symbols[b] + i, symbols[c] + i
                below = filled(0.0)
                for k in range(low, high):
                    left = load(scores, lefts + lengths[uint64(k)])
                    right = load(scores, rights + lengths[uint64(length - k)] + k)
                    below = multiply_add(left, right, below)
                for place in range(first, end):
                    r = uint64(by_children[place])
                    cell = symbols[uint64(rules[r, 0])] + lengths[length] + i
                    store(scores, cell, multiply_add(filled(weights[r]), below, load(scores, cell)))


@kernel
def xbar_forest(grammar: XBar, chart: FullChart, threshold: float) -> tuple[Forest, np.ndarray]:
    """The outside pass, top down, which keeps the items and edges above the threshold.

    Returns the forest and its nodes' spans; it has no edges if it would exceed MAX_EDGES.
    """
    rules, first, weights, phrases = grammar[:4]
    inner, symbols, lengths = chart
    n, count = len(lengths) - 1, len(symbols)
    outer, numbers = np.zeros(inner.size), np.zeros(inner.size, np.int32)
    edges = np.empty((MAX_EDGES, 3), np.int32)  # only the pages that are written take memory
    nodes = []
    used = 0
    root = symbols[count - 1] + lengths[n]
    outer[root] = 1.0 / inner[root]
    for length in range(n, 0, -1):
        for a in range(count - 1, phrases - 1 if length > 1 else 0, -1):
            for i in range(n - length + 1):
                cell = uint64(symbols[a] + lengths[length] + i)
                if not outer[cell] * inner[cell] > threshold:
                    continue
                for r in range(uint64(first[a]), uint64(first[a + 1])):
                    b, c = rules[r, 1], rules[r, 2]
                    above = outer[cell] * weights[r]
                    low, high = _splits(length, b, c, phrases)
                    lefts, rights = symbols[uint64(b)] + i, symbols[uint64(c)] + i
                    for k in range(low, high):
                        left_cell = uint64(lefts + lengths[uint64(k)])
                        right_cell = uint64(rights + lengths[uint64(length - k)] + k)
                        left, right = inner[left_cell], inner[right_cell]
                        outer[left_cell] += above * right
                        outer[right_cell] += above * left
                        if above * left * right > threshold and used < MAX_EDGES:
                            edges[used, RULE] = r
                            edges[used, LEFT] = left_cell
                            edges[used, RIGHT] = right_cell if c else uint64(0)
                            used += 1
                if used == MAX_EDGES:
                    return _bottom_up([(0, n, count - 1, 0)], edges[:0], numbers)
                nodes.append((i, i + length, a, used))
                numbers[cell] = len(nodes)
    return _bottom_up(nodes, edges[:used], numbers)


@kernel
def _bottom_up(nodes: list, edges: np.ndarray, numbers: np.ndarray) -> tuple[Forest, np.ndarray]:
    """Reverses the order in which the outside pass met nodes and edges. A child that rounding
    left just under the threshold becomes node 1, which is empty and scores 0."""
    total = len(nodes) + 2
    symbols, first = np.zeros(total, np.int32), np.zeros(total + 1, np.int32)
    spans = np.zeros((total, 2), np.int32)
    for met, (i, j, symbol, used) in enumerate(nodes):
        node = total - 1 - met
        symbols[node], first[node] = symbol, len(edges) - used
        spans[node, 0], spans[node, 1] = i, j
    first[total] = len(edges)
    ordered = edges[::-1].copy()
    for edge in range(len(ordered)):
        for side in (LEFT, RIGHT):
            cell = ordered[edge, side]
            if cell:
                ordered[edge, side] = total - numbers[cell] if numbers[cell] else 1
    return Forest(symbols, first, ordered), spans
