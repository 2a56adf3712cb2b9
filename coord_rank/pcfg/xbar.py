"""The first parsing pass: a full chart under the unsplit grammar, pruned into a forest."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from coord_rank.pcfg.forest import LEFT, RIGHT, RULE, Forest, kernel

MAX_EDGES = 4_000_000


class XBar(NamedTuple):
    """Symbol s heads `rules[first[s]:first[s + 1]]`. Tags are the symbols
    below `phrases`, and a unary rule's child is below its parent."""

    rules: np.ndarray  # parent, left, right
    first: np.ndarray
    weights: np.ndarray
    phrases: int
    lefts: np.ndarray  # the symbols that can be the left one of two children
    wide: np.ndarray  # the rules that can cover three words or more, by number


@kernel
def xbar_inside(grammar: XBar, lexical: np.ndarray) -> np.ndarray:
    """chart[i, j, A]. Sums I(B) I(C) over the split points first, then applies each rule once."""
    rules, _, weights, phrases, lefts, wide = grammar
    n, count = len(lexical), len(grammar.first) - 1
    chart, pairs = np.zeros((n, n + 1, count)), np.zeros((count, count))
    every = np.arange(len(rules))
    for length in range(1, n + 1):
        for i in range(n - length + 1):
            j = i + length
            cell = chart[i, j]
            if length == 1:
                cell[:phrases] = lexical[i]
            for b in lefts:
                for c in range(uint64(count)):
                    pairs[b, c] = 0.0
                for k in range(i + 1, min(j, i + 2) if b < phrases else j):
                    score = chart[i, k, b]
                    if score > 0:
                        for c in range(uint64(0 if k == j - 1 else phrases), uint64(count)):
                            pairs[b, c] += score * chart[k, j, c]
            parent, total = uint64(0), 0.0
            for r in wide if length > 2 else every:
                a, b, c = uint64(rules[r, 0]), uint64(rules[r, 1]), uint64(rules[r, 2])
                if a != parent:
                    cell[parent], parent, total = total, a, 0.0
                total += weights[r] * (pairs[b, c] if c else cell[b])
            cell[parent] = total
    return chart


@kernel
def xbar_forest(grammar: XBar, inner: np.ndarray, threshold: float) -> tuple[Forest, np.ndarray]:
    """The outside pass, top down, which keeps the items and edges above the threshold.

    Returns the forest and its nodes' spans; it has no edges if it would exceed MAX_EDGES.
    """
    rules, first, weights, phrases = grammar[:4]
    n, _, count = inner.shape
    outer, numbers = np.zeros_like(inner), np.zeros(inner.size, np.int32)
    edges = np.empty((MAX_EDGES, 3), np.int32)  # only the pages that are written take memory
    nodes = []
    used = 0
    outer[0, n, count - 1] = 1.0 / inner[0, n, count - 1]
    for length in range(n, 0, -1):
        for i in range(n - length + 1):
            j = i + length
            for a in range(count - 1, 0, -1):
                if not outer[i, j, a] * inner[i, j, a] > threshold:
                    continue
                for r in range(first[a], first[a + 1]):
                    b, c = uint64(rules[r, 1]), uint64(rules[r, 2])
                    above = outer[i, j, a] * weights[r]
                    low = j if c == 0 else max(i + 1, j - 1) if c < phrases else i + 1
                    high = j + 1 if c == 0 else min(j, i + 2) if b < phrases else j
                    for k in range(uint64(low), uint64(high)):
                        left = inner[i, k, b]
                        if left == 0:
                            continue
                        right = inner[k, j, c] if c else 1.0
                        outer[i, k, b] += above * right
                        if c:
                            outer[k, j, c] += above * left
                        if above * left * right > threshold and used < MAX_EDGES:
                            edges[used, RULE] = r
                            edges[used, LEFT] = (i * (n + 1) + k) * count + b
                            edges[used, RIGHT] = (k * (n + 1) + j) * count + c if c else 0
                            used += 1
                nodes.append((i, j, a, used))
                numbers[(i * (n + 1) + j) * count + a] = len(nodes)
    if used == MAX_EDGES:
        nodes, used = [(0, n, count - 1, 0)], 0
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
