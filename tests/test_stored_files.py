"""Settings that come and go, and files that claim more than they hold."""

import io
import json
import zipfile
from dataclasses import asdict, dataclass

import numpy as np
import pytest

import bist_conj
import coord_rank
from eval.records import Job, Records
from repro import InputError
from repro.storage import model_file, run_folder
from repro.storage.settings import fingerprint, restore, setting

MODELS = {
    "spans": (coord_rank, "coordination model"),
    "ranker": (coord_rank, "coordination model"),
    "bist": (bist_conj, "dependency model"),
}


@dataclass(frozen=True)
class Before:
    size: int = setting(3, "")


@dataclass(frozen=True)
class After:
    size: int = setting(3, "")
    mode: str = setting("new", "", choices=("old", "new", "other"), formerly="old")


def test_an_added_setting_has_its_former_value_in_what_was_stored_before():
    assert restore(After(), asdict(Before(5))) == After(5, "old")
    assert restore(After(), asdict(After(5))) == After(5, "new")
    assert fingerprint(After(mode="old")) == fingerprint(Before()) != fingerprint(After())


def test_a_record_is_current_for_the_former_value_alone(tmp_path):
    def job(settings):
        return Job("a", (), "module:work", {"settings": settings}, {}, 0)

    Records(tmp_path, []).put(job(Before()), {"score": 1})
    assert Records(tmp_path, [job(After(mode="old"))]).get("a")["score"] == 1
    assert Records(tmp_path, [job(After())]).get("a") is None


def test_a_run_from_before_a_setting_goes_on_without_it(tmp_path):
    with run_folder.claim(tmp_path, {"system": "a", "settings": asdict(Before())}, [], False):
        pass
    assert run_folder.resumed(tmp_path, "a", After(), False) == After(mode="old")
    assert run_folder.resumed(tmp_path, "a", After(), True) == After()
    with pytest.raises(InputError, match="settings.mode is old, not other"):
        run_folder.resumed(tmp_path, "a", After(mode="other"), False)


def altered(released, tmp_path, name, group, **changes):
    package, kind = MODELS[name]
    state = model_file.read(released / f"{name}.model", kind, dict)
    (state["settings"][group] if group else state["settings"]).update(changes)
    model_file.write(tmp_path / "m", kind, state)
    return lambda: package.load(tmp_path / "m")


@pytest.mark.parametrize(
    "name, group, changes",
    [
        ("spans", None, {"sparkle": 1}),
        ("ranker", "ranker", {"sparkle": 1}),
        ("ranker", "ranker", {"symmetry": "sparkle"}),
        ("bist", None, {"sparkle": 1}),
    ],
)
def test_an_unknown_setting_means_a_newer_release(name, group, changes, released, tmp_path):
    with pytest.raises(InputError, match="m: .*sparkle.*newer release"):
        altered(released, tmp_path, name, group, **changes)()


@pytest.mark.parametrize(
    "name, group, setting",
    [
        *(("spans", None, size) for size in ("word_dim", "lstm_dim", "lstm_layers", "hidden_dim")),
        *(("ranker", "ranker", size) for size in ("embedding_dim", "hidden_dim")),
        ("ranker", "classifier", "lstm_dim"),
        ("ranker", "grammar", "cycles"),
        *(("bist", None, size) for size in ("word_dim", "lstm_layers", "stack_items")),
    ],
)
def test_settings_that_call_for_huge_networks_are_refused(name, group, setting, released, tmp_path):
    with pytest.raises(InputError, match="damaged.*(more weights than it holds|cycles)"):
        altered(released, tmp_path, name, group, **{setting: 10**10})()


def archive_with(path, member, references=1):
    header = {"format_version": 1, "kind": "toy", "state": [{"$array": "a"}] * references}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", json.dumps(header))
        archive.writestr("a", member)
    return path


def test_an_array_header_that_claims_too_much_is_refused(tmp_path):
    member = io.BytesIO()
    header = {"descr": "<f4", "fortran_order": False, "shape": (10**7, 10**7)}
    np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(InputError, match="too short for its shape"):
        model_file.read(archive_with(tmp_path / "m", member.getvalue()), "toy", list)


def test_a_small_file_that_unpacks_to_gigabytes_is_refused(tmp_path):
    member = io.BytesIO()
    np.save(member, np.zeros(1 << 20))
    with pytest.raises(InputError, match="far more than its size"):
        model_file.read(archive_with(tmp_path / "m", member.getvalue(), 1000), "toy", list)


def test_bytes_are_stored_as_they_are_and_each_kind_has_its_version(tmp_path):
    weights = np.random.default_rng(0).integers(-128, 128, 100_000, np.int8)
    for kind, version in (("coordination model", 3), ("lexicon", 1)):
        model_file.write(tmp_path / "m", kind, {"weights": weights}, half=True)
        stored = model_file.read(tmp_path / "m", kind, dict)["weights"]
        assert stored.dtype == np.int8 and (stored == weights).all()
        with zipfile.ZipFile(tmp_path / "m") as archive:
            assert json.loads(archive.read("model.json"))["format_version"] == version


@pytest.mark.parametrize("error", [InputError, RuntimeError, ImportError, OSError, MemoryError])
def test_a_fault_of_the_machine_is_not_called_damage(error, released):
    def build(_):
        raise error("not the file's fault")

    with pytest.raises(error, match="^not the file's fault$"):
        model_file.read(released / "small.lexicon", "lexicon", build)


def test_a_library_that_fails_to_import_is_not_called_damage(released, tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text("raise ValueError('binary mismatch')", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match="^binary mismatch$"):
        model_file.read(released / "small.lexicon", "lexicon", lambda _: __import__("broken"))
