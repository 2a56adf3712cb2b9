"""What rewriting is given: a sentence with its tree of lists, its syntax and its readings."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from coord_rank.lists.coordination import Coordination, Syntax
from coord_rank.lists.spelling import model_words
from coord_rank.lists.tree import ListNode, ListTree, tree_of
from coord_rank.readings.reader import Reading, Readings
from repro.text.sentences import Sentence
from repro.text.view import View

# Another model's syntax for a sentence, and its readings of these lists.
Lender = Callable[[View, Sequence[ListNode]], tuple[Syntax, Readings]]


class Interpreted:
    """What the sentence's own model did not give is borrowed from `lender`, when first needed."""

    def __init__(
        self,
        sentence: Sentence,
        found: Sequence[Coordination],
        lender: Lender,
        syntax: Syntax | None = None,
        readings: Readings | None = None,
    ) -> None:
        self.sentence, self.found, self.lender = sentence, list(found), lender
        self.own_syntax, self.own_readings = syntax, readings or {}

    def __reduce__(self) -> tuple[Any, ...]:
        own = self.own_syntax, self.own_readings
        return Interpreted, (self.sentence, self.found, self.lender, *own)

    def with_coordinations(self, found: Sequence[Coordination]) -> "Interpreted":
        """Those that it had already keep their readings."""
        known = {
            c.coordinator: self.own_readings.get(c.coordinator) for c in found if c in self.found
        }
        readings = {at: reading for at, reading in known.items() if reading}
        return Interpreted(self.sentence, found, self.lender, self.own_syntax, readings)

    @cached_property
    def tree(self) -> ListTree:
        return tree_of(self.found, model_words(self.sentence.view.words))

    @cached_property
    def _borrowed(self) -> tuple[Syntax, Readings]:
        return self.lender(self.sentence.view, list(self.tree))

    @cached_property
    def syntax(self) -> Syntax:
        """Borrowed phrases give way to the sentence's own conjuncts."""
        if self.own_syntax:
            return self.own_syntax
        own = {span: link.type for link in self.found for span in (*link.conjuncts, link.whole)}
        return self._borrowed[0].with_phrases(own)

    def reading(self, coordinator: int) -> Reading:
        """That of the list whose joiner starts at this token."""
        return self.own_readings.get(coordinator) or self._borrowed[1][coordinator]
