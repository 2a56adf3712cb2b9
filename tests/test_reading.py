"""Documents as people write them, and the clean sentences that a model is shown."""

import json
import re
import textwrap
import tracemalloc

import pytest

from coord_rank.lists.coordination import Coordination, Findings, Syntax
from coord_rank.lists.itemized import with_lists
from eval.lexicon import count_lexicon
from eval.measure.sentence_breaks import errors, paragraphs_of
from repro.documents import markdown
from repro.documents.forms import form_of
from repro.documents.lines import MAX_SENTENCE, PIECE, text_lines
from repro.text.breaks import sentence_starts
from repro.text.sentences import read_sentences, sentence_of
from repro.text.view import Piece


def read(text, form="text", **options):
    return list(read_sentences(text_lines(text), "doc", form, False, **options))


def shown(text, form="text", **options):
    """The same whatever the line ends."""
    unix, windows, mac = (
        [" ".join(s.view.text.split()) for s in read(text.replace("\n", end), form, **options)]
        for end in ("\n", "\r\n", "\r")
    )
    assert unix == windows == mac
    return unix


def written(sentence):
    return sentence.view.write([Piece(0, len(sentence.view.text))])[0]


def items(sentence):
    view = sentence.view
    return [[" ".join(view.words[start:end]) for start, end in each] for each in view.lists]


def in_pieces(text):
    """As `read_lines` cuts it."""
    return iter(re.findall(rf"[^\r\n]{{1,{PIECE}}}(?:\r?\n)?|\r?\n", text))


README = """\
---
title: Saws and drills
---
# Small and *quick*

[![build](b.svg)](ci) [![docs](d.svg)][docs]

Read [the **guide**](https://a.b/x_and_y "Tips or tricks") or [the FAQ][docs]. `a or b` is
\\*one\\* word &amp; <b>so</b> is <kbd>Ctrl or C</kbd>.[^1]

    indented and code

<div>raw and HTML</div>

~~~sh
make and install
~~~

| Cuts and folds | Price |
| --- | --- |
| yes<br>or no | low |

- [x] Sharp
  1. Light and
     strong

> [!NOTE]
> Oil it **before
> use**.

[docs]: https://a.b/docs
[^1]: Or two.
"""


def test_markdown_shows_its_prose_alone():
    assert shown(README, "markdown") == [
        "Small and quick",
        "Read the guide or the FAQ.",
        "Item is *one* word & so is module.",
        "raw and HTML",
        "Cuts and folds",
        "Price",
        "yes or no",
        "low",
        "Sharp",
        "Light and strong",
        "Oil it before use.",
        "Or two.",
    ]


def test_markdown_is_written_back_as_typed_less_quote_marks_and_tags():
    found = list(map(written, read(README, "markdown")))
    assert found[1] in README and found[1].startswith("Read [the **guide**](")
    assert found[2] == "`a or b` is\n\\*one\\* word &amp; so is <kbd>Ctrl or C</kbd>."
    assert found[-2] == "Oil it **before\nuse**."


def test_emphasis_over_two_sentences_is_written_in_neither():
    assert list(map(written, read("*It cuts. It folds.* **It lasts.**", "markdown"))) == [
        "It cuts.",
        "It folds.",
        "**It lasts.**",
    ]


def test_a_formula_is_one_word_and_prices_are_not():
    text = "Take $a or b$ for $5 or $6."
    assert shown(text, "markdown") == ["Take item for $5 or $6."]
    assert written(read(text, "markdown")[0]) == text


def test_a_rule_inside_a_document_opens_no_front_matter():
    assert shown("One.\n\n---\nTwo\n---\n", "markdown") == ["One.", "Two"]


