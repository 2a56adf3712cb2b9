"""The lists in a user's span, from a model whose scores are given by hand."""

import random
import re
from math import log

import pytest

import coord_rank
from coord_rank.lists.coordination import Coordination, Syntax
from coord_rank.mentions.candidates import Mention
from coord_rank.mentions.choice import LONGEST, lists_in
from coord_rank.readings.interpreted import Interpreted
from coord_rank.readings.reader import Reading
from coord_rank.rewriting.splitter import Splitter
from eval.mention_weights import Choice, fit, noun_phrase_around
from repro.text.sentences import Sentence

BY_THE_MODEL = {"start, alone": 1.0, "end, alone": 1.0, "separators, alone": 1.0}


def position(phrase, words):
    wanted = phrase.split()
    return next((at for at in range(len(words)) if words[at : at + len(wanted)] == wanted), None)


def sentence(text, pairs=(), names=(), found=()):
    """`pairs` has the chance of each "left | site | right", wherever those words stand."""

    def model(view, lists):
        words, proposed = view.words, []
        for pair, chance in dict(pairs).items():
            if (start := position(pair.replace("|", ""), words)) is not None:
                left, _, right = (len(part.split()) for part in pair.split("|"))
                at = start + left
                conjuncts = (start, at), (at + 1, at + 1 + right)
                proposed.append(Coordination(at, conjuncts, "NP", chance))
        readings = {
            link.coordinator: Reading(
                "name" if " ".join(words[slice(*node.whole)]) in names else "each", False, 1, True
            )
            for node in lists
            for link in node.links
        }
        tags = tuple({"and": "CC", "or": "CC", ",": ","}.get(word, "NN") for word in words)
        return Syntax(tags, {}, tuple(proposed)), readings

    return Interpreted(Sentence.of_tokens(text.split()), found, model)


def parts(given, weights=None):
    """Of the whole sentence as a span, by the built-in weights unless others are given."""
    expansions = Splitter(given).expand(
        0, len(given.sentence.text), lambda *asked: lists_in(*asked, weights)
    )
    return [expansion.text for expansion in expansions]


@pytest.mark.parametrize(
    ("shared", "expected"),
    [(0.98, ["gout pain", "knee pain"]), (0.02, ["gout", "knee pain"])],
)
def test_the_model_decides_whether_a_head_is_shared(shared, expected):
    pairs = {"gout | and | knee": shared, "gout | and | knee pain": 1 - shared}
    assert parts(sentence("gout and knee pain", pairs)) == expected


def test_the_score_is_the_chance_of_the_choice():
    pairs = {"gout | and | knee": 0.7, "gout | and | knee pain": 0.3}
    (link,) = lists_in(sentence("gout and knee pain", pairs), (0, 4), BY_THE_MODEL)
    assert link.conjuncts == ((0, 1), (2, 3))
    assert link.score == pytest.approx(0.7, abs=0.001)


def test_pairs_that_run_past_the_span_are_cut_to_it_and_add_up():
    pairs = {"old gout | and | knee pain score": 0.3, "gout | and | knee pain": 0.3}
    opinion = Mention(sentence("old gout and knee pain score", pairs), (1, 5)).in_sentence
    assert (opinion.starts[2], opinion.ends[2]) == ({1: 0.6}, {5: 0.6})


def test_the_first_item_of_a_longer_list_leaves_out_what_is_shared():
    pairs = {"lung | , | skin": 0.9, "skin | or | bone": 0.9}
    made = parts(sentence("cysts of lung , skin or bone", pairs))
    assert made == ["cysts of lung", "cysts of skin", "cysts of bone"]


def test_like_joiners_chain_and_unlike_ones_nest():
    pairs = {"a | and | b": 0.9, "b | and | c": 0.9, "b | or | c": 0.6, "a and b | or | c": 0.3}
    chained = lists_in(sentence("a and b and c", pairs), (0, 5), BY_THE_MODEL)
    assert [link.conjuncts for link in chained] == [((0, 1), (2, 3), (4, 5))] * 2
    nested = lists_in(sentence("a and b or c", pairs), (0, 5), BY_THE_MODEL)
    assert [link.conjuncts for link in nested] == [((0, 1), (2, 3)), ((0, 3), (4, 5))]


def test_a_name_stays_whole_and_is_one_conjunct_of_another_list():
    pairs = {"lung | and | head": 0.8, "lung | and | head and neck": 0.1, "head | and | neck": 0.9}
    names = ["head and neck"]
    assert parts(sentence("head and neck cysts", pairs, names)) == ["head and neck cysts"]
    made = parts(sentence("lung and head and neck cysts", pairs, names))
    assert made == ["lung cysts", "head and neck cysts"]


def test_a_joiner_may_be_typed_with_spaces():
    assert parts(sentence("gout and / or rash")) == ["gout", "rash"]


def test_a_span_with_no_joiner_asks_no_model():
    given = Interpreted(Sentence.of_tokens(["gout", "and", "knee", "pain"]), [], lender=None)
    assert lists_in(given, (2, 4)) == lists_in(given, (1, 4)) == []


def test_a_passage_keeps_its_sentences_lists_and_the_words_between_their_conjuncts():
    lead = "word " * LONGEST
    link = Coordination(1, ((0, 1), (3, 4)), "NP").shifted(LONGEST)
    made = parts(sentence(lead + "gout and maybe rash", found=[link]))
    assert made == [lead + "gout", lead + "maybe rash"]


def test_every_word_but_the_joiners_stays_in_some_part():
    draw, expanded = random.Random(0), 0
    for _ in range(150):
        marks = ["and", "or", ",", "(", ")", *[None] * 7]
        words = [draw.choice(marks) or f"w{letter}" for letter in "abcdefghijk"]
        pairs = {
            f"{' '.join(words[draw.randrange(at) : at])} | {words[at]} | {words[at + 1]}": 0.9
            for at in range(1, len(words) - 1)
            if words[at] in ("and", "or", ",")
        }
        made = parts(sentence(" ".join(words), pairs))
        assert set(re.findall(r"w\w", " ".join(made))) == {w for w in words if w[0] == "w"}, words
        expanded += len(made) > 1
    assert expanded > 50


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He had <nausea and liver failure>.", "nausea|liver failure"),
        ("He had <atrial fibrillation or flutter>.", "atrial fibrillation|atrial flutter"),
        ("He had <head and neck cancer>.", "head and neck cancer"),
        ("We drew <intra- and extracellular fluid>.", "intracellular fluid|extracellular fluid"),
    ],
)
def test_the_built_in_weights_suit_the_default_model(text, expected):
    (found,) = coord_rank.load().predict(re.sub("[<>]", "", text))
    expansions = found.expand(text.index("<"), text.index(">") - 1)
    assert [expansion.text for expansion in expansions] == expected.split("|")


@pytest.mark.parametrize("unshared", [0.5, 0.2])
def test_the_fit_gives_unshared_mentions_the_share_that_is_asked_for(unshared):
    rows = [{"shares nothing": 1.0}, {"shares nothing": 0.0}]
    chosen = [Choice(rows, [True, False])] * 100 + [Choice(rows, [False, True])] * 900
    odds = log(unshared / (1 - unshared))
    assert fit(chosen, unshared) == {"shares nothing": pytest.approx(odds, abs=0.02)}


def test_a_mention_is_cut_from_a_labelled_list_with_its_modifiers_and_head():
    tags = ["VBD", "DT", "JJ", "NN", "CC", "NN", "NNS", "IN", "VB", "CC", "VB"]
    assert noun_phrase_around((3, 6), tags) == (2, 7)
    assert noun_phrase_around((8, 11), tags) is None
