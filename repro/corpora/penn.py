"""Penn brackets, one tree a line or indented.

Every tree comes out under one ROOT, without empty elements, with its function tags, and with
real brackets in place of `-LRB-` and the like in its words.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from nltk import Tree

from repro.errors import InputError
from repro.runtime.files import read_lines

ROOT = "ROOT"
MAX_DEPTH = 200
PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH"})

# CODE and SU are MASC's marks for speaker turns and the ends of utterances.
_UNSPOKEN = {"-NONE-", "CODE", "SU"}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PIECE = re.compile(r"[()]|[^()\s](?:[^() \t\r\n]*[^()\s])?")  # a word may hold a no-break space
_LABEL = re.compile(r"(-[A-Z]+-|.[^-=|]*)(.*)")


@cache
def split_label(label: str) -> tuple[str, frozenset[str]]:
    """`NP-SBJ-1` gives the category NP and the function tags SBJ and 1."""
    match = _LABEL.fullmatch(label)
    return (match[1], frozenset(re.findall(r"[^-=|]+", match[2]))) if match else ("", frozenset())


def category(node: Tree) -> str:
    return split_label(node.label())[0]


def has_mark(node: Tree, mark: str) -> bool:
    return mark in split_label(node.label())[1]


def is_word(node: Tree) -> bool:
    """Whether the node is a POS tag over a word."""
    return isinstance(node[0], str)


def tagged(tree: Tree) -> list[tuple[str, str]]:
    return [(word, split_label(tag)[0]) for word, tag in tree.pos()]


def unescaped(text: str) -> str:
    """The reader spells out an escape that is a whole word. MCTB also has words like `-RRB-.`."""
    for escape, bracket in _BRACKETS.items():
        text = text.replace(escape, bracket)
    return text


def _close(parts: list, place: str, unlabelled: str) -> Tree | None:
    """The node for one bracket's contents, or None if nothing in it is spoken."""
    label = parts.pop(0) if parts and isinstance(parts[0], str) else unlabelled
    if split_label(label)[0] in _UNSPOKEN:
        return None
    if len(parts) > 1 and any(isinstance(part, str) for part in parts):
        raise InputError(f"{place}: a word under {label} has no tag of its own")
    children = [_BRACKETS.get(p, p) if isinstance(p, str) else p for p in parts if p is not None]
    return Tree(label, children) if children else None


def parse_trees(lines: Iterable[str], name: str) -> Iterator[Tree]:
    stack: list[list] = []
    opened = 0
    for number, line in enumerate(lines, 1):
        for place, piece in enumerate(_PIECE.findall(line)):
            if piece == "(":
                if not stack:
                    opened = number
                elif place == 1 and len(stack) > 1 and line.startswith("("):
                    # A bracket with no label at the margin opens a new tree.
                    raise InputError(f"{name}:{opened}: unbalanced tree: a ')' is missing")
                stack.append([])
                if len(stack) > MAX_DEPTH:
                    raise InputError(
                        f"{name}:{opened}: the tree is unbalanced or over {MAX_DEPTH} levels deep"
                    )
            elif not stack:
                cause = (
                    "unbalanced tree: one ')' too many" if piece == ")" else "text outside a tree"
                )
                raise InputError(f"{name}:{number}: {cause}")
            elif piece != ")":
                stack[-1].append(piece)
            else:
                node = _close(stack.pop(), f"{name}:{number}", "X" if stack else ROOT)
                if stack:
                    stack[-1].append(node)
                elif node is not None:
                    is_root = node.label() in (ROOT, "TOP", "S1") and not is_word(node)
                    yield Tree(ROOT, list(node) if is_root else [node])
    if stack:
        raise InputError(f"{name}:{opened}: unbalanced tree: a ')' is missing")


def read_penn(path: str | Path, encoding: str = "utf-8") -> list[Tree]:
    return list(parse_trees(read_lines(path, encoding), str(path)))


def bracketed(node: Tree) -> str:
    """A tree as Penn brackets, on a line of its own if it is a whole one."""
    if is_word(node):
        return f"({node.label()} {node[0].replace('(', '-LRB-').replace(')', '-RRB-')})"
    return f"({node.label()} {' '.join(map(bracketed, node))})" + "\n" * (node.label() == ROOT)