@pytest.mark.parametrize("window", [90, 157, 300])
def test_markdown_reads_the_same_a_window_at_a_time(window, monkeypatch):
    blocks = [
        "# Saws\n\nThey *cut* and\nthey last.\n",
        "```\n" + "code and code\n\n" * 60 + "```\n",
        "| a | b |\n|---|---|\n" + "| tea | rice |\n" * 60,
        "".join(f"- Item {number} is `here`.\n" for number in range(60)),
        "> It is quoted.\n>\n" * 60,
    ]
    text = "\n".join(blocks * 2)
    whole = [(s.offset, s.text, s.view.words) for s in read(text, "markdown")]
    monkeypatch.setattr(markdown, "WINDOW", window)
    assert [(s.offset, s.text, s.view.words) for s in read(text, "markdown")] == whole


@pytest.mark.parametrize("form", ["text", "markdown"])
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n", "\n  "])
@pytest.mark.parametrize("labels", ["(a) (b) (c)", "(i) (ii) (iii)", "1) 2) 3)", "(A) (B) (C)"])
def test_an_itemized_list_is_one_sentence(labels, gap, form):
    a, b, c = labels.split()
    parts = ["Rent is due. Tenants must:", f"{a} pay;", f"{b} heat the house; or", f"{c} leave."]
    text = gap.join(parts) + "\n\nIt ends."
    sentence = "Tenants must pay; heat the house; or leave."
    assert shown(text, form) == ["Rent is due.", sentence, "It ends."]
    found = read(text, form)[1]
    assert written(found) == sentence and items(found) == [["pay", "heat the house", "leave"]]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("We may:\n- sell,\n- lend, and\n- hire.\n- Cheap", "We may sell, lend, and hire.|- Cheap"),
        ("We may\na. sell\nb. lend or\nc. hire", "We may sell, lend or hire"),
        ("We may—\n(a) sell;\nor\n(b) lend.", "We may sell; or lend."),
        ("We may:\n(a) sell;\nor (b) lend.", "We may sell; or lend."),
        ("We may:\n\n(a)\n\nsell; or\n\n(b)\n\nlend.", "We may sell; or lend."),
        (
            "2.1 We may:\n2.1.1 sell; or\n2.1.2 lend.\n2.2 You pay.",
            "2.1 We may sell; or lend.|2.2 You pay.",
        ),
        (
            "If:\n\n(a) it rains; or\n\n(b) it snows,\n\nwe stay.",
            "If: it rains; or it snows, we stay.",
        ),
        (
            "It covers the following:\n1. fire; and\n2. theft.",
            "It covers the following: fire; and theft.",
        ),
        ("# Duties\n(a) pay; and\n(b) go.", "# Duties|pay; and go."),
        ("We need:\n- tea and rice\n- salt", "We need:|- tea and rice|- salt"),
        ("(a) We sell.\n(b) They buy and pay.", "(a) We sell.|(b) They buy and pay."),
        ("See paragraphs (a) and (b) of it.", None),
        ("Both (1) and (2) hold, as do (i), (ii) and (iii) here.", None),
        ("It rose in mice (A) and fell in rats (B) alike.", None),
    ],
)
def test_what_is_a_list_and_what_is_not(text, expected):
    assert shown(text) == (expected or text).split("|")


def test_lists_nest_and_survive_wrapping():
    text = (
        "The buyer shall: (a) pay (i) the fee; and (ii) the tax; (b) obey paragraph (a) of the "
        "rules; or (c) leave the club."
    )
    for width in range(20, 120, 3):
        (sentence,) = read(textwrap.fill(text, width))
        assert items(sentence)[0] == [
            "pay the fee ; and the tax",
            "obey paragraph ( a ) of the rules",
            "leave the club",
        ]
        assert not {"i", "ii", "b", "c"} & set(sentence.view.words)


@pytest.mark.parametrize("joiner, width", [("and then", 1), ("and/or", 1), ("as well as", 3)])
def test_only_the_joiner_before_the_last_item_is_the_coordinator(joiner, width):
    (sentence,) = read(f"It shall:\n(a) buy;\n(b) pay; {joiner}\n(c) go.")
    assert items(sentence) == [["buy", "pay", "go"]]
    (found,) = with_lists(Findings([]), sentence.view).coordinations
    assert (found.coordinator, found.width) == (6, width)


