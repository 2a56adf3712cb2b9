"""A training example from a sentence with labelled lists."""

from collections.abc import Collection, Mapping
from itertools import pairwise

from coord_rank.gold.labelled import LabelledList, LabelledSentence
from coord_rank.lists.coordination import Coordination
from coord_rank.lists.joiners import SEPARATORS
from coord_rank.lists.meanings import READINGS
from coord_rank.readings.head import Frame
from coord_rank.spans.sites import Site, sites
from coord_rank.training.examples import Answer, Example, Meaning, Target, is_reachable

_DOUBTFUL_WEIGHT = 0.5


def _meaning(found: LabelledList) -> Meaning:
    readings = [float(reading == found.reading) for reading in READINGS] if found.reading else None
    denied = None if found.denied is None else float(found.denied)
    weight = _DOUBTFUL_WEIGHT if found.doubtful else 1.0
    return Meaning(Frame.of(found.coordination), readings, denied, weight)


def _separator_targets(found: Coordination, site_at: Mapping[int, Site]) -> dict[int, Target]:
    """For the separator between each two conjuncts that lead up to the coordinator."""
    targets = {}
    for left, right in pairwise(found.conjuncts):
        between = [site_at[at] for at in range(left[1], right[0]) if at in site_at]
        has_no_word = all(site.kind in SEPARATORS for site in between)
        if between and has_no_word and right[1] <= found.coordinator:
            targets[between[0].start] = Target((Answer(left, right, ""),))
    return targets


def labelled_example(sentence: LabelledSentence, joiners: Collection[str]) -> Example:
    """A joiner with no label teaches nothing, and nor does a separator that may lead up to it."""
    site_at = {site.start: site for site in sites(sentence.words, joiners)}
    targets = dict.fromkeys(sentence.idle, Target())
    found = [labelled.coordination for labelled in sentence.lists]
    for coordination in found:
        targets |= _separator_targets(coordination, site_at)
    targets |= {c.coordinator: Target((Answer(*c.inner, ""),), 1.0) for c in found}

    leads_to_label = False
    for site in reversed(site_at.values()):
        if site.kind not in SEPARATORS or site.start in targets:
            leads_to_label = site.start in targets
        elif leads_to_label:
            targets[site.start] = Target()
    reachable = {
        start: target
        for start, target in targets.items()
        if start in site_at and all(is_reachable(a, site_at[start]) for a in target.answers)
    }
    meanings = [_meaning(labelled) for labelled in sentence.lists]
    return Example(sentence.words, [""] * len(sentence.words), reachable, [], meanings=meanings)
