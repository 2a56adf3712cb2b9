"""A grammar, held as expected counts, so that projecting and merging are both sums."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coord_rank.pcfg.signatures import signature
from repro.storage.model_file import State


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The unsplit grammar.

    Symbol 0 is empty, tags come next, and from `phrases` on come the phrases, each after every
    symbol that it rewrites to alone. The root is last. `rules` are sorted (parent, left, right)
    rows, followed by one row (tag, 0, 0) for each of `entries`, the sorted numbers of their words.
    """

    symbols: list[str]
    phrases: int
    rules: np.ndarray
    words: list[str]
    entries: np.ndarray

    @property
    def phrase_rules(self) -> int:
        return len(self.rules) - len(self.entries)

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def signatures(self) -> tuple[dict[str, int], np.ndarray]:
        """The signatures' numbers, and each word's. 0 is kept for one that was never seen."""
        ids: dict[str, int] = {}
        return ids, np.array([ids.setdefault(signature(w), len(ids) + 1) for w in self.words])


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes)])


@dataclass(frozen=True, eq=False)
class Layout:
    """The substates of each symbol, and where each refined rule (a cell) lies in a flat array.

    States are numbered across symbols. A state's code has one bit per split, so that dropping
    bits gives its ancestors.
    """

    skeleton: Skeleton
    sizes: np.ndarray
    codes: np.ndarray

    @cached_property
    def states(self) -> np.ndarray:
        """Each symbol's first state."""
        return _starts(self.sizes)

    @cached_property
    def symbol_of(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def offsets(self) -> np.ndarray:
        return _starts(self.sizes[self.skeleton.rules].prod(axis=1))

    def cells(self) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's rule, and the states of its parent and children."""
        rule = np.repeat(np.arange(len(self.skeleton.rules)), np.diff(self.offsets))
        symbols = self.skeleton.rules[rule]
        rest, right = np.divmod(
            np.arange(len(rule)) - self.offsets[rule], self.sizes[symbols[:, 2]]
        )
        parent, left = np.divmod(rest, self.sizes[symbols[:, 1]])
        return rule, self.states[symbols] + np.stack([parent, left, right], axis=1)

    @cached_property
    def parents(self) -> np.ndarray:
        """Each cell's parent state."""
        return self.cells()[1][:, 0].copy()

    def cells_in(self, coarser: "Layout", state_map: np.ndarray) -> np.ndarray:
        """The cell of `coarser` that each of our cells falls in."""
        rule, states = self.cells()
        symbols = self.skeleton.rules[rule]
        a, b, c = (state_map[states] - coarser.states[symbols]).T
        sizes = coarser.sizes[symbols]
        return coarser.offsets[rule] + (a * sizes[:, 1] + b) * sizes[:, 2] + c

    def recoded(self, codes: np.ndarray) -> tuple["Layout", np.ndarray]:
        """The layout in which a symbol's states with equal codes are one, and the map into it."""
        keys, state_map = np.unique(self.symbol_of << 32 | codes, return_inverse=True)
        return Layout(self.skeleton, np.bincount(keys >> 32), keys & 0xFFFFFFFF), state_map

    @cached_property
    def _sisters(self) -> tuple[np.ndarray, np.ndarray]:
        rule, states = self.cells()
        symbol = self.skeleton.rules[rule, 0]
        size = self.sizes[symbol]
        stride = np.diff(self.offsets)[rule] // size
        return np.arange(len(rule)) - (states[:, 0] - self.states[symbol]) * stride, size

    def mean_over_parents(self, weights: np.ndarray) -> np.ndarray:
        """For each cell, the mean of the cells that differ from it only in the parent's state."""
        group, size = self._sisters
        return np.bincount(group, weights)[group] / size


@dataclass(frozen=True, eq=False)
class Grammar:
    layout: Layout
    counts: np.ndarray

    @cached_property
    def state_counts(self) -> np.ndarray:
        return np.bincount(self.layout.parents, self.counts, len(self.layout.codes))

    def recoded(self, codes: np.ndarray) -> tuple["Grammar", np.ndarray]:
        layout, state_map = self.layout.recoded(codes)
        counts = np.bincount(self.layout.cells_in(layout, state_map), self.counts)
        return Grammar(layout, counts), state_map

    def projected(self) -> tuple["Grammar", np.ndarray]:
        """The grammar one split coarser, and each state's parent in it."""
        return self.recoded(self.layout.codes >> 1)

    def split(self, noise: float, random: np.random.Generator) -> "Grammar":
        """Every state but the root and the empty symbol becomes two."""
        old = self.layout
        ways = np.full(len(old.sizes), 2)
        ways[[0, -1]] = 1
        state_map = np.repeat(np.arange(len(old.codes)), ways[old.symbol_of])
        second = np.concatenate([[False], state_map[1:] == state_map[:-1]])
        layout = replace(old, sizes=old.sizes * ways, codes=2 * old.codes[state_map] + second)
        source = layout.cells_in(old, state_map)
        counts = (self.counts / np.bincount(source))[source]
        return Grammar(layout, counts * random.uniform(1 - noise, 1 + noise, len(counts)))

    def state(self) -> State:
        """Counts are stored as float16 logarithms, in stages and models alike."""
        skeleton = self.layout.skeleton
        with np.errstate(divide="ignore"):
            logs = np.log(np.where(self.counts > 1e-12, self.counts, 0)).astype(np.float16)
        return {
            "symbols": skeleton.symbols, "phrases": skeleton.phrases, "rules": skeleton.rules,
            "words": skeleton.words, "entries": skeleton.entries, "sizes": self.layout.sizes,
            "codes": self.layout.codes, "log_counts": logs,
        }  # fmt: skip

    @classmethod
    def restore(cls, state: State) -> "Grammar":
        skeleton = Skeleton(
            *(state[k] for k in ("symbols", "phrases", "rules", "words", "entries"))
        )
        layout = Layout(skeleton, state["sizes"], state["codes"])
        if layout.offsets[-1] != len(state["log_counts"]):
            raise ValueError("the grammar's counts do not match its rules")
        return cls(layout, np.exp(state["log_counts"].astype(np.float64)))
