"""The two operations behind every front end: read lines into sentences, and analyse those."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from coord_rank.analysis import Analysis, analysis_of
from coord_rank.lists.coordination import Coordination, Findings
from coord_rank.lists.itemized import with_lists
from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.lists.spelling import model_words
from coord_rank.models.loading import System
from repro.documents.document import ReadOptions
from repro.runtime import logs
from repro.runtime.batching import chunks
from repro.sources import file_sentences
from repro.text.sentences import Sentence, marker_length, read_sentences
from repro.text.view import View

log = logs.logger(__name__)

BATCH = 256  # sentences


def _marker_tokens(view: View) -> int:
    """A bullet or an item's number is no part of any conjunct, so a model does not see it."""
    length = marker_length(view.text)
    return sum(end < length for _, end in view.ranges[:-1]) if length else 0


def _only(joiners: Sequence[str], found: list[Coordination], view: View) -> list[Coordination]:
    """The 2016 system and itemized lists give the papers' joiners, chosen or not."""
    if not (left_out := set(PAPER_JOINERS).difference(joiners)):
        return found
    words = model_words(view.words)
    return [c for c in found if words[c.coordinator].lower() not in left_out]


def _located(
    sentence: Sentence, findings: Findings, hidden: int, joiners: Sequence[str]
) -> Analysis:
    """`findings` are of the sentence's tokens after the first `hidden`."""
    found, syntax = findings
    if hidden:
        found = [coordination.shifted(hidden) for coordination in found]
        syntax = syntax and syntax.shifted(hidden)
    found, syntax = with_lists(Findings(found, syntax), sentence.view)
    return analysis_of(sentence, _only(joiners, found, sentence.view), None, syntax)


@dataclass(frozen=True)
class Predictor:
    system: System

    def read(
        self,
        lines: Iterable[str],
        document: str | int,
        form: str,
        abbreviations: Sequence[str] = (),
    ) -> Iterator[Sentence]:
        """Lazily, in the tokens that the model was trained on."""
        hyphens = self.system.split_hyphens
        return read_sentences(lines, document, form, hyphens, abbreviations=abbreviations)

    def read_file(self, path: str, options: ReadOptions) -> Iterator[Sentence]:
        """`read` for a file of any form, or a pipe."""
        return file_sentences(path, self.system.split_hyphens, options)

    def analyse(self, batch: Sequence[Sentence]) -> list[Analysis]:
        """One analysis for each sentence, even one that is skipped."""
        reasons = [self._reason_to_skip(sentence) for sentence in batch]
        views = {n: sentence.view for n, sentence in enumerate(batch) if not reasons[n]}
        hidden = {n: _marker_tokens(view) for n, view in views.items()}
        shown = {n: view.words[hidden[n] :] for n, view in views.items() if view.ranges}
        findings = dict(zip(shown, self.system.find(list(map(model_words, shown.values())))))
        return [
            _located(sentence, findings[n], hidden[n], self.system.joiners)
            if n in findings
            else analysis_of(sentence, [], reasons[n])
            for n, sentence in enumerate(batch)
        ]

    def stream(self, sentences: Iterable[Sentence]) -> Iterator[Analysis]:
        """`analyse` for any number of sentences."""
        for batch in chunks(sentences, BATCH):
            yield from self.analyse(batch)

    def _reason_to_skip(self, sentence: Sentence) -> str | None:
        limit = self.system.finder.max_tokens
        if sentence.skipped or len(sentence.ranges) <= limit:
            return sentence.skipped
        reason = f"{len(sentence.ranges)} tokens, over the limit of {limit}"
        place = f"{sentence.document}: skipped the sentence at offset {sentence.offset}"
        log.warning("warning: %s: %s", place, reason)
        return reason
