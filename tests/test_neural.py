import json
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors

from repro import InputError
from repro.neural.layers import LSTM, BiLSTM
from repro.neural.runtime import constant, dy, graph, seed_dynet, values
from repro.neural.training import Task, fit
from repro.neural.vectors import principal_components, read_vectors
from repro.neural.weights import Weights
from repro.storage import model_file


def slow_lstm(lstm, rows):
    hidden = cell = np.zeros(lstm.dim)
    for row in rows:
        total = lstm.input.weight.as_array() @ row + lstm.input.bias.as_array()
        *gates, candidate = np.split(total + lstm.recurrent.as_array() @ hidden, 4)
        enter, keep, show = 1 / (1 + np.exp(-np.array(gates)))
        cell = keep * cell + enter * np.tanh(candidate)
        hidden = show * np.tanh(cell)
    return hidden


def test_batched_lstm_equals_the_equations():
    lstm = LSTM(Weights(), 3, 4)
    items = np.random.default_rng(0).normal(size=(5, 3))
    sequences = [[1], [0, 1, 4, 4], [], [2, 3], [3, 2, 1, 0]]
    with graph():
        found = values(lstm.final(constant(items), sequences))
    assert found == pytest.approx(
        np.array([slow_lstm(lstm, items[s]) for s in sequences]), abs=1e-5
    )


def test_bilstm_reads_each_sentence_both_ways():
    lstm = BiLSTM(Weights(), 3, 2)
    words = np.random.default_rng(0).normal(size=(6, 3))
    with graph():
        found = values(lstm(constant(words), [2, 1, 3]))
    expected = [
        [*slow_lstm(lstm.forward, s[: i + 1]), *slow_lstm(lstm.backward, s[i:][::-1])]
        for s in np.split(words, [2, 3])
        for i in range(len(s))
    ]
    assert found == pytest.approx(np.array(expected), abs=1e-5)


def fit_mean(checkpoint, score, on_batch=lambda: None):
    seed_dynet(0)
    model = Weights()
    mean, seen = model.add("mean", 1), {}

    def scored(epoch):
        seen[epoch] = model.arrays()["mean"].item()
        return score(epoch)

    def loss(batch, *_):
        on_batch()
        return dy.esum([dy.square(mean - x) for x in batch])

    task = Task("toy", [1.0, 2.0, 4.0, 9.0], lambda _: 1, loss, scored)
    trainer = dy.SimpleSGDTrainer(model.collection, 0.01)
    fit(task, model, trainer, epochs=4, batch_size=2, seed=0, checkpoint=checkpoint)
    return model.arrays()["mean"].item(), seen


def test_training_keeps_the_best_epoch_and_resumes(tmp_path):
    scores = {1: 5, 2: 9, 3: 7, 4: 9}
    kept, seen = fit_mean(tmp_path / "whole", scores.get)
    assert kept == seen[2] != seen[4]
    with pytest.raises(KeyError):
        fit_mean(tmp_path / "cut", {1: 5, 2: 9}.__getitem__)
    assert fit_mean(tmp_path / "cut", scores.get) == (kept, {3: seen[3], 4: seen[4]})
    assert fit_mean(tmp_path / "no dev", lambda _: None)[0] == seen[4]


def test_training_resumes_within_an_epoch(tmp_path, monkeypatch):
    monkeypatch.setattr("repro.neural.training.CHECKPOINT_SECONDS", 0)
    whole = fit_mean(tmp_path / "whole", lambda _: None)[0]
    with pytest.raises(IndexError):
        fit_mean(tmp_path / "cut", lambda _: None, ([0] * 3).pop)
    remaining = [0] * 5
    assert fit_mean(tmp_path / "cut", lambda _: None, remaining.pop)[0] == whole
    assert not remaining


def test_weights_are_restored_by_name_or_from_the_list_of_version_1():
    weights = Weights()
    weights.add_table("words", 2, 1)
    weights.part("output").add("bias", 2)
    weights.add("gain", 2)
    table, bias, gain = np.array([[1.0], [2.0]]), np.array([3.0, 4.0]), np.array([5.0, 6.0])
    named = {"gain": gain, "output.bias": bias, "words": table}
    for factor, stored in ((1, named), (2, [2 * bias, 2 * gain, 2 * table])):
        weights.restore(stored)
        assert {k: (v / factor).tolist() for k, v in weights.arrays().items()} == {
            k: v.tolist() for k, v in named.items()
        }
    assert list(weights.part("output").arrays()) == ["bias"]
    for wrong in (named | {"other": gain}, named | {"gain": table}, [bias, gain]):
        with pytest.raises(ValueError):
            weights.restore(wrong)
    with pytest.raises(ValueError, match="two parameters"):
        weights.part("output").add("bias", 2)


def test_principal_components_agree_with_the_singular_values():
    rows = np.random.default_rng(0).normal(size=(50, 4)) * [1, 5, 2, 9] + 3
    axes, variances = principal_components(rows, 2)
    _, singular, right = np.linalg.svd(rows - rows.mean(axis=0))
    assert variances == pytest.approx(singular[:2] ** 2 / 49)
    assert np.abs(axes) == pytest.approx(np.abs(right[:2].T))
    assert axes[3, 0] > 0.9 and axes[1, 1] > 0.9


def test_model_file_round_trip_and_refusals(tmp_path):
    path = tmp_path / "toy.model"
    model_file.write(path, "toy", {"a": [np.array([0.1]), np.arange(2)], "b": "é"}, half=True)
    state = model_file.read(path, "toy", dict)
    assert (state["a"][0].tolist(), state["a"][1].tolist()) == ([np.float16(0.1)], [0, 1])
    with pytest.raises(InputError, match="holds a toy, not a tagger"):
        model_file.read(path, "tagger", dict)
    whole = path.read_bytes()
    for cut in range(0, len(whole), 7):
        path.write_bytes(whole[:cut] + whole[cut + 30 :])
        with pytest.raises(InputError, match="damaged"):
            model_file.read(path, "toy", dict)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("model.json", json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="newer than this release"):
        model_file.read(path, "toy", dict)


def test_every_vector_format_gives_the_same_vectors(tmp_path):
    keyed = KeyedVectors(3)
    keyed.add_vectors(["tea", "café", "rice"], np.arange(9, dtype=np.float32).reshape(3, 3) / 8)
    formats = {"text": {}, "binary": {"binary": True}, "glove": {"write_header": False}}
    for name, options in formats.items():
        keyed.save_word2vec_format(str(tmp_path / name), **options)
    for name in ("text", "glove"):
        saved = b"\xef\xbb\xbf" + (tmp_path / name).read_bytes().replace(b"\n", b"\r\n") + b"\r\n"
        (tmp_path / f"windows {name}").write_bytes(saved)
    for path in tmp_path.iterdir():
        vectors = read_vectors(str(path), 10)
        assert (vectors.words, vectors.matrix.tolist()) == (
            keyed.index_to_key,
            keyed.vectors.tolist(),
        )
        assert read_vectors(str(path), 2).words == ["tea", "café"]
    for content in (b"", b"not vectors at all\n", b"2 3\ntea 1 2 3\n"):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(InputError, match="bad: not a word2vec or GloVe file"):
            read_vectors(str(tmp_path / "bad"), 10)
