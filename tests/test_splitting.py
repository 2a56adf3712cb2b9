"""Readings and splits, on sentences whose syntax is given (see marked.py)."""
# ruff: noqa: E501

import json
import pickle
import random
from dataclasses import asdict, replace

import pytest
from marked import LETTERS, analysis

import coord_rank
from coord_rank.analysis import analysis_of
from coord_rank.lists.coordination import Coordination, Syntax
from coord_rank.readings.reader import Reading
from coord_rank.rewriting.inflection import SINGULAR, agreeing, article, singular
from coord_rank.rewriting.splitter import MAX_SPLITS
from repro.text.sentences import Sentence
from repro.text.tokens import tokenize

# Each line: a marked sentence > its splits.
SPLITS = """
We grow {NP {ADJP [red] and [white]} roses}. > We grow red roses.|We grow white roses.
I saw {NP [Al], [Bo], and [Cy]}! > I saw Al!|I saw Bo!|I saw Cy!
{S [It rained], but [we stayed]}. > It rained.|We stayed.
{S [It rained]; [we stayed]}. > It rained.|We stayed.
We sell {NP [figs] as well as [nuts]}. > We sell figs.|We sell nuts.
{NP [Cats^NNS] and [dogs]} {VP can  swim} > Cats can  swim|Dogs can  swim
{NP [Actin] and [mRNA]} {VP dropped}. > Actin dropped.|mRNA dropped.
• {NP [Figs] and [nuts]} dried. > • Figs dried.|• Nuts dried.
2. {VP [Wash^VB] and [dry^VB]} it > 2. Wash it|2. Dry it
{NP Both [tea] and [wine]} {VP stained}. > Tea stained.|Wine stained.
He {VP [dried {NP [figs] and [nuts]}] and [left]}. > He dried figs.|He dried nuts.|He left.
It {VP not only [bends^VBZ] but also [rolls^VBZ]}. > It bends.|It rolls.
It {VP [eased pain] and, [in some men, helped sleep]}. > It eased pain.|It, in some men, helped sleep.
It {VP [eased pain] and, in some men, [helped sleep]}. > It eased pain.|It, in some men, helped sleep.
{NP [Cats^NNS] and, in some homes, [dogs]} {VP can swim}. > Cats can swim.|In some homes, dogs can swim.
In May, {NP [cats] and, in some homes, [dogs]} {VP can swim}. > In May, cats can swim.|In May, in some homes, dogs can swim.
She {VP [knocked] and then, slowly, [entered]}. > She knocked.|She then, slowly, entered.
Oil^VB {NP [the lock] and then [the hinge]}. > Oil the lock.|Oil the hinge.
See^VB {NP ([A]) and ([B])}. > See (A).|See (B).
She liked {NP “[tea],” “[jam]” and “[cod].”} > She liked “tea”.|She liked “jam”.|She liked “cod.”
{S [He said^VBD “we lied],” but [she left]}. > He said “we lied”.|She left.
We ban^VBP {NP [use^NN of], and [trade in]}, {NP the drug}. > We ban use of the drug.|We ban trade in the drug.
{NP [Al] and [Bo]} {VP have both left}. > Al has left.|Bo has left.
{NP [The cat] and [the dogs]} {VP were fed}. > The cat was fed.|The dogs were fed.
{NP [Al] and [I]} {VP are late}. > Al is late.|I am late.
{NP [Bo] and [me]} {VP [fry^VBP fish] and [wash^VBP]}. > Bo fries fish.|Bo washes.|I fry fish.|I wash.
{NP {NP The cost} {PP of {NP [tea] and [jam]}}} {VP has risen}. > The cost of tea has risen.|The cost of jam has risen.
There {VP are {NP [a pen] and [some pads]}}. > There is a pen.|There are some pads.
{NP [Hull] and [Ely]} {VP are {NP old cities}}. > Hull is an old city.|Ely is an old city.
{NP Rules^NNS {NML [3] and [4]}} {VP apply^VBP}. > Rule 3 applies.|Rule 4 applies.
It is {NP an {ADJP [old] and [cheap]} car}. > It is an old car.|It is a cheap car.
He{VP ['s old] and [has a cat]}. > He's old.|He has a cat.
He{VP ['s old] and, [of course, has a cat]}. > He's old.|He, of course, has a cat.
We've {VP [dined^VBN] and [like it]}. > We've dined.|We like it.
{S [It rained], but [who cares^VBZ]}? > It rained.|Who cares?
{S [Are you in], and [is he out]}? > Are you in?|Is he out?
We use {NP {NML [in-] and [out-group]} terms}. > We use in-group terms.|We use out-group terms.
We use {NP {ADJP [pre-] and [postwar]} maps}. > We use prewar maps.|We use postwar maps.
We saw {NP {ADJP [5-] and [10-year-old]} boys}. > We saw 5-year-old boys.|We saw 10-year-old boys.
We use {NP {ADJP [TNF-] and [IL-1-fed]} cells}. > We use TNF-fed cells.|We use IL-1-fed cells.
It blocked {NP [IL-2] and [-4]}. > It blocked IL-2.|It blocked IL-4.
It blocked {NP [UGT1A1] and [2B7]}. > It blocked UGT1A1.|It blocked UGT2B7.
It failed to {VP [start^VB] or [stop^VB]}. > It failed to start.|It failed to stop.
He left {PP without {NP [a hat] or [a coat]}}. > He left without a hat.|He left without a coat.
He denies {NP [pain] and [nausea]}. > He denies pain.|He denies nausea.
I don't eat^VB {NP either [ham] or [cod]}. > I don't eat ham.|I don't eat cod.
{SBAR If it does not rain}, we sell {NP [tea] and [jam]}. > If it does not rain, we sell tea.|If it does not rain, we sell jam.
We sell {NP 9 foods}, such as {NP [tea] and [jam]}. > We sell 9 foods, such as tea.|We sell 9 foods, such as jam.
{NP:R [Al] and [Bo]} {VP got {NP:R [4] and [5]}}, respectively. > Al got 4.|Bo got 5.
{NP:R [Al] and [Bo]} respectively {VP own^VBP {NP:R [cats] and [dogs]} in {NP:R [Ely] and [Rye]}}. > Al owns cats in Ely.|Bo owns dogs in Rye.
{NP:R [Al] and [Bo]} {VP are, respectively, {ADJP:R [old] and [small]}}. > Al is old.|Bo is small.
{NP:R [Al] and [Bo]} {VP are {NP {NP the mayors} {PP of {NP:R [Ely] and [Rye]}}}} (respectively). > Al is the mayor of Ely.|Bo is the mayor of Rye.
{NP:R [Ice] and [wax]} {VP got {NP {NML:R [1] and [1538]} points}}, respectively. > Ice got 1 point.|Wax got 1538 points.
{NP The {NML:R [east] and [west]} gates} {VP were built^VBN in {NP:R [1901] and [1924]}}, respectively. > The east gate was built in 1901.|The west gate was built in 1924.
{NP {NP The depths} {PP of {NP:R [Ness] and [Tay]}}} {VP are {NP:R [9] and [7]}}, respectively. > The depth of Ness is 9.|The depth of Tay is 7.
{NP:R [Al] and [Bo]} {VP [ran^VBD] and [got {NP:R [4] and [5]}, respectively]}. > Al ran.|Al got 4.|Bo ran.|Bo got 5.
{NP:R [Al] and [Bo]} {VP got {NP:R [4] and [5]}}, respectively, which^WDT is odd. > Al got 4, which is odd.|Bo got 5, which is odd.
{NP:R [Al] and [Bo]} {VP got {NP:R [tea] and [{NP:T [ham] and [cod]}]}}, respectively. > Al got tea.|Bo got ham and cod.
It {VP [ended] and [honours^VBZ {NP:R [Al] and [Bo]} in {NP:R [Ely] and [Rye]}]} respectively. > It ended.|It honours Al in Ely.|It honours Bo in Rye.
We're {VP [open^JJ] and [deliver^VB]}. > We're open.|We deliver.
She{VP ['s^POS in] and [will stay^VB]}. > She's in.|She will stay.
{NP [Al] and [Bo]} {VP agree^VBP {PP with us}}. > Al agrees with us.|Bo agrees with us.
She{VP ['s in] and [{VP [will stay^VB] but [is ill]}]}. > She's in.|She will stay.|She is ill.
{NP [Al] and [Bo]} {VP crossed {NP the road}}. > Al crossed the road.|Bo crossed the road.
{NP [Al] and [Bo]} {VP were {VP touched^VBN}}. > Al was touched.|Bo was touched.
He {VP is {UCP [old] and [the best^JJS cook alive^JJ]}}. > He is old.|He is the best cook alive.
It {VP is {ADJP [cheap] and [a bit risky^JJ]}}. > It is cheap.|It is a bit risky.
We met {NP [clients] and [colleagues]}. > We met clients.|We met colleagues.
{PP Among^IN them} {VP were {NP [Al] and [Bo]}}. > Among them was Al.|Among them was Bo.
It suits^VBZ {NP [cooks] and [guests]} alike^RB. > It suits cooks.|It suits guests.
He was {VP [born^VBN in Ely] and [went^VBD to Rye]}. > He was born in Ely.|He went to Rye.
I'd^VBD just^RB {VP [won^VBN] and [was glad]}. > I'd just won.|I was glad.
He {VP [was ill] and so [left]}. > He was ill.|He left.
He {VP [slipped] and [landed]}, {S hurting^VBG {NP [a knee] and [a toe]}}. > He slipped.|He landed, hurting a knee.|He landed, hurting a toe.
{S [It rained] and [we left]}, he said^VBD. > It rained, he said.|We left, he said.
We {VP [will call] and [may come]}, {SBAR if we can}. > We will call, if we can.|We may come, if we can.
{PP After {VP [eating^VBG] and [resting^VBG]}}, we left. > After eating, we left.|After resting, we left.
He {VP [turned] and [asked, “Who is it?”]} > He turned.|He asked, “Who is it?”
{S [Whatever^WP is new sold^VBD] and [we left]}. > Whatever is new sold.|We left.
We hired {NP a 4 month cook} {PP for {NP [Hull] and [Ely]}}. > We hired a 4 month cook for Hull.|We hired a 4 month cook for Ely.
"""

