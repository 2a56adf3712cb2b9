"""Real files, big inputs, several workers, and pages."""

import json
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest
from conftest import SAMPLE, python, refusal

import bist_conj
import coord_rank
from coord_rank.analysis import analysis_of
from coord_rank.lists.coordination import Coordination
from coord_rank.output import page
from repro.corpora.conll import read_treebank
from repro.text.sentences import Sentence

TEXTS = [" ".join(s.words) for s in read_treebank(SAMPLE / "train.conllu")]
PREDICTORS = [["coord_rank"], ["bist_conj.parser", "--predict"]]
unix = pytest.mark.skipif(os.name != "posix", reason="needs Unix signals and terminals")


def conjuncts(text):
    found = coord_rank.load().predict(text)
    return [
        " ".join(s.text.lower().split())
        for a in found
        for c in a.coordinations
        for s in c.conjuncts
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffThe farm sells fresh eggs and\r\nlocal honey.",
        "“The farm sells fresh\xa0eggs and local honey,” she said.",
        "THE FARM SELLS FRESH EGGS AND LOCAL HONEY.",
        "the farm sells fresh eggs and/or local honey",
        "Farm shop\nAs Lee et al. show in Fig. 2, it sells fresh eggs and local honey.",
        "For sale:\n- fresh eggs and local honey\n- firewood",
    ],
)
def test_text_as_people_type_it(text):
    assert conjuncts(text) == ["fresh eggs", "local honey"]


@pytest.mark.parametrize("marker", ["• ", "- ", "* ", "1. ", "12) ", "## "])
def test_a_bullet_is_no_part_of_a_conjunct(marker):
    text = "Back up the database and restart the server"
    assert conjuncts(marker + text) == ["back up the database", "restart the server"]


@pytest.mark.parametrize("package", [coord_rank, bist_conj])
def test_a_path_is_not_a_text(package):
    with pytest.raises(TypeError, match="must be a string"):
        package.load().predict(SAMPLE)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("The risk rose (adjusted OR 2.1, 95% CI 1.2-3.4).", []),
        ("The OR was low (OR = 0.4).", []),
        ("The clinic in Portland, OR treats adults.", []),
        ("You may have tea OR coffee.", ["tea", "coffee"]),
        ("Take 1 OR 2 tablets.", ["1", "2"]),
    ],
)
def test_an_odds_ratio_or_oregon_is_no_coordinator(text, expected):
    assert conjuncts(text) == expected


@pytest.mark.parametrize("command", PREDICTORS, ids=lambda command: command[0])
def test_empty_and_undecodable_files(command, tmp_path):
    path = tmp_path / "in.txt"
    arguments = [*command, "--input", "text", *["--test"] * (len(command) > 1), path]
    path.write_bytes(b"")
    assert python(*arguments).stdout == ""
    path.write_bytes("café\n".encode("cp1252"))
    assert "in.txt:1: not utf-8 text; name its encoding with --encoding" in refusal(*arguments)
    assert "café" in python(*arguments, "--encoding", "cp1252").stdout


def test_a_line_of_a_million_tokens_is_skipped_with_a_record():
    text = "tea and " * 500_000 + "\n\nWe sell tea and rice."
    first, second = map(
        json.loads, python("coord_rank", "--format", "jsonl", stdin=text).stdout.splitlines()
    )
    assert first["skipped"].startswith("4000002 characters") and second["coordinations"]


def test_two_jobs_give_the_same_output():
    arguments = ["coord_rank", "--input", "tokens", "--format", "jsonl", "--split"]
    text = "\n".join(TEXTS * 10)
    one, two = (python(*arguments, "--jobs", n, stdin=text).stdout for n in (1, 2))
    assert one == two and len(one.splitlines()) == 10 * len(TEXTS)


@unix
@pytest.mark.parametrize("command", [*PREDICTORS, ["coord_rank", "--jobs", "2"]], ids=" ".join)
@pytest.mark.parametrize("ending, status", [("pipe", 141), ("ctrl-c", 130)])
def test_predictors_stream_and_end_quietly(command, ending, status):
    with (
        subprocess.Popen(["yes", TEXTS[0]], stdout=subprocess.PIPE) as endless,
        subprocess.Popen(
            [sys.executable, "-m", *command, "--input", "lines"], stdin=endless.stdout,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
    ):  # fmt: skip
        assert process.stdout.readline()
        if ending == "pipe":
            process.stdout.close()
        else:
            os.killpg(process.pid, signal.SIGINT)
            process.stdout.read()
        assert (process.stderr.read(), process.wait()) == (b"", status)


@unix
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_told_otherwise(no_color):
    reader, terminal = os.openpty()
    subprocess.run(
        [sys.executable, "-m", "coord_rank", "--text", "We sell tea and rice."], check=True,
        stdout=terminal, env=os.environ | {"NO_COLOR": no_color, "TERM": "xterm"},
    )  # fmt: skip
    assert (b"\x1b[" in os.read(reader, 1000)) == (not no_color)


@pytest.mark.parametrize("package", [coord_rank, bist_conj], ids=lambda package: package.__name__)
def test_a_model_can_be_pickled_and_shared_between_threads(package):
    model = pickle.loads(pickle.dumps(package.load()))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(model.predict, TEXTS[:60])) == list(map(model.predict, TEXTS[:60]))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.open, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.open += [tag] * (tag not in ("meta", "br", "input"))

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data * ("div" in self.open and "small" not in self.open)


def test_markup_in_the_input_stays_text():
    text = "We sell <script>alert(1)</script> &amp; <img src=x> tea and rice."
    html = python("coord_rank", "--format", "html", "--text", text).stdout
    found = Page(html)
    assert not found.open and not found.tags & {"script", "img", "link"} and "span" in found.tags
    assert found.text.replace("[", "").replace("]", "") == text
    assert "http" not in html


def test_results_draw_themselves_and_read_without_colour():
    sentence = Sentence.of_tokens("a and b or c".split())
    inner, outer = (
        Coordination(1, ((0, 1), (2, 3)), "NP", 0.5),
        Coordination(3, ((0, 3), (4, 5)), "S"),
    )
    html = analysis_of(sentence, [inner, outer])._repr_html_()
    assert Page(html).text == "[[a] and [b]] or [c]" and "NP 0.50" in html
    crossing = analysis_of(sentence, [Coordination(1, ((0, 1), (2, 5)), "NP"), outer])
    assert Page(page.as_html(crossing)).text == "[a] and [b or c][a and b] or [c]"
    assert Page(coord_rank.load().predict("Go. Stay.")._repr_html_()).text == "Go.Stay."


@pytest.mark.parametrize("module", ["coord_rank", "coord_rank.train", "bist_conj.parser", "eval"])
def test_every_command_has_a_version_and_an_example(module):
    assert python(module, "--version").stdout.startswith("conjuncts ")
    assert f"example:\n  python -m {module} " in python(module, "--help").stdout
