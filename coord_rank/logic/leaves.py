"""The leaves of one sentence: stretches of its text, with one conjunct in each list's place."""

from math import prod
from typing import NamedTuple

from coord_rank.lists.coordination import Span
from coord_rank.rewriting.check import keeps_the_words
from coord_rank.rewriting.draft import Draft
from coord_rank.rewriting.negation import frees_a_conjunct
from coord_rank.rewriting.parse import Parse
from coord_rank.rewriting.results import Expansion, written
from coord_rank.rewriting.substitution import take, taken
from coord_rank.rewriting.tidy_list import TidyList
from coord_rank.rewriting.word_parts import completed
from repro.text.view import Piece, View


class Doubt(Exception):
    """What has been built of a tree may be wrong, so it is not given."""


class Branch(NamedTuple):
    """The way from a tree's root to a node. Its leaves are the tokens of `extent`, less those
    `dropped` and the conjuncts that were not `taken`."""

    extent: Span
    taken: tuple[tuple[TidyList, int], ...] = ()
    dropped: tuple[Span, ...] = ()

    def taking(self, node: TidyList, number: int) -> "Branch":
        return self._replace(taken=(*self.taken, (node, number)))

    def without(self, start: int, end: int) -> "Branch":
        return self._replace(dropped=(*self.dropped, (start, end))) if start < end else self


def has_leaves(parse: Parse, node: TidyList, is_itemized: bool) -> bool:
    """Whether each conjunct can be named without cutting a number, a word or a negation's reach.
    The layout of an itemized list shows that reach."""
    conjuncts = list(map(parse.characters, node.conjuncts))
    return not (
        node.is_beside
        or parse.numerals.are_cut(node.conjuncts)
        or (not is_itemized and frees_a_conjunct(parse, node))
        or any(completed(parse.text, conjuncts, n) is None for n in range(len(conjuncts)))
    )


def leaf(parse: Parse, branch: Branch) -> Expansion:
    draft = Draft(parse.text, parse.characters(branch.extent))
    for node, number in branch.taken:
        take(draft, parse, node, number, connective=False)
    for start, end in branch.dropped:
        draft.drop((parse.ranges[start][0], parse.ranges[end][0]))
    draft.repair_articles()
    pieces = draft.pieces()
    if not pieces or (len(pieces) > 1 and not keeps_the_words(parse, pieces)):
        raise Doubt
    choice = dict(branch.taken)
    return written(
        Expansion, parse.view, pieces, prod(n.score for n in choice), taken(parse, choice)
    )


def as_typed(view: View, span: Span) -> Expansion:
    """These tokens as one leaf. It needs no syntax."""
    start, end = view.ranges[span[0]][0], view.ranges[span[1] - 1][1]
    return written(Expansion, view, [Piece(start, end)], 1.0, [(start, end)])
