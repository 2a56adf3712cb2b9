"""A lead-in and its items, in each form of input, with the default model."""

import json
import pickle
import re

import pytest
from test_formats import paragraph, word_file

import coord_rank
from coord_rank.logic.formula import MAX_DEPTH, leaves_of
from coord_rank.logic.quantifiers import Quantity, quantifier_in
from coord_rank.models.loading import from_the_default
from repro.text import outline

ANY, ALL = "You need any of the following:", "You need all of the following:"
NESTED = "a map AND (a torch OR a lamp) AND a tent"


def printed(analyses):
    return [str(tree) for analysis in analyses for tree in analysis.logic]


def trees(text, form="text"):
    return printed(coord_rank.load().predict(text, input=form))


@pytest.mark.parametrize(
    "lead_in, expected",
    [
        ("Any of the following:", Quantity.ANY),
        ("Bring ONE OR MORE of these:", Quantity.AT_LEAST_ONE),
        ("It has at least one (1) of the signs below.", Quantity.AT_LEAST_ONE),
        ("You need both:", Quantity.ALL),
        ("Meet all the following criteria", Quantity.ALL),
        ("Do each of the following:", Quantity.EACH),
        ("It has neither of the following:", Quantity.NONE),
        ("Pick two of the following:", Quantity.OTHER),
        ("Pick at least two of the following:", Quantity.OTHER),
        ("Pick exactly one of the following:", Quantity.OTHER),
        ("Pick no more than one of the following:", Quantity.OTHER),
        ("Do all but one of the following:", Quantity.OTHER),
        ("Do some or all of the following:", Quantity.OTHER),
        ("Bring the following:", None),
        ("All guests get the following:", None),
        ("One of these trials found that:", None),
    ],
)
def test_a_lead_in_says_how_many(lead_in, expected):
    found = quantifier_in(lead_in)
    assert (found and found.quantity) == expected


@pytest.mark.parametrize(
    "lead_in, denied, expected",
    [
        (ANY, False, ["gout OR asthma"]),
        (ALL, False, ["gout AND asthma"]),
        ("Donors have none of the following:", False, ["NOT (gout OR asthma)"]),
        ("Donors must not have any of the following:", True, ["NOT (gout OR asthma)"]),
        ("Donors must not have all of the following:", True, ["NOT (gout AND asthma)"]),
        ("She denies any of the following:", True, ["NOT (gout OR asthma)"]),
        ("Any of the following is not allowed:", True, ["NOT (gout OR asthma)"]),
        ("Those with any of the following may not drive:", False, ["gout OR asthma"]),
        ("Do not drive if you have any of the following:", False, ["gout OR asthma"]),
        ("Any of the following is not allowed:", False, []),
        ("Donors must not have one of the following:", True, []),
        ("Donors have two of the following:", False, []),
        ("Donors have the following:", False, []),
        ("Exclusion criteria:", False, []),
    ],
)
def test_its_operator_is_never_guessed(lead_in, denied, expected, monkeypatch):
    def given_denial(view, lists):
        syntax, readings = from_the_default(view, lists)
        return syntax, {at: reading._replace(denied=denied) for at, reading in readings.items()}

    monkeypatch.setattr("coord_rank.analysis.from_the_default", given_denial)
    found = coord_rank.load().predict(f"{lead_in}\n- gout\n- asthma\n")
    assert printed(found) == expected
    cues = [lead_in[slice(*tree.cue)] for tree in found[0].logic if tree.cue]
    assert cues == re.findall(r"\bno(?:t|ne)\b", lead_in if "NOT" in str(expected) else "")


@pytest.mark.parametrize("form", ["text", "markdown"])
@pytest.mark.parametrize(
    "items",
    [
        "\n- a map\n- a tent",
        "\n\n* a map\n\n* a tent\n",
        "\r\n\r\n1. a map\r\n2. a tent\r\n",
        "\n\n1. a map.\n2. a tent.\n\nEnjoy the trip.\n",
        "\n(a) a map\n(b) a tent\n",
        "\n(a) a map; and\n(b) a tent.\n",
        "\n• a map\n• a tent\n",
        " (1) a map; (2) a tent.",
        " a map; a tent.",
        " a map and a tent.",
    ],
)
def test_the_items_may_be_laid_out_in_any_way(items, form):
    assert trees(ANY + items, form) == ["a map OR a tent"]


def test_items_that_contradict_their_lead_in_give_no_tree():
    assert trees(f"{ALL}\n(a) a map; or\n(b) a tent.\n") == []


