"""A sentence's tags and phrases, from a scorer's chart."""

from collections.abc import Iterable, Sequence

import numpy as np

from coord_rank.lists.coordination import Coordination, Span, Syntax
from coord_rank.spans.pairs import Pair
from coord_rank.spans.scores import CATEGORIES, TAGS, SyntaxScores
from coord_rank.spans.sites import Site

_LEAST_ALTERNATIVE = 0.001


def likely_phrases(scores: SyntaxScores) -> list[Span]:
    """The spans that are likelier to be phrases than not, best first."""
    starts, ends = np.nonzero(np.triu(scores.phrase_odds > 0, 1))
    order = np.argsort(-scores.phrase_odds[starts, ends], kind="stable")
    return list(zip(starts[order].tolist(), ends[order].tolist()))


def without_crossing(spans: Iterable[Span]) -> list[Span]:
    """Each span that crosses none of those kept before it."""
    kept: list[Span] = []
    furthest_end: dict[int, int] = {}  # of the kept spans that start at a boundary
    earliest_start: dict[int, int] = {}  # of those that end at one
    for start, end in dict.fromkeys(spans):
        if not any(
            furthest_end.get(at, end) > end or earliest_start.get(at, start) < start
            for at in range(start + 1, end)
        ):
            kept.append((start, end))
            furthest_end[start] = max(furthest_end.get(start, end), end)
            earliest_start[end] = min(earliest_start.get(end, start), start)
    return kept


def alternatives(sites: Sequence[Site], pairs: Sequence[Sequence[Pair]]) -> list[Coordination]:
    return [
        Coordination(site.start, (p.left, p.right), p.type, p.probability, site.end - site.start)
        for site, found in zip(sites, pairs)
        for p in found
        if p.probability >= _LEAST_ALTERNATIVE
    ]


def syntax_of(
    scores: SyntaxScores, found: Sequence[Coordination], others: Sequence[Coordination]
) -> Syntax:
    """The conjuncts that were `found` and their whole phrases are phrases, whatever the chart says.

    Where the chart has no phrase, they take their coordination's type as their category.
    """
    types = {span: c.type for c in found for span in (c.whole, *c.conjuncts)}
    likely = likely_phrases(scores)
    categories = types | {span: CATEGORIES[scores.categories[span]] for span in likely}
    phrases = {span: categories[span] for span in without_crossing([*types, *likely])}
    return Syntax(tuple(TAGS[tag] for tag in scores.tags.tolist()), phrases, tuple(others))
