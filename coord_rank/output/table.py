"""Analyses as flat rows, for CSV or a DataFrame. Offsets index the document."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from coord_rank.analysis import Analysis, CoordinatedPhrase
from coord_rank.logic.formula import Logic
from coord_rank.output.logic import leaf_rows
from coord_rank.output.render import Expansions, groups_of, one_line
from coord_rank.rewriting.results import Expansion, SimpleSentence
from repro.text.tokens import Range

COLUMNS = (
    *("document", "kind", "text", "score", "reading", "group", "coordinator", "type"),
    *("start", "end", "source", "conjuncts", "sentence_start", "sentence", "page"),
    *("denied", "plain", "path"),
)
HEADER = ",".join(COLUMNS)
Row = dict[str, Any]


def _cell(value: Any) -> Any:
    """A spreadsheet would take text that starts like a formula for one."""
    if value is None or isinstance(value, int | float):
        return value
    text = one_line(value if isinstance(value, str) else json.dumps(value)).strip()
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def as_csv(row: Row) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(map(_cell, row.values()))
    return line.getvalue()


def _distinct(words: Iterable[str | None]) -> str:
    return "|".join(dict.fromkeys(filter(None, words)))


def _placed(offset: int, source: Sequence[Range], conjuncts: Sequence[Range]) -> Row:
    return {
        "start": offset + min((start for start, _ in source), default=0),
        "end": offset + max((end for _, end in source), default=0),
        "source": [(offset + start, offset + end) for start, end in source],
        "conjuncts": [(offset + start, offset + end) for start, end in conjuncts],
    }


def _of_group(phrases: Sequence[CoordinatedPhrase]) -> Row:
    return {
        "group": phrases[0].group,
        "coordinator": _distinct(phrase.coordinator.text for phrase in phrases),
        "type": phrases[0].type,
        "reading": phrases[0].reading,
        "denied": phrases[0].denied,
    }


def _of_rewriting(kind: str, found: SimpleSentence | Expansion, offset: int) -> Row:
    row = {"kind": kind, "text": found.text, "score": found.score, "plain": found.plain}
    return row | _placed(offset, found.source, found.conjuncts)


def _conjuncts(analysis: Analysis) -> Iterator[Row]:
    for phrases in groups_of(analysis).values():
        about = _of_group(phrases) | {"score": min(phrase.score for phrase in phrases)}
        for conjunct in phrases[0].conjuncts:
            ranges = [(conjunct.start_char, conjunct.end_char)]
            row = {"kind": "conjunct", "text": conjunct.text}
            yield row | about | _placed(analysis.offset, ranges, ranges)


def _rows(
    analysis: Analysis,
    splits: Sequence[SimpleSentence] | None,
    expansions: Expansions | None,
    trees: Sequence[Logic] | None,
) -> Iterator[Row]:
    if analysis.skipped:
        yield {"kind": "skipped", "text": analysis.skipped}
        return
    if splits is None and expansions is None and trees is None:
        yield from _conjuncts(analysis)
    readings = _distinct(phrase.reading for phrase in analysis.coordinations)
    for split in splits or ():
        yield _of_rewriting("statement", split, analysis.offset) | {"reading": readings}
    groups = groups_of(analysis)
    for group, phrases in (expansions or {}).items():
        for phrase in phrases:
            yield _of_rewriting("expansion", phrase, analysis.offset) | _of_group(groups[group])
    for leaf, path, denied in leaf_rows(trees or ()):
        yield _of_rewriting("leaf", leaf, analysis.offset) | {"path": path, "denied": denied}


def _tidied(value: Any) -> Any:
    return one_line(value).strip() or None if isinstance(value, str) else value


def as_rows(
    analysis: Analysis,
    splits: Sequence[SimpleSentence] | None = None,
    expansions: Expansions | None = None,
    trees: Sequence[Logic] | None = None,
) -> Iterator[Row]:
    """A row for each split, expansion and leaf or, given none, for each conjunct. Each has all
    the `COLUMNS` in order, with None in an empty cell and text on one line."""
    shared = {"sentence_start": analysis.offset, "sentence": analysis.text, "page": analysis.page}
    for row in _rows(analysis, splits, expansions, trees):
        cells = {name: _tidied(row.get(name, shared.get(name))) for name in COLUMNS}
        yield cells | {"document": analysis.document}
