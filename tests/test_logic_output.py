"""Trees in each format, and in spaCy."""

import json
import re

import pytest
from conftest import python
from marked import analysis
from test_output import rows_of, written

from coord_rank import READINGS
from coord_rank.logic.formula import leaves_of

EXCLUDING = "We sell {NP:X [tea] but not [{NP:E- [jam] or [<i>cod]}]}."
LIST = "Hello.\n\nYou need any of the following:\n1. A map.\n2. Salt and pepper.\n\nBe quick.\n"


def test_the_default_format_has_a_tree_on_a_line():
    found = analysis("{NP [Al] and [Bo]} {VP sold^VBD {NP:A [tea] or [jam]}}.")
    assert written(found, "brackets", logic=True) == "Al AND Bo\ntea OR jam\n"
    assert written(found, "brackets", logic=True, readings=("each",)).splitlines() == [
        "Al sold tea or jam.",
        "Bo sold tea or jam.",
        "  Al AND Bo",
        "  tea OR jam",
    ]


def test_json_lines_has_the_nodes():
    found = analysis("We sell {NP:X [tea] but not [jam]}.", scores=[0.9])
    tea, jam = (
        {"text": text, "source": [span], "score": 0.9, "conjuncts": [span], "plain": text}
        for text, span in [("tea", [8, 11]), ("jam", [20, 23])]
    )
    assert json.loads(written(found, "jsonl", logic=True))["logic"] == [
        {"op": "and", "children": [tea, {"op": "not", "children": [jam], "cue": [16, 19]}]}
    ]
    assert "logic" not in json.loads(written(found, "jsonl"))
    assert json.loads(written(found, "jsonl", logic=True, min_score=0.95))["logic"] == []


def test_csv_has_a_row_for_each_leaf():
    rows = rows_of(written(analysis(EXCLUDING), "csv", logic=True))
    assert [(row["kind"], row["text"], row["path"], row["denied"]) for row in rows] == [
        ("leaf", "tea", "1/and[1]", "False"),
        ("leaf", "jam", "1/and[2]/not/or[1]", "True"),
        ("leaf", "<i>cod", "1/and[2]/not/or[2]", "True"),
    ]


def test_the_page_draws_the_tree_and_keeps_text_as_text():
    page = written(analysis(EXCLUDING), "html", logic=True)
    drawn = page[page.index('<div class="tree">') :]
    assert re.sub("<[^>]*>", " ", drawn).split() == "AND tea NOT OR jam &lt;i&gt;cod".split()


def test_the_page_can_be_filtered_by_each_reading():
    page = written(analysis(EXCLUDING), "html")
    assert re.findall(r'id="only-(\w+)"', page) == ["all", *READINGS]
    assert re.findall(r"#only-(\w+):checked\) div.conjuncts:not\(.reads-\1\)", page) == [*READINGS]
    assert '<div class="conjuncts reads-each reads-excluded">' in page


def test_the_command_keeps_a_term_whole_in_an_item(tmp_path):
    (tmp_path / "terms.txt").write_text("salt and pepper\n", encoding="utf-8")
    done = python("coord_rank", "--logic", "--keep", tmp_path / "terms.txt", "--text", LIST)
    assert done.stdout == "A map OR Salt and pepper\n"


@pytest.mark.parametrize("has_sentences", [False, True])
def test_a_doc_has_its_trees_and_keeps_them_when_stored(has_sentences):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    if has_sentences:
        nlp.add_pipe("sentencizer")
    config = {"keep": ["salt and pepper"], "abbreviations": ["qty."]}
    nlp.add_pipe("coordinations", config=config)
    doc = nlp(LIST.replace("A map", "A qty. Of ice") + "\nShe has no fever or cough.")
    assert list(map(str, doc._.logic)) == [
        "A qty. Of ice OR Salt and pepper",
        "NOT (fever OR cough)",
    ]
    for placed in (placed for tree in doc._.logic for placed in leaves_of(tree)):
        assert "".join(doc.text[a:b] for a, b in placed.leaf.source) == placed.leaf.text
    assert doc.text[slice(*doc._.logic[1].cue)] == "no"
    assert spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())._.logic == doc._.logic
    assert nlp.make_doc(LIST)._.logic == []


@pytest.mark.parametrize("has_sentences", [False, True])
def test_a_docs_item_has_no_tree_that_would_lack_its_lead_ins_negation(has_sentences):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    if has_sentences:
        nlp.add_pipe("sentencizer")
    nlp.add_pipe("coordinations")
    doc = nlp("Do not bring:\n- Dogs or cats.\n- Glass.\n\nWe sell tea and rice.\n")
    for each in (doc, spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        assert list(map(str, each._.logic)) == ["tea AND rice"]
