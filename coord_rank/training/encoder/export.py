"""A trained network to an ONNX graph in int8, and back to weights that training can start from."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.spans.scores import Query
from coord_rank.spans.sites import sites
from coord_rank.spans.transformer.network import Network
from coord_rank.spans.transformer.onnx_runtime import quantized, self_contained
from coord_rank.spans.transformer.onnx_scorer import INPUTS
from coord_rank.spans.transformer.readout import Outputs
from coord_rank.spans.transformer.torch_scorer import TorchScorer
from repro.storage.model_file import State

_TRACED = "We sell tea , rice and salt".split()


class _Unpadded(torch.nn.Module):
    """The network for one sentence."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, pieces: torch.Tensor, cases: torch.Tensor, pooling: torch.Tensor, sites: torch.Tensor
    ) -> tuple[torch.Tensor, ...]:
        return tuple(self.network(pieces, cases, None, pooling, sites))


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


def _graph(scorer: TorchScorer) -> onnx.ModelProto:
    inputs = scorer.pieces.inputs([Query(_TRACED, sites(_TRACED, PAPER_JOINERS))])
    scorer.network.in_bfloat16 = False
    any_size = torch.export.Dim.DYNAMIC
    program = torch.onnx.export(
        _Unpadded(scorer.network.cpu()).eval(),
        tuple(torch.as_tensor(getattr(inputs, name)) for name in INPUTS),
        input_names=INPUTS,
        output_names=Outputs._fields,
        dynamic_shapes=({1: any_size}, {1: any_size}, {1: any_size, 2: any_size}, {0: any_size}),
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


def _places(weights: dict[str, np.ndarray], exact: onnx.ModelProto, rounded: bytes) -> State:
    """The exporter renames weights and transposes some, so each is sought by its value.

    One that cannot be followed into the rounded graph is stored apart.
    """
    kept = _constants(onnx.load_from_string(rounded))
    names = {
        array.tobytes(): name
        for name, array in _constants(exact).items()
        if name in kept or f"{name}_quantized" in kept
    }
    places: State = {}
    for name, weight in weights.items():
        if weight.tobytes() in names:
            places[name] = {"name": names[weight.tobytes()], "transposed": False}
        elif weight.T.tobytes() in names:
            places[name] = {"name": names[weight.T.tobytes()], "transposed": True}
        else:
            places[name] = {"array": weight}
    return places


def exported(scorer: TorchScorer) -> State:
    """The state of an `OnnxScorer`."""
    with _quietly():
        exact = _graph(scorer)
        rounded = _in_int8(deepcopy(exact))
    graph, places = np.frombuffer(rounded, np.uint8), _places(scorer.weights(), exact, rounded)
    return scorer.description() | {"scorer": "onnx", "graph": graph, "places": places}


def weights_of(state: State) -> dict[str, np.ndarray]:
    """The trained weights in an `OnnxScorer`'s state, as they were rounded."""
    constants = _constants(onnx.load_from_string(self_contained(state["graph"])))

    def value(name: str) -> np.ndarray:
        if name in constants:
            return constants[name]
        steps = constants[f"{name}_quantized"].astype(np.float32) - constants[f"{name}_zero_point"]
        return steps * constants[f"{name}_scale"]

    def weight(place: State) -> np.ndarray:
        if "array" in place:
            return place["array"]
        return value(place["name"]).T if place["transposed"] else value(place["name"])

    return {name: weight(place) for name, place in state["places"].items()}
