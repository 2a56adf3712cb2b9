"""What is chosen on labelled dev sentences once a reader is trained: how sure it is of a split."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from coord_rank.gold.labelled import LabelledSentence
from coord_rank.gold.list_metrics import matches
from coord_rank.lists.meanings import ASSERTED, READINGS
from coord_rank.lists.tree import tree_of
from coord_rank.readings.reader import Reader, asserted_chance
from coord_rank.readings.soundness import fitted
from coord_rank.spans.finder import SpanFinder

_LEAST_LISTS = 200  # that read as asserted, for a threshold to be chosen on them


def _outcomes(
    reader: Reader, finder: SpanFinder, dev: Sequence[LabelledSentence]
) -> Iterator[tuple[float, float, bool]]:
    """For each labelled joiner that might be split: its two chances, and whether that is sound."""
    dev = [sentence for sentence in dev if len(sentence.words) <= finder.max_tokens]
    for sentence, (found, _, states) in zip(dev, finder.find([s.words for s in dev])):
        if not found or states is None:
            continue
        lists = list(tree_of(found, sentence.words))
        chances = reader.chances(states, lists)
        sound = {match.coordinator: match.is_sound for match in matches(sentence, found)}
        for node, readings, asserted in zip(lists, chances.readings, asserted_chance(chances)):
            if READINGS[readings.argmax()] in ASSERTED:
                labelled = (link.coordinator for link in node.links if link.coordinator in sound)
                yield from ((node.score, asserted, sound[at]) for at in labelled)


def calibrated_reader(
    reader: Reader, finder: SpanFinder, dev: Sequence[LabelledSentence]
) -> Reader:
    """As it was, if dev is too small to tell."""
    outcomes = np.array(list(_outcomes(reader, finder, dev)))
    if len(outcomes) < _LEAST_LISTS:
        return reader
    conjuncts, asserted, sound = outcomes.T
    return replace(reader, soundness=fitted(conjuncts, asserted, sound > 0))
