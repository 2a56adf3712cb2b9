import json
import pickle
import random
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest
from conftest import SAMPLE, python, refusal

import bist_conj
from bist_conj.attachment import is_chained
from bist_conj.constraints import Constraints, nest
from bist_conj.given_lists import GivenLists, Tally
from bist_conj.model import KIND, MODEL_FILE, load_predictor
from bist_conj.transitions import RIGHT, Configuration, from_conll_heads, is_derivable
from repro import InputError
from repro.corpora.conll import ConllSentence, read_treebank
from repro.storage import model_file


def conj_arcs(heads, lists, chained):
    """The definition: the arcs that join the conjuncts, or None if the tree does not keep them."""
    arcs = set()
    for conjuncts in lists:
        tops = []
        for words in conjuncts:
            top, *others = [word for word in words if heads[word] not in words]
            reached = {head for word, head in enumerate(heads) if word not in words}
            if others or reached & set(words) - {top}:
                return None
            tops.append(top)
        arcs |= set(pairwise(tops)) if chained else {(tops[0], top) for top in tops[1:]}
    return arcs if all(heads[word] == head for head, word in arcs) else None


def random_lists(length, chance):
    lists = []
    for _ in range(40):
        cuts = sorted(chance.choices(range(length + 1), k=2 * chance.choice([2, 2, 3, 4])))
        new = [range(*pair) for pair in zip(cuts[::2], cuts[1::2])]
        if all(new) and all(nest(new, other) for other in lists):
            lists.append(new)
    return lists


@cache
def every_path(length):
    """The unconstrained system as nested (state, {move: the same after it}), and all its trees."""
    trees = []

    def grow(state):
        if state.finished:
            trees.append(tuple(state.heads))
        following = {m: pickle.loads(pickle.dumps(state)) for m in range(3) if state.legal()[m]}
        for move, after in following.items():
            after.apply(move)
        return state, {move: grow(after) for move, after in following.items()}

    return grow(Configuration(length)), trees


def reached(node, constraints, joined=frozenset()):
    state, following = node
    if state.finished:
        yield tuple(state.heads), joined
        return
    moves = [move for move, is_open in enumerate(constraints.moves(state)) if is_open]
    assert moves, "a dead end"
    for move in moves:
        new = {tuple(state.stack[-2:])} if move == RIGHT and constraints.joins(state) else set()
        yield from reached(following[move], constraints, joined | new)


@pytest.mark.parametrize("chained", [False, True])
def test_exactly_the_projective_trees_that_keep_the_lists_are_reached(chained):
    chance, sizes = random.Random(chained), set()
    for length in [3, 4, 5, 5, 6] * 16:
        lists, (start, trees) = random_lists(length, chance), every_path(length)
        expected = {tree: conj_arcs(tree, lists, chained) for tree in trees}
        found = dict(reached(start, Constraints(length, lists, chained)))
        assert found == {tree: arcs for tree, arcs in expected.items() if arcs is not None}, lists
        sizes.add(len(lists))
    assert {1, 2, 3} <= sizes


def test_any_path_through_a_long_sentence_ends_in_a_tree_that_keeps_the_lists():
    chance = random.Random(2)
    for _ in range(300):
        length, chained = chance.randint(7, 30), chance.random() < 0.5
        lists, state = random_lists(length, chance), Configuration(length)
        constraints, leaning = Constraints(length, lists, chained), chance.choices([1, 5], k=3)
        while not state.finished:
            weights = [a * b for a, b in zip(leaning, constraints.moves(state))]
            state.apply(*chance.choices(range(3), weights))
        assert conj_arcs(state.heads, lists, chained) is not None


def record(text, *lists):
    """Each list is its score and then its conjuncts, which are found in the text in order."""
    coordinations = []
    for score, *conjuncts in lists:
        spans, end = [], 0
        for conjunct in conjuncts:
            start = text.index(conjunct, end)
            end = start + len(conjunct)
            spans.append({"start_char": start, "end_char": end})
        coordinations.append({"conjuncts": spans, "score": score})
    return {"text": text, "coordinations": coordinations}


def sentence(text):
    return ConllSentence([["_", word] for word in text.split()], [], "input")


def test_lists_that_are_doubtful_cross_a_surer_one_or_cut_a_token_are_counted():
    lists = [(0.6, "a b", "c"), (0.9, "b", "c d"), (0.1, "c", "d"), (0.9, "e", "g"), (0.9, "a")]
    given = GivenLists([record("a b c d ef g", *lists, lists[1], (1, "c", "d"))], 0.5)
    assert given.select(sentence("a b c d ef g")).kept == [[range(1, 2), range(2, 4)]]
    assert given.tally == Tally(kept=1, doubtful=1, unfit=3)


