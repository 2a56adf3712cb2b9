"""Inside, outside and max-rule recurrences over a forest of symbols with latent substates.

A training tree is a forest with one edge per node, and a pruned chart is one with many, so EM
and every refined parsing pass share these kernels. Node 0 is the empty symbol, whose inside score
is 1: a unary rule has it as its right child, and a word's rule as both children.

Scores are plain float64. They stay in range because the lexicon divides by P(word).
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit, uint64

RULE, LEFT, RIGHT = 0, 1, 2


def _compiled(function: Callable, fastmath: set[str] | bool) -> Callable:
    """By Numba, and kept on disk if there is a folder that can be written."""
    compiled = partial(njit, nogil=True, fastmath=fastmath, error_model="numpy")
    try:
        return compiled(function, cache=True)
    except RuntimeError:
        return compiled(function)


kernel = partial(_compiled, fastmath={"reassoc", "contract"})
exact_kernel = partial(_compiled, fastmath=False)  # rounds as the same steps in NumPy would


class Rules(NamedTuple):
    """Rule r's weights are a block [parent, left, right] that starts at `offsets[r]`."""

    sizes: np.ndarray  # substates per symbol
    offsets: np.ndarray
    weights: np.ndarray


class Forest(NamedTuple):
    """Children come before parents. Node n's edges are `edges[first[n]:first[n + 1]]`."""

    symbols: np.ndarray
    first: np.ndarray
    edges: np.ndarray  # RULE, LEFT, RIGHT


# Unsigned indices below spare Numba its check for negative ones, which would stop vectorization.


@njit(inline="always")
def _outer(chart: np.ndarray, left: int, nb: int, right: int, nc: int, out: np.ndarray) -> None:
    for b in range(nb):
        score, row = chart[left, b], uint64(b * nc)
        for c in range(uint64(nc)):
            out[row + c] = score * chart[right, c]


@kernel
def inside(forest: Forest, rules: Rules, allowed: np.ndarray, chart: np.ndarray) -> None:
    """I(A_a) += sum over b, c of P(A_a -> B_b C_c) I(B_b) I(C_c), for each allowed substate."""
    symbols, first, edges = forest
    sizes, offsets, weights = rules
    pairs = np.empty(chart.shape[1] ** 2)
    chart[0, 0] = 1.0
    for node in range(1, len(symbols)):
        for edge in range(first[node], first[node + 1]):
            left, right = edges[edge, LEFT], edges[edge, RIGHT]
            nb, nc = sizes[symbols[left]], sizes[symbols[right]]
            _outer(chart, left, nb, right, nc, pairs)
            for a in range(sizes[symbols[node]]):
                if allowed[node, a]:
                    row, total = uint64(offsets[edges[edge, RULE]] + a * nb * nc), 0.0
                    for k in range(uint64(nb * nc)):
                        total += weights[row + k] * pairs[k]
                    chart[node, a] += total


