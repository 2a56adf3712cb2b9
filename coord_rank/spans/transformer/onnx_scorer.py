"""The scorer in ONNX Runtime, which needs no PyTorch. Its model file holds the whole network.

It takes one sentence at a time: int8 scales are set for each input, so a batch would sway them.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coord_rank.spans.scores import WHOLE_TOKENS, Query, Scores
from coord_rank.spans.sites import Site
from coord_rank.spans.transformer import windows
from coord_rank.spans.transformer.onnx_runtime import session
from coord_rank.spans.transformer.pieces import WordPieces, site_rows
from coord_rank.spans.transformer.readout import (
    Encoded,
    SiteOutputs,
    best_pairs,
    few_at_a_time,
    joined,
    read_out,
    syntax_scores,
    with_few_sites,
)
from repro.storage.model_file import State

ENCODER_INPUTS = ("pieces", "cases", "pooling")
HEAD_INPUTS = (*Encoded._fields[:3], "sites")
_STAND_IN = Site(0, 1, "", 0, 0)  # a single graph takes no sentence without a site


class OnnxScorer:
    """The encoder and the span head are a graph each."""

    gives_syntax = True
    max_tokens = windows.MAX_TOKENS

    def __init__(self, state: State) -> None:
        self.pieces = WordPieces(**state["pieces"])
        self._encoder, self._head = (
            session(state["graphs"][name]) for name in ("encoder", "spans")
        )

    def encode(self, words: Sequence[str]) -> Encoded:
        inputs = self.pieces.inputs([Query(words, [])])
        feed = {name: getattr(inputs, name) for name in ENCODER_INPUTS}
        return Encoded(*self._encoder.run(Encoded._fields, feed))

    def score_sites(self, *inputs: np.ndarray) -> SiteOutputs:
        return SiteOutputs(*self._head.run(SiteOutputs._fields, dict(zip(HEAD_INPUTS, inputs))))

    def _score(self, query: Query) -> Scores:
        words = query.words
        if len(words) > min(WHOLE_TOKENS, self.pieces.room):
            return windows.score_in_windows(self, query)
        encoded = self.encode(words)
        groups = (site_rows([Query(words, sites)]) for sites in few_at_a_time(query.sites))
        pairs = joined([best_pairs(self.score_sites(*encoded[:3], rows)) for rows in groups])
        syntax = syntax_scores(encoded, 0, len(words))
        return replace(pairs, syntax=syntax, states=encoded.states[0])

    def score(self, queries: Sequence[Query], syntax: bool = False) -> list[Scores]:
        return [self._score(query).with_syntax_if(syntax) for query in queries]


class SingleGraphScorer:
    """Version 2 of the model file has one graph, which gives no word states and reads no window."""

    gives_syntax = True

    def __init__(self, state: State) -> None:
        self.pieces = WordPieces(**state["pieces"])
        self.max_tokens = min(WHOLE_TOKENS, self.pieces.room)
        self._session = session(state["graphs"]["single"])

    def _score(self, query: Query, syntax: bool) -> Scores:
        inputs = self.pieces.inputs([Query(query.words, query.sites or [_STAND_IN])])
        feed = {name: getattr(inputs, name) for name in (*ENCODER_INPUTS, "sites")}
        arrays = self._session.run([*Encoded._fields[3:], *SiteOutputs._fields], feed)
        encoded = Encoded(None, None, None, *arrays[:3])
        return read_out(encoded, SiteOutputs(*arrays[3:]), [query], syntax)[0]

    def score(self, queries: Sequence[Query], syntax: bool = False) -> list[Scores]:
        return with_few_sites(lambda asked: [self._score(q, syntax) for q in asked], queries)
