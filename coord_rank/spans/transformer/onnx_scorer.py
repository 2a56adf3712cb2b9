"""The scorer in ONNX Runtime, which needs no PyTorch. Its model file holds the whole network."""

from collections.abc import Sequence

from coord_rank.spans.scores import MAX_TOKENS, Query, Scores
from coord_rank.spans.sites import Site
from coord_rank.spans.transformer.onnx_runtime import session
from coord_rank.spans.transformer.pieces import WordPieces
from coord_rank.spans.transformer.readout import Outputs, read_out, with_few_sites
from repro.storage.model_file import State

INPUTS = ("pieces", "cases", "pooling", "sites")
_STAND_IN = Site(0, 1, "", 0, 0)  # the graph takes no sentence without a site


class OnnxScorer:
    gives_syntax = True

    def __init__(self, state: State) -> None:
        self.pieces = WordPieces(**state["pieces"])
        self.max_tokens = min(MAX_TOKENS, self.pieces.room)
        self._session = session(state["graph"])

    def _score(self, query: Query, syntax: bool) -> Scores:
        inputs = self.pieces.inputs([Query(query.words, query.sites or [_STAND_IN])])
        arrays = self._session.run(
            Outputs._fields, {name: getattr(inputs, name) for name in INPUTS}
        )
        return read_out(Outputs(*arrays), [query], syntax)[0]

    def score(self, queries: Sequence[Query], syntax: bool = False) -> list[Scores]:
        """One at a time: int8 scales are set for each input, so a batch would sway its answers."""
        return with_few_sites(lambda asked: [self._score(q, syntax) for q in asked], queries)
