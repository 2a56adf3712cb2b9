"""What the command writes for each sentence, and around them all."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from coord_rank.analysis import Analysis, link_outlines, term_ranges, with_names
from coord_rank.lists.terms import Terms
from coord_rank.logic.formula import Logic, is_sure
from coord_rank.output import page, table
from coord_rank.output.json_lines import as_json
from coord_rank.output.render import Expansions, as_brackets, as_lines, groups_of
from coord_rank.rewriting.results import SimpleSentence

FORMATS = ("brackets", "jsonl", "csv", "html")
SUFFIXES = {
    ".txt": "brackets",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
}
# How a file of ours starts. Brackets cannot be told from anyone's text.
SIGNATURES = ('{"document": ', "document,kind,text,", page.OPENING.partition("<style>")[0])


class Written(NamedTuple):
    """One sentence's lines, each with its line end."""

    document: str | int
    text: str


@dataclass(frozen=True)
class Output:
    """Sentences are split if there are `readings` to split. `titled` pages name each document."""

    format: str
    readings: tuple[str, ...] | None = None
    expand: bool = False
    min_score: float | None = None
    terminal: bool = False
    colour: bool = False
    titled: bool = False
    keep: Terms = Terms()
    logic: bool = False

    @property
    def needs_readings(self) -> bool:
        is_rewritten = self.readings is not None or self.expand or self.logic
        return self.format != "brackets" or is_rewritten or bool(self.keep)

    def _splits(self, analysis: Analysis) -> list[SimpleSentence] | None:
        if self.readings is None:
            return None
        if not analysis.tokens:
            return []
        kept = term_ranges(analysis, self.keep)
        return analysis.split(readings=self.readings, keep=kept, min_score=self.min_score)

    def _expansions(self, analysis: Analysis) -> Expansions | None:
        if not self.expand:
            return None
        return {
            group: [one for one in phrases[0].expansions if one.score >= (self.min_score or 0)]
            for group, phrases in groups_of(analysis).items()
        }

    def with_terms(self, analyses: Iterable[Analysis]) -> list[Analysis]:
        """A list that would cut one of the terms to `keep` reads `name`. A lead-in must come with
        its items."""
        named = [with_names(analysis, term_ranges(analysis, self.keep)) for analysis in analyses]
        link_outlines(named)
        return named

    def _trees(self, analysis: Analysis) -> list[Logic] | None:
        return [t for t in analysis.logic if is_sure(t, self.min_score)] if self.logic else None

    def rows(self, analysis: Analysis) -> Iterator[table.Row]:
        """The CSV's rows, with their values not yet made into text."""
        splits, expansions = self._splits(analysis), self._expansions(analysis)
        return table.as_rows(analysis, splits, expansions, self._trees(analysis))

    def _lines(self, analysis: Analysis) -> list[str]:
        if self.format == "csv":
            return list(map(table.as_csv, self.rows(analysis)))
        splits, expansions = self._splits(analysis), self._expansions(analysis)
        trees = self._trees(analysis)
        if self.format == "jsonl":
            return [as_json(analysis, splits, expansions, trees)]
        if self.format == "html":
            return [page.as_html(analysis, splits, expansions, trees)]
        if splits is None and expansions is None and trees is None:
            return [as_brackets(analysis, self.colour)] if analysis.text else []
        return as_lines(splits, expansions, trees)

    def write(self, analyses: Iterable[Analysis]) -> list[Written]:
        return [
            Written(analysis.document, "".join(f"{line}\n" for line in self._lines(analysis)))
            for analysis in self.with_terms(analyses)
        ]

    def whole(self, batches: Iterable[list[Written]]) -> Iterator[str]:
        """All the output, in a piece for each batch."""
        if self.format == "html":
            yield from self._page(batches)
            return
        if self.format == "csv":  # Excel reads a file as UTF-8 only if it has the mark
            yield ("" if self.terminal else "\ufeff") + table.HEADER + "\n"
        for batch in batches:
            yield "".join(written.text for written in batch)

    def _page(self, batches: Iterable[list[Written]]) -> Iterator[str]:
        previous: Written | None = None
        for batch in batches:
            parts = [] if previous else [page.OPENING + "\n"]
            for written in batch:
                if self.titled and not (previous and previous.document == written.document):
                    parts.append(page.heading(written.document) + "\n")
                parts.append(written.text)
                previous = written
            yield "".join(parts)
        if previous:
            yield page.CLOSING + "\n"