def test_a_list_that_a_model_would_skip_stays_apart():
    item = "pay " + "the very high " * 230 + "fee"
    assert len(read(f"You must:\n(a) {item};\n(b) {item}; and\n(c) {item}.")) == 4


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_sentence_of_2000_long_tokens_is_read_whole(form):
    text = textwrap.fill("indemnification " * 2000, 70, subsequent_indent="   ")
    (sentence,) = read(text, form)
    assert len(sentence.ranges) == 2000 and not sentence.skipped


def test_the_items_replace_a_models_answer_and_bound_its_others():
    (sentence,) = read("We may: (a) sell tea or rice; (b) lend; and (c) hire.")
    assert " ".join(sentence.view.words) == "We may sell tea or rice ; lend ; and hire ."
    guessed = Findings(
        [Coordination(4, ((1, 4), (5, 8)), "NP", 0.4), Coordination(9, ((5, 8), (10, 11)), "NP")],
        Syntax(("X",) * 12, {(5, 8): "NP", (7, 8): "VP", (10, 11): "VP"}),
    )
    found = with_lists(guessed, sentence.view)
    assert found.coordinations == [
        Coordination(4, ((2, 4), (5, 6)), "NP", 0.4),
        Coordination(9, ((2, 6), (7, 8), (10, 11)), "VP", 1.0),
    ]
    assert set(found.syntax.phrases) == {(2, 6), (7, 8), (10, 11), (2, 11)}


@pytest.mark.parametrize(
    "typed, expected",
    [
        ("the multiplic-|and of cyto-|and chemokines", "the multiplicand of cyto- and chemokines"),
        ("a thou-|sand and a comm-|and", "a thousand and a command"),
        ("the mot-|or or the mortgag-|or", "the motor or the mortgagor"),
        ("a short-|term and data-|driven plan", "a short-term and data-driven plan"),
        (
            "pre-|and post-trial, hypo-|or hypertension",
            "pre- and post-trial, hypo- or hypertension",
        ),
        ("B-|and T-cells, two-|to three-fold", "B- and T-cells, two- to three-fold"),
        ("IL-|2, Anglo-|Saxon, DNA-|binding", "IL-2, Anglo-Saxon, DNA-binding"),
        ("state-of-|the-art, self-|hosted", "state-of-the-art, self-hosted"),
        ("zorbi-|nate, WAR-|RANTY, Wash-|ington", "zorbinate, WARRANTY, Washington"),
        ("an ef\ufb01-|cient is\u00ad|land", "an efficient island"),
        ("over a page bound-||ary", "over a page boundary"),
        ("a dash -|then more", "a dash - then more"),
    ],
)
def test_hyphens_at_the_ends_of_lines(typed, expected):
    assert shown(typed.replace("|", "\n")) == [expected]


def test_a_broken_word_is_one_token_of_the_users_text():
    (sentence,) = read("The isl-\n  and sank.")
    assert sentence.tokens == ["The", "isl-\n  and", "sank", "."]
    assert written(sentence) == "The island sank."


@pytest.mark.parametrize("form", ["text", "markdown", "lines", "tokens"])
@pytest.mark.parametrize("mark", "\u200e\u2060\u202c\u200b\u00ad\ufeff\u200d\U000e0041\x02")
def test_a_format_character_changes_no_word(mark, form):
    text = "Buy oats and honey today ."
    for at in range(1, len(text) + 1):
        (sentence,) = read(text[:at] + mark + text[at:], form)
        assert sentence.view.words == text.split() and written(sentence) == text


def test_colour_codes_are_hidden_whole():
    assert shown("Buy \x1b[1;32moats\x1b[0m and honey.") == ["Buy oats and honey."]


