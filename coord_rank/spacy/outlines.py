"""A lead-in and its items in a `Doc`, whose layout a pipeline's sentences do not follow."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from coord_rank.logic.outline import outlines_in
from coord_rank.logic.quantifiers import quantifier_in
from coord_rank.rewriting.negation import NEGATION
from repro.documents.lines import text_lines
from repro.text.sentences import Sentence, read_sentences, sentence_of
from repro.text.tokens import Range


def _bears_on_its_items(lead_in: str) -> bool:
    """A quantifier gives them a tree, and a negation withholds their own."""
    is_negated = lead_in.rstrip().endswith(":") and NEGATION.search(lead_in)
    return bool(is_negated or quantifier_in(lead_in))


def led_outlines(
    text: str, split_hyphens: bool, abbreviations: Sequence[str] = ()
) -> Iterator[list[Sentence]]:
    """The sentences of each outline whose lead-in bears on its items, as we read them."""
    lines = text_lines(text)
    pairs = (a + b for a, b in zip(["", *lines], lines))
    if len(lines) < 3 or not any(map(_bears_on_its_items, pairs)):
        return
    sentences = list(read_sentences(lines, "", "text", split_hyphens, abbreviations=abbreviations))
    ends = dict(outlines_in(sentences))
    at = 0
    while at < len(sentences):
        outline = sentences[at : ends.get(at, at + 1)]
        if any(_bears_on_its_items(sentence.view.text) for sentence in outline):
            yield outline
        at += len(outline)


def around_outlines(
    text: str, ranges: Sequence[Range], outlines: Sequence[list[Sentence]], split_hyphens: bool
) -> list[Sentence]:
    """The outlines' sentences, and what they leave of the sentences at `ranges`."""
    starts = [outline[0].offset for outline in outlines]
    ends = [outline[-1].offset + len(outline[-1].text) for outline in outlines]
    cuts = sorted({*starts, *ends, *(at for span in ranges for at in span)})
    found = [sentence for outline in outlines for sentence in outline]
    for start, end in zip(cuts, cuts[1:]):
        is_outside = bisect_right(starts, start) == bisect_right(ends, start)
        if is_outside and (sentence := sentence_of(text[start:end], start, split_hyphens)):
            found.append(sentence)
    return sorted(found, key=lambda sentence: sentence.offset)
