import json
import re
import shutil

import pytest
from conftest import QUICK_RANKER, SAMPLE, needs, python, refusal

import coord_rank
from coord_rank.analysis import analysis_of
from coord_rank.gold.metrics import corpus_counts
from coord_rank.gold.splits import Split
from coord_rank.lists.coordination import Coordination
from coord_rank.models.loading import load_model
from coord_rank.output.render import as_brackets
from repro.scores import Counts
from repro.text.sentences import Sentence

TEXT = "Then we examined monocytes, macrophages and neutrophils."


def records(*arguments, **options):
    output = python("coord_rank", "--format", "jsonl", *arguments, **options).stdout
    return [json.loads(line) for line in output.splitlines()]


def test_training_ends_with_a_table_and_the_next_command(ranker_run):
    lines = ranker_run[1].stdout.splitlines()
    assert lines[0].split() == ["dev", "1-best", "ranker"]
    assert "--corpus genia" in lines[-1]


def test_the_saved_model_predicts_as_training_scored_it(ranker_run):
    gold = Split.of_corpus("sample", "dev").sentences
    found = load_model(ranker_run[0]).finder.find([s.words for s in gold])
    stored = json.loads((ranker_run[0] / "results.json").read_bytes())
    counts = corpus_counts([f.coordinations for f in found], gold)
    assert json.loads(json.dumps(counts)) == stored["splits"]["dev"]["systems"]["ranker"]
    assert Counts.total(counts["inner"]).f1 > 60


def test_the_same_seed_gives_the_same_model(ranker_run, tmp_path):
    python("coord_rank.train", "--outdir", tmp_path, *QUICK_RANKER, env={"PYTHONHASHSEED": "5"})
    name = "coord_rank.model"
    assert (tmp_path / name).read_bytes() == (ranker_run[0] / name).read_bytes()


def test_a_new_ranker_needs_leave_and_reuses_the_other_stages(ranker_run, tmp_path):
    folder = shutil.copytree(ranker_run[0], tmp_path / "run")
    arguments = ["coord_rank.train", "--outdir", folder, *QUICK_RANKER, "--seed", 2]
    before = (folder / "coord_rank.model").read_bytes()
    assert "settings.ranker.seed is 1, not 2" in refusal(*arguments)
    assert (folder / "coord_rank.model").read_bytes() == before
    log = python(*arguments, "--overwrite").stderr
    assert [line for line in log.splitlines() if "Building" in line] == ["Building the ranker"]
    assert (folder / "coord_rank.model").read_bytes() != before


def test_bad_training_files_get_one_line(tmp_path):
    path = tmp_path / "train.mrg"
    arguments = [
        "coord_rank.train",
        "--train",
        path,
        "--dev",
        SAMPLE / "dev.mrg",
        "--outdir",
        tmp_path,
    ]
    assert refusal(*arguments) == f"error: {path}: No such file or directory"
    path.write_text("((NN a))\n((S (NN a))\n", encoding="utf-8")
    assert f"{path}:2: unbalanced" in refusal(*arguments)
    path.write_text("((NN a))\n", encoding="utf-8")
    assert f"{path}: no coordination" in refusal(*arguments)
    assert "must be at least 1" in refusal(*arguments, "--ranker-epochs", 0, status=2)


def test_training_takes_folders_and_several_files(ranker_run, tmp_path):
    """The sample in pieces is the run that is already in the folder, which other data is not."""
    folder = shutil.copytree(ranker_run[0], tmp_path / "run")
    lines = (SAMPLE / "train.mrg").read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "wsj" / "00").mkdir(parents=True)
    parts = {"wsj/00/a.mrg": lines[:50], "wsj/b.MRG": lines[50:90], "rest": lines[90:]}
    for name, part in (parts | {"wsj/notes.txt": ["Not trees."]}).items():
        (tmp_path / name).write_text("".join(part), encoding="utf-8")
    dev = shutil.copy(SAMPLE / "dev.mrg", tmp_path / "wsj")
    arguments = ["--dev", dev, "--outdir", folder, *QUICK_RANKER, "--train", tmp_path / "wsj"]
    assert "data.train" in python("coord_rank.train", *arguments, status=1).stderr
    done = python("coord_rank.train", *arguments, tmp_path / "rest")
    assert done.stdout.split("To use")[0] == ranker_run[1].stdout.split("To use")[0]


def test_settings_of_the_other_system_are_refused():
    assert "--spans takes" in refusal("coord_rank.train", "--spans", "--ranker-epochs", 3, status=2)
    assert "need --spans" in refusal("coord_rank.train", "--spans-epochs", 3, status=2)


