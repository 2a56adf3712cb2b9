"""The packages inside servers, worker pools and pipelines."""

import json
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from conftest import refusal

import bist_conj
import coord_rank
from repro.errors import InputError
from repro.runtime.arrivals import arrivals
from repro.runtime.files import read_lines
from repro.runtime.processes import Pool
from repro.storage import model_file, run_folder

TEXT = "We bought tea and milk."
PATIENCE = 120  # seconds after which a test takes a process to hang
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and /proc")
packages = pytest.mark.parametrize(
    "package, name", [(coord_rank, "spans.model"), (bist_conj, "bist.model")], ids=["coord", "bist"]
)


@contextmanager
def running(*arguments, stdin=subprocess.PIPE):
    """A command in its own process group, which is killed if it outlasts the block, or hangs."""
    with subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:

        def kill():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        watchdog = threading.Timer(PATIENCE, kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            kill()


def send(process, text):
    process.stdin.write(text)
    process.stdin.flush()


@packages
def test_a_file_is_read_once_and_again_when_it_changes(
    package, name, released, tmp_path, monkeypatch
):
    reads, read = [], model_file.read
    monkeypatch.setattr(
        model_file, "read", lambda path, *rest: reads.append(path) or read(path, *rest)
    )
    path = shutil.copy(released / name, tmp_path / name)
    with ThreadPoolExecutor(3) as threads:
        models = list(threads.map(package.load, [path, str(path), path]))
    assert pickle.loads(pickle.dumps(models[0].predict))(TEXT) == models[1].predict(TEXT)
    assert reads.count(path) == 1
    path.write_bytes(b"no model")
    with pytest.raises(InputError, match="damaged"):
        package.load(path)
    assert models[0].predict(TEXT)


@linux
@pytest.mark.parametrize(
    "options, line",
    [
        (["--input", "lines"], TEXT),
        (["--input", "jsonl"], json.dumps({"text": TEXT})),
        (["--input", "text"], TEXT),
        (["--input", "tokens", "--jobs", 2], TEXT),
    ],
    ids=["lines", "jsonl", "text", "jobs"],
)
def test_a_line_on_an_open_pipe_is_answered(options, line, released):
    model = released / "spans.model"
    with running("coord_rank", "--model", model, "--format", "jsonl", *options) as process:
        for turn in range(2):
            send(process, line + "\n")
            record = json.loads(process.stdout.readline())
            assert record["text"] == TEXT
            assert record["offset"] == (0 if "jsonl" in options else turn * (len(TEXT) + 1))
        assert process.communicate() == ("", "") and process.returncode == 0


@linux
def test_a_pause_within_a_sentence_does_not_end_it(released):
    with running("coord_rank", "--model", released / "spans.model") as process:
        send(process, "It rained.\n")
        assert process.stdout.readline() == "It rained.\n"
        send(process, "We met Dr.\n")
        time.sleep(0.8)
        assert process.communicate("Smith there.\n")[0] == "We met Dr. Smith there.\n"


@linux
def test_the_parser_answers_an_open_pipe_and_ends_while_waiting_on_it(released):
    arguments = ["--predict", "--model", released / "bist.model", "--input", "text"]
    with running("bist_conj.parser", *arguments) as process:
        send(process, TEXT + "\n")
        assert f"# text = {TEXT}\n" in list(iter(process.stdout.readline, "\n"))
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 130)


def test_what_is_waiting_is_batched_and_a_pause_is_marked():
    go_on = threading.Event()

    def items():
        yield from range(7)
        go_on.wait(PATIENCE)
        yield 7
        raise InputError("a bad line")

    batches = arrivals(items(), 3, patience=0.4)
    assert [next(batches) for _ in range(4)] == [[0, 1, 2], [3, 4, 5], [6], []]
    go_on.set()
    assert next(batches) == [7]
    with pytest.raises(InputError, match="a bad line"):
        next(batches)


def test_long_lines_come_in_pieces_that_never_cut_a_line_end(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"abcdefg\r\nabc\rabc\r")
    assert list(read_lines(path, limit=4)) == ["abcd", "efg\r\n", "abc\r", "abc\r"]
    path.write_bytes(b"abcdefghij\nabcdefg\xff")
    with pytest.raises(InputError, match="a.txt:2: not utf-8"):
        list(read_lines(path, limit=4))


@linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@packages
def test_a_child_forked_while_another_thread_predicts_can_predict(package, name, released):
    model = package.load(released / name)
    expected, stop = model.predict(TEXT), threading.Event()

    def keep_predicting():
        while not stop.is_set():
            model.predict(f"{TEXT} " * 30)

    def check():
        os._exit(int(model.predict(TEXT) != expected))

    with ThreadPoolExecutor(1) as threads:
        busy = threads.submit(keep_predicting)
        try:
            for _ in range(8):
                time.sleep(0.01)
                child = multiprocessing.get_context("fork").Process(target=check)
                child.start()
                child.join(PATIENCE)
                child.kill()
                assert child.exitcode == 0
        finally:
            stop.set()
        busy.result()


def workers_of(process):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_ours = os.getpgid(int(folder.name)) == process.pid
            if is_ours and b"spawn_main" in (folder / "cmdline").read_bytes():
                found.append(int(folder.name))
    return found


@linux
@pytest.mark.parametrize(
    "ending, status, message",
    [
        ("ctrl-c while they start", 130, ""),
        ("terminate", 143, "terminated\n"),
        ("kill", -9, ""),
        ("kill a worker", 1, "error: a worker process was killed, perhaps for want of memory\n"),
    ],
)
def test_workers_end_with_the_command(ending, status, message, released, tmp_path):
    path = tmp_path / "in.txt"
    path.write_text(f"{TEXT}\n" * 50_000, encoding="utf-8")
    model = released / "spans.model"
    with running("coord_rank", path, "--model", model, "--input", "lines", "--jobs", 2) as process:
        while not workers_of(process):
            assert process.poll() is None
            time.sleep(0.01)
        if ending == "ctrl-c while they start":
            time.sleep(0.05)
            os.killpg(process.pid, signal.SIGINT)
        elif ending == "kill a worker":
            os.kill(workers_of(process)[0], signal.SIGKILL)
        else:
            assert process.stdout.readline()
            getattr(process, ending)()
        # The workers share these pipes, so this returns only when they have all ended.
        _, errors = process.communicate(timeout=PATIENCE / 2)
        assert (process.returncode, errors) == (status, message)


def test_a_workers_error_reaches_the_caller_and_the_worker_goes_on():
    with Pool(1) as pool:
        before = pool.submit(os.getpid).result()
        with pytest.raises(ValueError, match="invalid literal"):
            pool.submit(int, "x").result()
        assert pool.submit(os.getpid).result() == before != os.getpid()


def test_kernels_compile_where_no_cache_can_be_written():
    from coord_rank.pcfg.forest import kernel

    # Numba has nowhere to keep a function with no file, just as with a read-only install and home.
    assert kernel(eval("lambda x: x + 1"))(1) == 2


@pytest.mark.parametrize("name", ["ranker", "spans", "bist"])
def test_a_second_training_is_refused_while_the_first_lives(name, released, tmp_path):
    command = json.loads((released / "expected.json").read_bytes())[name]["command"].split()
    with run_folder.claim(tmp_path, {"system": "first"}, [], False):
        line = refusal(*command, "--outdir", tmp_path, "--overwrite", cwd=released)
    assert "another training is running" in line
    assert run_folder.read_json(tmp_path / "run.json")["system"] == "first"
    with run_folder.claim(tmp_path, {"system": "second"}, [], True):
        assert run_folder.read_json(tmp_path / "run.json")["system"] == "second"


@pytest.mark.parametrize("loss", ["sys.stderr = None", "sys.stderr.close(); os.close(2)"])
def test_the_packages_work_without_standard_error(loss, released):
    code = (
        f"import os, sys; {loss}; import bist_conj, coord_rank\n"
        f"text = 'a ' * 600 + '\\n' + 'b' * 50_000 + '\\n{TEXT}'\n"
        "print(len(coord_rank.load('spans.model').predict(text, input='lines')))\n"
        "print(bist_conj.load('bist.model').predict(text, input='lines')[-1].tokens[2])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=released).split() == [
        b"3",
        b"tea",
    ]


@linux
def test_the_command_works_with_standard_error_closed(released):
    arguments = ["coord_rank", "--model", "spans.model", "--text", "It rained."]
    output = subprocess.check_output(
        [sys.executable, "-m", *arguments], cwd=released, preexec_fn=lambda: os.close(2)
    )
    assert output == b"It rained.\n"


def test_a_sentence_that_defeats_pruning_is_answered():
    """Its pruned chart has no parse, and an unpruned one has billions of edges."""
    (analysis,) = coord_rank.load("genia").predict("a and b and " * 62 + "c", input="tokens")
    assert len(analysis.tokens) == 249 and analysis.skipped is None


def test_editing_a_record_leaves_the_result_alone(released):
    (analysis,) = coord_rank.load(released / "spans.model").predict(TEXT)
    analysis.to_dict()["tokens"].clear()
    assert analysis.tokens[0] == "We"
