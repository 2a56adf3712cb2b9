"""A `Doc`'s analyses as marks, which are all that every one of spaCy's operations keeps.

Each sentence's mark is followed by those of its kept ranges, and of each coordinator with its
conjuncts and, if the model has a reader, its reading. Labels are JSON lists. None holds an offset
or the user's text, so spaCy's string store, which never shrinks, does not grow with the input.
"""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

from spacy.tokens import Doc

from coord_rank.analysis import Analysis, TextSpan, analysis_of, readings_of, syntax_of
from coord_rank.lists.coordination import Coordination, Span, Syntax
from coord_rank.lists.meanings import ASSERTED
from coord_rank.readings.reader import Reading, Readings
from coord_rank.spacy.marks import Mark, Marks, stored_marks
from coord_rank.spacy.migration import version_1_marks, version_1_splits
from coord_rank.spacy.outlines import around_outlines, led_outlines
from repro.documents.lines import text_lines
from repro.errors import InputError
from repro.text.sentences import Sentence, read_sentences, sentence_of
from repro.text.tokens import Range

VERSION = 3
CONJUNCTS, RECORD = "conjuncts", "conjuncts_record"  # keys of `doc.spans`


class Options(NamedTuple):
    split_hyphens: bool = True
    readings: Sequence[str] = ASSERTED
    min_score: float | None = None


class Entry(NamedTuple):
    """One sentence, with the ranges of its text that stay whole: entities and the user's terms."""

    analysis: Analysis
    options: Options
    entities: Sequence[Range]
    terms: Sequence[Range] = ()

    @property
    def keep(self) -> list[Range]:
        return [*self.entities, *self.terms]


def sentences_in(doc: Doc, split_hyphens: bool, abbreviations: Sequence[str]) -> list[Sentence]:
    """The pipeline's sentences if it has any, but for a lead-in's list, in the model's tokens."""
    if doc.has_annotation("SENT_START"):
        text, ranges = doc.text, [(span.start_char, span.end_char) for span in doc.sents]
        outlines = list(led_outlines(text, split_hyphens, abbreviations))
        return around_outlines(text, ranges, outlines, split_hyphens)
    lines = text_lines(doc.text)
    return list(read_sentences(lines, "", "text", split_hyphens, abbreviations=abbreviations))


def _label(*fields: Any) -> str:
    return json.dumps(fields)


def _marks(entry: Entry) -> Iterator[Mark]:
    analysis, offset = entry.analysis, entry.analysis.offset

    def mark(span: TextSpan, label: str) -> Mark:
        return Mark(offset + span.start_char, offset + span.end_char, label)

    yield Mark(offset, offset + len(analysis.text), _label("sentence", VERSION, *entry.options))
    for role, ranges in (("keep", entry.entities), ("term", entry.terms)):
        yield from (Mark(offset + start, offset + end, _label(role)) for start, end in ranges)
    readings = readings_of(analysis)
    for phrase in analysis.coordinations:
        yield mark(phrase.coordinator, _label("coordinator", phrase.type, phrase.score))
        yield from (mark(conjunct, _label("conjunct")) for conjunct in phrase.conjuncts)
        if reading := readings.get(phrase.coordinator.start):
            yield mark(phrase.coordinator, _label("reading", *reading))


def _packed(syntax: Syntax | None) -> str:
    if syntax is None:
        return ""
    pairs = [astuple(pair) for pair in syntax.alternatives]
    return json.dumps(
        [syntax.tags, list(syntax.phrases.items()), pairs], default=lambda n: n.item()
    )


def _unpacked(packed: str) -> Syntax:
    tags, phrases, pairs = json.loads(packed)
    alternatives = [Coordination(at, tuple(map(tuple, spans)), *rest) for at, spans, *rest in pairs]
    return Syntax(tuple(tags), {(a, b): kind for (a, b), kind in phrases}, tuple(alternatives))


def store(doc: Doc, entries: list[Entry]) -> None:
    """The model's syntax goes in `attrs`. Where spaCy drops those, the default model's is used."""
    conjuncts = {
        (analysis.offset + span.start_char, analysis.offset + span.end_char): phrase.type
        for analysis, *_ in entries
        for phrase in analysis.coordinations
        for span in phrase.conjuncts
    }
    listed = [Mark(start, end, kind) for (start, end), kind in conjuncts.items()]
    doc.spans[CONJUNCTS] = Marks.of(doc, CONJUNCTS, listed, {})
    marks = [mark for entry in entries for mark in _marks(entry)]
    syntax = [_packed(syntax_of(entry.analysis)) for entry in entries]
    doc.spans[RECORD] = record = Marks.of(doc, RECORD, marks, {"syntax": syntax})
    record.parsed = entries


def _entry(text: str, marks: Sequence[Mark], packed_syntax: str) -> Entry:
    start, end, label = marks[0]
    _, version, *fields = json.loads(label)
    if version > VERSION:
        raise InputError("the Doc's coordinations are from a newer release; upgrade the package")
    options = Options(*fields)
    typed = text[start:end]
    sentence = sentence_of(typed, start, options.split_hyphens) or Sentence(typed, [], "", start)
    starts, ends = ([sentence.offset + r[side] for r in sentence.ranges] for side in (0, 1))

    def tokens(mark: Mark) -> Span:
        first = min(bisect_right(ends, mark.start), len(ends) - 1)
        return first, max(bisect_left(starts, mark.end), first + 1)

    kept: dict[str, list[Range]] = {"keep": [], "term": []}
    readings: Readings = {}
    rows: list[tuple[Span, list[Span], list[Any]]] = []
    for mark in marks[1:]:
        role, *fields = json.loads(mark.label)
        if role in kept:
            kept[role].append((mark.start - sentence.offset, mark.end - sentence.offset))
        elif role == "reading":
            readings[tokens(mark)[0]] = Reading(*fields)
        elif role == "coordinator":
            rows.append((tokens(mark), [], fields))
        else:
            rows[-1][1].append(tokens(mark))
    found = [
        Coordination(first, tuple(conjuncts), kind, score, last - first)
        for (first, last), conjuncts, (kind, score) in rows
    ]
    syntax = _unpacked(packed_syntax) if packed_syntax else None
    fits = syntax is not None and len(syntax.tags) == len(sentence.ranges)
    analysis = analysis_of(sentence, found, None, syntax if fits else None, readings)
    return Entry(analysis, options, kept["keep"], kept["term"])


def _parsed(record: Marks) -> list[Entry]:
    sentences: list[list[Mark]] = []
    for _, mark in stored_marks(record):
        if json.loads(mark.label)[0] == "sentence":
            sentences.append([])
        sentences[-1].append(mark)
    syntax = record.attrs.get("syntax") or [""] * len(sentences)
    text = record.doc.text
    return [_entry(text, marks, packed) for marks, packed in zip(sentences, syntax)]


def entries_of(doc: Doc) -> list[Entry]:
    """In order. There are none if the component has not seen the `Doc`."""
    if RECORD not in doc.spans:
        if version_1_splits(doc.spans.get(CONJUNCTS)) is None:
            return []
        ranges = [(s.offset, s.offset + len(s.text)) for s in sentences_in(doc, True, ())]
        doc.spans[RECORD] = Marks.of(doc, RECORD, version_1_marks(doc.spans[CONJUNCTS], ranges), {})
    if CONJUNCTS in doc.spans:
        Marks.adopt(doc, CONJUNCTS)
    record = Marks.adopt(doc, RECORD)
    if record.parsed is None:
        record.parsed = _parsed(record)
    return record.parsed
