"""The finder and the reader that a model file's state describes."""

from pathlib import Path

from coord_rank.lists.coordination import Finder
from coord_rank.models.extra import transformer_extra
from coord_rank.readings.reader import Reader
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.scores import Scorer
from repro.errors import InputError, NewerRelease
from repro.runtime import imports
from repro.storage.model_file import State


def _restore_scorer(state: State, path: Path) -> Scorer:
    """Each network library is imported only when a model needs it."""
    match state["scorer"]:
        case "bilstm":
            from coord_rank.spans.bilstm.scorer import BiLSTMScorer

            return BiLSTMScorer.restore(state)
        case "onnx":
            from coord_rank.spans.transformer.onnx_scorer import OnnxScorer, SingleGraphScorer

            return SingleGraphScorer(state) if "single" in state["graphs"] else OnnxScorer(state)
        case "adapters":
            with transformer_extra(f"{path.name}: this model"):
                from coord_rank.spans.transformer.torch_scorer import TorchScorer

            return TorchScorer.restore(state)
    raise NewerRelease(f"has the unknown scorer {state['scorer']!r:.40}")


def restore_span_finder(state: State, path: Path) -> SpanFinder:
    if state["system"] != "spans":
        raise InputError(f"{path}: is not a span model")
    return SpanFinder.restore(_restore_scorer(state, path), state)


def restore_finder(state: State, path: Path) -> Finder:
    if state["system"] == "ranker":
        imports.preload_nltk()
        from coord_rank.ranking.pipeline import Pipeline

        return Pipeline(state)
    if state["system"] == "spans":
        return restore_span_finder(state, path)
    raise InputError(f"{path}: holds a system that this release lacks; upgrade the package")


def restore_reader(state: State) -> Reader | None:
    return Reader.restore(state["reader"]) if state.get("reader") else None
