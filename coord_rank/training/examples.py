"""A training sentence: what each of its sites should answer, and its tags and brackets."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from nltk import Tree

from coord_rank.gold.trees import Annotated
from coord_rank.lists.coordination import Span, is_punctuation
from coord_rank.lists.edges import Edges
from coord_rank.lists.joiners import PAPER_JOINERS, SEPARATORS
from coord_rank.readings.head import Frame
from coord_rank.spans.scores import TYPES, WHOLE_TOKENS
from coord_rank.spans.sites import MAX_CONJUNCT, MAX_GAP, Site, sites
from repro.corpora.penn import category, is_word

_USUAL_CATEGORY = {
    "SQ": "S",
    "SINV": "S",
    "SBARQ": "S",
    "NX": "NML",
    "WHPP": "PP",
    "WHADJP": "ADJP",
}
_TYPE_OF = {"SQ": "S", "SINV": "S", "SBARQ": "S", "WHNP": "NP", "WHADVP": "ADVP"}


class Answer(NamedTuple):
    """Two conjuncts that meet at a site. `type` is one of TYPES, or empty if it is not known."""

    left: Span
    right: Span
    type: str
    probability: float = 1.0


class Target(NamedTuple):
    """A distribution over a site's answers, whose remainder is NONE.

    `closing` is the chance that the site, if it is a separator that joins, is its list's last.
    """

    answers: tuple[Answer, ...] = ()
    closing: float = 0.0


class Meaning(NamedTuple):
    """What the reader should say of a list. What is None teaches nothing."""

    frame: Frame
    readings: Sequence[float] | None  # the chance of each of READINGS
    denied: float | None
    weight: float = 1.0


class Bracket(NamedTuple):
    start: int
    end: int
    category: str

    @property
    def usual_category(self) -> str:
        """One name for what treebanks name variously."""
        return _USUAL_CATEGORY.get(self.category, self.category)


@dataclass(frozen=True)
class Example:
    """`targets` are by the start of their site; a site without one teaches nothing.

    `brackets` run bottom up, and are empty if there is no tree. `teacher_states` has a row a word.
    Gold `from_dependencies` has its own conventions, so the network is told of it.
    """

    words: list[str]
    tags: list[str]
    targets: dict[int, Target]
    brackets: list[Bracket]
    teacher_states: np.ndarray | None = None
    meanings: Sequence[Meaning] = ()
    from_dependencies: bool = False

    def certain_answers(self) -> list[Answer]:
        answers = (answer for target in self.targets.values() for answer in target.answers)
        return [answer for answer in answers if answer.probability == 1]


def _joins_previous(words: Sequence[str], tags: Sequence[str], index: int) -> bool:
    """Whether a token is the hyphen or slash of a compound, or the part that follows it."""

    def is_joint(at: int) -> bool:
        marked = (words[at], tags[at]) in (("-", "HYPH"), ("/", "HYPH"), ("/", "SYM"))
        return at > 0 and marked and words[at - 1][-1].isalnum()

    def is_part(at: int) -> bool:
        return words[at][0].isalnum() and words[at].lower() not in PAPER_JOINERS

    if is_joint(index):
        return words[index - 1].lower() not in PAPER_JOINERS
    return index > 0 and is_joint(index - 1) and is_part(index) and is_part(index - 2)


def _brackets(node: Tree, start: int) -> Iterator[Bracket]:
    """Bottom up, so the last is the node's own."""
    end = start
    for child in node:
        if is_word(child):
            end += 1
        else:
            below = list(_brackets(child, end))
            yield from below
            end = below[-1].end
    yield Bracket(start, end, category(node))


def with_whole_compounds(
    sentence: Annotated, tree: Tree | None = None
) -> tuple[Annotated, list[Bracket]]:
    """The sentence and its brackets in the span models' tokens, where hyphenated words are whole.

    A conjunct that ends inside a compound grows to take all of it.
    """
    words, tags = sentence.words, sentence.tags
    fresh = [not _joins_previous(words, tags, index) for index in range(len(words))]
    place = [count - 1 for count in accumulate(fresh)]
    merged, merged_tags = [""] * sum(fresh), [""] * sum(fresh)
    for index, word in enumerate(words):
        merged[place[index]] += word
        merged_tags[place[index]] = tags[index]

    def moved(span: Span) -> Span:
        return place[span[0]], place[span[1] - 1] + 1

    coordinations = []
    for old in sentence.coordinations:
        spans = tuple(dict.fromkeys(map(moved, old.conjuncts)))
        coordinations.append(replace(old, coordinator=place[old.coordinator], conjuncts=spans))
    alike, marked = ({place[at] for at in found} for found in (sentence.alike, sentence.marked))
    brackets = [Bracket(*moved(b[:2]), b.category) for b in _brackets(tree, 0)] if tree else []
    return Annotated(merged, merged_tags, coordinations, alike, marked), brackets


def _separator_between(words: Sequence[str], left: Span, right: Span) -> int | None:
    gap = range(left[1], right[0])
    if words[right[0] - 1] in SEPARATORS:
        return right[0] - 1
    if len(gap) <= MAX_GAP and all(is_punctuation(words[index]) for index in gap):
        return next((index for index in gap if words[index] in SEPARATORS), None)
    return None


def _gold_targets(sentence: Annotated) -> dict[int, Target]:
    """For each coordinator, and each separator that leads up to one."""
    targets = {}
    for coordination in sentence.coordinations:
        kind = _TYPE_OF.get(coordination.type, coordination.type)
        kind = kind if kind in TYPES else "UCP"
        for left, right in zip(coordination.conjuncts, coordination.conjuncts[1:]):
            separator = _separator_between(sentence.words, left, right)
            if separator is not None and right[1] <= coordination.coordinator:
                targets[separator] = Target((Answer(left, right, kind),))
        targets[coordination.coordinator] = Target((Answer(*coordination.inner, kind),), 1.0)
    return targets


def is_reachable(answer: Answer, site: Site) -> bool:
    """Whether a scorer could give this answer at this site."""
    left, right = answer.left, answer.right
    gaps = site.start - left[1], right[0] - site.end
    lengths = site.left_end - left[0], right[1] - site.right_start
    return all(0 <= gap <= MAX_GAP for gap in gaps) and all(0 < n <= MAX_CONJUNCT for n in lengths)


def gold_example(
    sentence: Annotated, brackets: list[Bracket], joiners: Collection[str]
) -> Example | None:
    """None if a model could not give each of the gold answers."""
    if len(sentence.words) > WHOLE_TOKENS or not all(
        c.has_both_sides for c in sentence.coordinations
    ):
        return None
    found = {site.start: site for site in sites(sentence.words, joiners)}
    targets = _gold_targets(sentence)
    for start, target in targets.items():
        if start not in found or not is_reachable(target.answers[0], found[start]):
            return None
    for start, site in found.items():
        # Dependencies do not tell joined clauses from other parataxis.
        if brackets or site.kind != ";" or ";" not in joiners:
            targets.setdefault(start, Target())
    return Example(sentence.words, sentence.tags, targets, brackets, from_dependencies=not brackets)


def with_own_adverbs(example: Example, joiners: Collection[str]) -> Example:
    """Some treebanks leave the `never` of `left and never came back` outside its conjunct."""
    edges, targets = Edges(example.words), dict(example.targets)
    for site in sites(example.words, joiners):
        target = targets.get(site.start)
        if target and target.answers and (answer := target.answers[0]).type == "VP":
            right = edges.with_own_adverbs(answer.right, site.right_start)
            targets[site.start] = target._replace(answers=(answer._replace(right=right),))
    return replace(example, targets=targets)
