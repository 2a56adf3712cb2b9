"""Trees of logic as rows of a table, and as HTML."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from coord_rank.logic.formula import Logic, Tree, leaves_of
from coord_rank.rewriting.results import Expansion

STYLE = """
.conjuncts .tree { font-size: .88em; line-height: 1.5; margin: .3em 0 .3em 1.2em; }
.conjuncts .node { display: flex; align-items: center; margin: .2em 0; }
.conjuncts .node > strong { font-size: .8em; padding: 0 .5em; color: rgb(var(--c)); }
.conjuncts .node > ul { list-style: none; padding: 0 0 0 .6em; font-size: 1em;
  border-left: 2px solid rgb(var(--c)); border-radius: .4em; }
.conjuncts .op-and { --c: 0 114 178; } .conjuncts .op-or { --c: 0 130 95; }
.conjuncts .op-not { --c: 200 60 0; }"""


class LeafRow(NamedTuple):
    leaf: Expansion
    path: str
    denied: bool


def leaf_rows(trees: Sequence[Logic]) -> Iterator[LeafRow]:
    """A path starts with the tree's number in its sentence: `1/and[2]/not`."""
    for number, tree in enumerate(trees, 1):
        for placed in leaves_of(tree):
            yield LeafRow(placed.leaf, "/".join([str(number), *placed.path]), placed.denied)


def _drawn(tree: Tree, escape: Callable[[str], str]) -> str:
    if not isinstance(tree, Logic):
        return escape(tree.plain)
    children = "".join(f"<li>{_drawn(child, escape)}</li>" for child in tree.children)
    label = f"<strong>{tree.op.upper()}</strong>"
    return f'<div class="node op-{tree.op}">{label}<ul>{children}</ul></div>'


def as_html(trees: Sequence[Logic], escape: Callable[[str], str]) -> str:
    """Each operator stands to the left of its operands."""
    return "".join(f'<div class="tree">{_drawn(tree, escape)}</div>' for tree in trees)
