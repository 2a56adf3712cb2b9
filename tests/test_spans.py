import random
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from conftest import needs, refusal, tree

import coord_rank
from coord_rank.gold.repairs import repaired
from coord_rank.gold.splits import Split
from coord_rank.gold.trees import Annotated, annotate_all
from coord_rank.lists.coordination import Coordination
from coord_rank.lists.joiners import JOINERS, PAPER_JOINERS
from coord_rank.models.loading import load_model
from coord_rank.spans.calibration import Scored, calibrated, calibration_error, with_precise_joiners
from coord_rank.spans.decoder import Separators, decode
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.pairs import Pair
from coord_rank.spans.scores import TYPES, Scores
from coord_rank.spans.sites import sites
from coord_rank.training.corpora import corpus_parts
from coord_rank.training.examples import gold_example, with_whole_compounds
from repro.corpora.named import SPLITS, dependency_files, tree_files
from repro.errors import InputError
from repro.scores import Counts


def cross(a, b):
    return a[0] < b[0] < a[1] < b[1] or b[0] < a[0] < b[1] < a[1]


def allowed(earlier, later):
    """The decoder's rule, said again in sets of words."""

    def words(start, end):
        return set(range(start, end))

    a, b = (words(spans[0][0], spans[-1][1]) for spans in (earlier, later))
    nested = any(a <= words(*s) for s in later) or any(b <= words(*s) for s in earlier)
    return not a & b or nested or (len(later) == 2 and earlier[-1] == later[0])


def random_pairs(chance, position, size):
    spans = {(chance.randrange(position), chance.randint(position + 2, size)) for _ in range(3)}
    return [
        Pair((i, position), (position + 1, m), chance.uniform(-1, 3), 0.5, "NP") for i, m in spans
    ]


def test_the_decoder_equals_exhaustive_search():
    chance, constrained = random.Random(3), 0
    for _ in range(400):
        *places, comma = chance.sample(range(1, 12, 2), chance.randint(2, 5))
        commas = {comma: random_pairs(chance, comma, 13)}
        choices = [Separators(commas).options(random_pairs(chance, k, 13)) for k in sorted(places)]
        best = max(
            sum(option.odds for option in chosen)
            for picks in product(*([None, *found] for found in choices))
            for chosen in [[option for option in picks if option]]
            if all(allowed(a.conjuncts, b.conjuncts) for a, b in combinations(chosen, 2))
        )
        found = [option for option in decode(choices) if option]
        assert sum(option.odds for option in found) == pytest.approx(best)
        assert not any(
            cross(*two) for two in combinations([s for o in found for s in o.conjuncts], 2)
        )
        constrained += best < sum(found[0].odds for found in choices if found) - 1e-9
    assert constrained > 100


def test_a_list_grows_over_the_commas_that_favour_it():
    a, b, c, d = (0, 1), (2, 3), (4, 5), (6, 7)
    commas = {1: [Pair(a, b, -1.0, 0.3, "NP")], 3: [Pair(b, c, 2.0, 0.9, "NP")]}
    found = Separators(commas).options([Pair(c, d, 1.0, 0.7, "NP")])
    assert [(option.conjuncts, option.odds) for option in found] == [((b, c, d), 3), ((c, d), 1)]


class Told:
    """A scorer that gives the pairs it is told, by site, as (i, j, k, m, odds)."""

    max_tokens, gives_syntax = 300, False

    def __init__(self, pairs, closing=(), kind="S"):
        self.pairs, self.closing, self.kind, self.asked = pairs, closing, kind, []

    def scores(self, query):
        rows = np.full((len(query.sites), 3, 5), [0, 1, 2, 3, -99.0])
        for row, site in zip(rows, query.sites):
            for n, pair in enumerate(self.pairs.get(site.start, ())):
                row[n] = pair
        closing = np.array([float(site.start in self.closing) for site in query.sites])
        return Scores(
            rows[..., :4].astype(int),
            rows[..., 4],
            np.full(rows.shape[:2], TYPES.index(self.kind)),
            closing,
        )

    def score(self, queries, syntax=False):
        self.asked += [query.words for query in queries]
        return list(map(self.scores, queries))


def decoded(text, pairs, closing=(), joiners=JOINERS, kind="S"):
    words = text.split()
    (found,) = SpanFinder(Told(pairs, closing, kind), JOINERS, joiners).find([words])
    return [
        [" ".join(words[slice(*span)]) for span in (c.coordinator_span, *c.conjuncts)]
        for c in found.coordinations
    ]