def test_tokens_and_sentences_may_be_cut_otherwise_than_in_the_records():
    first = record("Café-au-lait or\u200b tea. Eat and go.", (1, "Café-au-lait", "tea"))
    first["coordinations"] += record(first["text"], (1, "Eat", "go"))["coordinations"]
    given = GivenLists([first, record(""), record("x y", (1, "x", "y")), record("z")], 0)
    texts = ["Cafe\u0301 - au - lait or tea .", "Eat and go . x", "y z"]
    found = [given.select(sentence(text)).kept for text in texts]
    given.finish()
    assert found == [[[range(5), range(6, 7)]], [[range(1), range(2, 3)]], []]
    assert given.tally == Tally(kept=2, unfit=1)


@pytest.mark.parametrize(
    "second, cause",
    [
        (record("b d"), ":3: differs from input"),
        (record("b"), ":3: ends before input"),
        (record("b c d"), ":3: goes on after"),
        ({"text": "b c"}, ":3: not a record"),
        (["b c"], ":3: not a record"),
        (record("b c d e", (1, "b", "e")) | {"text": "b c"}, ":3: not a record"),
        (record("b c", ("sure", "b", "c")), ":3: not a record"),
    ],
)
def test_a_file_for_another_text_is_refused_with_the_line(tmp_path, second, cause):
    lines = ["\ufeff" + json.dumps(record("a")), "", json.dumps(second)]
    (tmp_path / "lists").write_bytes("\r\n".join(lines).encode())
    given = GivenLists(tmp_path / "lists", 0)
    assert given.select(sentence("a")).kept == []
    with pytest.raises(InputError, match=f"lists{cause}"):
        given.select(sentence("b c"))
        given.finish()


def test_conjuncts_of_another_shape_are_told_what_is_expected():
    with pytest.raises(InputError, match=r"conjuncts\[0\]: expected the list that"):
        GivenLists([[record("a")]], 0).select(sentence("a"))
    with pytest.raises(TypeError, match="conjuncts: expected the list that"):
        GivenLists(object(), 0)


def test_how_a_treebank_attaches_conjuncts_is_learned_and_stored(parser_run):
    labels = ["root", "conj", "conj"]
    assert is_chained([([0, 1, 2], labels)]) and not is_chained([([0, 1, 1], labels)])
    assert model_file.read(parser_run[0] / MODEL_FILE, KIND, dict)["chained_conjuncts"] is False


@pytest.mark.parametrize("stored, chained", [(None, False), (True, True)])
def test_the_built_in_parser_keeps_any_lists_however_wrong(stored, chained):
    annotator, chance = replace(load_predictor().annotator, chained=stored), random.Random(3)
    sentences = read_treebank(SAMPLE / "dev.conllu")
    wanted = [random_lists(len(s), chance) for s in sentences]
    for tree, lists in zip(annotator.annotate(sentences, wanted), wanted):
        heads = from_conll_heads(tree.heads)
        assert is_derivable(heads) and tree.labels[tree.heads.index(0)] == "root"
        assert {tree.labels[word] for _, word in conj_arcs(heads, lists, chained)} == {"conj"}


def test_the_command_and_predict_take_the_same_file(tmp_path):
    text, file = "We sell **well-made cups** of tea and rice.", tmp_path / "lists.jsonl"
    cups = record(text, (0.9, "**well-made cups** of tea", "rice"))
    file.write_text(json.dumps(cups), encoding="utf-8")

    def head_of_rice(**options):
        (parse,) = bist_conj.load().predict(text, input="markdown", **options)
        return parse.tokens[parse.heads[-2] - 1], parse.conll

    assert head_of_rice()[0] == "tea" and head_of_rice(conjuncts=[cups])[0] == "cups"
    assert head_of_rice(conjuncts=file, min_score=0.95) == head_of_rice()
    assert bist_conj.load().predict(text, conjuncts=file, min_score=1)[0].passed_over == 1
    arguments = ["bist_conj.parser", "--predict", "--conjuncts", file]
    done = python(*arguments, "--input", "markdown", "--text", text)
    assert done.stdout == head_of_rice(conjuncts=file)[1] and "kept 1;" in done.stderr
    assert "lists.jsonl:1: differs from" in refusal(*arguments, stdin="1\tHi" + "\t_" * 8)
