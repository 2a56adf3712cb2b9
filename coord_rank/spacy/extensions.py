"""The getters behind `doc._`, `span._` and `token._`. Offsets index `doc.text`."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from spacy.tokens import Doc, Span, Token

from coord_rank.analysis import CoordinatedPhrase, TextSpan, cuts_a_range, with_names
from coord_rank.rewriting.results import Expansion, SimpleSentence, with_offset
from coord_rank.spacy.entities import (
    Entity,
    ExpandedEntity,
    as_it_is,
    expanded_entities,
    stays_whole,
)
from coord_rank.spacy.logic import logic
from coord_rank.spacy.marks import covering
from coord_rank.spacy.migration import version_1_splits
from coord_rank.spacy.record import CONJUNCTS, Entry, entries_of


@dataclass(frozen=True)
class SpacyCoordination:
    coordinator: Span
    conjuncts: list[Span]
    type: str
    score: float
    _phrase: CoordinatedPhrase = field(repr=False, compare=False)

    @property
    def group(self) -> int:
        return self._phrase.group

    @property
    def reading(self) -> str | None:
        return self._phrase.reading

    @property
    def denied(self) -> bool | None:
        return self._phrase.denied


def _span(doc: Doc, entry: Entry, span: TextSpan) -> Span:
    offset = entry.analysis.offset
    return covering(doc, offset + span.start_char, offset + span.end_char)


def _touched(doc: Doc, start: int, end: int) -> list[Entry]:
    """The sentences that share a character with this range."""
    entries = entries_of(doc)
    first = bisect_right(entries, start, key=lambda e: e.analysis.offset + len(e.analysis.text))
    last = bisect_left(entries, end, key=lambda e: e.analysis.offset)
    return entries[first:last] if start < end else []


def coordinations(doc: Doc) -> list[SpacyCoordination]:
    found = []
    for entry in entries_of(doc):
        for phrase in entry.analysis.coordinations:
            coordinator = _span(doc, entry, phrase.coordinator)
            conjuncts = [_span(doc, entry, span) for span in phrase.conjuncts]
            found.append(
                SpacyCoordination(coordinator, conjuncts, phrase.type, phrase.score, phrase)
            )
    return found


def _statements(entries: list[Entry]) -> list[SimpleSentence]:
    return [
        with_offset(split, entry.analysis.offset)
        for entry in entries
        for split in entry.analysis.split(
            readings=entry.options.readings, keep=entry.keep, min_score=entry.options.min_score
        )
    ]


def statements(doc: Doc) -> list[SimpleSentence]:
    return _statements(entries_of(doc))


def span_statements(span: Span) -> list[SimpleSentence]:
    return _statements(_touched(span.doc, span.start_char, span.end_char))


def splits(doc: Doc) -> list[str]:
    stored = version_1_splits(doc.spans.get(CONJUNCTS))
    return [statement.text for statement in statements(doc)] if stored is None else stored


def _expansions(entry: Entry) -> Iterator[Expansion]:
    """Each list's, once."""
    first_of_group = {phrase.group: phrase for phrase in reversed(entry.analysis.coordinations)}
    for _, phrase in sorted(first_of_group.items()):
        if not cuts_a_range(phrase, entry.keep):
            sure = (one for one in phrase.expansions if one.score >= (entry.options.min_score or 0))
            yield from (with_offset(one, entry.analysis.offset) for one in sure)


def expansions(doc: Doc) -> list[Expansion]:
    return [one for entry in entries_of(doc) for one in _expansions(entry)]


def span_expansions(span: Span) -> list[Expansion]:
    """A part of a sentence is expanded as a whole. Whole sentences give their coordinations'."""
    found: list[Expansion] = []
    entries = _touched(span.doc, span.start_char, span.end_char)
    for entry in entries:
        analysis = entry.analysis
        start = max(span.start_char - analysis.offset, 0)
        end = min(span.end_char - analysis.offset, len(analysis.text))
        if end - start == len(analysis.text) and (analysis.coordinations or entries[1:]):
            found += _expansions(entry)
            continue
        phrases = with_names(analysis, entry.terms).expand(start, end)
        if stays_whole((start, end), phrases, entry.options.min_score or 0, entry.terms):
            phrases = [Expansion(analysis.text[start:end], [(start, end)])]
        found += [with_offset(phrase, analysis.offset) for phrase in phrases]
    return found


def expanded_ents(doc: Doc) -> list[ExpandedEntity]:
    """An entity that is not within one sentence comes through as it is."""
    found = []
    for offset, spans in groupby(doc.ents, _offset_of_its_sentence):
        shift = offset or 0
        entities = [Entity(s.start_char - shift, s.end_char - shift, s.label_) for s in spans]
        if offset is None:
            found += [as_it_is(doc.text, entity) for entity in entities]
            continue
        (entry,) = _touched(doc, offset, offset + 1)
        least = entry.options.min_score or 0
        mentions = expanded_entities(entry.analysis, entities, least, entry.terms)
        found += [with_offset(mention, offset) for mention in mentions]
    return found


def _offset_of_its_sentence(span: Span) -> int | None:
    for entry in _touched(span.doc, span.start_char, span.end_char):
        start = entry.analysis.offset
        if start <= span.start_char and span.end_char <= start + len(entry.analysis.text):
            return start
    return None


def fellow_conjuncts(token: Token) -> list[Span]:
    """The other conjuncts of the smallest conjunct that the token is in."""
    start, end = token.idx, token.idx + len(token)
    holders = [
        (own.end_char - own.start_char, entry, phrase, own)
        for entry in _touched(token.doc, start, end)
        for phrase in entry.analysis.coordinations
        for own in phrase.conjuncts
        if own.start_char < end - entry.analysis.offset
        and start - entry.analysis.offset < own.end_char
    ]
    if not holders:
        return []
    _, entry, phrase, _ = min(holders, key=lambda holder: holder[0])
    spans = [_span(token.doc, entry, span) for span in phrase.conjuncts]
    return [span for span in spans if not span.start <= token.i < span.end]


_GETTERS: dict[tuple[Any, str], Callable[[Any], Any]] = {
    (Doc, "coordinations"): coordinations,
    (Doc, "splits"): splits,
    (Doc, "statements"): statements,
    (Doc, "expansions"): expansions,
    (Doc, "logic"): logic,
    (Doc, "expanded_ents"): expanded_ents,
    (Span, "statements"): span_statements,
    (Span, "expansions"): span_expansions,
    (Token, "conjuncts"): fellow_conjuncts,
}


def register() -> list[str]:
    """Sets the extensions whose names are free, and names those that are someone else's."""
    taken = []
    for (owner, name), getter in _GETTERS.items():
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter)
        elif getter not in owner.get_extension(name):
            taken.append(f"{owner.__name__}._.{name}")
    return taken
