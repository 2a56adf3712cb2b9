"""Readings and splits, on sentences whose syntax is given (see marked.py)."""
# ruff: noqa: E501

import json
import pickle
import random
from dataclasses import asdict, replace

import pytest
from marked import LETTERS, analysis

import coord_rank
from coord_rank.__main__ import main
from coord_rank.analysis import analysis_of
from coord_rank.lists.coordination import Coordination, Syntax
from coord_rank.output.formats import Output
from coord_rank.readings.reader import Reading
from coord_rank.rewriting.inflection import SINGULAR, agreeing, article, base_form, singular
from coord_rank.rewriting.splitter import MAX_SPLITS
from repro.text.sentences import Sentence
from repro.text.tokens import tokenize
from repro.text.view import View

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
{SBAR If {S {NP [the fan] or [the disks]} {VP fail^VBP}}}, we stop. > If the fan fails, we stop.|If the disks fail, we stop.
{SBAR If {S {NP [the fans] or [the disk]} {VP dies^VBZ}}}, we stop. > If the fans die, we stop.|If the disk dies, we stop.
It grew {PP in both {NP the {ADJP [wet^JJ] and [dry^JJ]} soil}}. > It grew in the wet soil.|It grew in the dry soil.
We ran^VBD {NP [a scan] and [a biopsy]}, both of which were clear. > We ran a scan, which was clear.|We ran a biopsy, which was clear.
See^VB {NP section {NML [8(1)] and [(3)]}}. > See section 8(1).|See section 8(3).
See^VB {NP sections {NML [8(1)(a)], [(b)] and [(2)]}}. > See section 8(1)(a).|See section 8(1)(b).|See section 8(2).
See^VB {NP [rule 3.1(b)(ii)] and [(c)]}. > See rule 3.1(b)(ii).|See rule 3.1(c).
See^VB {NP rule {NML [3(a)(i)], [(b)(i)] and [(iv)]}}. > See rule 3(a)(i).|See rule 3(b)(i).|See rule 3(b)(iv).
See^VB {NP rule 3{NML [(a)] and [(b)]}}. > See rule 3(a).|See rule 3(b).
See^VB {NP rule {NML [3(1)(b)] and [(4)]}(a)}. > See rule 3(1)(b).|See rule 3(4)(a).
See^VB {NP [rule 3(a)] and [(b) the map]}. > See rule 3(a).|See (b) the map.
“We sell {NP [tea] and [jam]}. > We sell tea.|We sell jam.
We sell {NP [tea] and [jam]}," she said^VBD. > We sell tea, she said.|We sell jam, she said.
{S [We sell tea] and [we left.”]} > We sell tea.|We left.
We sell {NP [tea] (and [jam])}. > We sell tea.|We sell jam.
It is {NP a {ADJP [cheap] (and [old])} car}. > It is a cheap car.|It is an old car.
{NP [The cat] (or [the dogs])} {VP is fed^VBN}. > The cat is fed.|The dogs are fed.
It is {VP [ruled^VBN by], and [read^VBN with]}, {NP the law}. > It is ruled by the law.|It is read with the law.
We {VP [have not sought^VBN], and [will not seek^VB]}, to rule^VB. > We have not sought to rule.|We will not seek to rule.
Once {S [it rained] and [we left]}, Al sang^VBD. > Once it rained, Al sang.|Once we left, Al sang.
{S [It rained] and [we left]}, so Al sang^VBD. > It rained.|We left, so Al sang.
It may {VP [delete^VB data] or [have^VBP bugs]}. > It may delete data.|It may have bugs.
They're {VP [thrown^VBN out] and [left to rot]}. > They're thrown out.|They're left to rot.
He is {ADJP [old] and [not small]}. > He is old.|He is not small.
It is ours {PP [as cooks] - and [as guests]} - to eat^VB. > It is ours as cooks to eat.|It is ours as guests to eat.
{NP {NML [Test^NN] or [field]} data^NNS} {VP is lost^VBN}. > Test data is lost.|Field data is lost.
See^VB {NP lanes {NML [1-5] and [6-9]}}. > See lanes 1-5.|See lanes 6-9.
We saw '' Jaws '' in {NP [Ely] and [Rye]}. > We saw '' Jaws '' in Ely.|We saw '' Jaws '' in Rye.
We sell {NP [3" nails] and [“wire”]}. > We sell 3" nails.|We sell “wire”.
"""

EXCLUDED = """
He {VP is {ADJP:X neither [old] nor [small]}}. > He is not old.|He is not small.
It {VP blocks^VBZ {NP:X [tea] but not [jam]}}. > It blocks tea.|It does not block jam.
It {VP blocked {NP:X [tea] and not [jam]}}. > It blocked tea.|It did not block jam.
We {VP took {NP:X [tea] rather than [jam]}}. > We took tea.|We did not take jam.
She {VP has {NP:X neither [keys] nor [cash]}}. > She does not have keys.|She does not have cash.
She {VP has {VP sold^VBN {NP:X [tea] but not [jam]}}}. > She has sold tea.|She has not sold jam.
We {VP can {VP:X [read^VB] but not [write^VB]}}. > We can read.|We cannot write.
He {VP:X neither [smokes^VBZ] nor [drinks^VBZ]}. > He does not smoke.|He does not drink.
{NP:X Neither [the cats] nor [the dog]} {VP bites^VBZ}. > The cats do not bite.|The dog does not bite.
{NP:X [The cats] but not [the dog]} {VP were fed^VBN}. > The cats were fed.|The dog was not fed.
{NP:X [The cats] but not [the dog]} {VP bite^VBP}. > The cats bite.|The dog does not bite.
It {VP sharply^RB reduced {NP:X [pain] but not [fever]}}. > It sharply reduced pain.|It did not sharply reduce fever.
I've {VP:X neither [taken^VBN it] nor [seen^VBN it]}. > I've not taken it.|I've not seen it.
She {VP has {NP:X [fever] but no [cough]}}. > She has fever.|She has no cough.
There {VP is {NP:X neither [food] nor [a bed]}}. > There is no food.|There is not a bed.
Use^VB {NP:X [oil] but not [water]}. > Use oil.|Do not use water.
He {VP is not {ADJP:X [old] but [small]}}. > He is not old.|He is small.
He {VP did^VBD not {VP:X [eat^VB] nor [drink^VB]}}. > He did not eat.|He did not drink.
{S:X [He did^VBD not eat^VB], nor [did^VBD he drink^VB]}. > He did not eat.|He did not drink.
We {VP saw {SBAR that {S it {VP binds^VBZ {NP:X [tin] but not [zinc]}}}}}. > We saw that it binds tin.|We saw that it does not bind zinc.
"""
# The negation would change its scope, or its verb has no known base form.
NOT_NEGATED = """
{NP All cats} {VP like {NP:X [fish] but not [ham]}}.
He {VP always^RB eats^VBZ {NP:X [fish] but not [ham]}}.
{SBAR If {S it {VP blocks^VBZ {NP:X [tea] but not [jam]}}}}, stop^VB.
{NP {NP Cats^NNS} {PP with {NP:X [fleas] but not [ticks]}}} {VP were fed^VBN}.
We {VP met {NP {NP cats} {PP with {NP:X [fleas] but not [ticks]}}}}.
We {VP met {NP {NP cats} {SBAR who {VP like {NP:X [fish] but not [ham]}}}}}.
He {VP decided {S to {VP buy^VB {NP:X [tea] but not [jam]}}}}.
{NP:X Neither [Al] nor [Bo]} {VP:A [sings^VBZ] or [acts^VBZ]}.
{NP:X Neither [Al] nor [Bo]} {VP likes^VBZ {NP:X [tea] but not [jam]}}.
{NP Neither the {ADJP:X [red] nor [white]} wine} {VP sold^VBD}.
He {VP does not like^VB {NP:X [tea] but [jam]}}.
Is it {ADJP:X neither [old] nor [small]}?
It {VP made^VBD {UCP:X [jobs] but not [in Ely]}}.
He {VP drinks^VBZ {NP:X [tea] but never [wine]}}.
It {VP has {NP:X [tea] but not [no jam]}}.
{S:X [He did^VBD not eat^VB], nor [did^VBD he never drink^VB]}.
He {VP forsook^VBD {NP:X [tea] but not [jam]}}.
"""

# The right answers, which need repairs that are not made yet.
UNREPAIRED = """
It hits^VBZ {NP [skin] and, possibly, [bone]}. > It hits skin.|It possibly hits bone.
We met {NP writers {NML [Al] and [Bo]}}. > We met the writer Al.|We met the writer Bo.
"""

# Lists that read `each` or `respectively`, and yet cannot be written out.
WHOLE = """
We use {NP {ADJP [sea-] and [landlocked]} ports}.
We sell {NP [tea] (and [jam], we hope)}.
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


@pytest.mark.parametrize("line", EXCLUDED.strip().splitlines())
def test_what_a_joiner_rules_out_is_written_out_on_request(line):
    marked, expected = line.split(" > ")
    assert len(texts(marked)) == 1
    assert texts(marked, readings=["excluded"]) == expected.split("|")


@pytest.mark.parametrize("marked", NOT_NEGATED.strip().splitlines())
def test_what_cannot_be_negated_safely_stays_whole(marked):
    assert len(texts(marked, readings=["excluded"])) == 1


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
    "term, count",
    [("salt and pepper", 1), ('"SALT  and Pepper"\r\n', 1), ("alt and pepper", 2), ("pepper", 2)],
)
def test_a_term_is_kept_in_whole_words_and_any_case(term, count):
    assert len(texts("We sell {NP [Salt] and [pepper]}.", keep=[term, ""])) == count


def test_the_command_keeps_the_terms_of_a_file(tmp_path, monkeypatch, capsys):
    terms = tmp_path / "terms.txt"
    terms.write_bytes("\ufeffTea and Rice \r\n\r\nfigs\r\n".encode())
    flags = ["--input", "markdown", "--split-all", "--expand", "--format", "jsonl"]
    text = "We sell **tea** and rice.\n\n- We sell **figs** and [nuts](a.html) by\n  `the_box`."
    monkeypatch.setattr("sys.argv", ["coord_rank", "--keep", str(terms), "--text", text, *flags])
    main()
    kept, split = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(c["reading"], c["denied"]) for c in kept["coordinations"]] == [("name", False)]
    assert [one["plain"] for one in kept["splits"]] == ["We sell tea and rice."]
    assert [one["plain"] for one in kept["coordinations"][0]["expansions"]] == ["tea and rice"]
    assert [one["plain"] for one in split["splits"]] == [
        "We sell figs by the_box.",
        "We sell nuts by the_box.",
    ]


