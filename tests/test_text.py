import json
import random
import textwrap

import pytest
from conftest import SAMPLE

from repro import InputError
from repro.corpora.conll import parse_conll, read_treebank
from repro.documents.lines import text_lines
from repro.runtime.files import read_lines
from repro.text.sentences import read_sentences
from repro.text.tagger import Tagger
from repro.text.tokens import splits_hyphens, tokenize


def sentences(text, form="text"):
    return list(read_sentences(text_lines(text), "doc", form, False))


@pytest.mark.parametrize(
    "text, whole, split",
    [
        ("A well-known co-op.", "A well-known co-op .", "A well - known co-op ."),
        ("pre- and post-war", "pre- and post-war", None),
        ("IL-2/IL-4 and/or CD4+ (p<0.05)", "IL-2/IL-4 and/or CD4+ ( p < 0.05 )",
         "IL - 2/IL - 4 and/or CD4+ ( p < 0.05 )"),
        ("She can’t pay Jo's $1,200.", "She ca n’t pay Jo 's $ 1,200 .", None),
        ("See Fig. 2, e.g., “this”.", "See Fig. 2 , e.g. , “ this ” .", None),
        ("from -280 to\xa0-226--or so...", "from -280 to -226 -- or so ...", None),
    ],
)  # fmt: skip
def test_tokens(text, whole, split):
    for hyphens, expected in ((False, whole), (True, split or whole)):
        assert [text[a:b] for a, b in tokenize(text, hyphens)] == expected.split()


def test_a_corpus_shows_whether_it_splits_hyphens():
    assert splits_hyphens([["well", "-", "known"]])
    assert not splits_hyphens([["well-known", "-", "so-so"]])


def test_running_text_reads_as_a_person_would():
    text = (
        "# Results\r\nSee Fig. 2 and Smith et al. for the\r\nrest. It grew.\r\n\r\n"
        "No full stop\r\n\r\n- tea and rice\r\n- salt"
    )
    assert [" ".join(s.text.split()) for s in sentences(text)] == [
        "# Results", "See Fig. 2 and Smith et al. for the rest.", "It grew.", "No full stop",
        "- tea and rice", "- salt",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Cell culture\nCells were grown and washed twice.", [2, 6]),
        ("METHODS AND RESULTS\nIt grew.", [3, 2]),
        ("Aims and scope\n==============\nWe ask why.", [3, 3]),
        ("1. Wash the apples.\n2. Peel them. Eat.", [4, 3, 1]),
        ("It rose from 9 to\n12. The rest fell.", [6, 3]),
        ("See Figs. 2 and 3. We used Eq. 4 and Refs. 5 and 6.", [5, 9]),
        ("It took approx. two days (Suppl. Fig. S1). I ate figs. They were good.", [8, 3, 3]),
        ("- tea and rice\nThe shop also sells salt and pepper.", [4, 7]),
        ("- a long item that wraps on to\n  another line", [10]),
        ("It grew on both days (see Fig.\n2) and then stopped.", [11]),
        ("We met the\nRoyal Society of Chemistry and its friends.", [10]),
    ],
)
def test_headings_and_bullets_need_no_full_stop(text, expected):
    assert [len(s.text.split()) for s in sentences(text)] == expected


def test_wrapping_at_any_width_changes_no_sentence():
    text = " ".join(" ".join(s.words[:-1]) + "." for s in read_treebank(SAMPLE / "train.conllu"))
    expected = [s.tokens for s in sentences(text)]
    for width in range(30, 100, 7):
        wrapped = textwrap.fill(text, width, break_on_hyphens=False)
        assert [s.tokens for s in sentences(wrapped)] == expected


