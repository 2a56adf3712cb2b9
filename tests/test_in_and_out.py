"""Files out, texts in from Python, and when the commands start workers."""

import errno
import io
import os
import queue
import subprocess
import sys
import threading
from concurrent.futures import Future
from types import SimpleNamespace

import numpy as np
import pytest

import bist_conj
import coord_rank
from bist_conj import parser
from coord_rank import __main__ as finder
from repro.errors import InputError
from repro.runtime import capacity, command, destination, parallel, processes, waiting

TEXT = "We bought tea and milk."
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and named pipes")


@pytest.fixture
def run(released, tmp_path, monkeypatch):
    """Runs either command in this process, in a folder that holds in.txt."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text(f"{TEXT} Café is shut.\n", encoding="utf-8")

    def run(module, *arguments):
        model = ["--model", released / "spans.model"]
        if module is parser:
            model = ["--predict", "--input", "text", "--model", released / "bist.model"]
        monkeypatch.setattr(sys, "argv", ["command", *map(str, [*model, *arguments])])
        module.main()

    return run


@pytest.mark.parametrize(
    "name, form",
    [("a.txt", "brackets"), ("b/a.CSV", "csv"), ("a.jsonl", "jsonl"), ("a.htm", "html")],
)
def test_a_suffix_chooses_the_format(name, form, run, tmp_path, capsys):
    run(finder, "in.txt", "--format", form)
    printed = capsys.readouterr().out
    run(finder, "in.txt", "--output", name)
    assert (tmp_path / name).read_bytes() == printed.encode() and "tea" in printed
    assert capsys.readouterr().out == ""


def test_the_parser_writes_what_it_would_print_with_workers_or_without(run, tmp_path, capsys):
    run(parser, "--test", "in.txt")
    run(parser, "--test", "in.txt", "--output", "a.conllu", "--jobs", 2)
    printed = capsys.readouterr().out
    assert (tmp_path / "a.conllu").read_bytes() == printed.encode() and "\tCafé\t" in printed


@pytest.mark.parametrize(
    "module, name, message",
    [(finder, "a.xlsx", "must end in"), (parser, "a.csv", "writes CoNLL"), (finder, ".", "folder")],
)
def test_an_output_that_cannot_be_written_as_named_is_refused(module, name, message, run, capsys):
    with pytest.raises(SystemExit):
        run(module, "--text", TEXT, "--output", name)
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    "module, arguments",
    [
        (finder, ["in.txt"]),
        (finder, ["."]),
        (finder, ["--text", TEXT, "--abbreviations", "in.txt"]),
        (parser, ["--test", "in.txt"]),
        (parser, ["--text", TEXT, "--conjuncts", "in.txt"]),
    ],
)
def test_an_input_is_not_replaced(module, arguments, run, tmp_path):
    with pytest.raises(InputError, match="is also an input"):
        run(module, *arguments, "--output", tmp_path / "in.txt")
    assert (tmp_path / "in.txt").read_text(encoding="utf-8").startswith(TEXT)


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.html"])
def test_earlier_output_in_the_folder_is_replaced_and_not_read(name, run, tmp_path):
    run(finder, ".", "--split", "--output", name)
    first = (tmp_path / name).read_bytes()
    run(finder, ".", "--split", "--output", name)
    assert (tmp_path / name).read_bytes() == first
    with pytest.raises(InputError, match="is also an input"):
        run(finder, name, "--output", name)


def test_a_run_that_fails_leaves_the_earlier_file(run, tmp_path):
    (tmp_path / "out.txt").write_bytes(b"earlier")
    with pytest.raises(FileNotFoundError):
        run(finder, "in.txt", "missing.txt", "--output", "out.txt")
    assert (tmp_path / "out.txt").read_bytes() == b"earlier"
    assert sorted(os.listdir(tmp_path)) == ["in.txt", "out.txt"]


def test_a_folder_with_a_bad_file_fails_once_its_output_is_whole(run, tmp_path):
    (tmp_path / "bad.txt").write_bytes(b"caf\xe9\0")
    with pytest.raises(InputError, match="skipped 1 file"):
        run(finder, ".", "--output", "out.html")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "skipped: " in page and "Café is shut." in page and page.endswith("</html>\n")


@posix
def test_a_private_file_a_link_and_a_pipe_stay_what_they_are(tmp_path):
    private, link, pipe = (tmp_path / name for name in ("private", "link", "pipe"))
    private.touch(0o600)
    link.symlink_to(private)
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    for path in (link, pipe):
        with destination.writing(path) as file:
            file.write("new")
    assert link.is_symlink() and pipe.is_fifo() and private.stat().st_mode & 0o777 == 0o600
    assert private.read_bytes() == os.read(reader, 9) == b"new"
    os.close(reader)


@pytest.fixture
def model(released):
    return coord_rank.load(released / "spans.model")


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


def documents(results):
    return [[analysis.document for analysis in sentences] for sentences in results]


def test_pairs_name_their_texts_and_a_missing_text_has_no_sentences(model):
    texts = [(TEXT, "a"), (None, "b"), float("nan"), TEXT, (TEXT, np.int64(0)), (TEXT, np.nan)]
    found = documents(model.pipe(iter(texts)))
    assert found == [["a"], [], [], [3], [0], [5]] and type(found[4][0]) is int
    with pytest.raises(TypeError, match="not a int, as at position 1"):
        list(model.pipe([TEXT, (7, TEXT)]))


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_series_and_a_frame_name_their_texts(dtype, model, pandas):
    column = pandas.Series([TEXT, None, TEXT], [7, 8, 7], dtype)
    frame = pandas.DataFrame({"Text": column})
    assert documents(model.pipe(column)) == documents(model.pipe(frame)) == [[7], [], [7]]
    assert documents(model.pipe(frame.assign(ID=list("abc")))) == [["a"], [], ["c"]]
    with pytest.raises(ValueError, match="one of its columns: body"):
        list(model.pipe(pandas.DataFrame({"body": column})))


def test_the_parser_opens_a_document_for_each_id(released):
    pairs = [(f"{TEXT} {TEXT}", 0), (None, "b"), (TEXT, "c d")]
    parses = bist_conj.load(released / "bist.model").pipe(pairs)
    assert [[parse.conll.split("\n# text")[0] for parse in text] for text in parses] == [
        ["# newdoc id = 0\n# sent_id = 1", "# sent_id = 2"],
        [],
        ["# newdoc id = c d\n# sent_id = 2-1"],
    ]


@pytest.mark.parametrize("options", [[], ["split"], ["split", "expand"]])
def test_a_table_has_the_rows_of_the_csv(options, model, pandas, run, tmp_path):
    run(finder, "in.txt", "--output", "out.csv", *(f"--{name}" for name in options))
    text = (tmp_path / "in.txt").read_text(encoding="utf-8")
    table = model.table([(text, "in.txt")], **dict.fromkeys(options, True))
    written = pandas.read_csv(tmp_path / "out.csv")
    for name in ("source", "conjuncts"):
        table[name] = [str(list(map(list, ranges))) for ranges in table[name]]
    assert len(table) > 1
    assert pandas.read_csv(io.StringIO(table.to_csv(index=False))).equals(written)
    assert list(model.table([None]).columns) == list(written.columns)


def test_a_table_keeps_terms_whole(model, pandas):
    options = {"split": True, "expand": True, "readings": coord_rank.READINGS}
    table = model.table(["We sell tea and rice."], keep=["Tea and rice"], **options)
    assert sorted(table["text"]) == ["We sell tea and rice.", "tea and rice"]


@pytest.mark.parametrize("package, name", [(coord_rank, "spans.model"), (bist_conj, "bist.model")])
def test_one_call_reads_a_file_by_its_name(package, name, released, tmp_path):
    model, path = package.load(released / name), tmp_path / "a.md"
    path.write_text(f"```\nx and y\n```\n\n{TEXT} Café.\n", encoding="cp1252")
    found = model.predict_file(path, encoding="cp1252")
    assert [one.tokens for one in found] == [one.tokens for one in model.predict(f"{TEXT} Café.")]
    assert model.predict_file(path, input="tokens", encoding="cp1252")[0].tokens == ["```"]
    with pytest.raises(ValueError, match="input must be one of"):
        model.predict_file(path, input="word")
    (table := tmp_path / "b.csv").write_text(f"key,body\nk,{TEXT}\n", encoding="utf-8")
    (row,) = model.predict_file(table, text_column="body", id_column="key")
    assert row.tokens == found[0].tokens
    assert row.document == "k" if package is coord_rank else "# newdoc id = k\n" in row.conll


@pytest.mark.parametrize(
    "large, fit, is_live", [(1e9, 2, False), (0, 2, True), (0, 1, False)], ids=str
)
def test_a_short_input_a_pipe_or_a_small_machine_starts_no_worker(large, fit, is_live, monkeypatch):
    monkeypatch.setattr(parallel, "_LARGE", large)
    monkeypatch.setattr(parallel, "workers_that_fit", lambda: fit)
    monkeypatch.setattr(parallel, "Pool", None)
    batches = [[1], [], [2, 3], [4], [5]]
    assert list(parallel.in_order(sum, sum, batches, None, is_live)) == [1, 5, 4, 5]


def test_a_large_input_passes_to_workers_with_nothing_lost(monkeypatch):
    monkeypatch.setattr(parallel, "_LARGE", 0)
    monkeypatch.setattr(parallel, "workers_that_fit", lambda: 2)
    start_all = processes.Pool.start_all

    def started(*arguments):
        (ready := start_all(*arguments)).result()
        return ready

    def batches():
        yield from ([n] for n in range(9))
        raise InputError("a bad line")

    monkeypatch.setattr(processes.Pool, "start_all", started)
    found = []
    with pytest.raises(InputError, match="a bad line"):
        found.extend(parallel.in_order(list, tuple, batches(), None, False))
    assert found == [[0], [1], *((n,) for n in range(2, 9))]


def test_workers_are_running_before_a_pipe_is_read(monkeypatch):
    workers, worker = [], processes._Worker
    monkeypatch.setattr(processes, "_Worker", lambda: workers.append(worker()) or workers[-1])
    batches = ([len(workers)] for _ in range(5))
    assert list(parallel.in_order(sum, sum, batches, 2, True)) == [2] * 5


@pytest.mark.parametrize(
    "free, limit, workers", [(9000, "max", 8), (500, "max", 3), (9000, "420", 2), (9000, "90", 0)]
)
def test_workers_fit_the_cores_the_memory_and_the_container(
    free, limit, workers, tmp_path, monkeypatch
):
    process = SimpleNamespace(memory_info=lambda: SimpleNamespace(rss=100))
    monkeypatch.setattr("psutil.Process", lambda: process)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free))
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    monkeypatch.setattr(capacity, "_CGROUPS", tmp_path)
    (tmp_path / "memory.max").write_text(f"{limit}\n", encoding="utf-8")
    assert capacity.workers_that_fit() == workers


def test_every_wait_has_a_timeout(monkeypatch):
    items, future, timeouts, wait = queue.Queue(), Future(), [], threading.Condition.wait

    def recorded(condition, timeout=None):
        if threading.current_thread() is not threading.main_thread():
            return wait(condition, timeout)
        timeouts.append(timeout)
        if len(timeouts) == 2:
            items.queue.append("item")
        if len(timeouts) == 4:
            raise KeyboardInterrupt
        return False

    monkeypatch.setattr(threading.Condition, "wait", recorded)
    assert waiting.next_in(items) == "item"
    with pytest.raises(KeyboardInterrupt):
        waiting.result_of(future)
    assert None not in timeouts


@pytest.mark.parametrize(
    "platform, name, is_closed",
    [("win32", None, True), ("win32", "a?", False), ("linux", None, False)],
)
def test_einval_on_windows_is_a_closed_pipe(platform, name, is_closed, monkeypatch):
    monkeypatch.setattr(command, "sys", SimpleNamespace(platform=platform))
    assert command._is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", name)) == is_closed


def test_nltk_is_lightened_only_in_our_own_process():
    code = (
        "import importlib.util, sys; from repro.runtime import imports\n"
        "imports.preload_nltk(); assert 'nltk' not in sys.modules\n"
        "imports.claim_process(); imports.preload_nltk()\n"
        "assert 'nltk' in sys.modules and 'scipy.stats' not in sys.modules\n"
        "assert importlib.util.find_spec('scipy.stats')"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
