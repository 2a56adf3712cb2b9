from dataclasses import replace

import numpy as np
import pytest
from conftest import tree

from coord_rank.gold.splits import Splits
from coord_rank.gold.trees import annotate
from coord_rank.lists.coordination import Coordination
from coord_rank.pcfg.settings import GrammarSettings
from coord_rank.ranking.baseline import one_best
from coord_rank.ranking.candidates import (
    Candidate,
    Extractor,
    Parsed,
    constituents,
    parser_features,
)
from coord_rank.ranking.classifiers import Classifier, coordinator_examples
from coord_rank.ranking.pipeline import Networks, join_chains
from coord_rank.ranking.ranker import Ranker
from coord_rank.ranking.replacement import connection_points
from coord_rank.ranking.settings import (
    COMPONENTS,
    CandidateSettings,
    ClassifierSettings,
    RankerSettings,
    Settings,
)
from coord_rank.ranking.stages import Stages
from coord_rank.ranking.symmetry import paths
from repro.neural.runtime import graph
from repro.neural.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    settings = Settings(GrammarSettings(cycles=1), CandidateSettings(pruning=12))
    return Stages(Splits.of_corpus("sample", False), settings, tmp_path_factory.mktemp("stages"))


def test_paths_of_cut_their_risks():
    found = paths(tree("(VP (VB cut) (NP (PRP$ their) (NNS risks)))")[0])
    assert [" ".join(path) for path in found] == ["VB VP R", "PRP$ NP R VP L", "NNS NP L VP"]


def test_connection_points_of_figure_3():
    words = (
        "Rudolph Agnew , 55 years old and former chairman of CGF PLC , was named a director".split()
    )
    points = connection_points((3, 6), (7, 12))
    assert [" ".join([*words[:end], "|", *words[start:]]) for end, start in points] == [
        "Rudolph Agnew , | former chairman of CGF PLC , was named a director",
        "Rudolph Agnew , 55 years old | , was named a director",
    ]


def test_parser_features():
    assert parser_features([0.8, 0.2, 0.1], [False, True, False]) == [
        (0, 1, 0), (1, 0.25, 1), (2, 0.5, 0),
    ]  # fmt: skip


def test_candidates_are_all_pairs_of_adjacent_spans(stages):
    sites = [(p, k, cs) for p in stages.parsed(stages.data.dev) for k, cs in p.candidates.items()]
    assert max(len(found) for _, _, found in sites) > 4
    for parsed, position, found in sites:
        lefts, rights = {c.left for c in found}, {c.right for c in found}
        assert len(found) == min(100, len(lefts) * len(rights))
        for c in found:
            assert set(parsed.words[c.left[1] : position]) <= {","}
            assert c.right[0] - position in (1, 2)  # 2 after a comma, or a CONJP such as "but not"
            assert all(len(parsed.paths[a, b]) == b - a for a, b in (c.left, c.right))


def test_both_modes_find_a_list(stages):
    words, expected = (
        "We bought tea , milk , rice and bread .".split(),
        ((2, 3), (4, 5), (6, 7), (8, 9)),
    )
    parser = stages.parser()
    assert one_best(parser.parse(words))[0].conjuncts == expected
    for mode, left in (("pair", (6, 7)), ("list", (2, 3))):
        found = Extractor(parser, CandidateSettings(mode, in_best="siblings"))(
            words, []
        ).candidates[7]
        assert [(c.left, c.conjuncts) for c in found if c.features[2]] == [(left, expected)]
    long = ["We", "bought", *["tea", ","] * 9, "and", "bread", "."]
    found = Extractor(parser, CandidateSettings("list"))(long, []).candidates[20]
    assert max(len(c.conjuncts) for c in found) == 7


def test_the_1_best_flag_marks_every_pair_whose_spans_are_in_that_tree(stages):
    assert constituents(tree("(VP (VB cut) (NP (PRP$ their) (NNS risks)))")) == {
        (0, 3), (0, 1), (1, 3), (1, 2), (2, 3),
    }  # fmt: skip
    parser, flags = stages.parser(), []
    for parsed in stages.parsed(stages.data.dev):
        best = parser.parse(parsed.words).tree()
        for number, leaf in enumerate(best.treepositions("leaves")):
            best[leaf] = str(number)
        phrases = [list(map(int, node.leaves())) for node in best.subtrees()]
        for found in parsed.candidates.values():
            expected = [all(list(range(*s)) in phrases for s in (c.left, c.right)) for c in found]
            assert [c.features[2] for c in found] == expected
            flags.append(expected)
    assert any(sum(row) > 1 for row in flags) and not all(map(all, flags))


