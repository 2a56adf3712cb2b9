"""Scores against labelled lists, whose standard leaves some words at a conjunct's edge open."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coord_rank.gold.labelled import LabelledList, LabelledSentence
from coord_rank.lists.coordination import Coordination, Span
from coord_rank.lists.edges import Edges
from coord_rank.lists.meanings import ASSERTED

_OPENERS = frozenset("a an the both either neither".split())
_ITEM_LABEL = re.compile(r"[a-z]|[ivx]+|\d\d?", re.IGNORECASE)


def _is_mark(word: str) -> bool:
    return not any(character.isalnum() for character in word)


def _without_opening(edges: Edges, start: int, end: int) -> int:
    first, second = (word.lower() for word in edges.words[start : start + 2])
    if (first, second) == ("not", "only") or (second == ")" and _ITEM_LABEL.fullmatch(first)):
        return min(start + 2, end - 1)
    if first in _OPENERS or _is_mark(first):
        return start + 1
    return edges.without_connective((start, end))[0]


def _without_closing(edges: Edges, start: int, end: int) -> int:
    opening = next((a for a, b in edges.pairs if b == end - 1 and edges.words[a] in "(["), start)
    return opening if opening > start else end - _is_mark(edges.words[end - 1])


def core(edges: Edges, conjunct: Span) -> Span:
    """Without punctuation at its edges, a closing bracket with its contents, and an opening
    article, correlative, item label or connective."""
    start, end = conjunct
    while end - start > 1 and (shorter := _without_closing(edges, start, end)) < end:
        end = shorter
    while end - start > 1 and (later := _without_opening(edges, start, end)) > start:
        start = later
    return start, end


class Match(NamedTuple):
    """A joiner's label and a system's answer for it. `label` is None if it joins nothing."""

    coordinator: int
    label: LabelledList | None
    found: Coordination | None
    has_right_conjuncts: bool

    @property
    def can_be_split(self) -> bool:
        return self.label is not None and self.label.reading in ASSERTED

    @property
    def is_sound(self) -> bool:
        """Whether splitting what was found would be."""
        return self.has_right_conjuncts and self.can_be_split


def matches(sentence: LabelledSentence, found: Sequence[Coordination]) -> Iterator[Match]:
    """One for each joiner with a label. In a chain, the two conjuncts beside it suffice."""
    edges, answers = Edges(sentence.words), {c.coordinator: c for c in found}

    def cores(conjuncts: Sequence[Span]) -> list[Span]:
        return [core(edges, conjunct) for conjunct in conjuncts]

    for label in sentence.lists:
        gold, answer = label.coordination, answers.get(label.coordination.coordinator)
        others = (other.coordination.conjuncts for other in sentence.lists if other is not label)
        is_chain = any(set(gold.conjuncts).intersection(theirs) for theirs in others)
        is_right = answer is not None and (
            cores(answer.inner) == cores(gold.inner)
            if is_chain
            else cores(answer.conjuncts) == cores(gold.conjuncts)
        )
        yield Match(gold.coordinator, label, answer, is_right)
    for at in sorted(sentence.idle):
        yield Match(at, None, answers.get(at), at not in answers)
