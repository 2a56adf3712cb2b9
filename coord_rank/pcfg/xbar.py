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
    pairs: np.ndarray  # the distinct children of binary rules
    children: np.ndarray  # each rule's: a symbol, or the number of symbols plus that of a pair

    @classmethod
    def of(cls, skeleton: Skeleton, weights: np.ndarray) -> "XBar":
        rules, count = skeleton.rules[: skeleton.phrase_rules], len(skeleton.symbols)
        first = np.searchsorted(rules[:, 0], np.arange(count + 1))
        is_binary = rules[:, 2] > 0
        binary = rules[is_binary, 1:]
        # Pairs with the same split points come together, which the processor predicts better.
        keyed = np.hstack([binary < skeleton.phrases, binary])
        pairs, which = np.unique(keyed, axis=0, return_inverse=True)
        children = rules[:, 1].astype(np.int64)
        children[is_binary] = count + which.ravel()
        return cls(rules, first, weights, skeleton.phrases, pairs[:, 2:].copy(), children)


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


def _aligned_zeros(size: int) -> np.ndarray:
    """At least that many, starting at the edge of a cache line."""
    memory = np.zeros(size + WIDTH)
    return memory[-memory.ctypes.data // memory.itemsize % WIDTH :]


def full_chart(grammar: XBar, lexical: np.ndarray) -> FullChart:
    """The inside pass, given each word's score under each tag."""
    n, count = len(lexical), len(grammar.first) - 1
    rows = (np.arange(n, 0, -1) + 2 * WIDTH - 1) // WIDTH * WIDTH  # whole lanes, and one set more
    sizes = np.where(np.arange(count) < grammar.phrases, rows[0], rows.sum())
    scores = _aligned_zeros(sizes.sum())
    scores[: grammar.phrases * rows[0]].reshape(-1, rows[0])[:, :n] = lexical.T
    scores[: rows[0]] = 1.0
    chart = FullChart(scores, np.cumsum(sizes) - sizes, np.cumsum([0, 0, *rows[:-1]]))
    _inside(grammar, chart, _aligned_zeros((count + len(grammar.pairs)) * WIDTH))
    return chart


@njit(inline="always")
def _splits(length: int, left: int, right: int, phrases: int) -> tuple[int, int]:
    """The range of lengths that a rule's left child can have. A tag covers just one word, and the
    empty symbol none."""
    longest = length - 1 if right else length
    low = max(1, longest) if right < phrases else 1
    return low, 1 + (min(1, longest) if left < phrases else longest)


@kernel
def _inside(grammar: XBar, chart: FullChart, below: np.ndarray) -> None:
    """I(A) = sum of P(A -> B C) I(B) I(C). The product is summed over the split points once, for
    all the rules with those children. `below` is room for those sums, in the order of
    `grammar.children`, for the spans in hand."""
    _, first, weights, phrases, pairs, children = grammar
    scores, symbols, lengths = chart
    n, count = len(lengths) - 1, len(symbols)
    for length in range(1, n + 1):
        for i in range(0, n - length + 1, WIDTH):
            for pair in range(len(pairs)):
                b, c = pairs[pair, 0], pairs[pair, 1]
                lefts, rights = symbols[uint64(b)] + i, symbols[uint64(c)] + i
                low, high = _splits(length, b, c, phrases)
                total = filled(0.0)
                for k in range(low, high):
                    left = load(scores, lefts + lengths[uint64(k)])
                    right = load(scores, rights + lengths[uint64(length - k)] + k)
                    total = multiply_add(left, right, total)
                store(below, (count + pair) * WIDTH, total)
            for tag in range(phrases):
                total = load(scores, symbols[tag] + i) if length == 1 else filled(0.0)
                store(below, tag * WIDTH, total)
            for a in range(phrases, count):
                total = filled(0.0)
                for r in range(uint64(first[a]), uint64(first[a + 1])):
                    total = multiply_add(
                        filled(weights[r]), load(below, children[r] * WIDTH), total
                    )
                store(below, a * WIDTH, total)
                store(scores, symbols[a] + lengths[length] + i, total)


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
                    if b < phrases and inner[uint64(symbols[uint64(b)] + i)] == 0:
                        continue  # the first word cannot have this tag, as is most often so
                    if c < phrases and inner[uint64(symbols[uint64(c)] + i + length - 1)] == 0:
                        continue  # nor the last word this one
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
