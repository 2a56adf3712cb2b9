"""The configurations of a batch of sentences, in arrays, so that all take a transition at once.

`transitions.Configuration` is the same system for one sentence, as the oracle and the constraints
read it. Here words are numbered through the batch, as `architecture.word_starts` lays them out.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bist_conj.transitions import NOTHING, RIGHT, SHIFT, to_conll_heads

# A row of `_families` is a word, its leftmost and rightmost descendants, and those children.
_DESCENDANTS, _CHILDREN, _COLUMNS = 1, 3, 5


def feature_columns(depth: int, head: bool, descendants: bool, children: bool) -> np.ndarray:
    """Which words describe a configuration: the top `depth` of the stack and then b0, each with
    its modifiers. b0 can have none on its right."""
    of_item = np.flatnonzero([head, descendants, descendants, children, children])
    of_front = np.flatnonzero([head, descendants, False, children, False])
    on_stack = np.arange(depth)[:, None] * _COLUMNS + of_item
    return np.concatenate([on_stack.ravel(), depth * _COLUMNS + of_front])


class Configurations:
    """`sentences` are those that are not finished, and each method has a row for each of them.

    A stack is a chain from its top, s0, through `_beneath`, and ends in the missing word.
    """

    def __init__(self, starts: np.ndarray) -> None:
        self._starts, self._missing = starts, starts[-1]
        self.sentences = np.arange(len(starts) - 1)
        self._front, self._root = starts[:-1].copy(), starts[1:] - 1
        self._top = np.full_like(self._front, self._missing)
        words = np.arange(self._missing + 1)
        self._beneath, self._heads, self._labels = np.full((3, len(words)), self._missing)
        # A word with no modifier on a side is its own outermost descendant, and has no child.
        self._families = np.full((len(words), _COLUMNS), self._missing)
        self._families[:, :_CHILDREN] = words[:, None]
        self._drop_finished()

    def _drop_finished(self) -> None:
        going = (self._front < self._root) | (self._top != self._missing)
        if not going.all():
            self.sentences, self._top = self.sentences[going], self._top[going]
            self._front, self._root = self._front[going], self._root[going]

    def legal(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For SHIFT, LEFT and RIGHT. Only the last word left may take the root, so there is one."""
        more = self._front < self._root
        has_s0, has_s1 = self._top != self._missing, self._beneath[self._top] != self._missing
        return more, has_s0 & (more | ~has_s1), has_s1

    def features(self, depth: int, columns: np.ndarray) -> np.ndarray:
        """(sentences, slots): the words that `feature_columns` chose."""
        items, item = [self._front], self._top
        for _ in range(depth):
            items.append(item)
            item = self._beneath[item]
        families = self._families.take(np.column_stack(items[::-1]), axis=0)
        return families.reshape(len(families), -1).take(columns, axis=1)

    def right_arcs(self) -> np.ndarray:
        """(sentences, 2): s1 and s0, or NOTHING twice where there is no s1."""
        arcs = np.column_stack([self._beneath[self._top], self._top])
        arcs[arcs[:, 0] == self._missing] = NOTHING
        return arcs

    def apply(self, moves: np.ndarray, labels: np.ndarray) -> None:
        shifts, attaches = np.flatnonzero(moves == SHIFT), np.flatnonzero(moves != SHIFT)
        self._shift(shifts)
        self._attach(attaches, moves[attaches] == RIGHT, labels[attaches])
        self._drop_finished()

    def _shift(self, rows: np.ndarray) -> None:
        words = self._front[rows]
        self._beneath[words] = self._top[rows]
        self._top[rows] = words
        self._front[rows] = words + 1

    def _attach(self, rows: np.ndarray, is_right: np.ndarray, labels: np.ndarray) -> None:
        words = self._top[rows]
        self._top[rows] = s1 = self._beneath[words]
        heads = np.where(is_right, s1, self._front[rows])
        self._heads[words], self._labels[words] = heads, labels
        self._families[heads, _CHILDREN + is_right] = words
        outermost = _DESCENDANTS + is_right
        self._families[heads, outermost] = self._families[words, outermost]

    def trees(self) -> Iterator[tuple[list[int], list[int]]]:
        """When all are finished: each sentence's heads, as in CoNLL, and its labels' numbers."""
        for start, end in pairwise(self._starts.tolist()):
            words = slice(start, end - 1)
            yield (
                to_conll_heads((self._heads[words] - start).tolist()),
                self._labels[words].tolist(),
            )