def test_format_characters_that_do_something():
    assert shown("oats\u200band honey") == ["oats and honey"]
    assert shown("Oats\n\u200e\n\u200e- honey") == ["Oats", "- honey"]
    family = "Hi 👩\u200d👧 and ❤\ufe0f"
    (sentence,) = read(family)
    assert sentence.view.words == ["Hi", "👩", "👧", "and", "❤"] and written(sentence) == family
    rows = "".join(f"{n}\t{w}" + "\t_" * 8 + "\n" for n, w in enumerate(["a\u200e", "\u200e"], 1))
    assert read(rows, "conll")[0].view.words == ["a"]
    assert sentence_of(" \u200e", 0, False) is None and sentence_of(" Go", 5, False).offset == 6


@pytest.mark.parametrize(
    "text",
    [
        "The Japan-U.S. Treaty holds in the U.S.|The rest do not.",
        "Kim et al. [4] ran it.|It was shown by Kim et al.|They ran it twice.",
        "He had hepatitis B.|Doctors came, with Ann B. Young and J. K. Lee.",
        "The Geol. Surv. Bulletin and the Intl. Assoc. of Pilots agree.",
        "The mfr. recalls toys, games, etc. and pays.|We sell nuts etc.|Prices are low.",
        "Add 2 tsp. salt.|Bake for 20 min.|Serve at 5 p.m. sharp.",
        "I said no.|No. 5 was next, in Smith v. Jones (9th Cir. 1999).",
        "i loved it.|it was cheap.|E. coli grew.|p53 rose.",
        "It fell in 1805. [19]|His luck ran out.[2][3]|Then he left.",
        "“Why?” she asked.|Nobody knew!|Keep it at 4 °C.|Primers follow.",
        "The Mass. Gen. Hospital and the Nat. Hist. Museum met in March.|Dr. Lee spoke.",
        "See Exhibit B.|Payment is due at 5 p.m.|Guests get 2 oz. Parmesan.",
        "It was seen in rats.2,3|Mice differ (Lee 2001).4–6|Dogs do not.¹²,¹³|See Fig.2 Left.",
        "It reads each line.|fzf ranks them for you.|git stores it in Python.|npm runs it.",
        "The temp. rose and the vol. of gas fell.|it was over.|was it?|nobody knew.",
    ],
)
def test_sentence_breaks(text):
    assert shown(text.replace("|", " ")) == text.split("|")


@pytest.mark.parametrize("mark", ["2", "2,3", "12–15", "²,³", "[4]"])
def test_a_citation_is_no_part_of_the_last_word(mark):
    tokens = read(f"We fed rats.{mark} Mice ran.")[0].tokens
    assert tokens[:4] == ["We", "fed", "rats", "."] and "".join(tokens[4:]) == mark


def test_a_label_in_a_nested_list_ends_no_sentence():
    text = "We may:\n1. go; or\n2. fell a tree that:\n  i. is dead; or\n  ii. leans; or\n3. stay."
    assert shown(text) == ["We may go; or fell a tree that is dead; or leans; or stay."]


def test_users_add_abbreviations():
    text = "Ask the Harbour Board. Office or the Fish. Trade. Council."
    assert len(read(text)) == 4
    assert len(read(text, abbreviations=["board\r\n", "", "Fish. Trade."])) == 1
    with pytest.raises(TypeError, match="list of strings"):
        read(text, abbreviations="Board.")


def test_breaks_are_scored_against_the_sentences_that_were_joined():
    paragraphs = list(paragraphs_of(["Title", "It rained.", "We left.", "So did they."]))
    assert paragraphs == [["Title"], ["It rained.", "We left.", "So did they."]]
    assert errors(sentence_starts, paragraphs) == {"false": 0, "missed": 0}
    assert errors(lambda _: [0, 3, 10], paragraphs[1:]) == {"false": 1, "missed": 1}


