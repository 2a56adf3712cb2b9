"""`coord_rank`'s JSON Lines, read as lists over the parser's own tokens.

The two may cut the text into other tokens and sentences, so a place in it is counted in characters,
less spaces and invisible ones.
"""

import json
import unicodedata
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import index
from pathlib import Path
from typing import Any, NamedTuple

from bist_conj.constraints import Conjuncts, nest
from bist_conj.greedy import MAX_TOKENS
from repro.corpora.conll import ConllSentence
from repro.errors import InputError
from repro.runtime.files import read_lines
from repro.text.sentences import Sentence
from repro.text.tokens import Range

MIN_SCORE = 0.2  # chosen on EWT dev
_NOT_A_RECORD = "not a record of coord_rank's; make the file with its --format jsonl"
_NOT_ANALYSES = "expected the list that coord_rank's predict returns, or its items' records"
_ANOTHER_TEXT = "run coord_rank on the same input"


@dataclass(frozen=True)
class TextSentence(ConllSentence):
    """A sentence that was cut from text, and remembers how it was typed."""

    typed: Sentence | None = None


class Selection(NamedTuple):
    """The lists that a sentence's tree is to keep, and how many others there were."""

    kept: list[Conjuncts]
    doubtful: int
    unfit: int


@dataclass
class Tally:
    kept: int = 0
    doubtful: int = 0
    unfit: int = 0

    def add(self, selection: Selection) -> None:
        self.kept += len(selection.kept)
        self.doubtful += selection.doubtful
        self.unfit += selection.unfit

    def __str__(self) -> str:
        return (
            f"Lists: kept {self.kept}; passed over {self.doubtful} that are doubtful "
            f"and {self.unfit} that fit no tree"
        )


class _List(NamedTuple):
    conjuncts: tuple[Range, ...]
    score: float


def _visible(text: str) -> tuple[str, list[int]]:
    """The characters that count, and how many of them come before each place in the text."""
    parts = [
        "" if c.isspace() or unicodedata.category(c) == "Cf" else unicodedata.normalize("NFD", c)
        for c in text
    ]
    return "".join(parts), [0, *accumulate(map(len, parts))]


def _lists_of(record: Any) -> list[_List]:
    """The coordinators of one list give the same conjuncts, and it is as sure as the least sure.
    Raises LookupError, TypeError or ValueError for what is not a record."""
    scores: dict[tuple[Range, ...], float] = {}
    for found in record["coordinations"]:
        conjuncts = tuple((span["start_char"], span["end_char"]) for span in found["conjuncts"])
        for start, end in conjuncts:
            if not 0 <= index(start) < index(end) <= len(record["text"]):
                raise ValueError
        score = float(found.get("score", 1))
        scores[conjuncts] = min(score, scores.get(conjuncts, score))
    return [_List(*item) for item in scores.items()]


def _words_in(conjunct: Range, tokens: Sequence[Range]) -> range:
    """Empty if one of the conjunct's edges cuts a token."""
    start, end = conjunct
    first, stop = bisect_left(tokens, (start,)), bisect_left(tokens, (end,))
    is_cut = (first and tokens[first - 1][1] > start) or (stop and tokens[stop - 1][1] > end)
    return range(0) if is_cut else range(first, stop)


def _is_list(conjuncts: Conjuncts) -> bool:
    in_order = all(before.stop <= after.start for before, after in pairwise(conjuncts))
    return len(conjuncts) > 1 and all(conjuncts) and in_order


def _file_records(path: str | Path) -> Iterator[tuple[str, Any]]:
    number = 0
    try:
        for number, line in enumerate(read_lines(path), 1):
            if line.strip():
                yield f"{path}:{number}", json.loads(line.removeprefix("\ufeff"))
    except InputError:  # its advice is for the text, whose encoding can be named
        raise InputError(f"{path}:{number + 1}: not UTF-8, as coord_rank wrote it") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}:{number}: {_NOT_A_RECORD}") from None


class GivenLists:
    """Reads records as far as the sentences that it is asked about, which must come in order."""

    def __init__(self, source: str | Path | Iterable[Any], min_score: float) -> None:
        """`source` is a file, or records, or objects whose `to_dict` gives one."""
        if not 0 <= min_score <= 1:
            raise ValueError(f"min_score must be from 0 to 1, not {min_score}")
        if isinstance(source, str | Path):
            self._place, self._records = str(source), _file_records(source)
            self._not_a_record = _NOT_A_RECORD
        else:
            if not isinstance(source, Iterable):
                raise TypeError(f"conjuncts: {_NOT_ANALYSES}")
            self._place, self._not_a_record = "conjuncts", _NOT_ANALYSES
            self._records = ((f"conjuncts[{n}]", record) for n, record in enumerate(source))
        self.min_score, self.tally = min_score, Tally()
        self._matched = 0  # characters of the whole text
        self._unmatched = ""  # the rest of the last record's
        self._lists: deque[_List] = deque()  # in the order in which they start

    def _read_on(self) -> bool:
        """Sees that there is a character to match, unless the records are at an end."""
        while not self._unmatched:
            if (following := next(self._records, None)) is None:
                return False
            self._place, record = following
            record = record.to_dict() if hasattr(record, "to_dict") else record
            try:
                lists = _lists_of(record)
                self._unmatched, before = _visible(record["text"])
            except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
                raise InputError(f"{self._place}: {self._not_a_record}") from None
            places = [self._matched + count for count in before]
            self._lists += sorted(
                _List(tuple((places[start], places[end]) for start, end in conjuncts), score)
                for conjuncts, score in lists
                if conjuncts
            )
        return True

    def _match(self, characters: str, place: str) -> None:
        while characters:
            if not self._read_on():
                raise InputError(f"{self._place}: ends before {place}; {_ANOTHER_TEXT}")
            size = min(len(characters), len(self._unmatched))
            if characters[:size] != self._unmatched[:size]:
                raise InputError(f"{self._place}: differs from {place}; {_ANOTHER_TEXT}")
            characters, self._unmatched = characters[size:], self._unmatched[size:]
            self._matched += size

    def select(self, sentence: ConllSentence) -> Selection:
        """The next sentence's lists. Of two that cross, the surer is kept."""
        typed = getattr(sentence, "typed", None) or Sentence.of_tokens(sentence.words)
        characters, before = _visible(typed.text)
        places = [self._matched + count for count in before]
        self._match(characters, sentence.place())
        found = []
        while self._lists and self._lists[0].conjuncts[0][0] < self._matched:
            found.append(self._lists.popleft())

        tokens = [(places[start], places[end]) for start, end in typed.ranges]
        sure = [one for one in found if one.score >= self.min_score]
        kept: list[Conjuncts] = []
        for spans, _ in sorted(sure, key=lambda one: -one.score):
            conjuncts = [_words_in(span, tokens) for span in spans]
            fits = len(tokens) <= MAX_TOKENS and spans[-1][1] <= self._matched
            if fits and _is_list(conjuncts) and all(nest(conjuncts, other) for other in kept):
                kept.append(conjuncts)
        selection = Selection(kept, len(found) - len(sure), len(sure) - len(kept))
        self.tally.add(selection)
        return selection

    def finish(self) -> None:
        """Refuses records that go on after the last sentence."""
        if self._read_on():
            raise InputError(f"{self._place}: goes on after the text has ended; {_ANOTHER_TEXT}")