@pytest.mark.parametrize("form", ["text", "lines", "tokens"])
@pytest.mark.parametrize("hyphens", [False, True])
def test_offsets_slice_any_input_and_lose_nothing(form, hyphens):
    chance = random.Random(1)
    pieces = [
        *" \n\r\t.,-/'\"(😀é́ßİ中。\u2028\xa0",
        "and ",
        "The",
        "n't",
        "3",
        ". A",
        "\r\n\r\n",
        "- ",
    ]
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=chance.randrange(60)))
        found = list(read_sentences(text_lines(text), "doc", form, hyphens))
        assert all(text[s.offset : s.offset + len(s.text)] == s.text for s in found)
        assert all(token for s in found for token in s.tokens)
        tokens = " ".join(token for s in found for token in s.tokens)
        assert "".join(tokens.split()) == "".join(text.split())


def test_a_long_paragraph_is_given_out_before_its_end_is_read():
    lines = iter(["The cat sat on\n", "the mat. It left.\n"] * 8000)
    stream = read_sentences(lines, "doc", "text", False)
    next(stream)
    assert lines.__length_hint__() > 5000
    assert sum(1 for _ in stream) == 15999


def test_jsonl_documents():
    found = sentences('{"id": 7, "text": "Go. Stay."}\n\n{"text": "Sit."}\n', "jsonl")
    assert [(s.document, s.offset) for s in found] == [(7, 0), (7, 4), ("doc:3", 0)]
    with pytest.raises(InputError, match="doc:2: not a line of JSON"):
        sentences('{"text": ""}\n{text}', "jsonl")


def test_other_encodings_are_refused_by_line_unless_named(tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes("tea\r\ncafé\r\n".encode("cp1252"))
    with pytest.raises(InputError, match="old.txt:2: .*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, "cp1252")) == ["tea\r\n", "café\r\n"]


def test_tagger_learns_and_is_repeatable():
    train, dev = (read_treebank(SAMPLE / f"{split}.conllu") for split in ("train", "dev"))
    first, second = (Tagger.train([list(zip(s.words, s.tags)) for s in train], 3) for _ in "12")
    assert first.state["weights"].tolist() == second.state["weights"].tolist()
    right = [a == b for s in dev for a, b in zip(first.tag(s.words), s.tags)]
    assert sum(right) / len(right) > 0.9


@pytest.mark.parametrize(
    "form, text",
    [
        ("text", "- Tea and rice.\n\nIt rained."),
        ("markdown", "---\ntitle: Shop\n---\n# Tea *and* rice\n\nIt rained."),
        ("markdown", "| Tea | Rice |\n| - | - |\n| a | b |"),
        ("lines", "Tea and rice.\nIt rained."),
        ("tokens", "Tea and rice .\nIt rained ."),
        ("jsonl", "Tea and rice. It rained."),
    ],
)
def test_a_strings_byte_order_mark_is_counted_and_changes_nothing_else(form, text):
    def read(text):
        given = json.dumps({"text": text}) if form == "jsonl" else text
        return list(read_sentences(text_lines(given), "doc", form, False))

    marked = read("\ufeff" + text)
    assert marked and all(("\ufeff" + text).startswith(s.text, s.offset) for s in marked)
    assert [(s.offset - 1, s.tokens) for s in marked] == [(s.offset, s.tokens) for s in read(text)]


def test_a_string_of_conll_may_have_its_files_byte_order_mark():
    lines = text_lines("\ufeff1\tTea\t_\t_\t_\t_\t0\troot\t_\t_\n")
    assert [sentence.words for sentence in parse_conll(lines, "doc")] == [["Tea"]]


@pytest.mark.parametrize(
    "given, document",
    [
        *((number, "doc:1") for number in ("NaN", "Infinity", "-Infinity", "1e999", "[NaN]")),
        *(("null", "doc:1"), ("0", 0), ("1.5", 1.5), ('"NaN"', "NaN")),
    ],
)
def test_a_record_whose_id_is_not_json_is_named_by_its_line(given, document):
    line = f'{{"id": {given}, "text": "It rained.", "price": NaN}}'
    assert [s.document for s in read_sentences([line], "doc", "jsonl", False)] == [document]