def test_the_last_of_two_commas_or_one_semicolon_can_be_the_coordinator():
    pairs = {1: [(0, 1, 2, 3, 5)], 3: [(2, 3, 4, 5, 5)]}
    assert decoded("a , b , c", pairs, [3]) == [[",", "a", "b", "c"]]
    assert decoded("a , b , c", pairs, [3], PAPER_JOINERS) == []
    assert decoded("a , b , c", {3: pairs[3]}, [3]) == []
    assert decoded("a ; b", pairs, [1]) == [[";", "a", "b"]]
    assert decoded("a ; b", pairs, [1], kind="NP") == []
    with_and = pairs | {5: [(4, 5, 6, 7, 5)]}
    assert decoded("a , b , c and d", with_and, [3]) == [["and", "a", "b", "c", "d"]]


def test_a_coordinator_may_be_several_words():
    assert decoded("a as well as b", {1: [(0, 1, 4, 5, 5)]}) == [["as well as", "a", "b"]]
    with pytest.raises(InputError, match="has not learned 'plus'"):
        SpanFinder(Told({})).with_joiners(["plus"])


@pytest.mark.parametrize(
    "text, pairs, expected",
    [
        ("a and b ( c )", {1: [(0, 1, 2, 5, 5)]}, ["a", "b ( c )"]),
        ("( a and b )", {2: [(0, 2, 3, 5, 5)]}, ["a", "b"]),
        ('" a and b "', {2: [(1, 2, 3, 5, 5)]}, ["a", "b"]),
        ("a and b ( c d )", {1: [(0, 1, 2, 5, 5), (0, 1, 2, 3, 3)]}, ["a", "b"]),
        ('13 " a and 27 " b', {3: [(0, 3, 4, 7, 5)]}, ['13 " a', '27 " b']),
        ("sells ' a ' and ' b '", {4: [(2, 3, 6, 8, 5)]}, ["a", "b"]),
        ("boys ' and girls ' toys", {2: [(0, 2, 3, 5, 5)]}, ["boys '", "girls '"]),
        ("boys ' a and girls ' b", {3: [(0, 3, 4, 7, 5)]}, ["boys ' a", "girls ' b"]),
        ('said , " a " and said , " b', {5: [(0, 5, 6, 10, 5)]}, ['said , " a "', 'said , " b']),
        ("then and now", {1: [(0, 1, 2, 3, 5)]}, ["then", "now"]),
        ("a and then b", {1: [(0, 1, 2, 3, 5), (0, 1, 3, 4, 3)]}, ["a", "b"]),
        ("For example , a or b", {2: [(0, 2, 3, 4, 5)], 4: [(3, 4, 5, 6, 5)]}, ["a", "b"]),
    ],
)
def test_no_conjunct_is_a_connective_or_holds_half_a_pair_of_marks(text, pairs, expected):
    ((_, *conjuncts),) = decoded(text, pairs)
    assert conjuncts == expected


@pytest.mark.parametrize("start, expected", [(2, "never returned"), (3, "returned")])
def test_the_model_decides_whether_a_verb_phrase_has_its_adverb(start, expected):
    found = decoded("left and never returned", {1: [(0, 1, start, 4, 5)]}, kind="VP")
    assert found == [["and", "left", expected]]


def test_an_unlikely_pair_does_not_stand_in_for_an_unsound_one():
    assert decoded("a and b ( c d )", {1: [(0, 1, 2, 5, 9), (0, 1, 2, 3, 1)]}) == []


def test_pairs_that_a_repair_makes_the_same_share_their_score():
    told = Told({1: [(0, 1, 2, 5, 0), (0, 1, 2, 6, 0)]})
    (((found,), *_),) = SpanFinder(told).find(["a and b ( c )".split()])
    assert found.score == pytest.approx(2 / 3)


def test_only_sentences_with_a_site_reach_the_scorer():
    told, sentences = Told({}), ["Well , it rained".split(), "a or b".split(), ["and"], []]
    assert len(SpanFinder(told).find(sentences)) == 4
    assert told.asked == [["a", "or", "b"]]


def test_the_temperature_makes_the_mean_score_the_share_that_is_right():
    right, wrong = (
        Annotated(list("abcde"), [], [Coordination(1, ((0, 1), (2, end)), "NP")]) for end in (3, 4)
    )
    gold = [replace(s, words="a and b c".split()) for s in [right] * 160 + [wrong] * 40]
    finder = SpanFinder(Told({1: [(0, 1, 2, 3, 3.0)]}))
    fitted = calibrated(finder, [Scored.by(finder, gold)])
    assert fitted.temperature == pytest.approx(3 / np.log(4), rel=0.02)
    assert calibration_error([[10, 9.0, 7.0], [30, 15.0, 17.0]]) == pytest.approx(10)


def test_a_joiner_is_on_if_dev_shows_it_to_be_precise():
    counts = dict.fromkeys(JOINERS, Counts(0, 0, 5))
    counts |= {"&": Counts(14, 20, 40), "plus": Counts(11, 20, 13), "nor": Counts(1, 20, 20)}
    finder = SpanFinder(Told({}), JOINERS, ("plus", "yet"))
    assert with_precise_joiners(finder, counts).joiners == (*PAPER_JOINERS, "&", "yet")


