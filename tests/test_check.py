"""No rewriting drops a negation or invents a word, whatever conjuncts and readings a model gives."""
# ruff: noqa: E501

import json
import random
import re
from dataclasses import replace
from itertools import product

import pytest
from marked import analysis

import coord_rank
from coord_rank.analysis import analysis_of, syntax_of
from coord_rank.lists.coordination import Coordination
from coord_rank.lists.tree import tree_of
from coord_rank.readings.interpreted import Interpreted
from coord_rank.readings.reader import Reading
from coord_rank.rewriting.check import denies_what_is_ruled_out, keeps_the_words
from coord_rank.rewriting.inflection import base_form
from coord_rank.rewriting.negation import ruled_out
from coord_rank.rewriting.parse import Parse
from coord_rank.rewriting.tidy_list import tidy_lists
from eval.measure.splitting import case_file, is_solved
from repro.corpora.download import data_folder
from repro.text.sentences import Sentence
from repro.text.tokens import tokenize
from repro.text.view import Piece

SPLITS = """
He {VP [did not eat^VB] but [drank^VBD]}. > He did not eat.|He drank.
He did^VBD {VP [not eat^VB] but [walked]}. > He did not eat.|He walked.
It {VP [is not new^JJ] and [costs^VBZ less]}. > It is not new.|It costs less.
It is {VP [not new^JJ] and [costs^VBZ less]}. > It is not new.|It costs less.
It {VP [does not bend^VB] and [is cheap]}. > It does not bend.|It is cheap.
He {VP [was not paid^VBN] and [went^VBD home]}. > He was not paid.|He went home.
He {VP [had no fever] and [slept^VBD]}. > He had no fever.|He slept.
I ca^MD{VP [n't go^VB] but [will call^VB]}. > I can't go.|I will call.
Do not {VP:E- [run^VB], [shout^VB] and [dive^VB]}. > Do not run.|Do not shout.|Do not dive.
She has no {NP [fever] or [cough]}. > She has no fever.|She has no cough.
She has {NP [no fever] and [a cough]}. > She has no fever.|She has a cough.
You may not {VP [sublet^VB] or [assign^VB]} it. > You may not sublet it.|You may not assign it.
{VP [Do not run^VB] and [do not shout^VB]}. > Do not run.|Do not shout.
{VP [Stay^VB calm] and [do not run^VB]}. > Stay calm.|Do not run.
We {VP [can] but [will not]} pay^VB. > We can pay.|We will not pay.
{VP [Avoid^VB salt] and [drink^VB water]}. > Avoid salt.|Drink water.
{S [It did^VBD not rain^VB] and [we left]}. > It did not rain.|We left.
{SBAR If it is not dry}, {VP [wait^VB a day] and [call^VB us]}. > If it is not dry, wait a day.|If it is not dry, call us.
We met {NP [men without hats] and [women]}. > We met men without hats.|We met women.
We sell ${QP [2] and [$]}20 maps. > We sell $2 maps.|We sell $20 maps.
We sell ${QP [2] and $[20]} maps. > We sell $2 maps.|We sell $20 maps.
We sell ${QP [2] and [20]} maps. > We sell $2 maps.|We sell $20 maps.
We sell ${QP [2], [$3] and [$]}20 maps. > We sell $2 maps.|We sell $3 maps.|We sell $20 maps.
We saw {QP [2%] and [20]}% falls. > We saw 2% falls.|We saw 20% falls.
We saw {QP [2] and [2.5]}% falls. > We saw 2% falls.|We saw 2.5% falls.
{NP:R [Al] and [Bo]} {VP got €{QP:R [7] and [€]}2 million}, respectively. > Al got €7 million.|Bo got €2 million.
We use {NP {QP [1/4] and [1/2]} inch bolts}. > We use 1/4 inch bolts.|We use 1/2 inch bolts.
We saw {NP [two hundred] and [three hundred]}. > We saw two hundred.|We saw three hundred.
We saw {NP [2 million] and [3 billion]}. > We saw 2 million.|We saw 3 billion.
We saw {NP [Q1] and [2020]}. > We saw Q1.|We saw 2020.
"""

