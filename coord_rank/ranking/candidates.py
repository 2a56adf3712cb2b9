"""Candidates from the chart (§5), and their parser features (§4.3)."""

import heapq
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
from nltk import Tree

from coord_rank.gold.trees import CONJUNCT, COORDINATOR, phrase_kind, without_marks
from coord_rank.lists.coordination import Coordination, Span, is_punctuation
from coord_rank.lists.joiners import coordinator_positions
from coord_rank.pcfg.chart import Chart
from coord_rank.pcfg.parser import MAX_TOKENS, Parser
from coord_rank.ranking.baseline import one_best
from coord_rank.ranking.settings import CandidateSettings
from coord_rank.ranking.symmetry import paths
from repro.corpora.penn import is_word, split_label

MAX_SPANS = 7  # in list mode (§6.2)
_SEPARATORS = {",", ";"}
_Flag = Callable[[int, tuple[Span, Span]], bool]  # of a coordinator and a pair of spans


@dataclass(frozen=True)
class Candidate:
    """The network scores `left` and `right`: the nearest conjuncts or, in list mode, the first and
    the last. `features` is Feats(i, j, l, m)."""

    left: Span
    right: Span
    conjuncts: tuple[Span, ...]
    features: tuple[float, float, float]


@dataclass(frozen=True)
class Parsed:
    """All that the networks need from a sentence's chart. `candidates` are by coordinator, best
    first, and `paths` hold a string of symbols for each word of each scored span."""

    words: list[str]
    tags: list[str]
    baseline: list[Coordination]
    candidates: dict[int, list[Candidate]]
    paths: dict[Span, list[str]]

    def kind(self, span: Span) -> str:
        """The category at the top of the span's subtree."""
        return phrase_kind(self.paths[span][0].removesuffix(" R").rpartition(" ")[2])

    def state(self) -> list[Any]:
        candidates = [
            (k, [list(vars(c).values()) for c in cs]) for k, cs in self.candidates.items()
        ]
        baseline = [astuple(coordination) for coordination in self.baseline]
        return [self.words, self.tags, baseline, candidates, list(self.paths.items())]

    @classmethod
    def restore(cls, state: list[Any]) -> "Parsed":
        def frozen(value: Any) -> Any:
            return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value

        words, tags, baseline, candidates, span_paths = state
        return cls(
            words,
            tags,
            [Coordination(*fields) for fields in frozen(baseline)],
            {k: [Candidate(*fields) for fields in found] for k, found in frozen(candidates)},
            {frozen(span): list(map(sys.intern, found)) for span, found in span_paths},
        )


def scored_pair(coordination: Coordination, mode: str) -> tuple[Span, Span]:
    """The `left` and `right` of the candidate that stands for this coordination."""
    left, right = coordination.inner
    return (coordination.conjuncts[0] if mode == "list" else left), right


def parser_features(scores: Sequence[float], in_best: Sequence[bool]) -> list[tuple]:
    """Feats (§4.3), for descending scores: rank, ratio to the score above, in the 1-best tree."""
    ratios = [1.0] + [b / a if a else 1.0 for a, b in zip(scores, scores[1:])]
    return [(float(rank), ratios[rank], float(in_best[rank])) for rank in range(len(scores))]


def constituents(tree: Tree, start: int = 0) -> set[Span]:
    """The span of every phrase and word in the tree."""
    spans = {(start, start + len(tree.leaves()))}
    for child in () if is_word(tree) else tree:
        spans |= constituents(child, start)
        start += len(child.leaves())
    return spans