def example_of(text):
    gold = tree(text)
    (sentence,) = annotate_all([gold], JOINERS)
    sentence, brackets = with_whole_compounds(sentence, gold)
    return gold_example(repaired(sentence), brackets, JOINERS)


def taught(example):
    return {k: (*t.answers[0][:2], t.closing) for k, t in example.targets.items() if t.answers}


def test_examples_keep_compounds_whole_and_teach_each_comma():
    found = example_of(
        "(NP (NP (NN T) (HYPH -) (NN cell)) (, ,) (NP (NN a)) (, ,) (CC or) (NP (NN b)))"
    )
    assert found.words == ["T-cell", ",", "a", ",", "or", "b"]
    assert sites(found.words, JOINERS) == [(1, 2, ",", 1, 2), (4, 5, "or", 3, 5)]
    assert taught(found) == {1: ((0, 1), (2, 3), 0), 4: ((2, 3), (5, 6), 1)}


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            "(NP (NP (NN a)) (CONJP (RB as) (RB well) (IN as)) (NP (NN b)))",
            {1: ((0, 1), (4, 5), 1)},
        ),
        (
            "(S (S (NP (PRP I)) (VP (VBD ran))) (: ;) (S (NP (PRP we)) (VP (VBD sat))))",
            {2: ((0, 2), (3, 5), 1)},
        ),
        (
            "(NP (NP (NN a)) (, ,) (NP (NN b)) (, ,) (NP (NN c)))",
            {1: ((0, 1), (2, 3), 0), 3: ((2, 3), (4, 5), 1)},
        ),
        ("(NP (NP (NNP Ann)) (, ,) (NP (DT a) (NN cook)) (, ,))", {}),
        (
            "(NP (NP (NN a)) (CC and) (NP (NN b) (-LRB- -LRB-) (NN c)) (-RRB- -RRB-))",
            {1: ((0, 1), (2, 6), 1)},
        ),
    ],
)
def test_gold_has_the_other_joiners_and_balanced_brackets(text, expected):
    assert taught(example_of(text)) == expected


@needs("mctb")
def test_mctb_is_only_for_scoring():
    parts = corpus_parts("mctb", with_test=True)
    assert {split: len(p.source.trees) for split, p in parts.items()} == {"dev": 1500, "test": 3500}
    assert "only for scoring" in refusal("coord_rank.train", "--spans", "--corpus", "mctb")


@needs("gum")
@needs("masc-full")
def test_the_added_corpora_have_their_stated_files_and_no_split_shares_one():
    gum = [path for split in SPLITS for path in dependency_files("gum", split)]
    train, dev = (tree_files("masc-full", split) for split in SPLITS[:2])
    assert len(set(gum)) == len(gum) == 153
    assert not any("conversation" in path.name for path in gum)  # their terms forbid adaptations
    assert (len(dev), len({*train, *dev})) == (28, 286)


@pytest.mark.parametrize("name", ["english", "a BiLSTM"])
def test_an_answer_does_not_depend_on_its_batch(name, span_run):
    finder = load_model(name if name == "english" else span_run[0]).finder
    sentences = [s.words for s in Split.of_corpus("sample", "train").sentences]
    for words, (together, *_) in zip(sentences, finder.find(sentences)):
        ((alone, *_),) = finder.find([words])
        assert [(c.conjuncts, c.type) for c in alone] == [(c.conjuncts, c.type) for c in together]
        assert [c.score for c in alone] == pytest.approx([c.score for c in together], abs=1e-3)


def visible(text):
    return "".join(text.replace("\u200b", "").split())


def test_on_any_text_offsets_slice_the_input_and_conjuncts_never_cross():
    chance = random.Random(4)
    pieces = (
        "and or but , , tea cats ran the 😀 naïve İ 中文 e\u0301 “ ” . ( and/or AND x- \u200b"
    ).split()
    spaces = [" "] * 6 + ["", "\xa0", "\r\n", "\t", "\u2028", "\n\n"]
    texts = [
        "".join(chance.choice(pieces) + chance.choice(spaces) for _ in range(chance.randrange(50)))
        for _ in range(300)
    ]
    seen = 0
    for text, analyses in zip(texts, coord_rank.load().pipe(texts), strict=True):
        for a in analyses:
            spans = [s for c in a.coordinations for s in (c.coordinator, *c.conjuncts)]
            for s in spans:
                assert text[a.offset + s.start_char : a.offset + s.end_char] == s.text != ""
                tokens = "".join(a.tokens[s.start : s.end])
                assert visible(s.text) == visible(tokens)
            assert not any(
                cross((x.start, x.end), (y.start, y.end)) for x, y in combinations(spans, 2)
            )
            assert all(0 <= c.score <= 1 for c in a.coordinations) and a.split()
            seen += len(spans)
    assert seen > 500