WHOLE = """
He {VP [never smokes^VBZ] or [drinks^VBZ]}.
He {VP [no longer^RB smokes^VBZ] and [drinks^VBZ]}.
He {VP [has not paid^VBN] and [signed]}.
He {VP [left without paying^VBG] and [signing^VBG]}.
She has {NP [no fever] or [cough]}.
She has {NP [no fever], [rash] and [cough]}.
He left {PP [without a hat] or [a coat]}.
Do not just {VP [sit^VB] and [stare^VB]}.
Do not, ever, {VP [sit^VB] and [stare^VB]}.
{VP [Do not open^VB it] and [touch the wire]}.
He {VP [sings^VBZ] and [does not act^VB]} or dance.
{VP [Sit^VB] and [do not run^VB]} and shout^VB.
{NP [Dogs] and [cats are not]} allowed^VBN.
{NP [Dogs] and [cats may not be^VB]} fed^VBN.
He does not like {NP [tea] but [jam]}.
It is not a {NP [cat] but [dog]}.
We paid {QP [$4] and [$1 billion]}.
We paid {QP [$500,000] and [$2]} million.
We paid {QP [4 million] and [1]} billion.
We saw {NP {ADJP [5-] and [10-20]} cats}.
"""

# Each line: a sentence, and the numbers of the conjuncts that it rules out.
RULED_OUT = """
He is {ADJP neither [old] nor [small]}. > 0 1
He is {ADJP [neither old] nor [small]}. > 0 1
He {VP [did^VBD not eat^VB] nor [drink^VB]}. > 1
We sell {NP [tea] but not [jam]}. > 1
We sell {NP [tea] but [not jam]}. > 1
We sell {NP [tea], [cod] and not [jam]}. > 2
We sell not {NP [tea] but [jam]}. > 0
We sell {NP [not tea] but [jam]}. > 0
We sell {NP [tea] rather than [jam]}. > 1
We sell {NP not only [tea] but also [jam]}. >
He {VP [did^VBD not eat^VB] but [drank^VBD]}. >
"""


@pytest.fixture(params=["each", "excluded"])
def any_reading(request, monkeypatch):
    """Every list has this reading, right or wrong."""
    monkeypatch.setattr(Interpreted, "reading", lambda *_: Reading(request.param, False, 1, True))


@pytest.fixture(scope="module")
def model():
    return coord_rank.load()


def statements(found):
    return [split.text for split in found.split(everything=True)]


def phrases(found):
    expansions = [e for c in found.coordinations for e in c.expansions]
    return [phrase.text for phrase in expansions + found.expand(0, len(found.text))]


def sentence_of(found):
    return Sentence(found.text, tokenize(found.text, False))


def with_conjuncts(found, at, conjuncts, kind):
    """As a model would give it that found these conjuncts, and fitted its phrases to them."""
    link = Coordination(at, conjuncts, kind)
    syntax = syntax_of(found).with_phrases(dict.fromkeys([*conjuncts, link.whole], kind))
    return analysis_of(sentence_of(found), [link], None, replace(syntax, alternatives=()))


def every_boundary(found, kind):
    """Every pair of conjuncts that meet at the last *and* or *or*."""
    at = max(at for at, word in enumerate(found.tokens) if word in ("and", "or"))
    for start, end in product(range(at), range(at + 2, len(found.tokens))):
        yield with_conjuncts(found, at, ((start, at), (at + 1, end)), kind)


def numbers(text):
    return set(re.findall(r"\d+(?:[.,/]\d+)*", text))


@pytest.mark.parametrize("line", SPLITS.strip().splitlines())
def test_what_is_true_is_still_split(line):
    marked, expected = line.split(" > ")
    assert [split.text for split in analysis(marked).split()] == expected.split("|")


@pytest.mark.parametrize("marked", WHOLE.strip().splitlines())
def test_no_reading_or_option_splits_what_would_be_false(marked, any_reading):
    found = analysis(marked)
    assert statements(found) == [found.text]


