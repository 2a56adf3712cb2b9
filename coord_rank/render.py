"""Analyses as bracketed text and as JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from coord_rank.analysis import Analysis, TextSpan

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Bracket(NamedTuple):
    """A conjunct, and the number of its coordination in the sentence."""

    span: TextSpan
    number: int


def brackets_of(analysis: Analysis) -> list[Bracket]:
    """Outer before inner. The coordinators of `A and B and C` share one set."""
    phrases = dict.fromkeys(tuple(c.conjuncts) for c in analysis.coordinations)
    found = [Bracket(span, number) for number, spans in enumerate(phrases, 1) for span in spans]
    return sorted(found, key=lambda bracket: (bracket.span.start, -bracket.span.end))


def _pieces(text: str, found: list[Bracket]) -> Iterator[str]:
    crossing = any(a.start < b.start < a.end < b.end for (a, _), (b, _) in combinations(found, 2))
    marks = []
    for order, (span, number) in enumerate(found):
        marks.append((span.start_char, 1, order, f"[{number} " if crossing else "["))
        marks.append((span.end_char, 0, -order, f" {number}]" if crossing else "]"))
    position = 0
    for offset, _, _, mark in sorted(marks):
        yield text[position:offset] + mark
        position = offset
    yield text[position:]


def one_line(text: str) -> str:
    """Safe to print: no line breaks, and nothing that a terminal would obey."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def as_brackets(analysis: Analysis) -> str:
    """`We sell [tea] and [rice].` Brackets are numbered only where they would cross."""
    return one_line("".join(_pieces(analysis.text, brackets_of(analysis))))


def as_json(analysis: Analysis) -> str:
    """Characters that some readers take for line ends are escaped."""
    line = json.dumps(analysis.to_dict(), ensure_ascii=False)
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)
