"""The lists of one sentence that logic is made of."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from coord_rank.lists.coordination import Span
from coord_rank.lists.meanings import NAME
from coord_rank.logic.cues import Cue, outside_cue
from coord_rank.logic.quantifiers import Quantifier, quantifier_in
from coord_rank.readings.interpreted import Interpreted
from coord_rank.readings.reader import Reading
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.function_words import SUBORDINATORS
from coord_rank.rewriting.parse import RELATIVES, Parse, contains, overlaps
from coord_rank.rewriting.tidy_list import TidyList, tidy_lists
from repro.text.tokens import Range


class Root(NamedTuple):
    """An outermost list, in a clause that starts at `floor` and may follow a *nor*."""

    node: TidyList
    floor: int
    follows_nor: bool = False


class SentenceLists:
    """Names are not among them, being words like any others."""

    def __init__(self, interpreted: Interpreted) -> None:
        self.interpreted, self.view = interpreted, interpreted.sentence.view

    @cached_property
    def parse(self) -> Parse:
        return Parse(self.view, self.interpreted.syntax)

    @cached_property
    def _all(self) -> list[TidyList]:
        found = self.interpreted.found
        return list(tidy_lists(self.parse, self.interpreted.tree).values()) if found else []

    @cached_property
    def _inner(self) -> dict[TidyList | None, list[TidyList]]:
        inner: dict[TidyList | None, list[TidyList]] = {}
        for node in self._all:
            if not self._is_one_term(node):
                inner.setdefault(node.outer, []).append(node)
        return inner

    def _is_one_term(self, node: TidyList) -> bool:
        """A name, or the two ends of a range: *between 18 and 65*."""
        if self.reading(node).label == NAME:
            return True
        if "and" not in node.joiners or "between" not in self.parse.words[: node.start]:
            return False
        return any(unit.text == "between" for unit in Context(self.parse, node).governors[:1])

    def reading(self, node: TidyList) -> Reading:
        return self.interpreted.reading(node.links[0].coordinator)

    def cue_for(self, context: Context) -> Cue | None:
        """The negation that could govern a list. One in a name, as in *including but not limited
        to*, is the name's own."""
        cue = outside_cue(context)
        names = (node for node in self._all if self.reading(node).label == NAME)
        return None if cue and any(contains(node.span, cue.span) for node in names) else cue

    def within(self, span: Span, outer: TidyList | None) -> list[TidyList]:
        """The widest lists in these tokens. One that they cut through gives way to its own."""
        found, pending = [], self._inner.get(outer, [])[::-1]
        while pending:
            node = pending.pop()
            if contains(span, (node.conjuncts[0][0], node.end)):
                found.append(node)
            elif not outer and overlaps(span, node.span):
                pending += self._inner.get(node, [])[::-1]
        return found

    def roots(self, span: Span) -> Iterator[Root]:
        """The outermost lists in these tokens, looking inside joined sentences."""
        pending = [Root(node, span[0]) for node in self.within(span, None)[::-1]]
        while pending:
            node, floor, follows_nor = root = pending.pop()
            if not self._joins_sentences(node, floor):
                yield root
                continue
            for number, conjunct in reversed(list(enumerate(node.conjuncts))):
                is_negated = follows_nor or (number > 0 and "nor" in node.joiners)
                pending += [
                    Root(n, conjunct[0], is_negated) for n in self.within(conjunct, node)[::-1]
                ]

    def _joins_sentences(self, node: TidyList, floor: int) -> bool:
        """Not if they are items, or subordinate as in *if it rains or it snows*."""
        parse, before = self.parse, node.start - 1
        if not node.of_sentences or self.is_itemized(node):
            return False
        if parse.word(before) in SUBORDINATORS - {"so"} or parse.tag(before) in RELATIVES:
            return False
        if parse.word(before) == ":" and self.quantifier((floor, node.start)):
            return False
        return all(parse.phrases.get(around) != "SBAR" for around in parse.around(node.span))

    def is_itemized(self, node: TidyList) -> bool:
        return any(tuple(items) == node.links[0].conjuncts for items in self.view.lists)

    def quantifier(self, lead_in: Span) -> Quantifier | None:
        """Its characters are counted from the first of these tokens."""
        (start, end), ranges = lead_in, self.view.ranges
        return (
            quantifier_in(self.view.text[ranges[start][0] : ranges[end - 1][1]])
            if start < end
            else None
        )

    def source(self, cue: Span | None) -> Range | None:
        return self.view.to_source(*self.parse.characters(cue)) if cue else None
