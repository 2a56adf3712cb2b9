"""A long sentence in time that grows linearly: the encoder reads it in overlapping windows, and
the span head sees only a stretch around each site."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from coord_rank.spans.scores import Query, Scores, SyntaxScores
from coord_rank.spans.sites import Site
from coord_rank.spans.transformer.pieces import WordPieces, site_rows
from coord_rank.spans.transformer.readout import (
    FAR,
    Encoded,
    SiteOutputs,
    best_pairs,
    joined,
    syntax_scores,
)

MAX_TOKENS = 2000
REACH = 300  # words on each side of a site, within which its conjuncts lie
_WINDOW = 200  # words, of which a fifth at each cut edge is only context
_GROUP_WORDS, _GROUP_SITES = 60, 8  # the most that sites which share a stretch may span, and be


class Halves(Protocol):
    """A network's two halves, for one sentence or a part of one."""

    pieces: WordPieces

    def encode(self, words: Sequence[str]) -> Encoded: ...

    def score_sites(self, *inputs: np.ndarray) -> SiteOutputs:
        """From the first three fields of `Encoded`, and the sites' rows."""


class Window(NamedTuple):
    """Words `start:end` are read, for the sake of `first:last`."""

    start: int
    first: int
    last: int
    end: int


def windows(size: int, width: int) -> Iterator[Window]:
    margin, first = width // 5, 0
    while first < size:
        start = max(min(first - margin, size - width), 0)
        end = min(start + width, size)
        last = end if end == size else end - margin
        yield Window(start, first, last, end)
        first = last


def _stitched(
    network: Halves, words: Sequence[str]
) -> tuple[np.ndarray, np.ndarray, np.ndarray, SyntaxScores]:
    """The first three fields of `Encoded`, and the syntax, whose phrases each fit a window."""
    size = len(words)
    states, starts, ends, tags = [], [], [], []
    odds = np.full((size + 1, size + 1), -np.inf, np.float32)
    categories = np.zeros(odds.shape, np.int8)
    for start, first, last, end in windows(size, min(_WINDOW, network.pieces.room)):
        encoded = network.encode(words[start:end])
        own, is_last = slice(first - start, last - start), last == size
        states.append(encoded.states[:, own.start + (first > 0) : own.stop + 1 + is_last])
        starts.append(encoded.phrase_starts[:, own.start : own.stop + is_last])
        ends.append(encoded.phrase_ends[:, own.start : own.stop + is_last])
        syntax = syntax_scores(encoded, 0, end - start)
        tags.append(syntax.tags[own])
        uncut = end + (end == size)  # no phrase is known to end where the window was cut
        odds[first:last, start:uncut] = syntax.phrase_odds[own, : uncut - start]
        categories[first:last, start:uncut] = syntax.categories[own, : uncut - start]
    whole = [np.concatenate(parts, axis=1) for parts in (states, starts, ends)]
    return whole[0], whole[1], whole[2], SyntaxScores(np.concatenate(tags), odds, categories)


def _groups(sites: Sequence[Site]) -> list[list[Site]]:
    groups: list[list[Site]] = []
    for site in sites:
        has_room = groups and len(groups[-1]) < _GROUP_SITES
        if has_room and site.start - groups[-1][0].start < _GROUP_WORDS:
            groups[-1].append(site)
        else:
            groups.append([site])
    return groups


def _with_length_prior(outputs: SiteOutputs, sites: Sequence[Site]) -> SiteOutputs:
    """A stretch offers far more distant edges than a training sentence does, and by sheer number
    they would outweigh a short list. Past FAR, an edge's odds fall with its squared distance."""
    edges = np.arange(outputs.pair_odds.shape[1])
    distances = np.abs(edges - np.array([site.start for site in sites])[:, None])
    cost = 2 * np.log(np.maximum(distances / FAR, 1), dtype=np.float32)
    return outputs._replace(pair_odds=outputs.pair_odds - cost[:, :, None] - cost[:, None, :])


def score_in_windows(network: Halves, query: Query) -> Scores:
    states, starts, ends, syntax = _stitched(network, query.words)
    parts = []
    for group in _groups(query.sites):
        first = max(group[0].left_end - REACH, 0)
        last = min(group[-1].right_start + REACH, len(query.words))
        shifted = [site.shifted(-first) for site in group]
        rows = site_rows([Query(query.words[first:last], shifted)])
        stretch = (
            states[:, first : last + 2],
            starts[:, first : last + 1],
            ends[:, first : last + 1],
        )
        pairs = best_pairs(_with_length_prior(network.score_sites(*stretch, rows), shifted))
        parts.append(replace(pairs, boundaries=pairs.boundaries + first))
    return replace(joined(parts), syntax=syntax, states=states[0])
