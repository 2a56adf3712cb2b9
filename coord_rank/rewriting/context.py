"""A list's context: the words that its conjuncts share, what governs it, and what is said of it.

Everything is read from the largest phrases to its left and right. A word shut inside one of them
has no hold on the list, and a missing phrase only lays a few more words open:

    [If it is not raining] , [we] sell [26 kinds] of  tea and rice  [in the square] .
    <------------------------------------------ left                right ---------->
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from coord_rank.lists.coordination import CLAUSES, Span
from coord_rank.rewriting import function_words
from coord_rank.rewriting.parse import (
    ADJECTIVES,
    ADVERBS,
    FINITE,
    NOMINALS,
    NOUNS,
    PREPOSITIONS,
    VERBS,
    Parse,
    Unit,
    contains,
)
from coord_rank.rewriting.tidy_list import TidyList

_NOUN_PHRASES = frozenset({"NP", "NML", "NX", "QP", "ADJP"})
_IN_A_NOUN_PHRASE = NOMINALS | ADJECTIVES | {"DT", "PDT", "PRP$", "POS", "VBN", "VBG", "$"}
_BEFORE_A_PREDICATE = ADVERBS | NOMINALS | {"PP", "PRN", "SBAR", "VP", "ADJP", "DT", ",", "''"}


class Context:
    """`left` and `right` run outward, and pass over the other conjuncts of the outer list."""

    def __init__(self, parse: Parse, node: TidyList) -> None:
        self.parse, self.node = parse, node
        self.around = parse.around(node.span)
        self.left, self.right = list(self._leftward()), list(self._rightward())
        self.modifiers: list[Unit] = []  # the shared words of its noun phrase, on the left
        self.heads: list[Unit] = []  # and on the right
        if not node.of_sentences:
            self.heads = list(takewhile(self._is_head, self.right))
            if self.heads or not node.of_predicates:
                self.modifiers = list(takewhile(self._is_modifier, self.left))
        self.governors = self.left[len(self.modifiers) :]
        self.following = self.right[len(self.heads) :]

    def _leftward(self) -> Iterator[Unit]:
        at = self.node.start
        for start, resume in [*((h[0], o.start) for o, h in self.node.homes()), (0, 0)]:
            while at > start:
                yield (unit := self.parse.widest_before(at))
                at = unit.start
            at = min(at, resume)

    def _rightward(self) -> Iterator[Unit]:
        at, last = self.node.end, len(self.parse.words)
        for end, resume in [*((h[1], o.end) for o, h in self.node.homes()), (last, last)]:
            while at < end:
                yield (unit := self.parse.widest_after(at))
                at = unit.end
            at = max(at, resume)

    def shared(self, unit: Unit) -> Span:
        """The smallest phrase that holds both the unit and the list."""
        return next(phrase for phrase in self.around if contains(phrase, unit.span))

    def shared_label(self, unit: Unit) -> str:
        return self.parse.phrases.get(self.shared(unit), "")

    def _is_modifier(self, unit: Unit) -> bool:
        if unit.text in ("a", "an", "the") or unit.label == "PRP$":
            return True
        return unit.label in _IN_A_NOUN_PHRASE and self.shared_label(unit) in _NOUN_PHRASES

    def _is_head(self, unit: Unit) -> bool:
        if self.node.type == "ADJP" and unit.label in NOUNS:
            return True
        fits = unit.label in NOMINALS or unit.label in ADJECTIVES
        return fits and self.shared_label(unit) in _NOUN_PHRASES

    @property
    def is_nominal(self) -> bool:
        """Whether the list names things, as a noun phrase or as the modifiers in one."""
        return self.node.type in NOMINALS or bool(self.heads)

    @property
    def noun_phrase(self) -> Span:
        """The list with the determiner, modifiers and head that its conjuncts share."""
        start = self.modifiers[-1].start if self.modifiers else self.node.start
        return start, self.heads[-1].end if self.heads else self.node.end

    @cached_property
    def clause(self) -> Span:
        return next(
            (p for p in self.around if self.parse.phrases.get(p) in CLAUSES), self.around[-1]
        )

    @cached_property
    def in_clause(self) -> list[Unit]:
        """The governors in the list's own clause."""
        return [unit for unit in self.governors if unit.start >= self.clause[0]]

    @cached_property
    def predicate(self) -> Unit | None:
        """What is said of the list's noun phrase, if that is a subject."""
        if not self.is_nominal and self.node.type not in ("VP", "SBAR", "UCP"):
            return None
        predicate = self.predicate_after(self.noun_phrase[1])
        if not self.is_nominal and self.right and self.right[0] != predicate:
            return None  # a verb phrase or a clause is a subject only if the verb comes next
        if predicate is None or not self.governors:
            return predicate
        governor = self.governors[0]
        if governor.label in PREPOSITIONS and governor.text not in function_words.SUBORDINATORS:
            return None
        return predicate if contains(self.shared(governor), predicate.span) else None

    def predicate_after(self, end: int) -> Unit | None:
        for unit in self.right:
            if unit.start < end:
                continue
            if unit.label in FINITE:  # the verb phrase is one word, or was missed
                return self.parse.unit(unit.start, max(unit.end, self.shared(unit)[1]))
            if unit.label == "VP" and self.parse.tag(self.parse.past_adverbs(unit.start)) in FINITE:
                return unit
            if unit.label not in _BEFORE_A_PREDICATE:
                break
        return None

    @cached_property
    def said(self) -> list[Unit]:
        """The verbs of the predicate, and what they govern."""
        if self.predicate is None:
            return []
        return list(self.parse.verb_chain(self.predicate.span))

    @cached_property
    def verbs_before(self) -> list[Unit]:
        """The verbs and adverbs whose object or complement the list's noun phrase is."""
        run = takewhile(lambda unit: unit.label in VERBS or unit.label in ADVERBS, self.governors)
        return [] if self.predicate else list(run)
