import json
import pickle
import shutil

import pytest
from conftest import QUICK_PARSER, SAMPLE, python, refusal

import bist_conj
from bist_conj.model import KIND, MODEL_FILE
from bist_conj.settings import Settings
from repro.corpora.conll import DEPREL, HEAD, XPOS, read_treebank, write_conll
from repro.storage import model_file

PARSER = "bist_conj.parser"
DEV = read_treebank(SAMPLE / "dev.conllu")


def row(number, word, tag="_"):
    return f"{number}\t{word}\t_\t_\t{tag}\t_\t_\t_\t_\t_\n"


def test_a_script_written_for_bist_runs(tmp_path):
    for split in ("train", "dev", "test"):
        shutil.copy(SAMPLE / f"{split}.conllu", tmp_path / f"{split}.conll")
    (tmp_path / "vectors").write_text("tea 1 0 2\nmilk 1 1 2\n", encoding="utf-8")
    done = python(
        PARSER, *"--dynet-seed 123456789 --dynet-mem 200 --outdir out --train train.conll --dev "
        "dev.conll --test test.conll --epochs 2 --lstmdims 125 --lstmlayers 2 --extrn vectors "
        "--bibi-lstm --k 3 --usehead --userl --lr 0.1 --rembedding 25".split(), cwd=tmp_path,
    )  # fmt: skip
    assert "--lr is ignored" in done.stderr and "--rembedding is ignored" in done.stderr
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"barchybrid.model1", "barchybrid.model2", "dev_epoch_2.conll"} <= written
    (tmp_path / "vectors").unlink()
    python(
        PARSER, *"--predict --outdir out --test dev.conll --extrn vectors --model "
        "out/barchybrid.model2 --params out/params.pickle".split(), cwd=tmp_path,
    )  # fmt: skip
    found, expected = (
        read_treebank(tmp_path / "out" / n) for n in ("test_pred.conll", "dev_epoch_2.conll")
    )
    assert sum(a.rows == b.rows for a, b in zip(found, expected)) >= len(DEV) - 2  # float16


def test_feature_flags_select_exactly_those_named(tmp_path):
    flags = "--userlmost --disableoracle --disableblstm --conj-features SYM,cap --model net".split()
    python(PARSER, "--outdir", tmp_path, *QUICK_PARSER, *flags)
    settings = json.loads((tmp_path / "run.json").read_bytes())["settings"]
    names = (
        "use_head",
        "use_descendants",
        "use_children",
        "explore",
        "lstm_layers",
        "conj_features",
    )
    assert [settings[name] for name in names] == [False, False, True, False, 0, ["cap", "sym"]]
    assert (tmp_path / "net2").exists()


def test_a_run_resumes_and_is_never_overwritten_unasked(parser_run, tmp_path):
    folder = shutil.copytree(parser_run[0], tmp_path / "run")
    arguments = [PARSER, "--train", "--outdir", folder, *QUICK_PARSER]
    log = python(*arguments, "--epochs", 3).stderr
    assert "resuming after epoch 2" in log and "epoch 3/3" in log and "epoch 1/3" not in log
    assert "already trained; if the code" in python(*arguments, "--epochs", 3).stderr
    assert "settings.sconj is True, not False" in refusal(*arguments, "--no-sconj")
    python(*arguments, "--no-sconj", "--overwrite")
    assert not (folder / "barchybrid.model3").exists()


def test_the_same_seed_gives_the_same_model(parser_run, tmp_path):
    python(PARSER, "--outdir", tmp_path, *QUICK_PARSER, env={"PYTHONHASHSEED": "5"})
    name = "bist_conj.model"
    assert (tmp_path / name).read_bytes() == (parser_run[0] / name).read_bytes()


def test_prediction_from_a_folder_repeats_its_best_epoch(parser_run, tmp_path):
    blank = [s.with_columns({HEAD: "_" * len(s), DEPREL: "_" * len(s)}) for s in DEV]
    write_conll(tmp_path / "in.conllu", blank)
    python(
        PARSER,
        "--predict",
        "--model",
        parser_run[0],
        "--test",
        tmp_path / "in.conllu",
        "--outdir",
        tmp_path,
    )
    assert (tmp_path / "test_pred.conllu").read_bytes() == (
        parser_run[0] / "dev_pred.conllu"
    ).read_bytes()


