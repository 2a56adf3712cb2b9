"""Training trees: binarized into X-bar symbols, numbered, and laid end to end as one forest."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np
from nltk import Tree

from coord_rank.pcfg.forest import Forest
from coord_rank.pcfg.grammar import Grammar, Layout, Skeleton
from repro.corpora.penn import ROOT, is_word

INTERMEDIATE = "@"


class _Node(NamedTuple):
    """A tag has a word and no children."""

    label: str
    children: tuple["_Node", ...]
    word: str = ""


@dataclass(frozen=True)
class Treebank:
    """Tree t has the nodes `bounds[t]:bounds[t + 1]`."""

    forest: Forest
    bounds: np.ndarray
    xbar: Grammar


def _only_phrase(node: Tree) -> bool:
    return len(node) == 1 and not is_word(node) and not is_word(node[0])


def _unary_ranks(trees: list[Tree]) -> dict[str, int]:
    """An order of the phrases in which the commonest unary rules all lead downward."""
    nodes = [node for tree in trees for node in tree.subtrees() if not is_word(node)]
    below: dict[str, set[str]] = {label: set() for label in sorted({n.label() for n in nodes})}
    unary = Counter((node.label(), node[0].label()) for node in nodes if _only_phrase(node))
    for (parent, child), _ in unary.most_common():
        if parent != child and child != ROOT and parent not in below[child]:
            for label, reached in below.items():
                if label == parent or parent in reached:
                    reached |= {child} | below[child]
    below[ROOT] = set(below) - {ROOT}
    order = TopologicalSorter({label: sorted(reached) for label, reached in below.items()})
    return {label: rank for rank, label in enumerate(order.static_order())}


def _binarize(node: Tree, ranks: dict[str, int], branching: str) -> _Node:
    """Also drops the lower node of a unary rule that leads upward, so no chain has a cycle."""
    label = node.label()
    if is_word(node):
        return _Node(label, (), node[0])
    while _only_phrase(node) and ranks[node[0].label()] >= ranks[label]:
        node = node[0]
    children = [_binarize(child, ranks, branching) for child in node]
    intermediate = INTERMEDIATE + label.removesuffix("-COORD")
    pair = slice(-2, None) if branching == "right" else slice(2)
    while len(children) > 2:
        children[pair] = [_Node(intermediate, tuple(children[pair]))]
    return _Node(label, tuple(children))


def _bottom_up(root: _Node) -> Iterator[_Node]:
    stack, met = [root], []
    while stack:
        met.append(stack.pop())
        stack += met[-1].children
    return reversed(met)


def prepare(training: Iterable[Tree], branching: str) -> Treebank:
    trees = list(training)
    ranks = _unary_ranks(trees)
    binary = [list(_bottom_up(_binarize(tree, ranks, branching))) for tree in trees]
    tags = sorted({node.label for tree in binary for node in tree if node.word})
    used = {node.label for tree in binary for node in tree if not node.word}
    phrases = sorted(used, key=lambda label: (ranks.get(label, -1), label))
    words = sorted({node.word for tree in binary for node in tree if node.word})
    tag_ids = {tag: number for number, tag in enumerate(tags, 1)}
    phrase_ids = {phrase: number for number, phrase in enumerate(phrases, len(tags) + 1)}
    word_ids = {word: number for number, word in enumerate(words)}

    symbols: list[int] = []
    bounds, keys, children = [0], [], []
    for tree in binary:
        start, stack = len(symbols), list[int]()
        symbols.append(0)
        for node in tree:
            symbol = (tag_ids if node.word else phrase_ids)[node.label]
            left, right, *_ = [stack.pop() for _ in node.children][::-1] + [0, 0]
            word = word_ids.get(node.word, -1)
            keys.append((word, symbol, symbols[start + left], symbols[start + right]))
            children.append((left, right))
            stack.append(len(symbols) - start)
            symbols.append(symbol)
        bounds.append(len(symbols))

    counts = Counter(keys)
    rule_ids = {key: number for number, key in enumerate(sorted(counts))}
    table = np.array(list(rule_ids), np.int32)
    names = ["", *tags, *phrases]
    skeleton = Skeleton(
        names, len(tags) + 1, table[:, 1:].copy(), words, table[table[:, 0] >= 0, 0]
    )
    layout = Layout(skeleton, np.ones(len(names), np.int64), np.zeros(len(names), np.int64))
    nodes = np.array(symbols, np.int32)
    first = np.concatenate([[0], np.cumsum(nodes > 0)]).astype(np.int32)
    edges = np.column_stack([[rule_ids[key] for key in keys], children]).astype(np.int32)
    xbar = Grammar(layout, np.array([counts[key] for key in rule_ids], np.float64))
    return Treebank(Forest(nodes, first, edges), np.array(bounds), xbar)