# The right answers, which need repairs that are not made yet.
UNREPAIRED = """
It hits^VBZ {NP [skin] and, possibly, [bone]}. > It hits skin.|It possibly hits bone.
We met {NP writers {NML [Al] and [Bo]}}. > We met the writer Al.|We met the writer Bo.
"""

# Lists that read `each` or `respectively`, and yet cannot be written out.
WHOLE = """
We use {NP {ADJP [sea-] and [landlocked]} ports}.
We sell {NP [tea] (and [jam])}.
{NP:R [Al] and [Bo]} {VP got {NP:R [tea], [jam] and [cod]}}, respectively.
{NP:R [Al] and [Bo]} {VP got {NP [4] and [5]}}, respectively.
{NP [Al] and [Bo]} {VP got {NP [4] and [5]}}, respectively.
{S:T [{NP:R [Al] and [Bo]} left] and [we got {NP:R [4] and [5]}]}.
"""


def texts(marked, **options):
    return [split.text for split in analysis(marked).split(**options)]


@pytest.mark.parametrize("line", SPLITS.strip().splitlines())
def test_splits(line):
    marked, expected = line.split(" > ")
    assert texts(marked) == expected.split("|")


@pytest.mark.xfail(strict=True, reason="no word is moved, and no definite article is added")
@pytest.mark.parametrize("line", UNREPAIRED.strip().splitlines())
def test_splits_that_need_a_further_repair(line):
    test_splits(line)


