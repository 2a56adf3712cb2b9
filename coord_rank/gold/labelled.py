"""Labelled lists from JSON Lines records, such as the product's own output after correction."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from coord_rank.lists.coordination import Coordination, Span
from coord_rank.lists.joiners import JOINERS, coordinators
from coord_rank.lists.meanings import READINGS
from coord_rank.lists.spelling import shown_words
from repro.errors import InputError
from repro.runtime.files import read_lines
from repro.text.sentences import sentence_of
from repro.text.tokens import Range

NO_LIST = "none"  # the reading of a word that joins nothing


class LabelledList(NamedTuple):
    """One joiner's list. What the record leaves unsaid is None, and the type is always empty."""

    coordination: Coordination
    reading: str | None
    denied: bool | None
    doubtful: bool = False


@dataclass(frozen=True)
class LabelledSentence:
    """`words` are as a model sees them, and `idle` has the positions of those that join nothing."""

    words: list[str]
    lists: list[LabelledList]
    idle: frozenset[int] = frozenset()


def _characters(span: Any, text: str) -> Range:
    start, end = (
        span.get(k) if isinstance(span, dict) else None for k in ("start_char", "end_char")
    )
    if type(start) is not int or type(end) is not int:
        raise ValueError("a span needs whole numbers under start_char and end_char")
    if not 0 <= start < end <= len(text):
        raise ValueError(f"{start}:{end} is not a span of the text's {len(text)} characters")
    if span.get("text", text[start:end]) != text[start:end]:
        raise ValueError(f"the characters {start}:{end} are not the span's own text")
    return start, end


def _tokens(span: Any, text: str, ranges: Sequence[Range]) -> Span:
    """A span may end at a mark inside a token, as in `a/b`, and then takes all of the token."""
    start, end = _characters(span, text)
    inside = [n for n, (first, last) in enumerate(ranges) if first < end and start < last]
    if not inside:
        raise ValueError(f"the characters {start}:{end} hold no word")
    for edge, (first, last) in ((start, ranges[inside[0]]), (end, ranges[inside[-1]])):
        if first < edge < last and text[edge - 1 : edge + 1].isalnum():
            raise ValueError(f"the span {start}:{end} cuts a word in two")
    return inside[0], inside[-1] + 1


def _reading(entry: dict[str, Any]) -> str | None:
    reading = entry.get("reading")
    reading = reading.strip().lower() if isinstance(reading, str) else reading
    if reading not in (None, NO_LIST, *READINGS):
        raise ValueError(f"a reading is one of {', '.join(READINGS)} or {NO_LIST}")
    return reading


def _flag(entry: dict[str, Any], name: str) -> bool | None:
    if not isinstance(entry.get(name), bool | None):
        raise ValueError(f"{name} is true or false")
    return entry.get(name)


def _coordination(joiner: Span, conjuncts: Sequence[Span]) -> Coordination:
    if any(before[1] > after[0] for before, after in pairwise(conjuncts)):
        raise ValueError("conjuncts must be in order, and must not overlap")
    if not any(
        left[1] <= joiner[0] and joiner[1] <= right[0] for left, right in pairwise(conjuncts)
    ):
        raise ValueError("a coordinator must stand between two of its conjuncts")
    return Coordination(joiner[0], tuple(conjuncts), "", width=joiner[1] - joiner[0])


def labelled_sentence(record: Any) -> LabelledSentence | None:
    """None if the record has no word. A bad one raises ValueError."""
    if not isinstance(record, dict) or not isinstance(text := record.get("text"), str):
        raise ValueError('expected an object with a string under "text"')
    entries = record.get("coordinations")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ValueError('expected a list of objects under "coordinations"')
    sentence = sentence_of(text, 0, split_hyphens=False)
    if sentence is None or sentence.skipped or not sentence.ranges:
        return None
    hidden, words = shown_words(sentence.view)
    ranges = [(a + sentence.offset, b + sentence.offset) for a, b in sentence.ranges[hidden:]]
    joiners = {(found.start, found.end) for found in coordinators(words, JOINERS)}
    lists, idle = [], set()
    for entry in entries:
        joiner, reading = _tokens(entry.get("coordinator"), text, ranges), _reading(entry)
        if reading == NO_LIST:
            idle.add(joiner[0])
            continue
        if joiner not in joiners:
            raise ValueError(f"a coordinator is one of {' '.join(map(repr, JOINERS))}")
        if not isinstance(entry.get("conjuncts"), list):
            raise ValueError('expected a list under "conjuncts"')
        found = _coordination(joiner, [_tokens(span, text, ranges) for span in entry["conjuncts"]])
        marks = _flag(entry, "denied"), bool(_flag(entry, "doubtful"))
        lists.append(LabelledList(found, reading, *marks))
    return LabelledSentence(words, lists, frozenset(idle))


def read_labelled(path: Path, encoding: str = "utf-8") -> Iterator[LabelledSentence]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(f"{path}:{number}: not a line of JSON") from None
        try:
            sentence = labelled_sentence(record)
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from None
        if sentence:
            yield sentence