@kernel
def outside(forest: Forest, rules: Rules, inner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Outside scores over the root's inside score, and each edge's posterior."""
    symbols, first, edges = forest
    sizes, offsets, weights = rules
    outer, posteriors = np.zeros_like(inner), np.zeros(first[-1] - first[0])
    pairs = np.empty(inner.shape[1] ** 2)
    outer[-1, 0] = 1.0 / inner[-1, 0]
    for node in range(len(symbols) - 1, 0, -1):
        for edge in range(first[node], first[node + 1]):
            left, right = edges[edge, LEFT], edges[edge, RIGHT]
            nb, nc = sizes[symbols[left]], sizes[symbols[right]]
            for k in range(uint64(nb * nc)):
                pairs[k] = 0.0
            for a in range(sizes[symbols[node]]):
                above = outer[node, a]
                if above > 0 and inner[node, a] > 0:
                    row = uint64(offsets[edges[edge, RULE]] + a * nb * nc)
                    for k in range(uint64(nb * nc)):
                        pairs[k] += above * weights[row + k]
            posterior = 0.0
            for b in range(nb):
                score = inner[left, b]
                if score > 0:
                    row, total = uint64(b * nc), 0.0
                    for c in range(uint64(nc)):
                        total += pairs[row + c] * inner[right, c]
                        outer[right, c] += pairs[row + c] * score
                    outer[left, b] += total
                    posterior += total * score
            posteriors[edge - first[0]] = posterior
    return outer, posteriors


@kernel
def add_expectations(
    forest: Forest, rules: Rules, inner: np.ndarray, outer: np.ndarray, totals: np.ndarray
) -> None:
    """totals(A_a -> B_b C_c) += O(A_a) I(B_b) I(C_c). Times its weight, it is the rule's count."""
    symbols, first, edges = forest
    sizes, offsets, _ = rules
    pairs = np.empty(inner.shape[1] ** 2)
    for node in range(1, len(symbols)):
        for edge in range(first[node], first[node + 1]):
            left, right = edges[edge, LEFT], edges[edge, RIGHT]
            nb, nc = sizes[symbols[left]], sizes[symbols[right]]
            _outer(inner, left, nb, right, nc, pairs)
            for a in range(sizes[symbols[node]]):
                above = outer[node, a]
                if above * inner[node, a] > 1e-12:
                    row = uint64(offsets[edges[edge, RULE]] + a * nb * nc)
                    for k in range(uint64(nb * nc)):
                        totals[row + k] += above * pairs[k]


@kernel
def add_merge_losses(
    forest: Forest, states: np.ndarray, shares: np.ndarray, inner: np.ndarray, outer: np.ndarray,
    losses: np.ndarray,
) -> None:  # fmt: skip
    """The log likelihood lost by merging two sister substates at one node, summed over nodes.

    Symbol s has the substates `states[s]:states[s + 1]`; `shares` are their relative frequencies.
    """
    for node, symbol in enumerate(forest.symbols):
        for x in range(0, states[symbol + 1] - states[symbol] - 1, 2):
            state = states[symbol] + x
            apart = inner[node, x] * outer[node, x] + inner[node, x + 1] * outer[node, x + 1]
            merged = shares[state] * inner[node, x] + shares[state + 1] * inner[node, x + 1]
            ratio = 1 - apart + merged * (outer[node, x] + outer[node, x + 1])
            losses[state] -= np.log(max(ratio, 1e-300))


@kernel
def expect(
    bank: Forest, bounds: np.ndarray, rules: Rules, shares: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The E-step over trees laid end to end: log likelihood, rule counts and, if `shares` are
    given, merge losses. Each tree numbers its own nodes from 0."""
    totals, losses, likelihood = np.zeros_like(rules.weights), np.zeros_like(shares), 0.0
    states = np.concatenate((np.zeros(1, np.int64), np.cumsum(rules.sizes)))
    width = rules.sizes.max()
    for start, end in zip(bounds[:-1], bounds[1:]):
        tree = Forest(bank.symbols[start:end], bank.first[start : end + 1], bank.edges)
        inner = np.zeros((end - start, width))
        inside(tree, rules, np.ones(inner.shape, np.bool_), inner)
        if 1e-290 < inner[-1, 0] < 1e290:
            likelihood += np.log(inner[-1, 0])
            outer, _ = outside(tree, rules, inner)
            add_expectations(tree, rules, inner, outer, totals)
            if len(shares):
                add_merge_losses(tree, states, shares, inner, outer, losses)
    return likelihood, totals * rules.weights, losses


@kernel
def prune(forest: Forest, posteriors: np.ndarray, threshold: float) -> Forest:
    """The same nodes, with only the edges whose posterior is above the threshold."""
    first, edges = np.zeros_like(forest.first), np.empty_like(forest.edges)
    kept = 0
    for node in range(len(forest.symbols)):
        for edge in range(forest.first[node], forest.first[node + 1]):
            if posteriors[edge] > threshold:
                for column in range(3):
                    edges[kept, column] = forest.edges[edge, column]
                kept += 1
        first[node + 1] = kept
    return Forest(forest.symbols, first, edges[:kept])


@kernel
def max_rule(forest: Forest, posteriors: np.ndarray, is_leaf: np.ndarray) -> np.ndarray:
    """Each node's top edge in its subtree with the greatest product of posteriors, or -1."""
    symbols, first, edges = forest
    scores, best = np.where(is_leaf, 0.0, -np.inf), np.full(len(symbols), -1)
    for node in range(len(symbols)):
        for edge in range(first[node], first[node + 1]):
            if posteriors[edge] > 0:
                below = scores[edges[edge, LEFT]] + scores[edges[edge, RIGHT]]
                score = np.log(posteriors[edge]) + below
                if score > scores[node]:
                    scores[node], best[node] = score, edge
    return best