@pytest.mark.parametrize(
    "options", [{"readings": ["all"]}, {"min_score": 2}, {"keep": [(3, 3)]}, {"keep": [(0, 99)]}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError):
        texts("We sell {NP [tea] and [jam]}.", **options)


@pytest.mark.parametrize("mark, denied", [("-", True), ("", False)])
def test_a_denial_is_in_the_record_and_the_rows(mark, denied):
    found = analysis(f"She has no {{NP:E{mark} [fever] or [cough]}}.")
    assert found.to_dict()["coordinations"][0]["denied"] is denied
    assert [row["denied"] for row in Output("csv").rows(found)] == [denied, denied]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("“We came.", "We came."),
        ('We left," she said.', "We left, she said."),
        ('It is 3" of “tin”.', None),
        ('See memo,"Piracy," May 1.', None),
        ('"', None),
    ],
)
def test_a_sentence_that_stays_whole_loses_only_a_stray_quotation_mark(text, expected):
    assert texts(text) == [expected or text]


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
    forms = "tried stopped added used created treated inhibited caused opened called went dies"
    forms += " agreed focuses surveyed"
    bases = "try stop add use create treat inhibit cause open call go die agree focus survey"
    assert list(map(base_form, forms.split())) == bases.split()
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
    monkeypatch.setattr(View, "without_markup", lambda _, pieces: written.append(pieces) or "")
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
