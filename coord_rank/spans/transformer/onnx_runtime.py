"""The one import of ONNX Runtime: its telemetry is off, and no graph may read a file."""

import os
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message, message_factory

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when the library starts

import onnxruntime

onnxruntime.disable_telemetry_events()  # all that can be done if another program started it

# From onnx.proto, each field that leads to a tensor: its number, and the message that it holds.
_HOLDERS: dict[str, dict[int, str]] = {
    "Model": {7: "Graph", 20: "TrainingInfo", 25: "Function"},
    "TrainingInfo": {1: "Graph", 2: "Graph"},
    "Function": {7: "Node", 11: "Attribute"},
    "Graph": {1: "Node", 5: "Tensor", 15: "SparseTensor"},
    "Node": {5: "Attribute"},
    "Attribute": {
        **dict.fromkeys((5, 10), "Tensor"),
        **dict.fromkeys((6, 11), "Graph"),
        **dict.fromkeys((22, 23), "SparseTensor"),
    },
    "SparseTensor": {1: "Tensor", 2: "Tensor"},
}


@cache
def _outline() -> Any:
    """A message class that reads just those fields, as the `onnx` package may not be installed.

    Every field is declared as repeated, so that a later value cannot hide an earlier one.
    """
    field = descriptor_pb2.FieldDescriptorProto
    schema = descriptor_pb2.FileDescriptorProto(name="outline.proto")
    repeated = {"label": field.LABEL_REPEATED}
    for name, fields in _HOLDERS.items():
        holder = schema.message_type.add(name=name)
        for number, held in fields.items():
            kind = {"type": field.TYPE_MESSAGE, "type_name": f".{held}"}
            holder.field.add(name=f"field_{number}", number=number, **kind, **repeated)
    tensor = schema.message_type.add(name="Tensor")
    tensor.field.add(name="external_data", number=13, type=field.TYPE_BYTES, **repeated)
    tensor.field.add(name="data_location", number=14, type=field.TYPE_UINT64, **repeated)
    return message_factory.GetMessages([schema])["Model"]


def _has_external_data(part: Any) -> bool:
    if part.DESCRIPTOR.name == "Tensor":
        return bool(part.external_data) or any(part.data_location)
    return any(_has_external_data(held) for _, values in part.ListFields() for held in values)


def self_contained(graph: np.ndarray) -> bytes:
    """A stored graph's bytes, if none of its tensors is to be read from a file."""
    content = graph.tobytes()
    try:
        outline = _outline().FromString(content)
    except message.DecodeError:
        raise ValueError("its network is not an ONNX graph") from None
    if _has_external_data(outline):
        raise ValueError("its network refers to data in another file")
    return content


def session(graph: np.ndarray) -> onnxruntime.InferenceSession:
    content = self_contained(graph)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.load_model_format", "ONNX")  # as it was checked
    # On a CPU, this fusion is slower than the sum and the norm that it replaces.
    options.add_session_config_entry(
        "optimization.disable_specified_optimizers", "SkipLayerNormFusion"
    )
    options.intra_op_num_threads = 1  # a thread pool gains little on a sentence, and breaks `fork`
    options.enable_mem_pattern = False  # which would be planned anew for every length
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
    except Exception as error:  # the library's errors have no other base class
        raise ValueError(f"its network does not load: {error}") from None


def quantized(model: Any, **options: Any) -> bytes:
    """An `onnx.ModelProto` with its weights in int8. `options` are those of `quantize_dynamic`."""
    from onnxruntime.quantization import QuantType, quantize_dynamic  # which needs `onnx`

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "int8.onnx")
        quantize_dynamic(model, path, weight_type=QuantType.QInt8, **options)
        return path.read_bytes()