def test_the_lexicon_counts_no_abbreviation_as_a_word():
    counted = count_lexicon(["Then we saw Paris and the govt. in long-term debt, then left"] * 5)
    assert {"we", "debt"} <= counted.words and not counted.knows("govt")
    assert counted[1:] == ({"paris"}, {"then"}, {"long-term"})


def test_the_form_follows_the_name():
    names = ["a.md", "A.MD", "a.jsonl", "x.y/a.conllu", "a.conll", "a.txt", "a.md/b", "-"]
    forms = "markdown markdown jsonl conll conll text text text"
    assert list(map(form_of, names)) == forms.split()


def test_a_record_with_no_text_is_skipped_by_line(caplog):
    records = [{"id": 1, "text": None}, {"body": "Go."}, {"text": "Stay."}]
    found = read("\n".join(map(json.dumps, records)), "jsonl")
    assert [(s.document, s.text, bool(s.skipped)) for s in found] == [
        (1, "", True),
        ("doc:2", "", True),
        ("doc:3", "Stay.", False),
    ]
    assert [message.split(": ")[1] for message in caplog.messages] == ["doc:1", "doc:2"]


@pytest.mark.parametrize("form", ["text", "markdown", "lines", "tokens"])
@pytest.mark.parametrize("repeats", [MAX_SENTENCE // 7, 60_000])
def test_a_sentence_over_the_limit_is_skipped_and_the_rest_goes_on(form, repeats, caplog):
    text = "Go.\n\n" + "oat and " * repeats + "rye\r\n\r\nStay."
    first, long, last = read_sentences(in_pieces(text), "doc", form, False)
    assert (first.skipped, last.skipped, text[last.offset :]) == (None, None, "Stay.")
    assert long.offset == 5 and text[5:].startswith(long.text) and len(long.text) <= 1000
    assert 0 <= int(long.skipped.split()[0]) - (8 * repeats + 3) <= 4
    assert len(caplog.messages) == 1 and "offset 5" in caplog.text and "oat" not in caplog.text


def test_sentences_around_an_endless_one_in_its_line_are_kept():
    text = "We sat. " * 6000 + "Then " + "on and " * 20_000 + "stop. " + "We left. " * 6000
    found = list(read_sentences(in_pieces(text), "doc", "text", False))
    assert [bool(s.skipped) for s in found] == [False] * 6000 + [True] + [False] * 6000
    assert all(text.startswith(s.text, s.offset) for s in found)


@pytest.mark.parametrize("form", ["text", "lines", "jsonl"])
def test_a_line_may_be_cut_anywhere(form):
    for padding in range(PIECE - 22, PIECE - 5):
        line = " " * padding + ('{"text": "We sat"}' if form == "jsonl" else "We sat and")
        text = f"{line}\r\n{line}\r\n" if form != "text" else f"{line}\r\nthen left."
        assert list(read_sentences(in_pieces(text), "doc", form, False)) == read(text, form)


@pytest.mark.parametrize("form, line", [("lines", "Go.\n"), ("jsonl", '{"text": "Go."}\n')])
def test_a_line_is_given_out_before_the_next_is_read(form, line):
    lines = iter([line] * 3)
    assert next(read_sentences(lines, "doc", form, False)).text == "Go."
    assert len(list(lines)) == 2


def test_text_may_be_taken_up_at_an_offset():
    assert [s.offset for s in read("Go.\n\nStay. Sit.", offset=100)] == [100, 105, 111]


@pytest.mark.parametrize("form", ["text", "markdown", "lines"])
def test_an_endless_sentence_is_not_held(form):
    read("Load the word lists. First.")
    pieces = ("oat and " * (PIECE // 8) for _ in range(500))
    tracemalloc.start()
    (sentence,) = read_sentences(pieces, "doc", form, False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sentence.skipped.startswith(f"{500 * PIECE} characters") and peak < 100 * PIECE
