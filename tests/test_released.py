"""What earlier releases stored still opens, whole."""

import importlib
import json
import logging
import re
import shutil
import sys
from dataclasses import asdict, fields, is_dataclass, replace

import pytest

import bist_conj
import coord_rank
from bist_conj import lexicon
from bist_conj.settings import Settings as ParserSettings
from coord_rank.ranking.settings import Settings
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.spans.transformer.settings import EncoderSettings
from eval.records import Job, Records
from repro.storage import migration
from repro.storage.settings import continuing

ARCHIVES = {1: "released", 2: "released_2"}


@pytest.fixture
def stored(request, version):
    return request.getfixturevalue(ARCHIVES[version])


@pytest.fixture
def expected(stored):
    return json.loads((stored / "expected.json").read_bytes())


def use_the_stored_encoder(stored, monkeypatch):
    pytest.importorskip("peft", reason="needs the transformer extra")
    monkeypatch.setenv("COORD_ENCODER", str(stored / "encoder"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    in_bfloat16 = "coord_rank.spans.transformer.torch_scorer.has_fast_bfloat16"
    monkeypatch.setattr(in_bfloat16, lambda _: False)


def added_settings(settings, stored):
    for field in fields(settings):
        if is_dataclass(value := getattr(settings, field.name)):
            yield from added_settings(value, stored.get(field.name, {}))
        elif field.name not in {*stored, "epochs"}:  # a run that can be extended stores no epochs
            yield field


@pytest.mark.parametrize(
    "version, run, settings",
    [
        (1, "bist", ParserSettings()),
        (1, "ranker", Settings()),
        (1, "spans", SpanSettings()),
        (2, "student", EncoderSettings()),
    ],
)
def test_every_added_setting_says_what_it_formerly_was(run, settings, stored):
    then = json.loads((stored / run / "run.json").read_bytes())["settings"]
    added = added_settings(settings, migration.settings(then))
    assert [field.name for field in added if field.metadata["formerly"] is None] == []


@pytest.mark.parametrize(
    "version, name",
    [(1, "ranker"), (1, "spans"), (2, "ranker"), (2, "spans"), (2, "onnx"), (2, "adapters")],
)
def test_a_coordination_model_predicts_as_it_did(name, stored, expected, monkeypatch):
    """A list's group and reading are not the stored model's to decide."""
    if name == "adapters":
        use_the_stored_encoder(stored, monkeypatch)
    model = coord_rank.load(stored / f"{name}.model")
    found = [one.to_dict() for one in model.predict(expected[name]["text"], input="tokens")]
    assert sum(len(one["coordinations"]) for one in found) > 4
    tolerance = 0.02 if name == "onnx" else 0.002  # int8 arithmetic differs among processors
    for now, then in zip(found, expected[name]["answers"], strict=True):
        assert now["tokens"] == then["tokens"]
        for phrase, old in zip(now["coordinations"], then["coordinations"], strict=True):
            assert all(phrase[key] == old[key] for key in ("coordinator", "conjuncts", "type"))
            assert phrase["score"] == pytest.approx(old["score"], abs=tolerance)


@pytest.mark.parametrize("version", ARCHIVES)
def test_a_parser_predicts_as_it_did(stored, expected):
    parses = bist_conj.load(stored / "bist.model").predict(expected["bist"]["text"], input="tokens")
    for now, then in zip(parses, expected["bist"]["answers"], strict=True):
        assert vars(now) | {"conll": ""} == then | {"conll": "", "passed_over": 0}


@pytest.mark.parametrize(
    "version, name, network",
    [
        *((version, "ranker", "ranker") for version in ARCHIVES),
        *((version, "spans", "spans") for version in ARCHIVES),
        *((version, "bist", "parser") for version in ARCHIVES),
        (2, "student", "spans"),
    ],
)
def test_a_run_resumes_with_the_command_that_began_it(
    name, network, stored, expected, tmp_path, monkeypatch, caplog
):
    if name == "student":
        use_the_stored_encoder(stored, monkeypatch)
    folder = shutil.copytree(stored / name, tmp_path / name)
    described = (folder / "run.json").read_bytes()
    module, *flags = expected[name]["command"].split()
    monkeypatch.setattr(sys, "argv", [module, *flags, "--outdir", str(folder)])
    monkeypatch.chdir(stored)
    with caplog.at_level(logging.INFO):
        importlib.import_module(module).main()
    then = expected[name]["history"][network]
    done = len(then) - 1  # the student was cut off within that epoch, and the others after it
    assert re.search(f"resuming after epoch {done}|Resuming epoch {done} after", caplog.text)
    built = [line for line in caplog.messages if line.startswith("Building")]
    assert built == ["Building the ranker"] * (name == "ranker")
    now = json.loads((folder / "results.json").read_bytes())["history"][network]
    assert [epoch["loss"] for epoch in now[:-1]] == [epoch["loss"] for epoch in then[:-1]]
    # With the stored weights, the last epoch's loss is far nearer the release's than the first's.
    assert abs(now[-1]["loss"] - then[-1]["loss"]) < abs(then[0]["loss"] - then[-1]["loss"]) / 4
    assert (folder / "run.json").read_bytes() == described


@pytest.mark.parametrize("version", [2])
def test_a_teachers_labels_are_read_and_not_made_again(stored, expected):
    pytest.importorskip("peft", reason="needs the transformer extra")
    from coord_rank.training.encoder.training import Distillation

    texts, stages = [stored / "unlabelled.txt"], stored / "student" / "stages"
    distillation = Distillation(stored / "onnx.model", texts, "utf-8", stages)
    distillation.teacher = distillation.teacher._replace(finder=None)
    labels = distillation.labels()
    now = [asdict(labels.example(number)) for number in range(len(labels.lengths))]
    assert not any(example.pop("meanings") or example.pop("from_dependencies") for example in now)
    assert len(now) > 4 and json.loads(json.dumps(now)) == expected["student"]["labels"]


def test_a_lexicon_reads(released, monkeypatch):
    monkeypatch.setattr(lexicon, "PATH", released / "small.lexicon")
    assert lexicon.built_in.__wrapped__().lemma("teas", "NNS") == "tea"


def test_a_record_stays_current_when_its_function_moves(released):
    spec = json.loads((released / "record.json").read_bytes())["spec"]
    settings = continuing(Settings(), spec["arguments"]["settings"])

    def record(**changes):
        chosen = replace(settings, ranker=replace(settings.ranker, **changes))
        arguments = {"corpus": "genia", "settings": chosen, "test": False}
        job = Job("record", (), "elsewhere:ranker", arguments, spec["inputs"], 0)
        return Records(released, [job]).get("record")

    assert record(components=("sym",))["cpu_seconds"] == 218
    assert record(components=("sym",), seed=2) is None