def test_a_folder_named_like_a_built_in_model_is_not_passed_over_in_silence(span_run, tmp_path):
    shutil.copytree(span_run[0], tmp_path / "english")
    built_in, own = (
        python("coord_rank", "--model", name, "--format", "jsonl", "--text", TEXT, cwd=tmp_path)
        for name in ("english", "./english")
    )
    assert "say ./english" in built_in.stderr and not own.stderr
    assert built_in.stdout != own.stdout


def test_bad_models_get_one_line(tmp_path):
    assert "built-in ones are" in refusal("coord_rank", "--model", tmp_path, "--text", TEXT)
    (tmp_path / "x").write_bytes(b"PK")
    assert "x: damaged" in refusal("coord_rank", "--model", tmp_path / "x", "--text", TEXT)


def test_the_built_in_genia_brackets_raw_text():
    done = python("coord_rank", "--model", "genia", "--text", TEXT)
    assert done.stdout == "Then we examined [monocytes], [macrophages] and [neutrophils].\n"
    assert done.stderr == ""


def test_json_lines_record(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(f"\ufeffNothing here.\r\n{TEXT}".encode())
    first, second = records(path)
    assert first == {
        "document": str(path), "offset": 0, "text": "Nothing here.",
        "tokens": ["Nothing", "here", "."], "coordinations": [],
    }  # fmt: skip
    (found,) = second["coordinations"]
    assert (second["offset"], found["type"]) == (15, "NP")
    assert [c["text"] for c in found["conjuncts"]] == ["monocytes", "macrophages", "neutrophils"]
    assert found["coordinator"]["start_char"] == TEXT.index("and")
    assert 0 < found["score"] <= 1


def test_a_long_sentence_is_skipped_and_the_rest_goes_on():
    done = python(
        "coord_rank", "--input", "lines", "--format", "jsonl", stdin="a and " * 2500 + "\n" + TEXT
    )
    first, second = map(json.loads, done.stdout.splitlines())
    assert "5000 tokens" in first["skipped"] and "offset 0" in done.stderr
    assert second["coordinations"] and "skipped" not in second


def test_what_came_before_a_bad_line_is_not_lost():
    done = python("coord_rank", "--input", "jsonl", stdin='{"text": "Fine."}\n[', status=1)
    assert (done.stdout, done.stderr) == ("Fine.\n", "error: -:2: not a line of JSON\n")


def test_every_input_form_gives_the_same_conjuncts():
    model, tokens = coord_rank.load("genia"), re.findall(r"\w+|\S", TEXT)
    conll = "".join(f"{n}\t{token}" + "\t_" * 8 + "\n" for n, token in enumerate(tokens, 1))
    forms = {"text": TEXT, "lines": TEXT, "tokens": " ".join(tokens), "conll": conll}
    for form, text in (forms | {"jsonl": json.dumps({"id": "a", "text": TEXT})}).items():
        (analysis,) = model.predict(text, input=form)
        assert [c.start for c in analysis.coordinations[0].conjuncts] == [3, 5, 7]
    assert [len(found) for found in model.pipe([TEXT, "", "Go. Stay."])] == [1, 0, 2]


def test_brackets_nest_and_are_numbered_only_when_they_cross():
    sentence = Sentence.of_tokens("a and b or c\x1b".split())
    inner = Coordination(1, ((0, 1), (2, 3)), "NP")
    outer = Coordination(3, ((0, 3), (4, 5)), "NP")
    assert as_brackets(analysis_of(sentence, [inner, outer])) == "[[a] and [b]] or [c\ufffd]"
    wide = Coordination(1, ((0, 1), (2, 5)), "NP")
    crossed = as_brackets(analysis_of(sentence, [wide, outer]))
    assert crossed == "[2 [1 a 1] and [1 b 2] or [2 c\ufffd 2] 1]"


@needs("genia")
@pytest.mark.parametrize("name, least", [("genia", 68), ("english", 74)])
def test_built_in_models_hold_their_accuracy_on_genia_dev(name, least):
    gold = Split.of_corpus("genia", "dev").sentences
    found = load_model(name).finder.find([s.words for s in gold])
    assert Counts.total(corpus_counts([f.coordinations for f in found], gold)["inner"]).f1 > least


def test_a_folder_or_a_sentence_in_place_of_a_file(tmp_path):
    assert "*.txt" in refusal("coord_rank", tmp_path, status=2)
    assert "use --text" in refusal("coord_rank", "We sell tea and rice.", status=2)