class _Spans:
    """The chart's conjunct spans, found by what they stand next to."""

    def __init__(self, chart: Chart, symbols: np.ndarray, span_score: str) -> None:
        self.words = chart.words
        found = chart.span_scores(symbols)
        self.posterior = {span: scores.posterior for span, scores in found.items()}
        self.score = self.posterior
        if span_score == "product":
            self.score = {
                (s, e): x.inside * x.outside * (e - s) ** 2 for (s, e), x in found.items()
            }

    def before(self, position: int) -> list[Span]:
        first = position
        while first > 0 and is_punctuation(self.words[first - 1]):
            first -= 1
        return [span for span in self.score if first <= span[1] <= position]

    def after(self, position: int) -> list[Span]:
        last = position
        while last < len(self.words) and is_punctuation(self.words[last]):
            last += 1
        return [span for span in self.score if position <= span[0] <= last]

    def earlier(self, left: Span, coordinators: Sequence[int]) -> tuple[Span, ...]:
        """The conjuncts of a list that precede `left`, while the chart finds them likely."""
        found: tuple[Span, ...] = ()
        while left[0] > 0 and self.words[left[0] - 1] in _SEPARATORS:
            options = [s for s in self.before(left[0] - 1) if s[0] - 1 not in coordinators]
            if sum(map(self.posterior.__getitem__, options)) <= self.posterior.get(left, 0) / 2:
                break
            left = max(options, key=self.posterior.__getitem__)
            found = (left, *found)
        return found

    def lists(self, lefts: list[Span], coordinators: Sequence[int]) -> Iterator[tuple[Span, ...]]:
        """For each span that can open a list ending in one of `lefts`, its likeliest such list."""
        best: dict[Span, tuple[Span, ...]] = {}
        queue: list[tuple[float, tuple[Span, ...]]] = sorted(
            (-self.posterior[s], (s,)) for s in lefts
        )
        while queue:
            cost, spans = heapq.heappop(queue)
            gap = spans[0][0] - 1
            fresh = best.setdefault(spans[0], spans) is spans and len(spans) < MAX_SPANS - 1
            if fresh and gap > 0 and (self.words[gap] in _SEPARATORS or gap in coordinators):
                for span in self.before(gap):
                    heapq.heappush(queue, (cost * self.posterior[span], (span, *spans)))
        return iter(best.values())


class Extractor:
    def __init__(self, parser: Parser, settings: CandidateSettings) -> None:
        self.parser, self.settings = parser, settings
        marks = [split_label(name)[1] for name in parser.skeleton.symbols]
        self._conjuncts = np.array([CONJUNCT in found for found in marks])
        self._coordinators = np.array([COORDINATOR in found for found in marks])

    def __call__(
        self, words: Sequence[str], tags: Sequence[str], trust_tags: bool = False
    ) -> Parsed:
        coordinators = coordinator_positions(words)
        chart = None
        if coordinators and len(words) <= MAX_TOKENS:
            chart = self.parser.parse(words, tags if trust_tags else None)
        parsed = Parsed(list(words), list(tags), one_best(chart), {}, {})
        if chart is None:
            return parsed
        spans = _Spans(chart, self._conjuncts, self.settings.span_score)
        joiners = list(chart.span_scores(self._coordinators))
        in_best = self._one_best_flag(chart, parsed.baseline)
        for position in coordinators:
            # The coordinator of "A but not B" is both words, and B stands next to it.
            ends = {position + 1} | {end for start, end in joiners if start == position}
            rights = sorted({span for end in ends for span in spans.after(end)})
            found = self._candidates(spans, position, rights, coordinators, in_best)
            if found:
                parsed.candidates[position] = found
            for span in {span for c in found for span in (c.left, c.right)} - parsed.paths.keys():
                parsed.paths[span] = [" ".join(p) for p in paths(self.subtree(chart, span, tags))]
        return parsed

    def _one_best_flag(self, chart: Chart, baseline: Sequence[Coordination]) -> _Flag:
        """§4.3: whether a candidate's spans are in the 1-best tree."""
        if self.settings.in_best == "siblings":
            pairs = {c.coordinator: scored_pair(c, self.settings.mode) for c in baseline}
            return lambda position, pair: pair == pairs.get(position)
        spans = constituents(chart.tree())
        return lambda _, pair: spans.issuperset(pair)

    def _candidates(
        self,
        spans: _Spans,
        position: int,
        rights: list[Span],
        coordinators: list[int],
        in_best: _Flag,
    ) -> list[Candidate]:
        lefts = spans.before(position)
        if self.settings.mode == "list":
            heads = {head[0]: head for head in spans.lists(lefts, coordinators)}
        else:
            heads = {left: (*spans.earlier(left, coordinators), left) for left in lefts}
        scores = {(a, b): spans.score[a] * spans.score[b] for a in heads for b in rights}
        pairs = sorted(scores, key=lambda pair: -scores[pair])[: self.settings.limit]
        features = parser_features(
            [scores[p] for p in pairs], [in_best(position, p) for p in pairs]
        )
        return [Candidate(a, b, (*heads[a], b), f) for (a, b), f in zip(pairs, features)]

    def subtree(self, chart: Chart, span: Span, tags: Sequence[str]) -> Tree:
        """The cell's best conjunct subtree or, as in footnote 3, a parse of the span alone."""
        if tree := chart.subtree(span, self._conjuncts):
            return without_marks(tree)
        words = chart.words[span[0] : span[1]]
        if alone := self.parser.parse(words):
            root = without_marks(alone.tree())
            return root[0] if len(root) == 1 else root
        return Tree("X", [Tree(tag, [word]) for word, tag in zip(words, tags[span[0] :])])