@pytest.mark.parametrize("marked", WHOLE.strip().splitlines())
def test_what_cannot_be_written_out_stays_whole(marked):
    found = analysis(marked)
    assert found.split() == [coord_rank.SimpleSentence(found.text, [(0, len(found.text))])]


@pytest.mark.parametrize("letter", "TAND")
def test_other_readings_split_on_request_and_are_scored_by_their_conjuncts(letter):
    found = analysis(f"We sell {{NP:{letter} [tea] and [jam]}}.", scores=[0.3])
    assert len(found.split()) == len(found.split(min_score=0)) == 1
    assert [split.score for split in found.split(readings=[LETTERS[letter]])] == [0.3, 0.3]


def test_a_split_is_scored_by_the_reader_unless_everything_is_split():
    sentence = Sentence.of_tokens("We sell tea and jam".split())
    link = Coordination(3, ((2, 3), (4, 5)), "NP", 0.9)
    syntax = Syntax(("PRP", "VBP", "NN", "CC", "NN"), {})
    found = analysis_of(sentence, [link], None, syntax, {3: Reading("each", False, 0.4, False)})
    assert [split.score for split in found.split()] == [1]
    assert [split.score for split in found.split(min_score=0)] == [0.4, 0.4]
    assert [split.score for split in found.split(everything=True)] == [0.9, 0.9]
    assert [phrase.score for phrase in found.coordinations[0].expansions] == [0.9, 0.9]


