"""The lists that a joiner in a mention might make. None leaves out a word between its conjuncts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from coord_rank.lists.coordination import Span, is_punctuation
from coord_rank.lists.edges import Edges
from coord_rank.lists.joiners import SEPARATORS
from coord_rank.lists.spelling import model_words
from coord_rank.mentions.opinion import Opinion, in_its_sentence, read_alone
from coord_rank.readings.interpreted import Interpreted
from coord_rank.spans.sites import Site, sites

_JOINERS = ("and", "or", "nor", "&")  # the others, such as `plus`, often join nothing
_NEARBY = 4  # a conjunct of up to this many words is tried, though the model has not proposed it


class Candidate(NamedTuple):
    """`sites` stand between the conjuncts, and the last is the joiner. `passed_over` are the
    mention's other separators before it."""

    conjuncts: tuple[Span, ...]
    sites: tuple[Site, ...]
    passed_over: tuple[Site, ...]

    @property
    def whole(self) -> Span:
        return self.conjuncts[0][0], self.conjuncts[-1][1]


def _sites(words: Sequence[str]) -> list[Site]:
    """Two joiners with no word between them are one, as in `and / or`."""
    found: list[Site] = []
    for site in sites(words, _JOINERS):
        follows = found and {site.kind, found[-1].kind}.isdisjoint(SEPARATORS)
        if follows and all(map(is_punctuation, words[found[-1].end : site.start])):
            first = found.pop()
            site = site._replace(start=first.start, left_end=first.left_end)
        found.append(site)
    return found


class Mention:
    """Tokens `span` of a sentence. The model is not asked until an opinion is needed."""

    def __init__(self, sentence: Interpreted, span: Span) -> None:
        self.sentence, self.span = sentence, span
        self.words = model_words(sentence.sentence.view.words)
        self.sites = [site.shifted(span[0]) for site in _sites(self.words[slice(*span)])]
        self.joiners = [site for site in self.sites if site.kind not in SEPARATORS]

    @cached_property
    def in_sentence(self) -> Opinion:
        return in_its_sentence(self.sentence, self.span)

    @cached_property
    def alone(self) -> Opinion:
        return read_alone(self.sentence, self.span)

    @cached_property
    def _edges(self) -> Edges:
        return Edges(self.words)

    def candidates(self, joiner: Site) -> list[Candidate]:
        separators = [s for s in self.sites if s.kind in SEPARATORS and s.start < joiner.start]
        rights = [(joiner.right_start, end) for end in self._ends(joiner)]
        return [
            Candidate(
                (*conjuncts, right), (*cuts, joiner), tuple(s for s in separators if s not in cuts)
            )
            for conjuncts, cuts in self._left_sides(separators, joiner)
            for right in filter(self._may_be_conjunct, rights)
        ]

    def _may_be_conjunct(self, span: Span) -> bool:
        """It has a word, starts and ends at no site, and cuts no pair of brackets or quotes."""
        start, end = span
        return (
            not all(map(is_punctuation, self.words[start:end]))
            and not any(s.left_end < end <= s.right_start for s in self.sites)
            and not any(s.left_end <= start < s.right_start for s in self.sites)
            and self._edges.balanced(span, span) == span
        )

    def _ends(self, joiner: Site) -> list[int]:
        nearby = range(joiner.right_start + 1, joiner.right_start + _NEARBY + 1)
        proposed = *self.in_sentence.ends[joiner.start], *self.alone.ends[joiner.start]
        return sorted(end for end in {*nearby, *proposed, self.span[1]} if end <= self.span[1])

    def _starts(self, after: Sequence[Site]) -> list[int]:
        """Of a conjunct that comes just before one of these sites."""
        starts = {self.span[0]}
        for site in after:
            starts.update(range(site.left_end - _NEARBY, site.left_end))
            starts.update(self.in_sentence.starts[site.start], self.alone.starts[site.start])
        return sorted(start for start in starts if start >= self.span[0])

    def _left_sides(
        self, separators: Sequence[Site], joiner: Site
    ) -> Iterator[tuple[list[Span], list[Site]]]:
        """From each start to the joiner: as one conjunct, and cut at the separators."""
        for first in self._starts([*separators, joiner]):
            if self._may_be_conjunct((first, joiner.left_end)):
                yield [(first, joiner.left_end)], []
            start, conjuncts, cuts = first, [], []
            for site in separators:
                if self._may_be_conjunct((start, site.left_end)):
                    conjuncts.append((start, site.left_end))
                    cuts.append(site)
                    start = site.right_start
            if cuts and self._may_be_conjunct((start, joiner.left_end)):
                yield [*conjuncts, (start, joiner.left_end)], cuts
