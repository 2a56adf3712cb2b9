"""What is chosen on dev once a scorer is trained: the temperature, and the joiners that are on."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from coord_rank.gold.metrics import count, trimmed
from coord_rank.gold.trees import Annotated
from coord_rank.lists.coordination import Coordination
from coord_rank.lists.joiners import PAPER_JOINERS, kind_of
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.scores import Query, Scores
from coord_rank.spans.sites import sites
from repro.scores import Counts

LEAST_PRECISION = 60  # per cent on dev, for a joiner to be on. `but` has about 70.
_LEAST_PREDICTIONS = 5  # of one kind, for its precision to count
_LEAST_OUTCOMES = 100  # for the temperature to be fitted
_SAMPLE = 3000  # sentences, on which the temperature is sought


@dataclass(frozen=True)
class Scored:
    """Gold sentences with the network's scores, which are then decoded in several ways."""

    gold: Sequence[Annotated]
    scores: Sequence[tuple[Query, Scores] | None]

    @classmethod
    def by(cls, finder: SpanFinder, gold: Sequence[Annotated]) -> "Scored":
        queries = [_for_any_joiners(s.words, finder.learned_joiners) for s in gold]
        asked = [n for n, q in enumerate(queries) if q.sites and len(q.words) <= finder.max_tokens]
        scores = dict(zip(asked, finder.scorer.score([queries[n] for n in asked])))
        return cls(gold, [(q, scores[n]) if n in scores else None for n, q in enumerate(queries)])

    def sample(self, size: int) -> "Scored":
        step = 1 + len(self.gold) // size
        return Scored(self.gold[::step], self.scores[::step])

    def predictions(self, finder: SpanFinder) -> list[list[Coordination]]:
        return [
            finder.decode(*_of_joiners(*scored, finder.joiners)).coordinations if scored else []
            for scored in self.scores
        ]


def _for_any_joiners(words: Sequence[str], joiners: Collection[str]) -> Query:
    """With every site that some choice among `joiners` would have."""
    return Query(words, sorted({site for kind in joiners for site in sites(words, [kind])}))


def _of_joiners(query: Query, scores: Scores, joiners: Collection[str]) -> tuple[Query, Scores]:
    """As if the scorer had been asked about these joiners alone."""
    wanted = sites(query.words, joiners)
    rows = [query.sites.index(site) for site in wanted]
    return Query(query.words, wanted), scores.of_sites(rows)


def outcomes(answers: Iterable[tuple[Sequence[Coordination], Annotated]]) -> np.ndarray:
    """A row for each prediction: its score, and whether its two nearest conjuncts are right."""
    rows = []
    for found, gold in answers:
        expected = trimmed(gold.coordinations, gold.words)
        rows += [(c.score, count([c], expected).correct) for c in trimmed(found, gold.words)]
    return np.array(rows).reshape(-1, 2)


def outcomes_of(finder: SpanFinder, parts: Sequence[Scored]) -> np.ndarray:
    return outcomes(answer for part in parts for answer in zip(part.predictions(finder), part.gold))


def reliability(found: np.ndarray) -> list[list[float]]:
    """`outcomes` in ten bins by score, each with its size, sum of scores and right answers."""
    bins = [found[np.minimum(found[:, 0] * 10, 9).astype(int) == n] for n in range(10)]
    return [[len(rows), *rows.sum(axis=0).round(2).tolist()] for rows in bins]


def calibration_error(bins: Sequence[Sequence[float]]) -> float:
    """In points: the mean distance of a bin's score from its share of right answers."""
    total = sum(size for size, _, _ in bins)
    return 100 * sum(abs(scores - right) for _, scores, right in bins) / max(total, 1)


def calibrated(finder: SpanFinder, parts: Sequence[Scored]) -> SpanFinder:
    """At the temperature where the mean score is the share of right answers, if dev can tell."""
    low, high = 0.5, 4.0
    samples = [part.sample(_SAMPLE // len(parts)) for part in parts]
    if len(outcomes_of(finder, samples)) < _LEAST_OUTCOMES:
        return finder
    for _ in range(7):
        middle = (low * high) ** 0.5
        scores, right = outcomes_of(replace(finder, temperature=middle), samples).sum(axis=0)
        low, high = (middle, high) if scores > right else (low, middle)
    return replace(finder, temperature=(low * high) ** 0.5)


def counts_by_joiner(finder: SpanFinder, parts: Sequence[Scored]) -> dict[str, Counts]:
    """Inner conjuncts, with every learned joiner on."""
    finder = finder.with_joiners(finder.learned_joiners)
    rows: dict[str, list[Counts]] = {kind: [] for kind in finder.joiners}
    for part in parts:
        for found, gold in zip(part.predictions(finder), part.gold):
            sides = trimmed(found, gold.words), trimmed(gold.coordinations, gold.words)
            for kind in {kind_of(c.coordinator, gold.words) for side in sides for c in side}:
                ours, theirs = (
                    [c for c in s if kind_of(c.coordinator, gold.words) == kind] for s in sides
                )
                rows[kind].append(count(ours, theirs))
    return {kind: Counts.total(counts) for kind, counts in rows.items()}


def with_precise_joiners(finder: SpanFinder, counts: dict[str, Counts]) -> SpanFinder:
    """The papers' joiners are always on. A kind that dev says too little of stays as it was."""

    def is_on(kind: str) -> bool:
        if counts[kind].predicted < _LEAST_PREDICTIONS:
            return kind in finder.joiners
        return counts[kind].precision >= LEAST_PRECISION

    return finder.with_joiners([*PAPER_JOINERS, *filter(is_on, counts)])