@pytest.mark.parametrize("only_cc, expected", [(True, [3]), (False, [1, 3])])
def test_the_classifier_sees_only_words_tagged_cc(only_cc, expected):
    gold = annotate(tree("(NP (DT all) (IN but) (NP (NN tea) (CC and) (NN rice)))"))
    settings = ClassifierSettings(only_cc=only_cc)
    assert [window.centre for window in coordinator_examples([gold], settings)] == expected
    pairs = {k: ((k - 1, k), (k + 1, k + 2)) for k in (1, 3)}
    candidates = {k: [Candidate(*pair, pair, (0.0, 1.0, 1.0))] for k, pair in pairs.items()}
    spans = {(k, k + 1): ["NN"] for k in (0, 2, 4)}
    parsed = Parsed(gold.words, gold.tags, [], candidates, spans)
    yes = Classifier(settings, Vocabulary([]))
    yes.output.bias.set_value([50.0])
    (found,) = Networks(yes, yes, Ranker.for_corpus(RankerSettings(), [parsed])).decide([parsed])
    assert [c.coordinator for c in found] == expected


def test_a_span_that_the_chart_lacks_is_parsed_alone(stages):
    extractor = Extractor(stages.parser(), CandidateSettings())
    chart = extractor.parser.parse("We know the dog barked .".split())
    assert chart.subtree((2, 6), extractor._conjuncts) is None
    found = extractor.subtree(chart, (2, 6), [])
    assert found.leaves() == ["the", "dog", "barked", "."]
    assert ["the", "dog"] in [phrase.leaves() for phrase in found.subtrees()]


def test_training_candidates_come_from_grammars_that_did_not_see_them(stages):
    sentences = stages.data.train.sentences
    for fold, (start, end) in enumerate([(0, 53), (53, 106), (106, 160)]):
        seen = {word for s in sentences[:start] + sentences[end:] for word in s.words}
        assert set(stages.grammar(fold)["words"]) == seen
    assert [p.words for p in stages.parsed(stages.data.train)] == [s.words for s in sentences]


@pytest.mark.parametrize(
    "changes",
    [{}, {"symmetry": "pos"}, *({"components": (name,)} for name in COMPONENTS)],
    ids=str,
)
def test_batched_scores_equal_one_candidate_at_a_time(stages, changes):
    dev = stages.parsed(stages.data.dev)[:8]
    ranker = Ranker.for_corpus(RankerSettings(min_count=1, **changes), dev)
    together = ranker.rank(dev)
    assert len({score for scores in together for s in scores.values() for score in s}) > 8
    for parsed, scores in zip(dev, together):
        for position, found in parsed.candidates.items():
            alone = [
                ranker.rank([replace(parsed, candidates={position: [c]})])[0] for c in found[:4]
            ]
            assert [a[position][0] for a in alone] == pytest.approx(scores[position][:4], abs=1e-5)


@pytest.mark.parametrize("symmetry", ["paths", "pos"])
def test_loss_is_the_hinge_and_identical_conjuncts_have_a_finite_gradient(symmetry):
    spans = {(0, 2): ["NN NP R", "NN NP L"], (1, 2): ["NN"], (3, 4): ["NN"]}
    found = [Candidate(left, (3, 4), (), (0.0, 1.0, 0.0)) for left in [(0, 2), (1, 2)]]
    parsed = Parsed("tea pot and cup".split(), "NN NN CC NN".split(), [], {2: found}, spans)
    ranker = Ranker.for_corpus(RankerSettings(symmetry=symmetry), [parsed])
    wrong, gold = ranker.rank([parsed])[0][2]
    with graph():
        loss = ranker.loss([parsed], [{2: 1}])
        assert loss.scalar_value() == pytest.approx(1 - (gold - wrong), abs=1e-5)
        loss.backward()
    assert all(
        np.isfinite(p.grad_as_array()).all() for p in ranker.weights.collection.parameters_list()
    )
    assert ranker.sym.lstm.recurrent.grad_as_array().any()


def test_coordinators_that_share_a_conjunct_share_them_all():
    a, b, c = (0, 1), (2, 3), (4, 5)
    joined = join_chains([Coordination(1, (a, b), "NP"), Coordination(3, (b, c), "NP")])
    assert [(x.conjuncts, x.inner) for x in joined] == [((a, b, c), (a, b)), ((a, b, c), (b, c))]
