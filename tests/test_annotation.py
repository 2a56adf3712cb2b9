import pytest
from conftest import tree

from coord_rank.gold.metrics import bracket_counts, sentence_counts
from coord_rank.gold.trees import annotate, annotate_all, grammar_trees, without_marks
from coord_rank.lists.coordination import Coordination
from repro.corpora.trees import corpus_trees


def conjuncts(text):
    (sentence,) = annotate_all([tree(text)])
    return [[" ".join(sentence.words[a:b]) for a, b in c.conjuncts] for c in sentence.coordinations]


def test_figure_1():
    """The paper numbers words from 1, with both ends included."""
    first = annotate(
        tree("""(S (CC And) (NP (DT the) (NN city)) (VP (VBD decided) (S (VP (TO to)
        (VP (VB treat) (NP (PRP$ its) (NNS guests))
        (ADVP (RBR more) (PP (IN like) (NP (NP (NN royalty)) (CC or) (NP (NN rock) (NNS stars))))
        (PP (IN than) (NP (NN factory) (NNS owners)))))))) (. .))""")
    )
    assert [(c.coordinator, c.inner) for c in first.coordinations] == [(11, ((10, 11), (12, 14)))]
    assert first.words[10:11] + first.words[12:14] == ["royalty", "rock", "stars"]
    second = annotate(
        tree("""(S (NP (DT The) (NN president)) (VP (VBZ is) (VP (VBN expected) (S (VP
        (TO to) (VP (VB visit) (NP (NP (NNP Minnesota)) (, ,) (NP (NNP New) (NNP York)) (CC and)
        (NP (NNP North) (NNP Dakota))) (PP (IN by) (NP (DT the) (NN end)))))))) (. .))""")
    )
    (only,) = second.coordinations
    assert [(start + 1, end) for start, end in only.inner] == [(9, 10), (12, 13)]
    assert (only.whole, only.type) == ((6, 13), "NP")


@pytest.mark.parametrize(
    "text, expected",
    [
        ("(NP (DT the) (NNS cats) (CC and) (NNS dogs))", [["cats", "dogs"]]),
        ("(NP-COOD (CC both) (NP (NN a)) (CC and) (NP (NN b)))", [["a", "b"]]),
        ("(NP-COOD (NP (NN T)) (CC and) (NP (NN B)) (NP (NNS cells)))", [["T", "B"]]),
        ("(NP-COOD (NP (NN cell)) (NP (NN birth)) (CC or) (NP (NN death)))", [["birth", "death"]]),
        ("(NP (CC neither) (NP (NN a)) (, ,) (CC nor) (NP (NN b)))", [["a", "b"]]),
        ("(VP-COOD (VP (VB go)) (CC and) (, ,) (RB thus) (, ,) (VP (VB win)))", [["go", "win"]]),
        ("(NP-COOD (NP (NN a)) (CONJP (CC but) (RB not)) (NP (NN b)))", [["a", "b"]]),
        ("(NP-COOD (NP (NN a)) (CC but) (RB not) (NP (NN b)))", [["a", "b"]]),
        ("(ADVP (RB here) (CC and) (RB there))", [["here", "there"]]),
        ("(UCP (ADVP (RB alone)) (CC or) (PP (IN in) (NN pairs)))", [["alone", "in pairs"]]),
        ("(S (PP (IN In) (NN May)) (, ,) (S (VB a)) (CC and) (S (VB b)))", [["a", "b"]]),
        ("(NP (NN a) (CC and) (NN b) (CC or) (NN c))", [["a", "b", "c"]] * 2),
        ("(PRN (: --) (CC and) (S (VB hurts)) (: --))", []),
        ("(PP (IN but) (NP (CD one)))", []),
        ((
            "(NP-CCP (DT-SHARED the) (JJ-COORD red) (, ,) (RB-CONN then) (NP-COORD (NN blue)) "
            "(CC-CC or) (NN-COORD tan) (NN-SHARED wall))"
        ), [["red", "blue", "tan"]]),
        ((
            "(NP-CCP (NN-COORD a) (CC-CC or) (NN-COORD b) (CC-SHARED and) (NN-SHARED so))"
        ), [["a", "b"]]),
        ("(NP-CCP (NP-COORD (NN R) (CC and) (NN D)) (CC-CC or) (NN-COORD b))", [["R and D", "b"]]),
    ],
)  # fmt: skip
def test_conjuncts(text, expected):
    assert conjuncts(text) == expected


def test_marks_are_added_and_removed_without_loss():
    (marked,) = grammar_trees([tree("(NP-SBJ (DT the) (NN a) (CC and) (NP (NN b)))")])
    assert marked == tree("(NP-CCP (DT the) (NN-COORD (NN a)) (CC-CC and) (NP-COORD (NN b)))")
    trees = corpus_trees("sample", "train")
    assert list(map(without_marks, grammar_trees(trees))) == trees


def test_the_four_metrics_tell_their_errors_apart():
    gold = annotate(tree("(NP (NN a) (, ,) (NP (JJ b) (NN c)) (, ,) (NN d) (CC and) (NN e))"))

    def right(*spans, kind="NP"):
        counts = sentence_counts([Coordination(6, spans, kind)], gold)
        return {name for name in ("inner", "outer", "exact", "whole", "np") if counts[name].correct}

    assert right((0, 1), (2, 4), (5, 6), (7, 8), kind="VP") == {"inner", "outer", "exact", "whole"}
    assert right((0, 1), (3, 4), (5, 6), (7, 8)) == {"inner", "outer", "whole", "np"}
    assert right((5, 6), (7, 8)) == {"inner", "np"}
    assert right((0, 6), (7, 8)) == {"whole"}


def test_brackets_ignore_punctuation():
    gold = tree("(S (NP (NN a)) (VP (VB b) (NP (NN c))) (. .))")
    assert bracket_counts(tree("(S (NP (NN a)) (VP (VB b) (NN c) (. .)))"), gold) == (3, 3, 4)
