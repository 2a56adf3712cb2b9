"""A `Doc`'s analyses as marks, which are all that every one of spaCy's operations keeps.

Each sentence's mark is followed by those of its kept ranges, and of each coordinator with its
conjuncts. Labels are JSON lists. None holds an offset or the user's text, so spaCy's string store,
which never shrinks, does not grow with the input.
"""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

from spacy.tokens import Doc, SpanGroup

from coord_rank.analysis import Analysis, TextSpan, analysis_of, syntax_of
from coord_rank.lists.coordination import Coordination, Span, Syntax
from coord_rank.lists.meanings import ASSERTED
from coord_rank.spacy.marks import Mark, Marks, stored_marks
from repro.errors import InputError
from repro.text.sentences import Sentence, read_sentences, sentence_of, text_lines
from repro.text.tokens import Range

VERSION = 2
CONJUNCTS, RECORD = "conjuncts", "conjuncts_record"  # keys of `doc.spans`
_VERSION_1_JOINER = re.compile(r"\b(?:and/or|and|or|but|nor)\b", re.IGNORECASE)


class Options(NamedTuple):
    split_hyphens: bool = True
    readings: Sequence[str] = ASSERTED
    min_score: float | None = None


class Entry(NamedTuple):
    """One sentence. `keep` indexes its text."""

    analysis: Analysis
    options: Options
    keep: list[Range]


def sentences_in(doc: Doc, split_hyphens: bool, abbreviations: Sequence[str]) -> list[Sentence]:
    """The pipeline's sentences if it has any, in the model's own tokens."""
    if doc.has_annotation("SENT_START"):
        found = (sentence_of(span.text, span.start_char, split_hyphens) for span in doc.sents)
        return [sentence for sentence in found if sentence]
    lines = text_lines(doc.text)
    return list(read_sentences(lines, "", "text", split_hyphens, abbreviations=abbreviations))


def _label(*fields: Any) -> str:
    return json.dumps(fields)


def _marks(entry: Entry) -> Iterator[Mark]:
    analysis, offset = entry.analysis, entry.analysis.offset

    def mark(span: TextSpan, label: str) -> Mark:
        return Mark(offset + span.start_char, offset + span.end_char, label)

    yield Mark(offset, offset + len(analysis.text), _label("sentence", VERSION, *entry.options))
    yield from (Mark(offset + start, offset + end, _label("keep")) for start, end in entry.keep)
    for phrase in analysis.coordinations:
        yield mark(phrase.coordinator, _label("coordinator", phrase.type, phrase.score))
        yield from (mark(conjunct, _label("conjunct")) for conjunct in phrase.conjuncts)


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
        for analysis, _, _ in entries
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

    keep: list[Range] = []
    rows: list[tuple[Span, list[Span], list[Any]]] = []
    for mark in marks[1:]:
        role, *fields = json.loads(mark.label)
        if role == "keep":
            keep.append((mark.start - sentence.offset, mark.end - sentence.offset))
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
    return Entry(analysis_of(sentence, found, None, syntax if fits else None), options, keep)


def _parsed(record: Marks) -> list[Entry]:
    sentences: list[list[Mark]] = []
    for _, mark in stored_marks(record):
        if json.loads(mark.label)[0] == "sentence":
            sentences.append([])
        sentences[-1].append(mark)
    syntax = record.attrs.get("syntax") or [""] * len(sentences)
    text = record.doc.text
    return [_entry(text, marks, packed) for marks, packed in zip(sentences, syntax)]


def _version_1_coordinations(group: SpanGroup) -> Iterator[list[Mark]]:
    """Version 1 kept token numbers in `attrs`. Only its conjuncts have character offsets too, so
    if the tokens have changed, a coordinator is looked for between them."""
    doc, conjuncts = group.doc, dict(stored_marks(group))
    text = doc.text
    for (first, last), spans, kind, score in group.attrs["coordinations"]:
        marks = [conjuncts[start, end]._replace(label=_label("conjunct")) for start, end in spans]
        before = min(max(sum(end <= first for _, end in spans), 1), len(marks) - 1)
        gap = _VERSION_1_JOINER.finditer(text, marks[before - 1].end, marks[before].start)
        words = [word.span() for word in gap]
        place = doc[first:last].start_char, doc[first:last].end_char
        start, end = words[-1] if words and place not in words else place
        yield [Mark(start, end, _label("coordinator", kind, score)), *marks]


def _merged(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _upgrade(doc: Doc) -> None:
    """Version 1 kept no sentences. They are found anew, and joined if a coordination spans two."""
    coordinations = list(_version_1_coordinations(doc.spans[CONJUNCTS]))
    ranges = [(s.offset, s.offset + len(s.text)) for s in sentences_in(doc, True, ())]
    ranges += [(found[1].start, found[-1].end) for found in coordinations]
    label = _label("sentence", VERSION, *Options())
    sentences = [[Mark(start, end, label)] for start, end in _merged(ranges)]
    for found in coordinations:
        index = bisect_right(sentences, found[1].start, key=lambda marks: marks[0].start) - 1
        sentences[index] += found
    doc.spans[RECORD] = Marks.of(doc, RECORD, (m for marks in sentences for m in marks), {})


def version_1_splits(doc: Doc) -> list[str] | None:
    attrs = doc.spans[CONJUNCTS].attrs if CONJUNCTS in doc.spans else {}
    return list(attrs["splits"]) if "splits" in attrs else None


def entries_of(doc: Doc) -> list[Entry]:
    """In order. There are none if the component has not seen the `Doc`."""
    if RECORD not in doc.spans:
        if version_1_splits(doc) is None:
            return []
        _upgrade(doc)
    if CONJUNCTS in doc.spans:
        Marks.adopt(doc, CONJUNCTS)
    record = Marks.adopt(doc, RECORD)
    if record.parsed is None:
        record.parsed = _parsed(record)
    return record.parsed
