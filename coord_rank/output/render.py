"""Analyses as plain text: conjuncts in brackets, or one result a line."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from coord_rank.analysis import Analysis, CoordinatedPhrase, TextSpan
from coord_rank.logic.formula import Logic
from coord_rank.rewriting.results import Expansion, SimpleSentence

Expansions = dict[int, list[Expansion]]  # by group

_COLOURS = (34, 31, 32, 35, 36)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Bracket(NamedTuple):
    """A conjunct, and the number of its coordination in the sentence."""

    span: TextSpan
    number: int


def groups_of(analysis: Analysis) -> dict[int, list[CoordinatedPhrase]]:
    """The coordinators of each list."""
    groups: dict[int, list[CoordinatedPhrase]] = {}
    for phrase in analysis.coordinations:
        groups.setdefault(phrase.group, []).append(phrase)
    return groups


def brackets_of(analysis: Analysis) -> list[Bracket]:
    """Outer before inner. The coordinators of `A and B and C` share one set."""
    phrases = dict.fromkeys(tuple(c.conjuncts) for c in analysis.coordinations)
    found = [Bracket(span, number) for number, spans in enumerate(phrases, 1) for span in spans]
    return sorted(found, key=lambda bracket: (bracket.span.start, -bracket.span.end))


def crosses(found: Sequence[Bracket]) -> bool:
    return any(a.start < b.start < a.end < b.end for (a, _), (b, _) in combinations(found, 2))


def marked(
    text: str,
    found: Sequence[Bracket],
    marks: Callable[[Bracket], tuple[str, str]],
    escape: Callable[[str], str],
) -> str:
    """The escaped text, with each bracket's opening and closing mark put in."""
    inserts = []
    for order, bracket in enumerate(found):
        opening, closing = marks(bracket)
        inserts += [
            (bracket.span.start_char, 1, order, opening),
            (bracket.span.end_char, 0, -order, closing),
        ]
    pieces, position = [], 0
    for offset, _, _, mark in sorted(inserts):
        pieces += [escape(text[position:offset]), mark]
        position = offset
    return "".join(pieces) + escape(text[position:])


def one_line(text: str) -> str:
    """Safe to print: no line breaks, and nothing that a terminal would obey."""
    return _CONTROL.sub("\ufffd", re.sub(r"\s+", " ", text))


def as_brackets(analysis: Analysis, colour: bool = False) -> str:
    """`We sell [tea] and [rice].` Brackets are numbered only where they would cross."""
    found = brackets_of(analysis)
    numbered = crosses(found)

    def marks(bracket: Bracket) -> tuple[str, str]:
        pair = (f"[{bracket.number} ", f" {bracket.number}]") if numbered else ("[", "]")
        code = _COLOURS[(bracket.number - 1) % len(_COLOURS)]
        opening, closing = (f"\x1b[1;{code}m{mark}\x1b[0m" if colour else mark for mark in pair)
        return opening, closing

    return marked(analysis.text, found, marks, one_line)


def as_lines(
    splits: Sequence[SimpleSentence] | None,
    expansions: Expansions | None,
    trees: Sequence[Logic] | None = None,
) -> list[str]:
    """One a line. Under splits, expansions and trees are indented."""
    indent = "" if splits is None else "  "
    phrases = [phrase for group in (expansions or {}).values() for phrase in group]
    return [
        *(one_line(split.text) for split in splits or ()),
        *(indent + one_line(phrase.text) for phrase in phrases),
        *(indent + one_line(str(tree)) for tree in trees or ()),
    ]
