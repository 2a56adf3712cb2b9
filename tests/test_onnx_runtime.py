"""ONNX Runtime sends nothing out, and a model's graph reads no file."""

import os
import runpy
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest

import coord_rank
from coord_rank.models.names import KIND
from coord_rank.spans.transformer import onnx_runtime
from repro import InputError
from repro.storage import model_file


def test_a_prediction_leaves_nothing_in_an_empty_home_folder(tmp_path):
    kept = {
        name: v for name, v in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))
    }
    home = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(tmp_path))
    command = [sys.executable, "-m", "coord_rank", "--text", "We sell tea and rice."]
    assert "[tea] and [rice]" in subprocess.check_output(command, env=kept | home, text=True)
    assert list(tmp_path.iterdir()) == []


def test_telemetry_is_switched_off_in_a_library_that_has_already_started(monkeypatch):
    started = mock.Mock()
    monkeypatch.setitem(sys.modules, "onnxruntime", started)
    runpy.run_path(onnx_runtime.__file__)
    started.disable_telemetry_events.assert_called_once_with()


@pytest.fixture(scope="module")
def onnx():
    return pytest.importorskip("onnx", reason="needs the transformer extra")


def as_stored(model):
    return np.frombuffer(model.SerializeToString(), np.uint8)


def paths_to_tensors(message, path=()):
    """By ONNX's own schema, with no field taken twice."""
    if message.name == "TensorProto":
        yield path
    for field in message.fields:
        if field.message_type and field not in path:
            yield from paths_to_tensors(field.message_type, (*path, field))


def test_external_data_is_found_wherever_the_schema_allows_a_tensor(onnx):
    paths = list(paths_to_tensors(onnx.ModelProto.DESCRIPTOR))
    assert len(paths) > 50
    for path in paths:
        part = model = onnx.ModelProto()
        for field in path:
            part = getattr(part, field.name)
            part = part.add() if hasattr(part, "add") else part
        part.data_location = onnx.TensorProto.DEFAULT
        assert onnx_runtime.self_contained(as_stored(model)) == model.SerializeToString()
        part.data_location = onnx.TensorProto.EXTERNAL
        with pytest.raises(ValueError, match="data in another file"):
            onnx_runtime.session(as_stored(model))


def test_a_model_with_external_data_is_refused_as_damaged(onnx, released_2, tmp_path, monkeypatch):
    state = model_file.read(released_2 / "onnx.model", KIND, dict)
    graph = onnx.load_from_string(state["graphs"]["single"].tobytes())
    onnx.save(graph, tmp_path / "graph.onnx", save_as_external_data=True, location="weights")
    assert (tmp_path / "weights").exists()
    state["graphs"]["single"] = np.fromfile(tmp_path / "graph.onnx", np.uint8)
    model_file.write(tmp_path / "a.model", KIND, state)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="a.model: damaged.*data in another file"):
        coord_rank.load("a.model")
    export = pytest.importorskip("coord_rank.training.encoder.export")
    with pytest.raises(InputError, match="a.model: damaged.*data in another file"):
        model_file.read(tmp_path / "a.model", KIND, export.weights_of)


def test_bytes_that_are_no_graph_are_refused():
    with pytest.raises(ValueError, match="not an ONNX graph"):
        onnx_runtime.session(np.full(9, 255, np.uint8))
