"""The network's outputs, and each sentence's scores from them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from coord_rank.spans.scores import Query, Scores, SyntaxScores
from coord_rank.spans.sites import Site

BEST_PAIRS = 24  # that are kept for each site
_MOST_SITES = 24  # of one sentence at a time, since each has a table of all pairs of boundaries
_NO_SITES = Scores(np.zeros((0, 1, 4), int), np.zeros((0, 1)), np.zeros((0, 1), int), np.zeros(0))

FAR = 48  # words; the network tells no greater distances apart


class Encoded(NamedTuple):
    """Tensors or arrays for B sentences of at most N words, which have F = N + 1 boundaries."""

    states: Any  # (B, N + 2, state): each word's, between a start and an end mark
    phrase_starts: Any  # (B, F, ·): a span's odds as a phrase come from its start's and its end's
    phrase_ends: Any  # (B, F, ·)
    tags: Any  # (B, N, tags), logits like the rest
    phrase_odds: Any  # (B, F, F)
    categories: Any  # (B, F, F, categories)


class SiteOutputs(NamedTuple):
    """Logits for S sites. What is impossible at a site is very low."""

    pair_odds: Any  # (S, F, F): the left conjunct's start by the right one's end, against NONE
    left_ends: Any  # (S, F)
    right_starts: Any  # (S, F)
    left_types: Any  # (S, F, types): a pair's type is the sum of its start's and its end's
    right_types: Any  # (S, F, types)
    closing: Any  # (S,)


def syntax_scores(encoded: Encoded, sentence: int, size: int) -> SyntaxScores:
    chart = sentence, slice(size + 1), slice(size + 1)
    return SyntaxScores(
        encoded.tags[sentence, :size].argmax(axis=-1),
        encoded.phrase_odds[chart].copy(),
        encoded.categories[chart].argmax(axis=-1).astype(np.int8),
    )


def best_pairs(outputs: SiteOutputs) -> Scores:
    count, width, _ = outputs.pair_odds.shape
    flat = outputs.pair_odds.reshape(count, width * width)
    kept = min(BEST_PAIRS, width * width)
    best = np.argpartition(-flat, kept - 1, axis=1)[:, :kept]
    site = np.arange(count)[:, None]
    odds = flat[site, best]
    starts, ends = np.divmod(best, width)
    boundaries = np.empty((count, kept, 4), np.int64)
    boundaries[..., 0], boundaries[..., 3] = starts, ends
    boundaries[..., 1] = outputs.left_ends.argmax(axis=1)[:, None]
    boundaries[..., 2] = outputs.right_starts.argmax(axis=1)[:, None]
    types = (outputs.left_types[site, starts] + outputs.right_types[site, ends]).argmax(axis=-1)
    closing = np.exp(-np.logaddexp(0, -outputs.closing))
    return Scores(boundaries, odds, types, closing)


def read_out(
    encoded: Encoded, outputs: SiteOutputs, queries: Sequence[Query], syntax: bool
) -> list[Scores]:
    pairs, found, first = best_pairs(outputs), [], 0
    for n, (words, sites) in enumerate(queries):
        own = pairs.of_sites(slice(first, first + len(sites)))
        if syntax:
            states = None if encoded.states is None else encoded.states[n, : len(words) + 2].copy()
            own = replace(own, syntax=syntax_scores(encoded, n, len(words)), states=states)
        found.append(own)
        first += len(sites)
    return found


def joined(parts: Sequence[Scores]) -> Scores:
    """One sentence's scores, from those of its sites in groups."""
    if not parts:
        return _NO_SITES
    if len(parts) == 1:
        return parts[0]
    arrays = zip(*((part.boundaries, part.odds, part.types, part.closing) for part in parts))
    boundaries, odds, types, closing = map(np.concatenate, arrays)
    return Scores(boundaries, odds, types, closing, parts[0].syntax, parts[0].states)


def few_at_a_time(sites: Sequence[Site]) -> list[Sequence[Site]]:
    return [sites[n : n + _MOST_SITES] for n in range(0, len(sites), _MOST_SITES)]


def with_few_sites(
    score: Callable[[list[Query]], list[Scores]], queries: Sequence[Query]
) -> list[Scores]:
    """`score`, in bounded memory: a sentence with very many sites is asked about several times."""
    groups = [[Query(q.words, few) for few in few_at_a_time(q.sites) or [[]]] for q in queries]
    found = iter(score([query for group in groups for query in group]))
    return [joined([next(found) for _ in group]) for group in groups]
