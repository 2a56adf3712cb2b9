"""A grammar, held as expected counts, so that projecting and merging are both sums."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coord_rank.pcfg.forest import exact_kernel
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


@exact_kernel
def _map_cells(
    rules: np.ndarray, states: np.ndarray, substates: np.ndarray, sizes: np.ndarray,
    offsets: np.ndarray, cells: np.ndarray,
) -> None:  # fmt: skip
    """Fills in each cell's place in another layout, which has these `sizes` and `offsets`, and in
    which our states are these `substates`."""
    cell = 0
    for rule in range(len(rules)):
        parent, left, right = rules[rule, 0], rules[rule, 1], rules[rule, 2]
        for a in range(states[parent], states[parent + 1]):
            for b in range(states[left], states[left + 1]):
                row = offsets[rule] + (substates[a] * sizes[left] + substates[b]) * sizes[right]
                for c in range(states[right], states[right + 1]):
                    cells[cell] = row + substates[c]
                    cell += 1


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

    def by_parent(self, values: np.ndarray, first_rule: int = 0) -> np.ndarray:
        """Given a value for each state, that of each cell's parent, from this rule on."""
        parent, left, right = self.skeleton.rules[first_rule:].T
        rows = self.sizes[parent]  # a rule's cells are a row for each of its parent's states
        states = np.repeat(self.states[parent] - _starts(rows)[:-1], rows) + np.arange(rows.sum())
        return np.repeat(values[states], np.repeat(self.sizes[left] * self.sizes[right], rows))

    def parents(self, first_rule: int = 0) -> np.ndarray:
        """Each cell's parent state, from this rule on."""
        return self.by_parent(np.arange(len(self.codes)), first_rule)

    def cells_in(self, coarser: "Layout", state_map: np.ndarray) -> np.ndarray:
        """The cell of `coarser` that each of our cells falls in."""
        substates = state_map - coarser.states[self.symbol_of]
        cells = np.empty(self.offsets[-1], np.intp)
        _map_cells(
            self.skeleton.rules, self.states, substates, coarser.sizes, coarser.offsets, cells
        )
        return cells

    def recoded(self, codes: np.ndarray) -> tuple["Layout", np.ndarray]:
        """The layout in which a symbol's states with equal codes are one, and the map into it."""
        keys, state_map = np.unique(self.symbol_of << 32 | codes, return_inverse=True)
        return Layout(self.skeleton, np.bincount(keys >> 32), keys & 0xFFFFFFFF), state_map


@dataclass(frozen=True, eq=False)
class Grammar:
    layout: Layout
    counts: np.ndarray

    @cached_property
    def state_counts(self) -> np.ndarray:
        return np.bincount(self.layout.parents(), self.counts, len(self.layout.codes))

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
        if layout.sizes.min() < 1 or skeleton.rules.min() < 0 or (layout.codes >> 32).any():
            raise ValueError("the grammar's numbers are out of range")  # kernels check no index
        if layout.states[-1] != len(layout.codes) or len(layout.sizes) != len(skeleton.symbols):
            raise ValueError("the grammar's states do not match its symbols")
        return cls(layout, np.exp(state["log_counts"], dtype=np.float64))
