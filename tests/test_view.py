"""The view and its map, on worked examples and on seeded random documents."""

import os
import pickle
import random
import re
import unicodedata
from itertools import pairwise
from pathlib import Path

import pyromark
import pytest

from repro.documents.lines import text_lines
from repro.text.sentences import read_sentences
from repro.text.view import Piece

FRAGMENTS = [
    *" " * 12, *"\n\n\n\r\t.,;:-*_`[]()<>|\\&#!~é😀中\u00ad\u200b\u200d\u200e\u2060\ufe0f\ufb01\0",
    "\r\n", "\n\n", "**", "~~", "](u)", "![", "<b>", "<br>", "<code>", "</code>", "&amp;",
    "&#8206;", "&nbsp;", "\n> ", "\n- ", "\n  - ", "\n1. ", "\n2. ", "\n(a) ", "\n(b) ", " (a) ",
    " (b) ", "(i) ", "(ii) ", "; and ", ", or ", "-\n", "\n```\n", "\n|-|-|\n", "[^1]", "[ ] ",
    "tea", "and", "dem", ". The ", "U.S.", "n't", "12",
]  # fmt: skip


def read(text, form="markdown"):
    return list(read_sentences(text_lines(text), "doc", form, True))


def pieces_of(view, *texts):
    """A piece for each text, or for each pair of a text and its replacement."""
    pairs = [(text, None) if isinstance(text, str) else text for text in texts]
    return [Piece(at := view.text.index(old), at + len(old), new) for old, new in pairs]


def check_map(text, form):
    """What must hold of any document."""
    sentences = read(text, form)
    assert all(a.offset + len(a.text) <= b.offset for a, b in pairwise(sentences))
    for sentence in sentences:
        view = sentence.view
        assert text[sentence.offset :].startswith(sentence.text)
        assert view.text == view.text.strip() and len(view.ranges) == len(sentence.ranges) > 0
        assert not any(unicodedata.category(character) == "Cf" for character in view.text)
        assert sentence.ranges == sorted(sentence.ranges)
        for (start, end), typed in zip(view.ranges, sentence.ranges):
            assert 0 <= typed[0] < typed[1] <= len(sentence.text)
            back = view.from_source(*typed)
            assert back[0] <= start and end <= back[1]
            wide = view.to_source(start, end)
            assert wide[0] <= typed[0] and typed[1] <= wide[1]
        assert view.from_source(0, len(sentence.text)) == (0, len(view.text))
        for items in view.lists:
            edges = [edge for item in items for edge in item]
            assert edges == sorted(edges) and edges[-1] <= len(view.ranges)
            assert all(start < end for start, end in items)
        written, source = view.write([Piece(0, len(view.text))])
        assert written and all(0 <= start < end <= len(sentence.text) for start, end in source)
        assert all(a[1] <= b[0] for a, b in pairwise(sorted(source)))
    return sentences


@pytest.mark.parametrize("form", ["text", "markdown", "lines", "tokens"])
def test_the_map_holds_for_random_documents(form):
    chance = random.Random(1)
    for _ in range(800):
        check_map("".join(chance.choices(FRAGMENTS, k=chance.randrange(40))), form)


def test_the_map_holds_for_the_commonmark_examples():
    if "COMMONMARK_SPEC" not in os.environ:
        pytest.skip("set COMMONMARK_SPEC to the spec's spec.txt")
    spec = Path(os.environ["COMMONMARK_SPEC"]).read_text(encoding="utf-8").replace("→", "\t")
    examples = re.findall(r"^`{32} example\n(.*?)^\.$", spec, re.DOTALL | re.MULTILINE)
    assert len(examples) > 600
    for example in examples:
        words = [sentence.view.words for sentence in check_map(example, "markdown")]
        windows = check_map(example.replace("\n", "\r\n"), "markdown")
        assert [sentence.view.words for sentence in windows] == words


def marked_up(chance, marks):
    """Numbered words under random markup, each kind of which never holds itself."""
    parts = []
    for _ in range(chance.randint(1, 3)):
        if marks and chance.random() < 0.5:
            mark = chance.choice(marks)
            parts.append(mark.format(marked_up(chance, [m for m in marks if m != mark])))
        else:
            parts.append(chance.choice(["w{}", "`c{}`"]).format(chance.randrange(10**9)))
    return " ".join(parts)


def styles(markdown):
    """Each word with the elements around it, as the parser reads them."""
    around, found = [], []
    for event in pyromark.events(markdown, options=pyromark.Options.ENABLE_STRIKETHROUGH):
        ((kind, detail),) = event.items()
        if kind == "Start":
            around.append(str(detail))
        elif kind == "End":
            around.pop()
        else:
            found += [(word, kind, sorted(around)) for word in detail.split()]
    return found


def test_any_choice_of_words_is_written_with_the_markup_that_each_had():
    chance = random.Random(2)
    for _ in range(300):
        text = marked_up(chance, ["**{}**", "_{}_", "[{}](u)", "~~{}~~"])
        (sentence,) = read(text)
        view = sentence.view
        count = len(view.ranges)
        chosen = sorted(chance.sample(range(count), chance.randint(1, count)))
        spaced = [Piece(view.ranges[i][0], view.ranges[i][1] + (i != chosen[-1])) for i in chosen]
        written, source = view.write(spaced)
        assert styles(written) == [styles(text)[i] for i in chosen]
        assert written == "".join(sentence.text[start:end] for start, end in source)


def test_pieces_come_in_any_order_and_may_be_replaced():
    (sentence,) = read("An **old roof** and `ap` are [wet](u).")
    view = sentence.view
    pieces = pieces_of(view, ("r", "R"), "oof ", ("are", "is"), " wet, "[:4], ".")
    assert view.write(pieces)[0] == "**Roof** is [wet](u)."
    assert view.write(pieces_of(view, "wet", " old"))[0] == "[wet](u) **old**"


def test_code_is_never_capitalised_or_inflected():
    (sentence,) = read("Use `pip` now.")
    view = sentence.view
    assert view.write(pieces_of(view, ("m", "M"), "odule now"))[0] == "`pip` now"
    assert view.write(pieces_of(view, ("module", "modules")))[0] == "`pip`"
    assert view.write(pieces_of(view, "Use", (" module", ""), " now"))[0] == "Use now"
    assert view.spellings == ["Use", "`pip`", "now", "."]


def test_a_span_takes_in_a_mark_whose_partner_it_holds():
    (sentence,) = read("Buy fresh **tea** or [*brown* rice](u) today.")
    view = sentence.view

    def typed(words):
        return sentence.text[slice(*view.to_source(*pieces_of(view, words)[0][:2]))]

    assert typed("tea") == "tea" and typed("fresh tea") == "fresh **tea**"
    assert typed("brown rice") == "*brown* rice"
    assert typed("brown rice today") == "[*brown* rice](u) today"


def test_a_view_pickles_and_a_clean_sentence_needs_no_map():
    clean, marked = read("We sell tea. We *buy* rice.")
    assert clean.view.passage is None
    assert pickle.loads(pickle.dumps(marked)).view == marked.view
