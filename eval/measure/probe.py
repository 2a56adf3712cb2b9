"""Why S_conj gains little: how much its features decide, and which arcs it is asked about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bist_conj import greedy
from bist_conj.annotator import Annotator, tagged
from bist_conj.architecture import CONJ
from bist_conj.frozen import FrozenNetwork
from bist_conj.metrics import scored_arcs
from repro.corpora.conll import ConllSentence


def _changed_without_features(annotator: Annotator, gold: Sequence[ConllSentence]) -> Counter[str]:
    """The scored arcs whose head or label changes when the six features' weights are zero."""
    state = annotator.network.state()
    zeroed = {"conj.features": np.zeros_like(state["weights"]["conj.features"])}
    without = FrozenNetwork.restore(state | {"weights": state["weights"] | zeroed})
    before, after = annotator.annotate(gold), replace(annotator, network=without).annotate(gold)
    counts: Counter[str] = Counter()
    for first, second, truth in zip(before, after, gold):
        arcs = scored_arcs(first, truth)
        counts.update(arcs=len(arcs), changed=len(arcs - scored_arcs(second, truth)))
    return counts


def _missed_arcs(annotator: Annotator, gold: Sequence[ConllSentence]) -> Counter[str]:
    """The gold conj arcs that the parser missed, and for how many of them S_conj ever had the
    gold head as s1 and the modifier as s0."""
    inputs = [tagged(sentence, annotator.tag_column) for sentence in gold]
    counts: Counter[str] = Counter()
    for truth, (arcs, asked) in zip(gold, greedy.parse_with_pairs(annotator.network, inputs)):
        for word, head, label in scored_arcs(truth, truth):
            if label != CONJ:
                continue
            counts["conj"] += 1
            if (arcs.heads[word], arcs.labels[word]) != (head, CONJ):
                error = "wrong head" if arcs.labels[word] == CONJ else "other label"
                counts[error] += 1
                counts[f"{error}, asked"] += (head - 1, word) in asked
    return counts


def probe(annotator: Annotator, gold: Sequence[ConllSentence]) -> dict[str, int]:
    short = [sentence for sentence in gold if len(sentence) <= greedy.MAX_TOKENS]
    return {**_changed_without_features(annotator, short), **_missed_arcs(annotator, short)}