@pytest.mark.parametrize("line", RULED_OUT.strip().splitlines())
def test_a_conjunct_that_is_ruled_out_is_not_stated(line, any_reading):
    marked, expected = line.split(" >")
    found = analysis(marked)
    parse = Parse(sentence_of(found).view, syntax_of(found))
    tree = tree_of([found.coordinations[0]._in_tokens()], parse.words)
    (node,) = tidy_lists(parse, tree).values()
    assert ruled_out(parse, node) == set(map(int, expected.split()))
    for statement in found.split(everything=True):
        taken = [found.coordinations[0].conjuncts[int(n)] for n in expected.split()]
        if any((span.start_char, span.end_char) in statement.conjuncts for span in taken):
            assert " not " in statement.text
    assert expected or len(statements(found)) > 1


@pytest.mark.parametrize(
    "marked",
    ["Do not {VP:E- [run^VB] and [dive^VB]}.", "Do not {VP [run^VB], [shout^VB] and [dive^VB]}."],
)
def test_verbs_that_may_be_denied_only_jointly_stay_whole(marked):
    assert len(statements(analysis(marked))) == 1


def test_a_phrase_may_name_what_is_ruled_out_but_a_sentence_may_not():
    found = analysis("He is {ADJP neither [old] nor [small]}.")
    assert phrases(found) == ["old", "small", found.text]


NEGATIONS = """Do not|Don't|Never|Please^UH do not|You must^MD not|You cannot|You can't|You shall^MD never
|You may no longer^RB|No one may|Nobody can|He refuses^VBZ to|It is forbidden^VBN to|He is unable^JJ to
|You are not allowed^VBN to|Try^VB not to|Nor may you|Under^IN no terms may you"""


@pytest.mark.parametrize("negation", NEGATIONS.replace("\n", "").split("|"))
def test_no_boundary_frees_a_verb_from_its_negation(negation, any_reading):
    chance = random.Random(negation)
    negative = re.compile(r"not\b|n't|\b(never|no|nobody|nor|refuses|forbidden|unable)\b", re.I)
    first = chance.choice(["open^VB the lid", "run^VB", "smoke^VB in it"])
    second = f"touch^{chance.choice(['VB', 'VBP', 'NN'])} the wire"  # tags may be wrong too
    for joiner, kind in product(["and", "or"], ["VP", "S", "NP"]):
        for found in every_boundary(analysis(f"{negation} {first} {joiner} {second}."), kind):
            whole = found.expand(0, len(found.text))
            for text in statements(found) + [phrase.text for phrase in whole]:
                assert "touch" not in text.lower() or negative.search(text), found


@pytest.mark.parametrize(
    "number",
    """2 and 3/4|2 and ½|six and a half|two and one half|nine and two thirds|one and three-quarters
    |one hundred and five|a thousand and one|two hundred and fifty thousand|a day and a half
    |two miles and a quarter|a million and a half|one hundred and twenty-first""".split("|"),
)
def test_no_boundary_cuts_a_number(number, any_reading):
    number = number.strip()
    for found in every_boundary(analysis(f"It took {number} laps."), "QP"):
        assert all(number in text for text in statements(found) + phrases(found)), found


def test_no_boundary_runs_numbers_together(any_reading):
    chance, several = random.Random(1), 0
    forms = "{} ${} €{} {}% {}.5 ${}.25 {},000 {}- {}-day {}mg -{} {}-90 {}/9".split()
    for _ in range(40):
        one, other = (chance.choice(forms).format(n) for n in chance.sample(range(1, 9), 2))
        marked = f"We saw {one} and {other}{chance.choice(['', ' billion', ' mg'])} lots."
        for found in every_boundary(analysis(marked), "QP"):
            several += len(statements(found)) > 1
            for text in statements(found) + phrases(found):
                assert numbers(text) <= numbers(found.text), found
                assert not re.search(r"[$€](?!\d)|(?<!\d)%|\d[$€]", text), found
    assert several > 150


@pytest.mark.parametrize(
    "text, pieces, is_kept",
    [
        ("pre- and postwar", [(0, 3), (13, 16)], True),
        ("IL-2 and -4", [(0, 2), (9, 11)], True),
        ("cats are", [(0, 5), (5, 8, "is")], True),
        ("tea and jam", [(0, 3), (8, 11)], False),
        ("1.5 and 2.25", [(0, 2), (10, 12)], False),
        ("1,500 a box", [(0, 1), (5, 11)], False),
        ("we can't go", [(0, 5), (8, 11)], False),
        ("5 cats", [(0, 1, "6"), (1, 6)], False),
    ],
)
def test_only_parts_of_words_are_put_together(text, pieces, is_kept):
    found = analysis(text)
    parse = Parse(sentence_of(found).view, syntax_of(found))
    assert keeps_the_words(parse, [Piece(*piece) for piece in pieces]) == is_kept


