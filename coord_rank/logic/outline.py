"""The trees of sentences that belong together: a lead-in, and the items under it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from coord_rank.lists.coordination import Span
from coord_rank.logic.formula import MAX_DEPTH, Logic, Tree, shifted
from coord_rank.logic.items import Item, Stretch, items_of
from coord_rank.logic.lead_in import has_a_negation
from coord_rank.logic.leaves import as_typed
from coord_rank.logic.sentence_lists import SentenceLists
from coord_rank.logic.trees import Builder, Items
from coord_rank.readings.interpreted import Interpreted
from coord_rank.rewriting.results import Expansion
from repro.text.sentences import Sentence
from repro.text.tokens import plain, tokens_in


def _all_stretches(item: Item) -> list[Stretch]:
    found, pending = [], [item]
    while pending:
        item = pending.pop()
        found += item.stretches
        pending += item.children
    return sorted(found)


class Outline:
    """Any sentence alone is one too."""

    def __init__(self, sentences: Sequence[Interpreted]) -> None:
        self.sentences = sentences
        self._lists = list(map(SentenceLists, sentences))

    def __reduce__(self) -> tuple[type["Outline"], tuple[object, ...]]:
        return Outline, (self.sentences,)

    @cached_property
    def trees(self) -> list[list[Logic]]:
        """Those of each sentence. An item that is in its lead-in's tree has none of its own."""
        settled, loose = self._settled()
        trees = [
            [] if number in settled else Builder(lists).trees((0, len(lists.view.ranges)))
            for number, lists in enumerate(self._lists)
        ]
        for number, span in loose:
            if number in settled:
                settled[number][span] = Builder(self._lists[number]).trees(span)
        for number, by_span in settled.items():
            trees[number] = [tree for span in sorted(by_span) for tree in by_span[span]]
        return trees

    def _settled(self) -> tuple[dict[int, dict[Span, list[Logic]]], list[Stretch]]:
        """The trees of lead-ins and of what they govern, by sentence, and the other stretches.

        Under a negated lead-in that has no tree, an item's own would lack that negation.
        """
        settled: dict[int, dict[Span, list[Logic]]] = {}
        loose: list[Stretch] = []
        pending = items_of([each.sentence for each in self.sentences])
        while pending:
            item = pending.pop()
            tree, others = self._led_by(item, 0)
            if tree or self._is_negated(item):
                for number, span in (s for child in item.children for s in _all_stretches(child)):
                    settled.setdefault(number, {})[span] = []
            else:
                pending += item.children
            if tree:
                number, span = item.stretches[-1]
                settled.setdefault(number, {})[span] = [*others, tree]
            loose += item.stretches[: -1 if tree else None]
        return settled, loose

    def _is_negated(self, item: Item) -> bool:
        if not (item.children and item.stretches):
            return False
        number, span = item.stretches[-1]
        lists = self._lists[number]
        words = [plain(word).lower() for word in lists.view.words[slice(*span)]]
        return has_a_negation(words) and (words[-1] == ":" or bool(lists.quantifier(span)))

    def _offset(self, stretch: Stretch) -> int:
        return self.sentences[stretch.sentence].sentence.offset

    def _led_by(self, item: Item, depth: int) -> tuple[Logic | None, list[Logic]]:
        """The tree over an item's children, counted from its last sentence's offset, and the other
        trees of that sentence."""
        children = [child for child in item.children if _all_stretches(child)]
        if len(children) < 2 or not item.stretches or depth >= MAX_DEPTH:
            return None, []
        number, span = lead_in = item.stretches[-1]
        lists, under = self._lists[number], [s for child in children for s in _all_stretches(child)]
        is_skipped = any(self.sentences[s.sentence].sentence.skipped for s in under)
        if is_skipped or lead_in > under[0] or not (found := lists.quantifier(span)):
            return None, []
        origin, offset = lists.view.ranges[span[0]][0], self._offset(lead_in)
        quantifier = tokens_in(lists.view.ranges, origin + found.start, origin + found.end)
        operands = [shifted(self._operand(c, depth + 1), -offset) for c in children]
        return Builder(lists, Items(span, quantifier, operands, frozenset(item.joiners))).lead_in()

    def _operand(self, item: Item, depth: int) -> Tree:
        """With ranges in the document. An item that has no tree of its own is one leaf, with all
        its sentences and all that stands under it."""
        if len(item.stretches) == 1:
            number, span = stretch = item.stretches[0]
            if not item.children:
                return shifted(Builder(self._lists[number]).item(span), self._offset(stretch))
            tree, others = self._led_by(item, depth)
            if tree and not others:
                return shifted(tree, self._offset(stretch))
        return _as_one([self._as_typed(stretch) for stretch in _all_stretches(item)])

    def _as_typed(self, stretch: Stretch) -> Expansion:
        part = as_typed(self._lists[stretch.sentence].view, stretch.span)
        return shifted(part, self._offset(stretch))


def _run_on(texts: Sequence[str]) -> str:
    return "".join(t + (" " if t.endswith(":") else "; ") for t in texts[:-1]) + texts[-1]


def _as_one(parts: Sequence[Expansion]) -> Expansion:
    source = [span for part in parts for span in part.source]
    text, words = _run_on([p.text for p in parts]), _run_on([p.plain for p in parts])
    return Expansion(text, source, 1.0, [(source[0][0], source[-1][1])], words)


def outlines_in(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    """The first and the end of each run of sentences that is a whole outline."""
    start = 0
    while start < len(sentences):
        position = sentences[start].position
        end = start + 1 + (position.following if position else 0)
        if start + 1 < end <= len(sentences):
            yield start, end
        start = end
