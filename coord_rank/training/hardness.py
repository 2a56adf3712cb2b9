"""The sentences that a student is least sure of, which are those worth a teacher's time."""

import math
from collections.abc import Sequence

import numpy as np

from coord_rank.lists.tree import tree_of
from coord_rank.readings.reader import Reader
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.scores import Query, Scores


def _doubt(query: Query, scores: Scores, finder: SpanFinder, reader: Reader | None) -> float:
    """The number of mistakes that the student expects to make: at its sites, and in readings."""
    pairs = scores.probabilities(finder.temperature)
    doubt = (1 - np.maximum(pairs.max(axis=1), 1 - pairs.sum(axis=1))).sum()
    if reader and scores.states is not None:
        found = finder.decode(query, scores.with_syntax_if(False)).coordinations
        if lists := list(tree_of(found, query.words)):
            doubt += (1 - reader.chances(scores.states, lists).readings.max(axis=1)).sum()
    return float(doubt)


def hardness(
    sentences: Sequence[Sequence[str]], finder: SpanFinder, reader: Reader | None
) -> np.ndarray:
    """A longer sentence costs more to learn from, so it needs more doubt to count as hard."""
    queries = list(map(finder.query, sentences))
    return np.array(
        [
            _doubt(query, finder.scorer.score([query], syntax=True)[0], finder, reader)
            / math.sqrt(len(query.words))
            if query.sites and len(query.words) <= finder.max_tokens
            else 0.0
            for query in queries
        ],
        np.float32,
    )


def hardest(sentences: Sequence[str], hardness: np.ndarray, share: float) -> list[str]:
    """That share of the sentences, in their own order."""
    kept = np.argsort(-hardness, kind="stable")[: math.ceil(share * len(sentences))]
    return [sentences[number] for number in sorted(kept)]
