"""One sentence's readings, splits and expansions. Nothing is worked out until it is asked for."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import islice, product
from math import prod

from coord_rank.lists.coordination import Coordination, Syntax
from coord_rank.lists.meanings import NAME, READINGS, RESPECTIVELY
from coord_rank.readings.interpreted import Interpreted
from coord_rank.rewriting.check import keeps_the_words, may_expand, may_split
from coord_rank.rewriting.confidence import confidence
from coord_rank.rewriting.dependence import cannot_be_cut
from coord_rank.rewriting.draft import Draft
from coord_rank.rewriting.expansion import JOINING_WORDS, coordinations_in, enclosing_phrase
from coord_rank.rewriting.names import is_name, name_extent
from coord_rank.rewriting.pairing import Pairing, pairings
from coord_rank.rewriting.parse import Parse, contains, overlaps
from coord_rank.rewriting.place import Place
from coord_rank.rewriting.results import Expansion, SimpleSentence
from coord_rank.rewriting.rewriting import Choice, choices, sentence_pieces, take
from coord_rank.rewriting.series import Series, series_of
from coord_rank.rewriting.word_parts import completed, slashed
from repro.text.tokens import Range
from repro.text.view import Piece, View

MAX_SPLITS = 100  # a sentence or a span that would give more stays whole
SLASH_SCORE = 0.9  # no model scores a slash
EVEN_ODDS = 0.5  # several series are not split at once if that makes a split less sure than this


def _in_full_step(chosen: list[Series], in_step: Sequence[Sequence[Series]]) -> list[Series]:
    """Paired series are split together or not at all."""
    broken = [series for group in in_step if not set(group) <= set(chosen) for series in group]
    return [series for series in chosen if series not in broken]


class Splitter:
    """Ranges that come in and go out index the sentence's given text; all others, its view's."""

    def __init__(self, interpreted: Interpreted) -> None:
        self.interpreted = interpreted
        self.sentence, self.found = interpreted.sentence, interpreted.found

    def __reduce__(self) -> tuple[type["Splitter"], tuple[object, ...]]:
        return Splitter, (self.interpreted,)

    @cached_property
    def _view(self) -> View:
        return self.sentence.view

    @property
    def _syntax(self) -> Syntax:
        return self.interpreted.syntax

    @cached_property
    def _parse(self) -> Parse:
        return Parse(self._view, self._syntax)

    @cached_property
    def _places(self) -> dict[Series, Place]:
        return {series: Place(self._parse, series) for series in series_of(self._parse, self.found)}

    @cached_property
    def _pairings(self) -> list[Pairing]:
        return pairings(self._parse, self._places)

    @cached_property
    def _readings(self) -> dict[Series, str]:
        return {s: self.interpreted.reading(s.links[0].coordinator).label for s in self._places}

    @cached_property
    def _confidences(self) -> dict[Series, float]:
        return {
            series: series.score if self._readings[series] == RESPECTIVELY else confidence(place)
            for series, place in self._places.items()
        }

    def _score(self, choice: Choice) -> float:
        return round(prod(self._confidences[series] for series in choice), 3)

    def _series(self, coordination: Coordination) -> Series:
        at = coordination.coordinator
        return next(s for s in self._places if any(link.coordinator == at for link in s.links))

    def split(
        self, readings: Collection[str], keep: Sequence[Range], min_score: float
    ) -> list[SimpleSentence]:
        kept = [self._view.from_source(*span) for span in keep]
        made = self._choices(readings, kept, min_score) if self.found else []
        if 1 < len(made) <= MAX_SPLITS:
            drafts = [
                sentence_pieces(self._parse, self._places, c, self._pairings, kept) for c in made
            ]
            if all(keeps_the_words(self._parse, pieces) for pieces in drafts):
                return [
                    SimpleSentence(
                        *self._view.write(pieces), self._score(choice), self._taken(choice)
                    )
                    for choice, pieces in zip(made, drafts)
                ]
        return [SimpleSentence(*self._view.write([Piece(0, len(self._view.text))]))]

    def _choices(
        self, readings: Collection[str], kept: Sequence[Range], min_score: float
    ) -> list[Choice]:
        """Doubts multiply, so the weakest series is left whole, one after another, until every
        split is sure enough. Inner series go first, and only `min_score` stops the last one."""
        in_step = [pairing.paired for pairing in self._pairings]
        chosen = _in_full_step(
            [s for s, how in self._readings.items() if how in readings and self._may_cut(s, kept)],
            in_step,
        )
        enough = min_score if len(readings) == len(READINGS) else max(min_score, EVEN_ODDS)
        while True:
            made = list(islice(choices(chosen, in_step), MAX_SPLITS + 1))
            weakest = min(made, key=self._score)
            score = self._score(weakest)
            if score >= enough:
                return made
            spared = [s.outer for s in weakest if s.outer and self._confidences[s.outer] >= enough]
            doubtful = min(
                (s for s in weakest if s not in spared), key=self._confidences.__getitem__
            )
            chosen = _in_full_step([s for s in chosen if s is not doubtful], in_step)
            if not chosen and score >= min_score:
                return made

    def _may_cut(self, series: Series, kept: Sequence[Range]) -> bool:
        whole = self._parse.characters((series.start, series.reach))
        conjuncts = list(map(self._parse.characters, series.conjuncts))
        conjuncts += [(conjuncts[-1][1], whole[1])]
        for span in kept:
            if overlaps(span, whole) and not any(contains(c, span) for c in conjuncts):
                return False
        return not cannot_be_cut(self._places[series]) and may_split(self._parse, series)

    def _taken(self, choice: Choice) -> list[Range]:
        spans = (series.as_found[number] for series, number in choice.items())
        return [self._view.to_source(*self._parse.characters(span)) for span in spans]

    def expansions(self, coordination: Coordination) -> list[Expansion]:
        series = self._series(coordination)
        place = self._places[series]
        parse = self._parse
        is_bare = cannot_be_cut(place)  # as in "tea (and jam)": no words can be shared
        if self._readings[series] == NAME and not is_bare:
            return [self._whole(parse.characters(parse.numerals.around(name_extent(place))))]
        phrase = parse.numerals.around(series.span if is_bare else enclosing_phrase(place))
        whole = parse.characters(phrase)
        if not may_expand(parse, series, phrase):
            return [self._whole(whole)]
        extents = [parse.characters(c) if is_bare else whole for c in series.conjuncts]
        made = [self._expansion(extent, {series: n}) for n, extent in enumerate(extents)]
        return self._all_or_whole(made, whole)

    def expand(self, start: int, end: int) -> list[Expansion]:
        extent = self._view.from_source(start, end)
        chosen = list(islice(choices(self._series_in(extent)), MAX_SPLITS + 1))
        slashes = slashed(self._view.text, extent)
        if len(chosen) * prod(map(len, slashes)) > MAX_SPLITS:
            return [self._whole(extent)]
        made = [
            self._expansion(extent, choice, list(zip(slashes, numbers)))
            for choice, numbers in product(chosen, product(*(range(len(s)) for s in slashes)))
        ]
        expansions: dict[tuple[Range, ...], Expansion] = {}
        for expansion in self._all_or_whole(made, extent):
            expansions.setdefault(tuple(expansion.source), expansion)
        return list(expansions.values())

    def _whole(self, extent: Range) -> Expansion:
        return Expansion(*self._view.write(Draft(self._view.text, extent).pieces()))

    def _all_or_whole(self, made: Sequence[Expansion | None], extent: Range) -> list[Expansion]:
        passed = [expansion for expansion in made if expansion]
        return passed if len(passed) == len(made) else [self._whole(extent)]

    def _series_in(self, extent: Range) -> list[Series]:
        inside = [at for at, token in enumerate(self._view.ranges) if overlaps(token, extent)]
        if not inside:
            return []
        span = inside[0], inside[-1] + 1
        words = {word.lower() for word in self._view.words[span[0] + 1 : span[1] - 1]}
        if JOINING_WORDS.isdisjoint(words) and not any(contains(span, c.whole) for c in self.found):
            return []
        links = coordinations_in(self._parse, span, self.found, self._syntax.alternatives)
        places = [Place(self._parse, series) for series in series_of(self._parse, links)]
        return [
            place.series
            for place in places
            if contains(span, (place.series.conjuncts[0][0], place.series.end))
            if not (cannot_be_cut(place) or is_name(place))
            if may_expand(self._parse, place.series, span)
        ]

    def _expansion(
        self, extent: Range, choice: Choice, slashes: Sequence[tuple[list[Range], int]] = ()
    ) -> Expansion | None:
        """None if it fails the check."""
        draft = Draft(self._view.text, extent)
        score, taken = prod(series.score for series in choice), self._taken(choice)
        for series, number in choice.items():
            take(draft, self._parse, series, number, connective=False)
        for words, number in slashes:
            if any(contains(kept, words[number]) for kept in draft.remaining()):
                whole = words[0][0], words[-1][1]
                draft.reduce(whole, completed(draft.text, words, number) or [words[number]])
                score *= SLASH_SCORE
                taken.append(self._view.to_source(*words[number]))
        draft.mend_articles()
        pieces = draft.pieces()
        if len(pieces) > 1 and not keeps_the_words(self._parse, pieces):
            return None
        return Expansion(*self._view.write(pieces), round(score, 3), taken)
