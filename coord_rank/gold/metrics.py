"""Scores per coordinator (§6.1, §6.2 and Teranishi et al. 2019), and labelled brackets."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING

from nltk import Tree

from coord_rank.lists.coordination import Coordination, Span, is_punctuation
from repro.corpora.penn import PUNCTUATION, category, is_word, tagged
from repro.scores import Counts

if TYPE_CHECKING:
    from coord_rank.gold.trees import Annotated

METRICS: dict[str, Callable[[Coordination], Hashable]] = {
    "inner": lambda c: c.inner,
    "outer": lambda c: (c.conjuncts[0], c.conjuncts[-1]),
    "exact": lambda c: c.conjuncts,
    "whole": lambda c: c.whole,
}


def count(
    predicted: Sequence[Coordination], gold: Sequence[Coordination], metric: str = "inner"
) -> Counts:
    key = METRICS[metric]
    return Counts.of(*({(c.coordinator, key(c)) for c in side} for side in (predicted, gold)))


def trimmed(found: Sequence[Coordination], words: Sequence[str]) -> list[Coordination]:
    """Without the punctuation at each conjunct's edges, which treebanks attach variously."""

    def trim(start: int, end: int) -> Span:
        while end - start > 1 and is_punctuation(words[start]):
            start += 1
        while end - start > 1 and is_punctuation(words[end - 1]):
            end -= 1
        return start, end

    return [replace(c, conjuncts=tuple(trim(*span) for span in c.conjuncts)) for c in found]


def sentence_counts(predicted: Sequence[Coordination], gold: "Annotated") -> dict[str, Counts]:
    """Every measure of one sentence. `alike` and `marked` count only towards recall."""
    expected = gold.coordinations
    counts = {metric: count(predicted, expected, metric) for metric in METRICS}
    ours, theirs = ([c for c in side if c.type == "NP"] for side in (predicted, expected))
    counts["np"] = count(ours, theirs)
    for name, positions, metric in (
        ("alike", gold.alike, "inner"),
        ("marked", gold.marked, "whole"),
    ):
        counts[name] = count(
            [c for c in predicted if c.coordinator in positions],
            [c for c in expected if c.coordinator in positions],
            metric,
        )
    return counts


def corpus_counts(
    predicted: Sequence[Sequence[Coordination]], gold: Sequence["Annotated"]
) -> dict[str, list[Counts]]:
    """Each measure's counts, sentence by sentence."""
    rows = [sentence_counts(p, g) for p, g in zip(predicted, gold, strict=True)]
    return {name: [row[name] for row in rows] for name in rows[0]}


def _brackets(tree: Tree, position: Sequence[int]) -> Counter:
    found: Counter = Counter()

    def visit(node: Tree, start: int) -> int:
        if is_word(node):
            return start + 1
        end = start
        for child in node:
            end = visit(child, end)
        if node is not tree and position[start] < position[end]:
            found[category(node), position[start], position[end]] += 1
        return end

    visit(tree, 0)
    return found


def bracket_counts(predicted: Tree, gold: Tree) -> Counts:
    """Labelled brackets, without the root, the tags and the gold tree's punctuation."""
    position = [0, *accumulate(tag not in PUNCTUATION for _, tag in tagged(gold))]
    ours, theirs = _brackets(predicted, position), _brackets(gold, position)
    return Counts((ours & theirs).total(), ours.total(), theirs.total())


def counts_by_type(
    predicted: Sequence[Sequence[Coordination]], gold: Sequence["Annotated"], metric: str,
    marked_only: bool = False,
) -> dict[str, list[int]]:  # fmt: skip
    """For each gold type, how many were found and how many there are."""
    tally: dict[str, list[int]] = {}
    for found, sentence in zip(predicted, gold, strict=True):
        for expected in sentence.coordinations:
            if expected.coordinator in sentence.marked or not marked_only:
                row = tally.setdefault(expected.type, [0, 0])
                row[0] += count(found, [expected], metric).correct
                row[1] += 1
    return dict(sorted(tally.items(), key=lambda item: (-item[1][1], item[0])))