def test_paired_lists_stay_whole_if_one_is_doubtful():
    marked = "{NP:R [Al] and [Bo]} {VP got {NP:R [4] and [5]}}."
    assert texts(marked) == ["Al got 4.", "Bo got 5."]
    assert len(analysis(marked, scores=[0.9, 0.5]).split()) == 1


def test_a_list_that_fails_the_check_does_not_stop_the_others():
    marked = "{NP [Al] and [Bo]} {VP saw {NP {ADJP [5-] and [10-20]} cats}}."
    assert texts(marked) == ["Al saw 5- and 10-20 cats.", "Bo saw 5- and 10-20 cats."]


def test_a_split_names_its_source_its_conjuncts_and_its_score():
    found = analysis("We {VP [sell {NP [tea] and [jam]}] and [left]}.", scores=[0.75, 0.8])
    assert [(s.source, s.conjuncts, s.score) for s in found.split()] == [
        ([(0, 11), (28, 29)], [(3, 19), (8, 11)], 0.6),
        ([(0, 8), (16, 19), (28, 29)], [(3, 19), (16, 19)], 0.6),
        ([(0, 3), (24, 29)], [(24, 28)], 0.8),
    ]


@pytest.mark.parametrize("min_score, count", [(0.6, 3), (0.61, 2), (0.8, 2), (0.81, 1)])
def test_the_most_doubtful_coordination_is_the_first_to_stay_whole(min_score, count):
    found = analysis("We {VP [sell {NP [tea] and [jam]}] and [left]}.", scores=[0.75, 0.8])
    splits = found.split(min_score=min_score)
    assert len(splits) == count and all(split.score >= min_score for split in splits)


@pytest.mark.parametrize(
    "scores, expected",
    [
        ([0.7, 0.7], ["We sell tea.", "We sell jam.", "We left."]),
        ([0.6, 0.9], ["We sell tea and jam.", "We left."]),
        ([0.9, 0.6], ["We sell tea and left.", "We sell jam and left."]),
        ([0.6, 0.6], ["We sell tea and jam and left."]),
    ],
)
def test_by_default_each_list_is_split_on_its_own_merits(scores, expected):
    found = analysis("We {VP [sell {NP [tea] and [jam]}] and [left]}.", scores=scores)
    assert [split.text for split in found.split()] == expected
    assert len(found.split(everything=True)) == len(found.split(min_score=0)) == 3


def test_an_afterthought_that_is_kept_is_never_cut():
    marked = "He {VP [slipped] and [landed]}, {S hurting^VBG a knee}."
    assert texts(marked, keep=[(24, 30)])[1] == "He landed, hurting a knee."
    assert len(texts(marked, keep=[(15, 30)])) == 1


def test_readings_can_be_chosen():
    marked = "We {VP [sell {NP:A [tea] or [jam]}] and [left]}."
    assert texts(marked) == ["We sell tea or jam.", "We left."]
    assert texts(marked, readings=["alternatives"]) == [
        "We sell tea and left.",
        "We sell jam and left.",
    ]


def test_a_kept_span_may_lie_in_a_conjunct_but_not_across_its_edge():
    marked = "We sell {NP {ADJP [red] and [white]} wine}."
    assert len(texts(marked, keep=[(16, 21), (0, 7)])) == 2
    assert len(texts(marked, keep=[(16, 26)])) == 1


