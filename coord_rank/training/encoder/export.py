"""A trained network to two ONNX graphs in int8, and back to weights for further training."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.spans.scores import Query
from coord_rank.spans.sites import sites
from coord_rank.spans.transformer.network import Network
from coord_rank.spans.transformer.onnx_runtime import quantized, self_contained
from coord_rank.spans.transformer.onnx_scorer import ENCODER_INPUTS, HEAD_INPUTS
from coord_rank.spans.transformer.readout import Encoded, SiteOutputs
from coord_rank.spans.transformer.torch_scorer import TorchScorer
from repro.storage.model_file import State

_TRACED = "We sell tea , rice and salt".split()


class _Encoder(torch.nn.Module):
    """For one sentence, so with no padding."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pieces: Tensor, cases: Tensor, pooling: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.network.encode(pieces, cases, None, pooling))


class _SpanHead(torch.nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, states: Tensor, starts: Tensor, ends: Tensor, sites: Tensor
    ) -> tuple[Tensor, ...]:
        return tuple(self.network.score_sites(states, starts, ends, sites))


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter and the quantizer both give advice that is meant for their callers."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(logging.NOTSET)


def _graph(
    half: torch.nn.Module,
    inputs: dict[str, Tensor],
    free_axes: Sequence[Sequence[int]],
    outputs: Sequence[str],
) -> onnx.ModelProto:
    program = torch.onnx.export(
        half.eval(),
        tuple(inputs.values()),
        input_names=list(inputs),
        output_names=outputs,
        dynamic_shapes=tuple(dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for axes in free_axes),
        opset_version=20,
        verbose=False,
    )
    model = program.model_proto
    del model.graph.value_info[:]
    for part in (
        model,
        model.graph,
        *model.graph.node,
        *model.graph.initializer,
        *model.graph.input,
        *model.graph.output,
    ):
        del part.metadata_props[:]  # these hold stack traces, with the paths of this machine
    return model


def _in_int8(model: onnx.ModelProto) -> bytes:
    """Weights take seven bits, so that no sum overflows on a processor without VNNI."""
    return quantized(
        model, op_types_to_quantize=["MatMul", "Gather"], per_channel=True, reduce_range=True
    )


def _constants(model: onnx.ModelProto) -> dict[str, np.ndarray]:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}


def _graphs(scorer: TorchScorer) -> dict[str, onnx.ModelProto]:
    network = scorer.network.cpu()
    network.in_bfloat16 = False
    traced = scorer.pieces.inputs([Query(_TRACED, sites(_TRACED, PAPER_JOINERS))])
    words = {name: torch.as_tensor(getattr(traced, name)) for name in ENCODER_INPUTS}
    with torch.no_grad():
        encoded = [tensor.contiguous() for tensor in _Encoder(network)(**words)[:3]]
    head = dict(zip(HEAD_INPUTS, [*encoded, torch.as_tensor(traced.sites)]))
    return {
        "encoder": _graph(_Encoder(network), words, ([1], [1], [1, 2]), Encoded._fields),
        "spans": _graph(_SpanHead(network), head, ([1], [1], [1], [0]), SiteOutputs._fields),
    }


def _places(
    weights: dict[str, np.ndarray], exact: dict[str, onnx.ModelProto], rounded: dict[str, bytes]
) -> State:
    """The exporter renames weights and transposes some, so each is sought by its value.

    One that cannot be followed into a rounded graph is stored apart.
    """
    found = {}
    for graph in exact:
        kept = _constants(onnx.load_from_string(rounded[graph]))
        for name, array in _constants(exact[graph]).items():
            if name in kept or f"{name}_quantized" in kept:
                found[array.tobytes()] = {"graph": graph, "name": name}
    places: State = {}
    for name, weight in weights.items():
        if weight.tobytes() in found:
            places[name] = found[weight.tobytes()] | {"transposed": False}
        elif weight.T.tobytes() in found:
            places[name] = found[weight.T.tobytes()] | {"transposed": True}
        else:
            places[name] = {"array": weight}
    return places


def exported(scorer: TorchScorer) -> State:
    """The state of an `OnnxScorer`."""
    with _quietly():
        exact = _graphs(scorer)
        rounded = {name: _in_int8(deepcopy(graph)) for name, graph in exact.items()}
    graphs = {name: np.frombuffer(content, np.uint8) for name, content in rounded.items()}
    places = _places(scorer.weights(), exact, rounded)
    return scorer.description() | {"scorer": "onnx", "graphs": graphs, "places": places}


def weights_of(state: State) -> dict[str, np.ndarray]:
    """The trained weights in an `OnnxScorer`'s state, as they were rounded."""
    graphs = {
        name: _constants(onnx.load_from_string(self_contained(graph)))
        for name, graph in state["graphs"].items()
    }

    def value(constants: dict[str, np.ndarray], name: str) -> np.ndarray:
        if name in constants:
            return constants[name]
        steps = constants[f"{name}_quantized"].astype(np.float32) - constants[f"{name}_zero_point"]
        return steps * constants[f"{name}_scale"]

    def weight(place: State) -> np.ndarray:
        if "array" in place:
            return place["array"]
        stored = value(graphs[place["graph"]], place["name"])
        return stored.T if place["transposed"] else stored

    return {name: weight(place) for name, place in state["places"].items()}