@pytest.mark.parametrize(
    "form, text",
    [
        ("text", f"{ALL}\n1. a map\n2. any of:\n(a) a torch\n(b) a lamp\n3. a tent\n"),
        ("text", f"{ALL}\n- a map\n- any of:\n    - a torch\n    - a lamp\n- a tent\n"),
        ("markdown", f"{ALL}\n\n- a map\n- **any** of:\n  - a torch\n  - a lamp\n- a tent\n"),
        ("markdown", f"## {ALL}\n\n1. a map\n1. either:\n   1. a torch\n   1. a lamp\n1. a tent"),
        ("markdown", f"{ALL}\n\n- [ ] a *map*\n- [x] a torch or a lamp\n- [ ] a [tent](t.html)\n"),
        (
            "html",
            f"<p>{ALL}</p><ol><li>a map<li>any of:<ul><li>a torch<li>a lamp</ul><li>a tent</ol>",
        ),
    ],
)
def test_lead_ins_nest(form, text):
    assert trees(text, form) == [NESTED]


def test_a_word_files_list_is_read_by_its_numbering(tmp_path):
    levels = "".join(
        f'<lvl ilvl="{n}"><start val="1"/><numFmt val="{form}"/><lvlText val="{label}"/></lvl>'
        for n, (form, label) in enumerate([("bullet", "•"), ("bullet", "•")])
    )
    numbering = f'<abstractNum abstractNumId="0">{levels}</abstractNum>'
    numbering += '<num numId="1"><abstractNumId val="0"/></num>'
    items = [("a map", 0), ("any of:", 0), ("a torch", 1), ("a lamp", 1), ("a tent", 0)]
    body = paragraph(ALL) + "".join(
        paragraph(text, f'<numPr><ilvl val="{level}"/><numId val="1"/></numPr>')
        for text, level in items
    )
    path = word_file(tmp_path, f"<body>{body}</body>", numbering=numbering)
    assert printed(coord_rank.load().predict_file(path)) == [NESTED]


def test_the_tree_is_the_lead_ins_and_counts_from_its_offset():
    text = "Read this.\n\nYou need none of the following:\n\n- a **red** map\n- tea or jam\n"
    first, lead_in, *items = coord_rank.load().predict(text, input="markdown")
    (tree,) = lead_in.logic
    assert printed([first, *items]) == [] and items
    own = text[lead_in.offset :]
    sources = ["".join(own[a:b] for a, b in placed.leaf.source) for placed in leaves_of(tree)]
    assert sources == ["a **red** map", "tea", "jam"] and own[slice(*tree.cue)] == "none"
    assert pickle.loads(pickle.dumps(lead_in)).logic == [tree]


def test_items_keep_their_own_trees_unless_a_negation_would_be_lost():
    items = "\n- tea or jam\n- figs\n"
    assert trees("We sell these:" + items) == ["tea OR jam"]
    assert trees("We do not sell these:" + items) == []


def test_an_item_of_several_sentences_is_one_leaf():
    assert trees(f"{ANY}\n1. A visa. It is free.\n2. A permit.\n") == [
        "A visa; It is free OR A permit"
    ]


def test_a_batch_does_not_cut_a_lead_in_from_its_items(monkeypatch):
    monkeypatch.setattr("coord_rank.prediction.predictor.BATCH", 2)
    assert trees(f"Hello.\n\n{ANY}\n- gout\n- asthma\n- mumps\n") == ["gout OR asthma OR mumps"]


def test_a_list_too_long_to_hold_gives_no_tree_of_a_part(monkeypatch):
    monkeypatch.setattr(outline, "MAX_SENTENCES", 3)
    found = coord_rank.load().predict(ANY + "".join(f"\n- item{n}" for n in range(9)))
    assert printed(found) == [] and len(found) == 10


def test_lead_ins_of_any_depth_give_a_tree_that_json_can_hold():
    words = ["any", "all"] * 150
    lines = (f"{' ' * n}- w{n}\n{' ' * n}- {word} of:\n" for n, word in enumerate(words))
    (tree,) = coord_rank.load().predict("All of:\n" + "".join(lines))[0].logic
    *shallow, deepest = (placed.leaf.text for placed in leaves_of(tree))
    assert shallow == [f"w{n}" for n in range(MAX_DEPTH)] and "w299" in deepest
    assert json.loads(json.dumps(tree.to_dict()))["op"] == "and"