@pytest.mark.parametrize(
    "options", [{"readings": ["all"]}, {"min_score": 2}, {"keep": [(3, 3)]}, {"keep": [(0, 99)]}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError):
        texts("We sell {NP [tea] and [jam]}.", **options)


def test_too_many_splits_leave_the_sentence_whole():
    assert len(texts("{NP [x] and [y]} to " * 6, everything=True)) == 2**6 <= MAX_SPLITS
    assert len(texts("{NP [x] and [y]} to " * 50, everything=True)) == 1


def test_an_analysis_is_still_plain_data():
    found = analysis("We {VP [sell {NP [tea] and [jam]}] and [left]}.")
    record = found.to_dict()
    assert json.loads(json.dumps(asdict(found))) == record | {"skipped": None, "page": None}
    assert [(c["group"], c["reading"]) for c in record["coordinations"]] == [
        (1, "each"),
        (2, "each"),
    ]
    record["tokens"].clear()
    assert found.tokens and pickle.loads(pickle.dumps(found)).split() == found.split()
    fewer = replace(found, coordinations=found.coordinations[1:])
    assert [split.text for split in fewer.split()] == ["We sell tea and jam.", "We left."]


def test_conjuncts_without_syntax_borrow_the_default_models():
    sentence = Sentence.of_tokens("The dog and the cat were hungry .".split())
    found = analysis_of(sentence, [Coordination(2, ((0, 2), (3, 5)), "NP")])
    assert [split.text for split in found.split(everything=True)] == [
        "The dog was hungry .",
        "The cat was hungry .",
    ]


def test_inflection():
    verbs = "go try play pass catch do woo".split()
    assert [
        agreeing(v, SINGULAR) for v in verbs
    ] == "goes tries plays passes catches does woos".split()
    nouns = "cities ties boxes causes women glasses wolves data".split()
    assert list(map(singular, nouns)) == [*"city tie box cause woman glass".split(), None, None]
    assert {article(w) for w in "hour egg umbrella unimportant MRI 8-bit 11th x-ray".split()} == {
        "an"
    }
    assert {article(w) for w in "house unit European one-way US NASA 110 usual".split()} == {"a"}


def generated(chance):
    """Any words, tags, phrases and conjuncts at all, with marks that are balanced to begin with."""
    vocabulary = "and or , . - ? both not respectively Tea pre- -4 é between a are 's I cats 2/3"
    tags = "NN NNS NNP DT JJ VBP VBZ VB IN CC RB CD PRP POS ,".split()
    words = chance.choices(vocabulary.split(), k=chance.randrange(6, 16))
    for opening, closing in chance.sample(["()", "“”", "[]"], chance.randrange(2)):
        first, last = sorted(chance.sample(range(len(words)), 2))
        words[first:last] = [opening, *words[first:last], closing]
    text = " ".join(words)
    ranges, found, phrases = tokenize(text, False), {}, {}
    for _ in range(chance.randrange(1, 4)):
        a, b, c, d = sorted(chance.sample(range(len(ranges) + 1), 4))
        kind = chance.choice(["NP", "VP", "S", "ADJP"])
        found[b] = Coordination(b, ((a, b), (c, d)), kind, chance.random())
        phrases[a, d] = phrases[chance.randrange(a + 1), d] = kind
    syntax = Syntax(tuple(chance.choices(tags, k=len(ranges))), phrases)
    labels = [*coord_rank.READINGS, "each", "each"]
    readings = {
        at: Reading(chance.choice(labels), chance.random() < 0.3, 0.8, True) for at in found
    }
    links = [found[at] for at in sorted(found)]
    return analysis_of(Sentence(text, ranges), links, None, syntax, readings)


def test_whatever_a_model_finds_splits_keep_their_promises(monkeypatch):
    written = []
    write = Sentence("", []).view.__class__.write
    monkeypatch.setattr(
        "repro.text.view.View.write",
        lambda view, pieces: written.append(pieces) or write(view, pieces),
    )
    chance, several = random.Random(2), 0
    for _ in range(1200):
        found = generated(chance)
        start = chance.randrange(len(found.text) - 1)
        kept = start, min(start + chance.randrange(1, 6), len(found.text))
        written.clear()
        splits = found.split(everything=chance.random() < 0.7, keep=[kept])
        several += len(splits) > 1
        for split, pieces in zip(splits, written, strict=True):
            sourced = {at for span in split.source for at in range(*span)}
            assert sourced == {at for piece in pieces for at in range(piece.start, piece.end)}
            copied = (found.text[a:b] if new is None else new for a, b, new in pieces)
            assert split.text == "".join(copied)
            for opening, closing in ("()", "“”", "[]"):
                assert split.text.count(opening) == split.text.count(closing), found.text
            if sourced.intersection(range(*kept)) and found.text[slice(*kept)].strip():
                assert found.text[slice(*kept)].strip() in split.text
        assert all(c.reading in coord_rank.READINGS and c.expansions for c in found.coordinations)
        assert found.expand(start, len(found.text))
    assert several > 40