def test_odd_sentences_parse_and_the_rest_passes_through():
    long = "".join(row(n, "word", "NN") for n in range(1, 502))
    given = "# a comment\n" + row("1-2", "zorb's") + row(1, "zorb", "ODD") + row(2, "'s") + "\n"
    done = python(PARSER, "--predict", stdin=given + long + "\n" + row(1, "Hello"))
    first, flat, single = (block.splitlines() for block in done.stdout.split("\n\n")[:-1])
    assert first[:2] == given.splitlines()[:2]
    assert [
        line.split("\t")[XPOS] in tags for line, tags in zip(first[2:], (["ODD"], ["POS", "VBZ"]))
    ] == [True] * 2
    assert [line.split("\t")[HEAD] for line in flat] == ["0"] + ["1"] * 500
    assert "-:6: 501 tokens" in done.stderr
    assert single[0].split("\t")[HEAD : DEPREL + 1] == ["0", "root"]


def test_training_takes_folders_and_files_and_a_given_batch_size(parser_run, tmp_path):
    sentences, data = read_treebank(SAMPLE / "train.conllu"), tmp_path / "data"
    write_conll(data / "a" / "1.conllu", sentences[:50])
    write_conll(data / "b.CONLLU", sentences[50:100])
    write_conll(data / "dev.conllu", DEV)
    write_conll(tmp_path / "rest", sentences[100:])
    files = ["--train", data, tmp_path / "rest", "--dev", data / "dev.conllu"]
    python(PARSER, *files, "--outdir", data / "out", *QUICK_PARSER, "--batch-size", 64)
    ours, whole = (json.loads((f / "run.json").read_bytes()) for f in (data / "out", parser_run[0]))
    assert ours["data"] == whole["data"]
    assert [Settings(**run["settings"]).batch_size_for(160) for run in (ours, whole)] == [64, 4]


def test_no_conj_and_no_dev_train_with_notices(tmp_path):
    renamed = [s.with_columns({DEPREL: [x.replace("conj", "dep") for x in s.labels]}) for s in DEV]
    write_conll(tmp_path / "train.conll", renamed)
    log = python(
        PARSER, "--train", tmp_path / "train.conll", "--outdir", tmp_path, *QUICK_PARSER
    ).stderr
    assert "no conj label" in log and "kept epoch 2, the last" in log


@pytest.mark.parametrize("heads, cause", [("21", "cycle"), ("05", "from 0 to 2")])
def test_bad_training_trees_name_the_file_and_line(tmp_path, heads, cause):
    path = tmp_path / "train.conll"
    path.write_text(
        "".join(f"{n}\tw\t_\t_\tNN\t_\t{h}\tdep\t_\t_\n" for n, h in zip("12", heads)), "utf-8"
    )
    line = refusal(PARSER, "--train", path, "--outdir", tmp_path)
    assert f"{path}:{1 if cause == 'cycle' else 2}:" in line and cause in line


def test_the_built_in_english_parses_raw_text():
    (parse,) = pickle.loads(pickle.dumps(bist_conj.load())).predict("We sell tea and rice.")
    assert (parse.heads, parse.labels[4]) == ([2, 0, 2, 5, 3, 2], "conj")
    assert python(PARSER, "--predict", "--text", "We sell tea and rice.").stdout == parse.conll


def test_overwrite_spares_files_that_only_start_like_its_own(tmp_path):
    for name in ("ud2.16-train.conllu", "ud7"):
        (tmp_path / name).touch()
    arguments = ["--train", "--model", "ud", "--outdir", tmp_path, "--overwrite", *QUICK_PARSER]
    python("bist_conj.parser", *arguments)
    assert (tmp_path / "ud2.16-train.conllu").exists() and not (tmp_path / "ud7").exists()


def test_a_model_with_a_feature_that_the_code_lacks(parser_run, tmp_path):
    state = model_file.read(parser_run[0] / MODEL_FILE, KIND, dict)
    state["settings"]["conj_features"].append("rhyme")
    model_file.write(tmp_path / MODEL_FILE, KIND, state)
    with pytest.raises(bist_conj.InputError, match="needs the feature rhyme"):
        bist_conj.load(tmp_path)


def test_mistaken_input_names_the_flag_to_use(tmp_path):
    (tmp_path / "memo.txt").write_text("We sell tea.", encoding="utf-8")
    arguments = ["bist_conj.parser", "--predict", "--test", tmp_path / "memo.txt"]
    assert "pass --input text" in refusal(*arguments)
