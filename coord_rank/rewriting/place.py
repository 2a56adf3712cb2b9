"""Where a series stands in its sentence: what governs it, and what is said of it.

Everything is read from the largest phrases to its left and right. A word shut inside one of them
has no hold on the series, and a missing phrase only lays a few more words open:

    [If it is not raining] , [we] sell [26 kinds] of  tea and rice  [in the square] .
    <------------------------------------------ left                right ---------->
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from coord_rank.lists.coordination import CLAUSES, Span
from coord_rank.rewriting import cues, function_words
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
from coord_rank.rewriting.series import Series

_NOUN_PHRASES = frozenset({"NP", "NML", "NX", "QP", "ADJP"})
_IN_A_NOUN_PHRASE = NOMINALS | ADJECTIVES | {"DT", "PDT", "PRP$", "POS", "VBN", "VBG", "$"}
_BEFORE_A_PREDICATE = ADVERBS | NOMINALS | {"PP", "PRN", "SBAR", "VP", "ADJP", "DT", ",", "''"}


class Place:
    """`left` and `right` run outward, and pass over the other conjuncts of the outer series."""

    def __init__(self, parse: Parse, series: Series) -> None:
        self.parse, self.series = parse, series
        self.around = parse.around(series.span)
        self.left, self.right = list(self._leftward()), list(self._rightward())
        self.modifiers: list[Unit] = []  # the shared words of its noun phrase, on the left
        self.heads: list[Unit] = []  # and on the right
        if not series.of_sentences:
            self.heads = list(takewhile(self._is_head, self.right))
            if self.heads or not series.of_predicates:
                self.modifiers = list(takewhile(self._is_modifier, self.left))
        self.governors = self.left[len(self.modifiers) :]
        self.following = self.right[len(self.heads) :]

    def _outer_conjuncts(self) -> Iterator[tuple[Series, Span]]:
        outer = self.series.outer
        while outer:
            if home := outer.conjunct_with(self.series.span):
                yield outer, home
            outer = outer.outer

    def _leftward(self) -> Iterator[Unit]:
        at = self.series.start
        for start, resume in [*((h[0], o.start) for o, h in self._outer_conjuncts()), (0, 0)]:
            while at > start:
                yield (unit := self.parse.widest_before(at))
                at = unit.start
            at = min(at, resume)

    def _rightward(self) -> Iterator[Unit]:
        at, last = self.series.end, len(self.parse.words)
        for end, resume in [*((h[1], o.end) for o, h in self._outer_conjuncts()), (last, last)]:
            while at < end:
                yield (unit := self.parse.widest_after(at))
                at = unit.end
            at = max(at, resume)

    def shared(self, unit: Unit) -> Span:
        """The smallest phrase that holds both the unit and the series."""
        return next(phrase for phrase in self.around if contains(phrase, unit.span))

    def shared_label(self, unit: Unit) -> str:
        return self.parse.phrases.get(self.shared(unit), "")

    def _is_modifier(self, unit: Unit) -> bool:
        if unit.text in ("a", "an", "the") or unit.label == "PRP$":
            return True
        return unit.label in _IN_A_NOUN_PHRASE and self.shared_label(unit) in _NOUN_PHRASES

    def _is_head(self, unit: Unit) -> bool:
        if self.series.type == "ADJP" and unit.label in NOUNS:
            return True
        fits = unit.label in NOMINALS or unit.label in ADJECTIVES
        return fits and self.shared_label(unit) in _NOUN_PHRASES

    @property
    def is_nominal(self) -> bool:
        """Whether the series names things, as a noun phrase or as the modifiers in one."""
        return self.series.type in NOMINALS or bool(self.heads)

    @property
    def noun_phrase(self) -> Span:
        """The series with the determiner, modifiers and head that its conjuncts share."""
        start = self.modifiers[-1].start if self.modifiers else self.series.start
        return start, self.heads[-1].end if self.heads else self.series.end

    @cached_property
    def clause(self) -> Span:
        return next(
            (p for p in self.around if self.parse.phrases.get(p) in CLAUSES), self.around[-1]
        )

    @cached_property
    def in_clause(self) -> list[Unit]:
        """The governors in the series' own clause."""
        return [unit for unit in self.governors if unit.start >= self.clause[0]]

    @cached_property
    def in_scope(self) -> list[Unit]:
        """The words that can deny or qualify the series: all, back to a fresh assertion."""
        for number, (unit, earlier) in enumerate(zip(self.left, self.left[1:])):
            aside = earlier.text in (",", "-") and unit.text in cues.ASIDE_OPENERS
            if aside or unit.text in cues.FRESH_ASSERTION:
                return self.left[:number]
        return self.left

    @cached_property
    def predicate(self) -> Unit | None:
        """What is said of the series' noun phrase, if that is a subject."""
        if not self.is_nominal and self.series.type not in ("VP", "SBAR", "UCP"):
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
        """The verbs and adverbs whose object or complement the series' noun phrase is."""
        run = takewhile(lambda unit: unit.label in VERBS or unit.label in ADVERBS, self.governors)
        return [] if self.predicate else list(run)
