"""The command's forms of input and output, and its choice of joiners."""

import csv
import io
import json
import pickle
from dataclasses import replace

import pytest
from conftest import python, refusal

import coord_rank
from coord_rank.analysis import analysis_of
from coord_rank.lists.coordination import Coordination
from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.lists.terms import Terms
from coord_rank.models.loading import LoadedModel, load_model
from coord_rank.output.formats import Output
from coord_rank.prediction.predictor import Predictor
from coord_rank.prediction.workers import rendered
from coord_rank.readings.reader import Reader
from coord_rank.spans.finder import SpanFinder
from repro.text.sentences import sentence_of

SHOP = "We sell tea and rice."
PEPPERS = "She sells red and yellow peppers."
CHOICE = "The drink is tea or coffee."
PARSER = ["bist_conj.parser", "--predict"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def written(analysis, form, **options):
    output = Output(form, **options)
    return "".join(output.whole([output.write([analysis])]))


def analysed(text, *found):
    return analysis_of(sentence_of(text, 0, True), found)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    files = {
        "a.md": f"---\r\ntags: x and y\r\n---\r\n# Shop\r\n\r\n```\r\nx and y\r\n```\r\n{SHOP}\r\n",
        "in/b.TXT": f"See Xyzq. The end. {PEPPERS}",
        "in/c.jsonl": f'{{"id": "=1+1", "text": null}}\n{{"id": 7, "text": "{CHOICE}"}}\n',
        "in/d.conllu": "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in [(1, "Go")]),
        "e.py": SHOP,
        ".git/f.md": SHOP,
        "abbreviations": "\ufeffXyzq.\r\n\r\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.fixture(scope="module")
def table(folder):
    options = ["--split", "--expand", "--format", "csv", "--abbreviations", "abbreviations"]
    return python("coord_rank", ".", *options, cwd=folder)


def test_a_folder_becomes_a_table_with_each_file_read_by_its_name(table):
    rows = rows_of(table.stdout)
    assert [row["text"] for row in rows if row["kind"] == "statement"] == [
        *("Shop", "We sell tea.", "We sell rice.", "See Xyzq. The end."),
        *("She sells red peppers.", "She sells yellow peppers.", CHOICE, "Go"),
    ]
    expansions = [(r["text"], r["reading"]) for r in rows if r["kind"] == "expansion"]
    assert [reading for _, reading in expansions] == ["each"] * 4 + ["alternatives"] * 2
    assert table.stdout.startswith("\ufeffdocument,")


def test_a_tables_offsets_index_the_file(table, folder):
    text = (folder / "a.md").read_bytes().decode()
    (row,) = (row for row in rows_of(table.stdout) if row["text"] == "We sell rice.")
    assert [text[start:end] for start, end in json.loads(row["conjuncts"])] == ["rice"]
    assert text[int(row["start"]) : int(row["end"])] == row["sentence"] == SHOP
    assert 0 < float(row["score"]) <= 1


def test_a_record_with_no_text_is_skipped_and_a_formula_stays_text(table):
    (row,) = (row for row in rows_of(table.stdout) if row["kind"] == "skipped")
    assert (row["document"], row["text"]) == ("'=1+1", 'no string under "text"')
    warning, count = table.stderr.splitlines()
    assert "c.jsonl:1: skipped the record" in warning
    assert "passed over 2 files of other kinds" in count


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t="])
def test_no_cell_starts_like_a_formula(start):
    analysis = analysed(f'{start}SUM(A1) and "b,\nc"', Coordination(5, ((0, 5), (6, 11)), "NP"))
    first, second = rows_of(written(replace(analysis, document=f"{start}x"), "csv"))
    assert {first[name][0] for name in ("document", "text", "sentence")} == {"'"}
    assert second["text"] == '"b, c"'


def test_the_parser_reads_a_file_by_its_name(folder):
    def comments(*arguments):
        done = python(*PARSER, *arguments, cwd=folder)
        return [line for line in done.stdout.splitlines() if line[:5] in ("# new", "# tex")]

    assert comments("--test", "a.md") == ["# text = Shop", f"# text = {SHOP}"]
    assert comments("--test", "in/c.jsonl") == ["# newdoc id = 7", f"# text = {CHOICE}"]
    options = ["--input", "text", "--abbreviations", "abbreviations"]
    assert comments("--test", "in/b.TXT", *options)[0] == "# text = See Xyzq. The end."


def test_readings_choose_what_is_split():
    done = python("coord_rank", "--split-readings", "alternatives", "--text", f"{SHOP} {CHOICE}")
    assert done.stdout.splitlines() == [SHOP, "The drink is tea.", "The drink is coffee."]


def test_a_doubtful_coordination_is_neither_split_nor_expanded():
    analysis = analysed(SHOP, Coordination(3, ((2, 3), (4, 5)), "NP", 0.2))
    lines = [
        written(analysis, "brackets", readings=("each",), expand=True, min_score=least).splitlines()
        for least in (0.01, 0.7)
    ]
    assert lines == [["We sell tea.", "We sell rice.", "  tea", "  rice"], [SHOP]]


@pytest.mark.parametrize(
    "options, message",
    [
        (["--min-score", 0.5], "goes with --split, --expand or --logic"),
        (["--split", "--min-score", 2], "must be from 0 to 1"),
        (["--split-readings", "eech"], "eech is not among each"),
        (["--joiners", "and,colon"], "semicolon, default, all, not 'colon'"),
    ],
)
def test_bad_flags_get_one_line(options, message):
    assert message in refusal("coord_rank", "--text", SHOP, *options, status=2)


def test_a_page_names_each_file_and_shows_readings_and_splits(folder):
    html = python("coord_rank", "a.md", "in", "--split", "--format", "html", cwd=folder).stdout
    assert html.count("<h2") == 5 and ">a.md</h2>" in html
    assert "<li>We sell rice.<small>" in html and " alternatives</small>" in html


@pytest.mark.parametrize(
    "text, found, coordinator, brackets",
    [
        (
            "tea as well\nas rice",
            Coordination(1, ((0, 1), (4, 5)), "NP", width=3),
            "as well\nas",
            "[tea] as well as [rice]\n",
        ),
        ("tea, rice", Coordination(1, ((0, 1), (2, 3)), "NP"), ",", "[tea], [rice]\n"),
    ],
)
def test_a_coordinator_may_be_several_words_or_a_mark(text, found, coordinator, brackets):
    analysis, shown = analysed(text, found), " ".join(coordinator.split())
    assert written(analysis, "brackets") == brackets
    (record,) = json.loads(written(analysis, "jsonl"))["coordinations"]
    assert record["coordinator"]["text"] == coordinator
    rows = rows_of(written(analysis, "csv"))
    assert [(row["text"], row["coordinator"]) for row in rows] == [("tea", shown), ("rice", shown)]
    assert f'<b title="group 1">{shown}<small>' in written(analysis, "html")


LEARNED = (*PAPER_JOINERS, "as well as", "&", ",")


@pytest.mark.parametrize(
    "typed, kinds",
    [
        ("default", PAPER_JOINERS),
        ("all", LEARNED),
        ("Commas, default", (*PAPER_JOINERS, ",")),
        ("as-well-as,ampersand", ("as well as", "&")),
        (["as well as", "&", ","], ("as well as", "&", ",")),
        (",", (",",)),
    ],
)
def test_joiners_are_named_or_spelled(typed, kinds):
    chosen = LoadedModel(None, SpanFinder(None, LEARNED), True, PAPER_JOINERS).with_joiners(typed)
    assert chosen.joiners == chosen.finder.joiners == kinds


@pytest.mark.parametrize("name", ["spans", "ranker"])
def test_a_model_keeps_to_the_chosen_joiners(name, released):
    text = json.loads((released / "expected.json").read_bytes())[name]["text"] + "\n" + CHOICE
    path = released / f"{name}.model"

    def coordinators(model):
        found = model.predict(text, input="lines")
        return {phrase.coordinator.text for one in found for phrase in one.coordinations}

    only_or = pickle.loads(pickle.dumps(coord_rank.load(path, joiners="or")))
    assert only_or.joiners == ("or",) and coordinators(only_or) == {"or"}
    assert coordinators(coord_rank.load(path)) >= {"and", "or"}
    with pytest.raises(coord_rank.InputError, match="learned the joiner comma; it knows and, or"):
        coord_rank.load(path, joiners=["comma"])
    with pytest.raises(coord_rank.InputError, match="at least one"):
        coord_rank.load(path, joiners=[])


def test_workers_keep_to_the_chosen_joiners():
    done = python("coord_rank", "--joiners", "or", "--jobs", 2, "--text", f"{SHOP} {CHOICE}")
    assert done.stdout == f"{SHOP}\nThe drink is [tea] or [coffee].\n"


@pytest.mark.parametrize(
    "output, is_read",
    [
        (Output("brackets"), False),
        (Output("brackets", ("each",)), True),
        (Output("brackets", expand=True), True),
        (Output("brackets", logic=True), True),
        (Output("brackets", keep=Terms("tea and rice")), True),
        *((Output(form), True) for form in ("jsonl", "csv", "html")),
    ],
)
def test_the_model_reads_its_lists_unless_brackets_are_all_that_is_written(
    output, is_read, monkeypatch
):
    readers, read = [], Reader.read

    def counted(reader, *arguments):
        readers.append(reader)
        return read(reader, *arguments)

    model = load_model()
    own = replace(model.reader)  # which a reading borrowed from the default would not come from
    predictor, batch = Predictor(replace(model, reader=own)), [sentence_of(SHOP, 0, True)]
    expected = output.write(predictor.analyse(batch))
    monkeypatch.setattr(Reader, "read", counted)
    assert list(rendered(predictor, output, [batch], 1, False)) == [expected]
    assert [reader is own for reader in readers] == ([True] if is_read else [])
