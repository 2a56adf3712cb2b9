"""What earlier versions stored in a `Doc`, as today's marks.

Version 2 lacks only the marks of readings, which are then asked of the default model's reader.
Version 1 has no record of marks at all.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from spacy.tokens import SpanGroup

from coord_rank.spacy.marks import Mark, stored_marks
from repro.text.tokens import Range

_JOINER = re.compile(r"\b(?:and/or|and|or|but|nor)\b", re.IGNORECASE)
_SENTENCE = json.dumps(["sentence", 2, True, ["each", "respectively"], 0.0])


def version_1_splits(conjuncts: SpanGroup | None) -> list[str] | None:
    """The splits as they were stored, or None for a later version."""
    attrs = {} if conjuncts is None else conjuncts.attrs
    return list(attrs["splits"]) if "splits" in attrs else None


def _version_1_coordinations(group: SpanGroup) -> Iterator[list[Mark]]:
    """Version 1 kept token numbers in `attrs`. Only its conjuncts have character offsets too, so
    if the tokens have changed, a coordinator is looked for between them."""
    doc, conjuncts = group.doc, dict(stored_marks(group))
    text = doc.text
    for (first, last), spans, kind, score in group.attrs["coordinations"]:
        marks = [
            conjuncts[start, end]._replace(label=json.dumps(["conjunct"])) for start, end in spans
        ]
        before = min(max(sum(end <= first for _, end in spans), 1), len(marks) - 1)
        gap = _JOINER.finditer(text, marks[before - 1].end, marks[before].start)
        words = [word.span() for word in gap]
        place = doc[first:last].start_char, doc[first:last].end_char
        start, end = words[-1] if words and place not in words else place
        yield [Mark(start, end, json.dumps(["coordinator", kind, score])), *marks]


def _merged(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def version_1_marks(conjuncts: SpanGroup, ranges: Iterable[Range]) -> list[Mark]:
    """It kept no sentences. Their `ranges` are joined if a coordination spans two."""
    coordinations = list(_version_1_coordinations(conjuncts))
    spanned = [(found[1].start, found[-1].end) for found in coordinations]
    sentences = [[Mark(start, end, _SENTENCE)] for start, end in _merged([*ranges, *spanned])]
    for found in coordinations:
        index = bisect_right(sentences, found[1].start, key=lambda marks: marks[0].start) - 1
        sentences[index] += found
    return [mark for marks in sentences for mark in marks]
