"""From a scorer's arrays to the pairs of conjuncts that are worth decoding."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from coord_rank.lists.coordination import Span
from coord_rank.lists.edges import Edges
from coord_rank.spans.scores import HOPELESS, TYPES, Query, Scores

_LEAST_RUNNER_UP = 0.02  # the probability that a pair needs, to stand in for an unsound best one


class Pair(NamedTuple):
    """Two conjuncts that meet at a site, with their log odds against NONE."""

    left: Span
    right: Span
    odds: float
    probability: float
    type: str


def _merged(pairs: Sequence[Pair]) -> list[Pair]:
    """Pairs that repair has made the same add up their chances. The best one comes first."""
    found: dict[tuple[Span, Span], Pair] = {}
    for pair in pairs:
        if better := found.get((pair.left, pair.right)):
            odds = float(np.logaddexp(better.odds, pair.odds))
            pair = better._replace(odds=odds, probability=better.probability + pair.probability)
        found[pair.left, pair.right] = pair
    return list(found.values())


def site_pairs(query: Query, scores: Scores, temperature: float) -> list[list[Pair]]:
    """Each site's pairs that are not hopeless, with their conjuncts repaired.

    No conjunct is empty or a connective, or holds a bracket or quote without its partner.
    """
    edges = Edges(query.words)

    @cache
    def repaired(start: int, end: int, earliest: int, latest: int) -> Span | None:
        span = edges.balanced((start, end), (earliest, latest)) if start < end else None
        return None if not span or edges.is_connective(span) else span

    rows, ranks = np.nonzero(scores.odds > HOPELESS)
    order = np.argsort(-scores.odds[rows, ranks], kind="stable")
    cells = rows[order], ranks[order]
    columns = scores.boundaries, scores.odds, scores.probabilities(temperature), scores.types
    found: list[list[Pair]] = [[] for _ in query.sites]
    best_is_sound: dict[int, bool] = {}
    for row, (i, j, k, m), odds, probability, kind in zip(
        cells[0].tolist(), *(column[cells].tolist() for column in columns)
    ):
        site = query.sites[row]
        left, right = repaired(i, j, 0, site.start), repaired(k, m, site.end, len(query.words))
        best_is_sound.setdefault(row, bool(left and right))
        if left and right and (best_is_sound[row] or probability >= _LEAST_RUNNER_UP):
            found[row].append(Pair(left, right, odds, probability, TYPES[kind]))
    return list(map(_merged, found))
