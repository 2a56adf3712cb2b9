"""`doc._.logic`. The layout of lists is read from `doc.text`, and so is not stored."""

from bisect import bisect_left

from spacy.tokens import Doc

from coord_rank.analysis import at_position, link_outlines, with_names
from coord_rank.logic.formula import Logic, is_sure, shifted
from coord_rank.spacy.outlines import led_outlines
from coord_rank.spacy.record import entries_of
from repro.text.outline import Position


def logic(doc: Doc) -> list[Logic]:
    if not (entries := entries_of(doc)):
        return []
    analyses = [with_names(entry.analysis, entry.keep) for entry in entries]
    offsets = [analysis.offset for analysis in analyses]
    for outline in led_outlines(doc.text, entries[0].options.split_hyphens):
        first = bisect_left(offsets, outline[0].offset)
        end = bisect_left(offsets, outline[-1].offset + len(outline[-1].text))
        positions = {sentence.offset: sentence.position for sentence in outline}
        for n in range(first, end):  # the component's abbreviations may have moved a break
            position = positions.get(offsets[n]) or Position(0, opens_block=False)
            analyses[n] = at_position(analyses[n], position._replace(following=end - n - 1))
    link_outlines(analyses)
    return [
        shifted(tree, analysis.offset)
        for analysis, entry in zip(analyses, entries)
        for tree in analysis.logic
        if is_sure(tree, entry.options.min_score)
    ]
