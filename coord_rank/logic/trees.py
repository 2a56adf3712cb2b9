"""The trees of one sentence, built from each outermost list down."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from coord_rank.lists.coordination import Span
from coord_rank.lists.meanings import EACH, RESPECTIVELY
from coord_rank.logic import opening
from coord_rank.logic.cues import opening_cue
from coord_rank.logic.formula import MAX_DEPTH, OR, Logic, Tree, joined, negated
from coord_rank.logic.introduced import operator_before
from coord_rank.logic.lead_in import SUBORDINATING, Operator, operator_of
from coord_rank.logic.leaves import Branch, Doubt, as_typed, has_leaves, leaf
from coord_rank.logic.polarity import Polarity, is_neither_nor, operator, own_cues, polarity_of
from coord_rank.logic.sentence_lists import Root, SentenceLists
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.enclosing import enclosing_phrase
from coord_rank.rewriting.parse import contains, overlaps
from coord_rank.rewriting.tidy_list import TidyList, can_be_cut, unclosed


class Under(Enum):
    """The negation that a node already has above it."""

    NOTHING = auto()
    EACH = auto()  # it reaches each conjunct: *no A or B*
    JOINT = auto()  # it does not: *not both A and B*


class Items(NamedTuple):
    """What stands under a lead-in. That and its `quantifier` are tokens."""

    lead_in: Span
    quantifier: Span
    operands: Sequence[Tree]
    joiners: frozenset[str]


class Builder:
    """If the sentence leads in `items`, they take the place of the conjunct with its quantifier."""

    def __init__(self, lists: SentenceLists, items: Items | None = None) -> None:
        self.lists, self.items = lists, items

    def trees(self, span: Span) -> list[Logic]:
        """One for each outermost list in these tokens, unless it is in doubt."""
        return [tree for root in self.lists.roots(span) if (tree := self._tree(root))]

    def item(self, span: Span) -> Tree:
        """An item under a lead-in, which is read as a conjunct is."""
        with suppress(Doubt):
            if tree := self._widest_opened(span, None, Branch(span), Under.NOTHING):
                return tree
        view = self.lists.view
        words = [word.lower() for word in view.words[slice(*span)]]
        is_one_phrase = {"and", "or", "but", "nor", ",", ";"}.isdisjoint(words)
        if (
            words[0] in ("no", "not")
            and is_one_phrase
            and (cue := opening_cue(self.lists.parse, span))
        ):
            return negated(as_typed(view, (cue[1], span[1])), self.lists.source(cue))
        return as_typed(view, span)

    def lead_in(self) -> tuple[Logic | None, list[Logic]]:
        """The tree over the items, and the lead-in's other trees."""
        assert self.items
        roots = [r for r in self.lists.roots(self.items.lead_in) if not self._is_pointer(r.node)]
        around = [root for root in roots if any(map(self._holds_items, root.node.conjuncts))]
        others = [tree for root in roots if root not in around and (tree := self._tree(root))]
        if around:
            return self._tree(around[0]), others
        with suppress(Doubt):
            return self._items_after(self.items.lead_in[0]), others
        return None, others

    def _is_pointer(self, node: TidyList) -> bool:
        """As are both lists of *one or more of the following signs or symptoms*."""
        if not self.items or node.conjunct_with(self.items.quantifier):
            return False
        return overlaps(node.span, (self.items.quantifier[0], self.items.quantifier[1] + 1))

    def _holds_items(self, conjunct: Span) -> bool:
        """Not in *[stop] and [ask if any of the following occur]*, where they are a condition."""
        if not self.items or not contains(conjunct, self.items.quantifier):
            return False
        return SUBORDINATING.isdisjoint(
            self.lists.parse.words[conjunct[0] + 1 : self.items.quantifier[0]]
        )

    def _items_after(self, start: int) -> Logic:
        assert self.items
        lead_in = start, self.items.lead_in[1]
        found = self.lists.quantifier(lead_in)
        how = found and operator_of(self.lists.interpreted, lead_in, found)
        if not how or not how.allows(self.items.joiners):
            raise Doubt
        return how.over(self.items.operands)

    def _tree(self, root: Root) -> Logic | None:
        with suppress(Doubt):
            return self._outermost(*root)
        return None

    def _outermost(self, node: TidyList, floor: int, follows_nor: bool) -> Logic:
        lists, context = self.lists, Context(self.lists.parse, node)
        start, end = lists.parse.numerals.around(enclosing_phrase(context))
        if how := operator_before(lists, node, floor):
            return self._introduced(node, how, Branch((start, end)), Under.NOTHING)
        cue = lists.cue_for(context)
        polarity = polarity_of(context, lists.reading(node), cue)
        if not polarity or (follows_nor and not lists.reading(node).denied):
            raise Doubt
        if cue and cue.span in polarity.cues and start < cue.span[1] <= node.start:
            start = cue.span[1]
        start += bool(polarity.cues) and opening.is_any(lists.parse, start, node)
        return self._list(node, polarity, Branch((start, end)), Under.NOTHING)

    def _introduced(self, node: TidyList, how: Operator, branch: Branch, under: Under) -> Logic:
        own = own_cues(self.lists.parse, node)
        if any(cue[1] <= node.conjuncts[number][0] for number, cue in own.items()):
            raise Doubt
        below = Under.JOINT if how.is_negated or under != Under.NOTHING else Under.NOTHING
        return how.over(list(self._operands(node, own, branch, below)))

    def _list(self, node: TidyList, polarity: Polarity, branch: Branch, under: Under) -> Logic:
        if polarity.is_denied:
            under = Under.EACH
        if polarity.op != OR and under == Under.EACH:
            under = Under.JOINT
        tree = joined(polarity.op, self._operands(node, polarity.negated, branch, under))
        return negated(tree, self.lists.source(polarity.cue)) if polarity.is_denied else tree

    def _operands(
        self, node: TidyList, cues: Mapping[int, Span | None], branch: Branch, under: Under
    ) -> Iterator[Tree]:
        """Those with an entry in `cues` are negated."""
        parse = self.lists.parse
        if not has_leaves(parse, node, self.lists.is_itemized(node)):
            raise Doubt
        is_bare = not can_be_cut(parse, node)  # no words are shared
        if is_bare and (branch.taken or any(unclosed(parse, c) for c in node.conjuncts)):
            raise Doubt
        for number, (start, end) in enumerate(node.conjuncts):
            below = (Branch((start, end)) if is_bare else branch).taking(node, number)
            if number not in cues:
                yield self._conjunct((start, end), node, below, under)
                continue
            first = cue[1] if (cue := cues[number]) and cue[0] == start else start
            operand = self._conjunct((first, end), node, below.without(start, first), Under.EACH)
            yield negated(operand, self.lists.source(cue))

    def _conjunct(self, span: Span, outer: TidyList, branch: Branch, under: Under) -> Tree:
        if not self._holds_items(span):
            return self._widest_opened(span, outer, branch, under) or leaf(self.lists.parse, branch)
        inner = (
            n for n in self.lists.within(span, outer) if any(map(self._holds_items, n.conjuncts))
        )
        if not (node := next(inner, None)):
            return self._items_after(span[0])
        if not (tree := self._opened(node, span, branch, under)):
            raise Doubt
        return tree

    def _widest_opened(
        self, span: Span, outer: TidyList | None, branch: Branch, under: Under
    ) -> Logic | None:
        """Any other list stays in the leaves."""
        inner = self.lists.within(span, outer)
        widest = max(inner, key=lambda node: node.end - node.start, default=None)
        return self._opened(widest, span, branch, under) if widest else None

    def _opened(self, node: TidyList, span: Span, branch: Branch, under: Under) -> Logic | None:
        """None if the conjunct `span` is better left one leaf."""
        lists, parse = self.lists, self.lists.parse
        if len(branch.taken) >= MAX_DEPTH:
            return None
        context, reading = Context(parse, node), lists.reading(node)
        cue = lists.cue_for(context)
        is_own = cue and contains(span, cue.span)
        is_contrast = "but" in node.joiners or own_cues(parse, node)
        if under == Under.EACH and is_contrast and not is_neither_nor(parse, node):
            raise Doubt  # whose is the *not* of *A and not B but C*?
        with suppress(Doubt):
            if how := operator_before(lists, node, span[0]):
                if not SUBORDINATING.isdisjoint(parse.words[span[0] + 1 : node.start - 1]):
                    return None
                return self._introduced(
                    node, how, Branch(enclosing_phrase(context), branch.taken), under
                )
            if reading.label == RESPECTIVELY or not can_be_cut(parse, node):
                return None
            if under != Under.NOTHING:
                return self._under_negation(context, span, branch, under)
            if cue and not is_own and reading.denied:
                return None
            if not (polarity := polarity_of(context, reading, cue if is_own else None)):
                return None
            if (start := opening.first_shared(context, span, polarity, reading.label)) is not None:
                return self._list(node, polarity, branch.without(span[0], start), Under.NOTHING)
        return None

    def _under_negation(
        self, context: Context, span: Span, branch: Branch, under: Under
    ) -> Logic | None:
        """The list's denial is the negation above it. One that reaches each conjunct of *A and B*
        is the negation of *A or B*."""
        node, reading = context.node, self.lists.reading(context.node)
        is_reached = opening.fills(context, span) or (under == Under.EACH and reading.denied)
        if not (is_reached and opening.is_transparent(context, span)):
            return None
        own = own_cues(context.parse, node)
        if "nor" in node.joiners and 0 not in own and under == Under.EACH:
            return self._list(node, Polarity(OR), branch, under)
        if own or "nor" in node.joiners:
            return None
        is_each = (
            under == Under.EACH and reading.label == EACH and node.start == node.conjuncts[0][0]
        )
        return self._list(node, Polarity(OR if is_each else operator(node)), branch, under)
