"""The one check behind all rewriting: nothing that is given drops a negation or invents a word.

It knows no options, and does not trust the conjuncts. What fails it stays whole.
"""

import re
from collections.abc import Sequence

from coord_rank.lists.coordination import Span
from coord_rank.rewriting.negation import NEGATION, denies_jointly, frees_a_conjunct, ruled_out
from coord_rank.rewriting.numerals import CURRENCY, PER
from coord_rank.rewriting.parse import FINITE, Parse
from coord_rank.rewriting.substitution import Choice
from coord_rank.rewriting.tidy_list import TidyList
from coord_rank.rewriting.word_parts import completed
from repro.text.view import Piece

_DIGITS = re.compile(r"\d+")
_UNCUT = re.compile(r"(?<![\w/])\d+/\d+(?![\w/])|\d+(?:[.,:]\d+)*|\w+n['’]t\b|\bcannot\b", re.I)
# What may not stand around a seam, which is written here as a line break.
_RUN_TOGETHER = re.compile(
    r"\d[.,:/]?\n[.,:/]?\d"  # two numbers as one
    r"|(?<![^\W\d])(?<![\d-])\d+(\n[-–]|[-–]\n)\d"  # or as a range
    rf"|[{CURRENCY}]\n(?! ?\.?\d)|\d\n[{CURRENCY}]|\D\n[{PER}]"  # a sign without its number
)


def may_split(parse: Parse, node: TidyList, each_denied: bool = False) -> bool:
    """Whether each conjunct can be stated in the place of the list. A reader's word that each is
    denied counts for three or more: *do not A and B* may forbid only both at once."""
    conjuncts = list(map(parse.characters, node.conjuncts))
    return not (
        parse.numerals.are_cut(node.conjuncts)
        or frees_a_conjunct(parse, node)
        or (denies_jointly(parse, node) and not (each_denied and len(conjuncts) > 2))
        or any(completed(parse.text, conjuncts, n) is None for n in range(len(conjuncts)))
    )


def may_expand(parse: Parse, node: TidyList, phrase: Span) -> bool:
    """The same, within a phrase. One without a verb asserts nothing, and so may name a conjunct
    that is ruled out."""
    shared = {*parse.tags[phrase[0] : node.start], *parse.tags[node.end : phrase[1]]}
    if not shared.isdisjoint(FINITE | {"VB"}):
        return may_split(parse, node) and not ruled_out(parse, node)
    return not (
        parse.numerals.are_cut(node.conjuncts)
        or (node.of_predicates and ruled_out(parse, node))
        or frees_a_conjunct(parse, node)
    )


def denies_what_is_ruled_out(parse: Parse, choice: Choice, pieces: Sequence[Piece]) -> bool:
    """Whether a statement has a negation for each conjunct in it that its joiner rules out, and
    no second one that would undo a negation that was written in."""
    needed = sum(number in ruled_out(parse, node) for node, number in choice.items())
    copied = "".join(parse.text[start:end] if new is None else " " for start, end, new in pieces)
    written = " ".join(new for _, _, new in pieces if new)
    old, new = (len(NEGATION.findall(text)) for text in (copied, written))
    return not needed or (old + new == needed if new else old >= needed)


def keeps_the_words(parse: Parse, pieces: Sequence[Piece]) -> bool:
    """Whether every word and number that the pieces spell is the source's, or a repair of one."""
    texts = [parse.text[start:end] if new is None else new for start, end, new in pieces]
    for (start, end, _), text in zip(pieces, texts):
        if _DIGITS.findall(text) != _DIGITS.findall(parse.text[start:end]):
            return False
    return all(
        _is_clean_seam(parse, left.end, right.start, "".join(texts[:at]), "".join(texts[at:]))
        for at, (left, right) in enumerate(zip(pieces, pieces[1:]), 1)
        if left.end != right.start
    )


def _is_clean_seam(parse: Parse, end: int, start: int, before: str, after: str) -> bool:
    """The source's characters `end:start` are left out between the texts `before` and `after`.

    Only a part of a word may touch another: *pre|war*, *IL|-4*.
    """
    uncut = (match.span() for match in _UNCUT.finditer(parse.text))
    if any(first < end < last or first < start < last for first, last in uncut):
        return False
    around = before[-12:].replace("\n", " ") + "\n" + after[:3].replace("\n", " ")
    if _RUN_TOGETHER.search(around):
        return False
    if not (before[-1:].isalnum() and after[:1].isalnum()):
        return True
    return any(first < end < last or first < start < last for first, last in parse.ranges)
