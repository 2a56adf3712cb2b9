"""A lead-in and its items in a `Doc`, whose layout a pipeline's sentences do not follow."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from coord_rank.logic.outline import outlines_in
from coord_rank.logic.quantifiers import quantifier_in
from repro.text.sentences import Sentence, read_sentences, sentence_of, text_lines
from repro.text.tokens import Range


def led_outlines(
    text: str, split_hyphens: bool, abbreviations: Sequence[str] = ()
) -> Iterator[list[Sentence]]:
    """The sentences of each outline that has a quantifier, as we read them."""
    lines = text_lines(text)
    if len(lines) < 3 or not any(map(quantifier_in, (a + b for a, b in zip(["", *lines], lines)))):
        return
    sentences = list(read_sentences(lines, "", "text", split_hyphens, abbreviations=abbreviations))
    ends = dict(outlines_in(sentences))
    at = 0
    while at < len(sentences):
        outline = sentences[at : ends.get(at, at + 1)]
        if any(quantifier_in(sentence.view.text) for sentence in outline):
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
