"""A tree of AND, OR and NOT, whose leaves are expansions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, overload

from coord_rank.rewriting.results import Expansion, moved, with_offset
from repro.text.tokens import Range

AND, OR, NOT = "and", "or", "not"
MAX_DEPTH = 40  # of lists. A deeper one is a leaf, so that any JSON reader can load the tree.

_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")


@dataclass(frozen=True)
class Logic:
    """`op` is `and`, `or` or `not`. A `not` has one child, and its `cue` is the range of the word
    that negates, where grammar shows one. `str` gives the tree on one line."""

    op: str
    children: list["Logic | Expansion"]
    cue: Range | None = None

    def __str__(self) -> str:
        operands = [_as_operand(child) for child in self.children]
        return f"NOT {operands[0]}" if self.op == NOT else f" {self.op.upper()} ".join(operands)

    def to_dict(self) -> dict[str, Any]:
        """The tree as JSON Lines has it."""
        children = [c.to_dict() if isinstance(c, Logic) else asdict(c) for c in self.children]
        return {"op": self.op, "children": children} | ({"cue": self.cue} if self.cue else {})


Tree = Logic | Expansion


def _as_operand(tree: Tree) -> str:
    if isinstance(tree, Logic):
        return str(tree) if tree.op == NOT else f"({tree})"
    return f'"{tree.plain}"' if _OPERATOR.search(tree.plain) else tree.plain


def joined(op: str, operands: Iterable[Tree]) -> Logic:
    """*A and (B and C)* is one node."""
    children: list[Tree] = []
    for operand in operands:
        if isinstance(operand, Logic) and operand.op == op:
            children += operand.children
        else:
            children.append(operand)
    return Logic(op, children)


def negated(tree: Tree, cue: Range | None) -> Logic:
    return Logic(NOT, [tree], cue)


@overload
def shifted(tree: Logic, by: int) -> Logic: ...
@overload
def shifted(tree: Expansion, by: int) -> Expansion: ...
def shifted(tree: Tree, by: int) -> Tree:
    """With its ranges counted from that many characters earlier."""
    if isinstance(tree, Expansion):
        return with_offset(tree, by)
    cue = moved([tree.cue], by)[0] if tree.cue else None
    return Logic(tree.op, [shifted(child, by) for child in tree.children], cue)


class PlacedLeaf(NamedTuple):
    """`path` has each operator above the leaf, with the number of the child that leads to it."""

    leaf: Expansion
    path: tuple[str, ...]

    @property
    def denied(self) -> bool:
        return self.path.count(NOT) % 2 == 1


def leaves_of(tree: Tree, path: tuple[str, ...] = ()) -> Iterator[PlacedLeaf]:
    if not isinstance(tree, Logic):
        yield PlacedLeaf(tree, path)
        return
    for number, child in enumerate(tree.children, 1):
        yield from leaves_of(child, (*path, NOT if tree.op == NOT else f"{tree.op}[{number}]"))


def is_sure(tree: Logic, min_score: float | None) -> bool:
    return not min_score or all(placed.leaf.score >= min_score for placed in leaves_of(tree))
