"""The two operations behind every front end: read lines into sentences, and analyse those."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from coord_rank.analysis import Analysis, analysis_of, link_outlines
from coord_rank.lists.coordination import Coordination, Findings
from coord_rank.lists.itemized import with_lists
from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.lists.spelling import model_words, shown_words
from coord_rank.lists.tree import tree_of
from coord_rank.models.loading import LoadedModel
from repro.documents.document import ReadOptions
from repro.runtime import logs
from repro.runtime.batching import chunks
from repro.sources import file_sentences
from repro.text.sentences import Sentence, in_whole_outlines, read_sentences
from repro.text.view import View

log = logs.logger(__name__)

BATCH = 256  # sentences


def _only(joiners: Sequence[str], found: list[Coordination], view: View) -> list[Coordination]:
    """The 2016 system and itemized lists give the papers' joiners, chosen or not."""
    if not (left_out := set(PAPER_JOINERS).difference(joiners)):
        return found
    words = model_words(view.words)
    return [c for c in found if words[c.coordinator].lower() not in left_out]


@dataclass(frozen=True)
class Predictor:
    model: LoadedModel

    def read(
        self,
        lines: Iterable[str],
        document: str | int,
        form: str,
        abbreviations: Sequence[str] = (),
    ) -> Iterator[Sentence]:
        """Lazily, in the tokens that the model was trained on."""
        hyphens = self.model.split_hyphens
        return read_sentences(lines, document, form, hyphens, abbreviations=abbreviations)

    def read_file(self, path: str, options: ReadOptions) -> Iterator[Sentence]:
        """`read` for a file of any form, or a pipe."""
        return file_sentences(path, self.model.split_hyphens, options)

    def analyse(self, batch: Sequence[Sentence]) -> list[Analysis]:
        """One analysis for each sentence, even one that is skipped."""
        reasons = [self._reason_to_skip(sentence) for sentence in batch]
        views = {n: sentence.view for n, sentence in enumerate(batch) if not reasons[n]}
        shown = {n: shown_words(view) for n, view in views.items() if view.ranges}
        found = self.model.find([words for _, words in shown.values()])
        findings = {n: own.shifted(hidden) for (n, (hidden, _)), own in zip(shown.items(), found)}
        analyses = [
            self._analysis(sentence, findings[n])
            if n in findings
            else analysis_of(sentence, [], reasons[n])
            for n, sentence in enumerate(batch)
        ]
        link_outlines(analyses)
        return analyses

    def _analysis(self, sentence: Sentence, findings: Findings) -> Analysis:
        view, reader, readings = sentence.view, self.model.reader, None
        found, syntax, states = with_lists(findings, view)
        found = _only(self.model.joiners, found, view)
        if found and reader and states is not None:
            readings = reader.read(states, list(tree_of(found, model_words(view.words))))
        return analysis_of(sentence, found, None, syntax, readings)

    def stream(self, sentences: Iterable[Sentence]) -> Iterator[Analysis]:
        """`analyse` for any number of sentences."""
        for batch in in_whole_outlines(chunks(sentences, BATCH)):
            yield from self.analyse(batch)

    def _reason_to_skip(self, sentence: Sentence) -> str | None:
        limit = self.model.finder.max_tokens
        if sentence.skipped or len(sentence.ranges) <= limit:
            return sentence.skipped
        reason = f"{len(sentence.ranges)} tokens, over the limit of {limit}"
        place = f"{sentence.document}: skipped the sentence at offset {sentence.offset}"
        log.warning("warning: %s: %s", place, reason)
        return reason
