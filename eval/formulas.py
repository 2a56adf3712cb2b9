"""Trees of logic as plain lists, and when two of them say the same."""

import re
from collections.abc import Hashable, Iterator, Mapping
from itertools import product
from typing import Any

from coord_rank import Expansion, Logic
from repro.text.tokens import Range

Formula = Any  # [op, child, …], or a leaf, which is anything but a list
Words = frozenset[int]  # the first character of each
RIGHT, COARSER, WRONG, MISSING = OUTCOMES = "right", "coarser", "wrong", "missing"

_WORD = re.compile(r"\b(?!(?:a|an|the|any)\b)\w+", re.IGNORECASE)


def formula_of(tree: Logic | Expansion) -> Formula:
    """With each leaf's text."""
    return [tree.op, *map(formula_of, tree.children)] if isinstance(tree, Logic) else tree.plain


def leaves(formula: Formula) -> list[Any]:
    if not isinstance(formula, list):
        return [formula]
    return [leaf for child in formula[1:] for leaf in leaves(child)]


def operators(formula: Formula) -> int:
    return 1 + sum(map(operators, formula[1:])) if isinstance(formula, list) else 0


def with_leaves(formula: Formula, new: Mapping[Any, Formula]) -> Formula:
    if not isinstance(formula, list):
        return new[formula]
    return [formula[0], *(with_leaves(child, new) for child in formula[1:])]


def _holds(formula: Formula, values: Mapping[Hashable, bool]) -> bool:
    if not isinstance(formula, list):
        return values[formula]
    operands = (_holds(child, values) for child in formula[1:])
    return {"and": all, "or": any, "not": lambda one: not any(one)}[formula[0]](operands)


def are_equivalent(one: Formula, other: Formula) -> bool:
    """Whether they have the same leaves and the same truth table."""
    if (names := set(leaves(one))) != set(leaves(other)):
        return False
    rows = (dict(zip(names, row)) for row in product((False, True), repeat=len(names)))
    return all(_holds(one, row) == _holds(other, row) for row in rows)


def words_in(text: str, ranges: list[Range]) -> Words:
    """All but the articles, which may go with a conjunct or stay outside it."""
    starts = (word.start() for word in _WORD.finditer(text))
    return frozenset(at for at in starts if any(start <= at < end for start, end in ranges))


def placed(tree: Logic | Expansion, text: str, offset: int) -> Formula:
    """With the words of `text` that each leaf has. The tree's sentence starts at `offset`."""
    if isinstance(tree, Logic):
        return [tree.op, *(placed(child, text, offset) for child in tree.children)]
    return words_in(text, [(offset + start, offset + end) for start, end in tree.source])


def _parts(formula: Formula) -> Iterator[Formula]:
    """Inner before outer."""
    if isinstance(formula, list):
        for child in formula[1:]:
            yield from _parts(child)
    yield formula


def _words_of(formula: Formula) -> Words:
    return frozenset().union(*leaves(formula))


def outcome(label: Formula, found: list[Formula]) -> str:
    """How the best of a text's trees compares with the labelled one. All have `Words` for leaves.

    A leaf stands for the part of the label whose words it has, if it has none of another part's.
    A tree is coarser if it is equivalent, but some leaf stands for a whole inner list.
    """
    labelled = _words_of(label)
    parts = [part for part in _parts(label) if not (isinstance(part, list) and part[0] == "not")]
    by_words = {_words_of(part): part for part in reversed(parts)}
    outcomes = [MISSING]
    for tree in (tree for tree in found if _words_of(tree) & labelled):
        meant = {leaf: by_words.get(leaf & labelled, leaf) for leaf in leaves(tree)}
        if not are_equivalent(with_leaves(tree, meant), label):
            outcomes.append(WRONG)
        else:
            outcomes.append(COARSER if any(map(operators, meant.values())) else RIGHT)
    return min(outcomes, key=OUTCOMES.index)
