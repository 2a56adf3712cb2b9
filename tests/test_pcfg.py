"""The kernels against the enumeration of every tree, for a tiny grammar."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from conftest import tree

from coord_rank.gold.metrics import bracket_counts
from coord_rank.gold.trees import grammar_trees
from coord_rank.pcfg.estimation import em_step, estimate, merge
from coord_rank.pcfg.grammar import Grammar
from coord_rank.pcfg.lanes import WIDTH
from coord_rank.pcfg.parser import Parser
from coord_rank.pcfg.settings import GrammarSettings
from coord_rank.pcfg.treebank import prepare
from coord_rank.pcfg.weights import maximize
from coord_rank.pcfg.xbar import XBar, full_chart
from repro.corpora.trees import corpus_trees
from repro.scores import Counts

TINY = [
    tree(text)
    for text in [
        "(S (NP (N fish)) (VP (V eat) (NP (N fish) (N oil))))",
        "(S (VP (V fish) (NP (NP (N eat)) (NP (N oil)))))",
        "(S (NP (N oil) (N fish) (N oil)) (VP (V fish)))",
        "(NP (NP (N oil)) (VP (V eat) (NP (N fish))))",
    ]
]
PLAIN = GrammarSettings(rare=0, rule_smoothing=0, word_smoothing=0)


def tiny_grammar(cycles, branching="left"):
    grammar, random = prepare(TINY, branching).xbar, np.random.default_rng(cycles)
    for _ in range(cycles):
        grammar = grammar.split(0.9, random)
    return grammar


def every_tree(grammar, words):
    """(probability, edges) for each tree over unsplit symbols, with its substates summed out."""
    layout, (rules, lexicon) = grammar.layout, maximize(grammar, PLAIN, False)
    skeleton = layout.skeleton

    @cache
    def trees(symbol, i, j):
        if symbol == 0:
            return [(np.ones(1), ())] * (i == j)
        if symbol < skeleton.phrases:
            states = slice(*layout.states[symbol : symbol + 2])
            return [(lexicon.scores(words[i])[states], ())] if j == i + 1 else []
        found = []
        for r, (a, b, c) in enumerate(skeleton.rules[: skeleton.phrase_rules].tolist()):
            block = rules.weights[rules.offsets[r] : rules.offsets[r + 1]].reshape(
                layout.sizes[[a, b, c]]
            )
            for k in (range(i + 1, j) if c else [j]) if a == symbol else []:
                for left, these in trees(b, i, k):
                    for right, those in trees(c, k, j):
                        found.append((block @ right @ left, ((a, i, j, k, r), *these, *those)))
        return found

    top = trees(len(skeleton.symbols) - 1, 0, len(words))
    return [(scores[0], edges) for scores, edges in top if scores[0] > 0]


@pytest.mark.parametrize("cycles, branching", [(0, "left"), (1, "right"), (2, "left")])
@pytest.mark.parametrize("text", ["fish", "fish eat fish", "oil fish eat fish oil"])
def test_inside_outside_and_max_rule_equal_enumeration(cycles, branching, text):
    grammar, words = tiny_grammar(cycles, branching), text.split()
    chart = Parser(grammar, replace(PLAIN, cycles=cycles), math.inf).parse(words)
    trees = every_tree(grammar, words)
    total = sum(p for p, _ in trees)
    assert chart.inner[-1, 0] == pytest.approx(total)
    items, edges = defaultdict(float), defaultdict(float)
    for p, used in trees:
        for edge in used:
            items[edge[:3]] += p / total
            edges[edge] += p / total
    ours = zip(chart.forest.symbols.tolist(), chart.spans.tolist(), chart.posteriors)
    phrases, names = chart.skeleton.phrases, chart.skeleton.symbols
    assert {(s, *span): p for s, span, p in ours if s >= phrases and p} == pytest.approx(
        dict(items)
    )

    best = max((used for _, used in trees), key=lambda used: math.prod(map(edges.get, used)))
    expected = [(names[a], words[i:j]) for a, i, j, *_ in best if not names[a].startswith("@")]
    assert [
        (t.label(), t.leaves()) for t in chart.tree().subtrees(lambda t: t.height() > 2)
    ] == expected


@pytest.mark.parametrize("n", [1, WIDTH - 1, WIDTH, WIDTH + 1, 2 * WIDTH + 1])
def test_the_first_pass_equals_plain_cky_across_the_lanes_edges(n):
    grammar = tiny_grammar(0)
    skeleton, weights = grammar.layout.skeleton, maximize(grammar, PLAIN, False)[0].weights
    lexical = np.random.default_rng(n).uniform(size=(n, skeleton.phrases))
    lexical[:, 0] = 0

    @cache
    def inside(symbol, i, j):
        if symbol < skeleton.phrases:
            return lexical[i, symbol] if j == i + 1 else 0
        return sum(
            weight * inside(b, i, k) * (inside(c, k, j) if c else 1)
            for (a, b, c), weight in zip(skeleton.rules[: skeleton.phrase_rules].tolist(), weights)
            if a == symbol
            for k in (range(i + 1, j) if c else [j])
        )

    scores, symbols, lengths = full_chart(XBar.of(skeleton, weights), lexical)
    phrases = range(skeleton.phrases, len(symbols))
    cells = [(a, i, j) for j in range(n + 1) for i in reversed(range(j)) for a in phrases]
    found = [scores[symbols[a] + lengths[j - i] + i] for a, i, j in cells]
    assert any(found)
    np.testing.assert_allclose(found, [inside(*cell) for cell in cells])


def test_projection_and_smoothing_equal_their_definitions_block_by_block():
    grammar = tiny_grammar(2)
    codes = grammar.layout.codes
    grammar = grammar.recoded(np.where(grammar.layout.symbol_of % 2, codes, codes.clip(0, 2)))[0]
    layout, (coarser, state_map) = grammar.layout, grammar.projected()
    settings = replace(PLAIN, rule_smoothing=0.25)
    weights = maximize(grammar, settings, True)[0].weights

    def block(layout, values, r):
        shape = layout.sizes[layout.skeleton.rules[r]]
        return values[layout.offsets[r] : layout.offsets[r + 1]].reshape(shape)

    totals = defaultdict(float)
    for r, (parent, _, _) in enumerate(layout.skeleton.rules):
        totals[parent] += block(layout, grammar.counts, r).sum(axis=(1, 2), keepdims=True)
    for r, symbols in enumerate(layout.skeleton.rules):
        counts, expected = (
            block(layout, grammar.counts, r),
            block(coarser.layout, coarser.counts, r),
        )
        into = [state_map[layout.symbol_of == s] - coarser.layout.states[s] for s in symbols]
        summed = np.zeros_like(expected)
        np.add.at(summed, np.ix_(*into), counts)
        assert summed == pytest.approx(expected)
        if r < layout.skeleton.phrase_rules:
            plain = counts / totals[symbols[0]]
            assert block(layout, weights, r) == pytest.approx(0.75 * plain + plain.mean(0) / 4)


@pytest.mark.parametrize("name", ["codes", "rules", "sizes"])
def test_a_damaged_grammar_never_reaches_a_kernel(name):
    state = tiny_grammar(1).state()
    state[name] = state[name].copy()
    state[name].flat[-1] = -1
    with pytest.raises(ValueError):
        Grammar.restore(state)


def test_any_cell_gives_its_best_subtree():
    parser = Parser(tiny_grammar(1), replace(PLAIN, cycles=1), math.inf)
    chart = parser.parse(["oil", "fish", "eat", "fish"])
    verb_phrases = np.array(parser.skeleton.symbols) == "VP"
    assert chart.subtree((2, 4), verb_phrases) == tree("(VP (V eat) (NP (N fish)))")[0]
    assert chart.subtree((0, 2), verb_phrases) is None


def test_given_tags_are_kept():
    parser = Parser(tiny_grammar(1), replace(PLAIN, cycles=1), 8)
    for tags in (["N", "V", "N"], ["V", "N", "N"], ["N", "N", "V"]):
        assert [tag for _, tag in parser.parse(["fish"] * 3, tags).tree().pos()] == tags
    assert parser.parse(["fish"] * 3, ["V"] * 3) is None


def test_pruning_that_leaves_no_parse_is_retried_without():
    grammar, settings, words = tiny_grammar(2), replace(PLAIN, cycles=2), ["fish", "eat", "fish"]
    harsh, exact = (Parser(grammar, settings, pruning).parse(words) for pruning in (0, math.inf))
    assert harsh.inner[-1, 0] == pytest.approx(exact.inner[-1, 0])


def test_plain_em_never_lowers_the_likelihood():
    treebank = prepare(grammar_trees(corpus_trees("sample", "train")), "left")
    grammar, likelihoods = treebank.xbar.split(0.01, np.random.default_rng(0)), []
    for _ in range(40):
        grammar, likelihood, _ = em_step(grammar, treebank, PLAIN)
        likelihoods.append(likelihood)
    assert np.diff(likelihoods).min() > -1e-6
    assert likelihoods[-1] > likelihoods[0] + 100
    assert grammar.projected()[0].counts == pytest.approx(treebank.xbar.counts)


def test_merging_keeps_the_splits_that_matter():
    texts = ["(S (X (N a)) (V b) (X (N c)) (P p))"] * 10
    treebank = prepare(map(tree, texts), "left")
    grammar = treebank.xbar.split(0.01, np.random.default_rng(0))
    for _ in range(100):
        grammar = em_step(grammar, treebank, PLAIN)[0]
    layout = merge(grammar, treebank, PLAIN).layout
    split = {name for name, size in zip(layout.skeleton.symbols, layout.sizes) if size == 2}
    assert split == {"X", "N", "@S"}


def test_unary_cycles_in_training_trees_are_broken():
    trees = [tree("(S (NP (S (NP (NP (N a))))))"), tree("(NP (S (V b)))")]
    settings = GrammarSettings(cycles=1)
    assert Parser(estimate(trees, settings), settings, 8).parse(["a"]).tree().pos() == [("a", "N")]


def test_a_stored_grammar_parses_unseen_sentences_and_words():
    settings = GrammarSettings(cycles=2, marks=False)
    grammar = estimate(grammar_trees(corpus_trees("sample", "train"), False), settings)
    parser = Parser(Grammar.restore(grammar.state()), settings, 8)
    dev = corpus_trees("sample", "dev")
    assert Counts.total(bracket_counts(parser.parse(t.leaves()).tree(), t) for t in dev).f1 > 80
    assert parser.parse(["The", "zorbs", "glimmered", "."]).tree().pos()[1:3] == [
        ("zorbs", "NNS"), ("glimmered", "VBD"),
    ]  # fmt: skip