@pytest.mark.parametrize(
    "pieces, is_denied",
    [
        ([(0, 7), (15, 21)], True),
        ([(0, 3), (3, 6, "does not have"), (6, 7), (18, 21)], True),
        ([(0, 7), (18, 21)], False),
        ([(0, 3), (3, 6, "does not have"), (6, 7), (15, 21)], False),
    ],
)
def test_what_is_ruled_out_is_negated_once(pieces, is_denied):
    found = analysis("He has {NP [tea] but no [jam]}")
    parse = Parse(sentence_of(found).view, syntax_of(found))
    tree = tree_of([found.coordinations[0]._in_tokens()], parse.words)
    choice = dict.fromkeys(tidy_lists(parse, tree).values(), 1)
    assert denies_what_is_ruled_out(parse, choice, [Piece(*p) for p in pieces]) == is_denied


def is_of_the_source(word, source):
    """A word of it, one in another form, or the start of one with the end of another."""
    repairs = "not cannot do did who a an i me he she we they am is are was were has have s m re ve does goes person child"
    halves = ((word[:at], word[at:]) for at in range(1, len(word)))
    return (
        word in source
        or word in repairs.split()
        or any(
            w[:-3] == word[: len(w[:-3])] and abs(len(w) - len(word)) < 3
            for w in source
            if len(w) > 3
        )
        or word[:-1] in source
        or word in map(base_form, source)
        or any(
            any(w.startswith(start) for w in source) and any(w.endswith(end) for w in source)
            for start, end in halves
            if not {start, end} <= source
        )
    )


def test_real_sentences_keep_their_words_even_with_wrong_conjuncts(model):
    path = data_folder() / "labelled" / "dev.jsonl"
    if not path.exists():
        pytest.skip("labelled/dev.jsonl is not in the data folder")
    chance, several = random.Random(3), 0
    texts = [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]
    for right in (found for text in chance.sample(texts, 60) for found in model.predict(text)):
        wrong = []
        for link in right.coordinations * 2:
            at, last = link.coordinator.start, len(right.tokens)
            start, end = chance.randrange(at), chance.randrange(link.coordinator.end, last) + 1
            conjuncts = (start, at), (link.coordinator.end, end)
            if right.tokens == sentence_of(right).tokens:
                wrong.append(with_conjuncts(right, at, conjuncts, link.type))
        source = set(re.findall(r"[^\W\d]+", " ".join([right.text, *right.tokens]).lower()))
        for found in [right, *wrong]:
            several += len(statements(found)) > 1
            for text in statements(found) + phrases(found):
                assert numbers(text) <= numbers(" ".join([right.text, *right.tokens])), text
                words = re.findall(r"[^\W\d]+", text.lower())
                assert all(is_of_the_source(word, source) for word in words), text
    assert several > 100


def test_the_default_model_frees_no_verb_from_a_prohibition(model):
    chance = random.Random(4)
    deeds = "feed the birds|block the exit|park here|share your key|light a fire|play music".split(
        "|"
    )
    openings = "Do not|Don't|Never|Guests must not|You cannot|No one may|Staff shall not".split("|")
    for _ in range(60):
        opening, (*earlier, last) = (
            chance.choice(openings),
            chance.sample(deeds, chance.choice([2, 3])),
        )
        text = f"{opening} {', '.join(earlier)} {chance.choice(['and', 'or'])} {last}."
        (found,) = model.predict(text)
        assert all(statement.startswith(opening) for statement in statements(found)), text


@pytest.mark.parametrize("kind", ["prohibition", "mixed number", "amounts"])
def test_the_cases_that_grammar_decides(kind, model):
    if not case_file("meaning").exists():
        pytest.skip("cases/meaning.jsonl is not beside the data folder")
    lines = case_file("meaning").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["kind"] == kind]
    assert cases and [case["text"] for case in cases if not is_solved(case, model)] == []
