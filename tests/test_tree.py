"""The tree of lists, and how chains of joiners become one."""

import random
from itertools import combinations

import pytest

from coord_rank.lists.coordination import Coordination, crosses
from coord_rank.lists.tree import tree_of
from coord_rank.spans.chains import lists_of_chains
from coord_rank.spans.decoder import Separators, decode
from coord_rank.spans.pairs import Pair
from coord_rank.spans.syntax import without_crossing


def nested(text, proposed=()):
    """Each joiner joins its two neighbours, and `proposed` adds (joiner, i, m, chance)."""
    words = text.split()
    kinds = {at: word for at, word in enumerate(words) if at % 2}
    links = [Coordination(at, ((at - 1, at), (at + 1, at + 2)), "NP", 0.8) for at in kinds]
    pairs = {
        at: [Pair((i, at), (at + 1, m), 0, p, "NP") for joiner, i, m, p in proposed if joiner == at]
        for at in kinds
    }
    return tree_of(lists_of_chains(links, kinds, pairs), words), words


def written(node, words):
    parts = [
        written(inner[0], words) if inner else words[start]
        for (start, _), inner in zip(node.conjuncts, node.inner)
    ]
    return f"({f' {words[node.links[-1].coordinator]} '.join(parts)})"


@pytest.mark.parametrize(
    "text, proposed, expected",
    [
        ("a and b and c", [], "(a and b and c)"),
        ("a and b or c", [(3, 0, 5, 0.1), (1, 0, 5, 0.05)], "((a and b) or c)"),
        ("a and b or c", [(3, 0, 5, 0.05), (1, 0, 5, 0.1)], "(a and (b or c))"),
        ("a and b or c or d", [(1, 0, 5, 0.1)], "(a and (b or c or d))"),
        ("a or b and c or d", [(1, 0, 5, 0.1), (5, 2, 7, 0.1)], "(a or (b and c) or d)"),
    ],
)
def test_unlike_joiners_nest_as_the_scores_prefer(text, proposed, expected):
    tree, words = nested(text, proposed)
    assert [written(node, words) for node in tree.outermost] == [expected]


def test_an_open_nesting_lowers_the_score():
    sure, _ = nested("a and b or c", [(3, 0, 5, 0.1)])
    open_, _ = nested("a and b or c", [(3, 0, 5, 0.1), (1, 0, 5, 0.1)])
    assert sure.outermost[0].score == pytest.approx(0.8, abs=0.01)
    assert open_.outermost[0].score == pytest.approx(0.4, abs=0.01)


def test_any_chain_gives_one_tree_with_every_word_in_order():
    chance = random.Random(1)
    for _ in range(300):
        size = chance.randint(2, 7)
        text = "w" + "".join(f" {chance.choice(['and', 'or', 'but'])} w" for _ in range(size))
        edges = range(0, 2 * size + 1, 2)
        proposed = [
            (at, i, m + 1, chance.random())
            for at in range(1, 2 * size, 2)
            for i, m in combinations(edges, 2)
            if i < at < m
        ]
        tree, words = nested(text, proposed)
        (root,) = tree.outermost
        assert not tree.beside
        assert written(root, words).replace("(", "").replace(")", "") == text


def test_lists_that_cross_or_mix_joiners_stand_beside_the_tree():
    words = "a and b or c , d and e f or g , h and i".split()
    mixed = [Coordination(at, ((0, 1), (2, 3), (4, 5)), "NP") for at in (1, 3)]
    crossing = [
        Coordination(7, ((6, 7), (8, 10)), "NP"),
        Coordination(10, ((9, 10), (11, 12)), "NP"),
    ]
    tree = tree_of([*mixed, *crossing, Coordination(14, ((13, 14), (15, 16)), "NP")], words)
    assert [node.whole for node in tree.lists] == [(13, 16)]
    assert [node.whole for node in tree.beside] == [(0, 5), (6, 10), (9, 12)]


def test_a_lists_score_counts_where_it_starts():
    a, b, c, d = (0, 1), (2, 3), (4, 5), (6, 7)
    commas = Separators({1: [Pair(a, b, -1.0, 0.3, "NP")], 3: [Pair(b, c, 2.0, 0.9, "NP")]})
    three, two = commas.options([Pair(c, d, 1.0, 0.7, "NP")])
    assert (three.start_score, two.start_score) == pytest.approx((0.9 * 0.7, 0.1))


def test_a_thousand_conflicting_joiners_are_decoded():
    def pairs(at):
        wide = Pair((max(at - 3, 0), at), (at + 1, at + 4), 2.0, 0.5, "NP")
        return [wide, Pair((at - 1, at), (at + 1, at + 2), 1.0, 0.5, "NP")]

    chosen = decode([Separators({}).options(pairs(at)) for at in range(1, 2000, 2)])
    spans = {span for option in chosen if option for span in option.conjuncts}
    assert len(spans) > 400
    assert len(without_crossing(spans)) == len(spans)


def test_crossing_spans_are_dropped_as_by_trying_every_pair():
    chance = random.Random(2)
    for _ in range(200):
        spans, kept = [tuple(sorted(chance.sample(range(12), 2))) for _ in range(10)], []
        for span in dict.fromkeys(spans):
            if not any(crosses(span, other) for other in kept):
                kept.append(span)
        assert without_crossing(spans) == kept
