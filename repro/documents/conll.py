"""CoNLL's words. The document that offsets index is its sentences' tokens, a sentence a line."""

from collections.abc import Iterable, Iterator

from repro.corpora.conll import parse_conll
from repro.documents.lines import whole_lines
from repro.documents.passage import Passage, spaced_ranges


def conll_sentences(pieces: Iterable[str], name: str) -> Iterator[Passage]:
    offset = 0
    for block in parse_conll(whole_lines(pieces), name):
        if block.rows:
            passage = Passage(" ".join(block.words), offset, tokens=spaced_ranges(block.words))
            yield passage
            offset = passage.end + 1
