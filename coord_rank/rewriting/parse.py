"""A sentence's words with a model's tags and phrases, of which some may be missing."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from coord_rank.lists.coordination import Span, Syntax
from coord_rank.rewriting.function_words import AUXILIARIES
from coord_rank.rewriting.numerals import Numerals
from coord_rank.rewriting.quotation import paired_and_stray
from repro.text.tokens import Range, plain
from repro.text.view import View

NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS"})
PLURALS = frozenset({"NNS", "NNPS"})
NOMINALS = NOUNS | {"NP", "NML", "NX", "PRP", "CD", "QP"}
ADJECTIVES = frozenset({"JJ", "JJR", "JJS", "ADJP"})
ADVERBS = frozenset({"RB", "RBR", "RBS", "ADVP"})
FINITE = frozenset({"VBZ", "VBP", "VBD", "MD"})
VERBS = FINITE | {"VB", "VBG", "VBN"}
PREPOSITIONS = frozenset({"IN", "TO"})
RELATIVES = frozenset({"WDT", "WP", "WP$", "WRB", "WHNP", "WHPP", "WHADVP"})
END_MARK = re.compile(r"""([.!?]+|[:;,])( ?["'”’)\]]| ?\[\d+\])*$""")  # citations may follow
_BRACKETS = frozenset("()[]{}")


class Unit(NamedTuple):
    """A phrase with its category, or a word with its tag. `text` is in lower case."""

    start: int
    end: int
    label: str
    text: str

    @property
    def span(self) -> Span:
        return self.start, self.end


def contains(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def overlaps(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


class Parse:
    """`tokens` are as they were typed, and `words` are plain and in lower case.

    `marks` are where the brackets and quotes stand, but for the `strays` of a longer quotation.
    `end_mark` gives the characters of the sentence's full stop or the like, and `closing` counts
    the words before it.
    """

    def __init__(self, view: View, syntax: Syntax) -> None:
        self.view = view
        self.text, self.ranges, self.tokens = view.text, view.ranges, view.words
        self.words = [(t if t.isalnum() else plain(t)).lower() for t in self.tokens]
        self.tags, self.phrases = syntax.tags, syntax.phrases
        self.whole = 0, len(self.words)
        quotes = [
            at
            for at, w in enumerate(self.words)
            if w == '"' or (w == "'" and self.tags[at] != "POS")
        ]
        paired, self.strays = paired_and_stray(view, quotes)
        self.marks = sorted(paired + [at for at, w in enumerate(self.words) if w in _BRACKETS])
        mark = END_MARK.search(self.text, max(0, len(self.text) - 24))
        self.end_mark = mark.span(1) if mark else None
        self.closing = bisect_left(self.ranges, (mark.start(),)) if mark else len(self.words)
        self._ends: dict[int, list[int]] = {}
        self._widest_start: dict[int, int] = {}
        for start, end in sorted(self.phrases):
            self._ends.setdefault(start, []).append(end)
            self._widest_start.setdefault(end, start)

    @cached_property
    def numerals(self) -> Numerals:
        return Numerals(self.words)

    def word(self, at: int) -> str:
        """Empty outside the sentence, as `tag` is."""
        return self.words[at] if 0 <= at < len(self.words) else ""

    def tag(self, at: int) -> str:
        return self.tags[at] if 0 <= at < len(self.words) else ""

    def characters(self, span: Span) -> Range:
        return self.ranges[span[0]][0], self.ranges[span[1] - 1][1]

    def unit(self, start: int, end: int) -> Unit:
        if end - start == 1:
            return Unit(start, end, self.tags[start], self.words[start])
        return Unit(start, end, self.phrases.get((start, end), ""), " ".join(self.words[start:end]))

    def widest_before(self, end: int) -> Unit:
        return self.unit(self._widest_start.get(end, end - 1), end)

    def widest_after(self, start: int) -> Unit:
        return self.unit(start, self._ends.get(start, [start + 1])[-1])

    def parts(self, span: Span) -> Iterator[Unit]:
        """The largest phrases inside a span, and the words between them."""
        start = span[0]
        while start < span[1]:
            ends = [e for e in self._ends.get(start, ()) if e <= span[1] and (start, e) != span]
            part = self.unit(start, ends[-1] if ends else start + 1)
            yield part
            start = part.end

    def around(self, span: Span) -> list[Span]:
        """The phrases that hold more than this span, smallest first, and then the sentence."""
        start, end = span
        found = [p for p in self.phrases if p[0] <= start and end <= p[1] and p != span]
        return [*sorted(found, key=lambda phrase: phrase[1] - phrase[0]), self.whole]

    def past_adverbs(self, at: int) -> int:
        while self.tag(at) in ADVERBS:
            at += 1
        return at

    def is_question(self, clause: Span) -> bool:
        """Whether a tensed verb comes before its subject, or straight after a question word."""
        first = clause[0]
        if self.tags[first] in ("WP", "WRB"):
            return self.tag(first + 1) in FINITE and not self.words[first].endswith("ever")
        return (
            self.tags[first] in FINITE
            and self.tag(first + 1) in ("PRP", "EX")
            and self.words[first] in AUXILIARIES
        )

    def head(self, span: Span) -> int:
        """The last word of a noun phrase before anything that modifies it from behind."""
        head = span[0]
        for at in range(span[0] + 1, span[1]):
            tag, after_noun = self.tags[at], self.tags[head] in NOUNS
            if tag in PREPOSITIONS or tag in RELATIVES or (after_noun and tag in ("DT", "PRP")):
                break
            if after_noun and (self.words[at] in ",(:" or tag in VERBS):
                break
            if tag in NOUNS or (not after_noun and self.words[at][0].isalnum()):
                head = at
        return head

    def verb_chain(self, span: Span) -> Iterator[Unit]:
        """A verb phrase's parts, with the verb phrases among them opened in turn."""
        for part in self.parts(span):
            if part.label == "VP" and self.tags[part.start] != "TO":
                yield from self.verb_chain(part.span)
            else:
                yield part
