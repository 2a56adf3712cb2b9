"""The trees of one sentence, whose lists and readings are given (see marked.py)."""
# ruff: noqa: E501

import json
import pickle
import random
from itertools import count, product

import pytest
from marked import analysis

from coord_rank import Logic
from coord_rank.analysis import with_names
from coord_rank.logic.formula import MAX_DEPTH, leaves_of
from eval.formulas import are_equivalent, formula_of

# Each line: a marked sentence > its trees.
TREES = """
Bring^VB {NP [a photo] and [{NP:A either [a passport] or [a licence]}]}. > a photo AND (a passport OR a licence)
We sell {NP:A [{NP:T [tea] and [jam]}] or [figs]}. > (tea AND jam) OR figs
We sell {NP:A [tea] and/or [jam]}. > tea OR jam
We sell {NP [tea] as well as [jam]}. > tea AND jam
We sell {NP not only [tea] but also [jam]}. > tea AND jam
We sell {NP [tea], [{NP [jam] and [cod]}], and [figs]}. > tea AND jam AND cod AND figs
We saw {NP {NML:A [type 1] or [type 2]} diabetes}. > type 1 diabetes OR type 2 diabetes
We saw {NP an {ADJP:A [old] or [cheap]} car}. > an old car OR a cheap car
We use {NP {ADJP [pre-] and [postwar]} maps}. > prewar maps AND postwar maps
We like {NP:A [use of {NP [tea] or [jam]}] or [rest]}. > use of tea OR use of jam OR rest
We like {NP:A [a mix of {NP:T [tea] and [jam]}] or [rest]}. > a mix of tea and jam OR rest
We like {NP [food except^IN {NP [cod] or [ham]}] and [rest]}. > food except cod or ham AND rest
We like {NP [food (like {NP [cod] or [ham]})] and [rest]}. > food (like cod or ham) AND rest
{NP [Al] and [Bo]} {VP sell {NP:A [tea] or [jam]}}. > Al AND Bo|tea OR jam
She has {NP no {NP:E- [fever] or [cough]}}. > NOT (fever OR cough)
He denies {NP:E- [nausea] and [pain]}. > NOT nausea AND NOT pain
He denies being^VBG {ADJP:E- [old] or [cheap]}. > NOT (old OR cheap)
He left {PP without {NP:E- [a hat] or [a coat]}}. > NOT (a hat OR a coat)
She has {NP no {NML:E- [liver] or [kidney]} disease}. > NOT (liver disease OR kidney disease)
We do not sell {NP any {NP:E- [tea] or [jam]}}. > NOT (tea OR jam)
You can not have {NP:T- both [soup] and [salad]}. > NOT (soup AND salad)
You can not have {NP:E- both [soup] and [salad]}. > NOT (soup AND salad)
Do not mix^VB {NP:T- [lye] and [acid]}. > NOT (lye AND acid)
He denies {NP:E- [{NP:E- [nausea] and [pain]}], and [fever]}. > NOT (nausea OR pain) AND NOT fever
{NP:E- [Dogs^NNS] and [cats]} {VP are not allowed^VBN}. > NOT Dogs AND NOT cats
{NP Those {SBAR who did^VBD not sleep^VB}} {VP had {NP [headache] and [nausea]}}. > headache AND nausea
{SBAR If it does not rain}, we sell {NP [tea] and [jam]}. > tea AND jam
She {VP [smokes^VBZ] and [has no {NP:E- [fever] or [cough]}]}. > smokes AND NOT (fever OR cough)
She {VP [smokes^VBZ] and [denies {NP:E- [fever] and [cough]}]}. > smokes AND NOT fever AND NOT cough
She has {NP [no fever] and [no cough]}. > NOT fever AND NOT cough
She has {NP [a fever] but [no cough]}. > a fever AND NOT cough
We need^VBP {NP [a car] and [no more^JJR than two bags]}. > a car AND no more than two bags
It blocks^VBZ {NP:X [{NP [COX-1] and [COX-2]}] but not [5-LOX]}. > COX-1 AND COX-2 AND NOT 5-LOX
We sell {NP:X [tea] but not [{NP:E- [jam] or [cod]}]}. > tea AND NOT (jam OR cod)
We sell {NP:X [tea] but not [{NP:E- [jam] and [cod]}]}. > tea AND NOT (jam OR cod)
We sell {NP:X [tea] rather than [jam]}. > tea AND NOT jam
It is not {NP:X [tea] but [jam]}. > NOT tea AND jam
She has {NP:X neither [fever] nor [cough]}. > NOT fever AND NOT cough
She has {NP:X- neither [fever] nor [cough]}. > NOT fever AND NOT cough
It is {ADJP:X neither [{ADJP:X- [old] nor [cheap]}] but [red]}. > NOT (old OR cheap) AND red
She has {NP:X neither [fever] or [cough]}. > NOT fever AND NOT cough
He {VP:X [does not smoke^VB] nor [drinks^VBZ]}. > does not smoke AND NOT drinks
He {VP:X [did^VBD not eat^VB] but [drank^VBD]}. > did not eat AND drank
We sell {NP:N [rock] and [roll]}. >
We sell {NP:A [{NP:N [fish] and [chips]}] or [soup]}. > fish and chips OR soup
They are {PP between {NP:T [18] and [65]}}. >
{S [It rained] and [we stayed]}. >
{S [We sell {NP [tea] and [jam]}] but [they sell {NP:A [figs] or [nuts]}]}. > tea AND jam|figs OR nuts
{SBAR If {S [it rained] or [it snowed]}}, we stayed. > it rained OR it snowed
We sell {NP:A [tea] or [AND gates]}. > tea OR "AND gates"
"""
# A tree would drop a negation, or count it twice.
IN_DOUBT = """
We do not sell {NP [tea] or [jam]}.
We {VP [do not smoke^VB] or [drink^VB]}.
She has {NP absent^JJ {NP:E- [pulses] and [reflexes]}}.
{S:X [He is not old], nor [is he {ADJP [red] or [white]}]}.
"""


def printed(found):
    return [str(tree) for tree in found.logic]


def cues(tree):
    if not isinstance(tree, Logic):
        return []
    return [tree.cue] * (tree.op == "not") + [c for child in tree.children for c in cues(child)]


@pytest.mark.parametrize("line", TREES.strip().splitlines())
def test_a_sentence_gives_its_trees(line):
    marked, expected = line.split(" >")
    assert printed(analysis(marked)) == [t for t in expected.strip().split("|") if t]


@pytest.mark.parametrize("marked", IN_DOUBT.strip().splitlines())
def test_a_list_whose_negation_is_in_doubt_gives_none(marked):
    assert analysis(marked).logic == []


@pytest.mark.parametrize(
    "marked, expected",
    [
        ("She has {NP no {NP:E- [fever] or [cough]}}.", ["no"]),
        ("We don't sell {NP:E- [tea] and [jam]}.", ["n't", "n't"]),
        ("She has {NP:X neither [fever] nor [cough]}.", ["neither", "nor"]),
        ("We sell {NP:X [tea] rather than [jam]}.", ["rather than"]),
        ("He denies {NP:E- [nausea] or [pain]}.", [None]),
    ],
)
def test_a_not_has_the_range_of_its_cue(marked, expected):
    found = analysis(marked)
    (tree,) = found.logic
    assert [cue and found.text[slice(*cue)] for cue in cues(tree)] == expected


def test_leaves_are_the_lists_expansions():
    found = analysis("We saw {NP mild^JJ {NML:A [liver] or [kidney]} disease}.", scores=[0.8])
    (tree,) = found.logic
    assert [vars(leaf) for leaf in tree.children] == list(
        map(vars, found.coordinations[0].expansions)
    )
    assert [found.text[a:b] for a, b in tree.children[0].source] == ["mild liver", " disease"]


def test_a_kept_term_is_one_leaf():
    found = analysis("We sell {NP:A [{NP [salt] and [pepper]}] or [soup]}.")
    assert printed(with_names(found, [(8, 23)])) == ["salt and pepper OR soup"]


def test_a_coordination_that_the_user_removed_gives_none():
    found = analysis("{NP [Al] and [Bo]} {VP sell {NP:A [tea] or [jam]}}.")
    del found.coordinations[0]
    assert printed(found) == ["tea OR jam"]


def random_list(chance, names, depth, outer=None):
    """Its marks, and what it means if nothing negates it."""
    if outer and (not depth or chance.random() < 0.4):
        name = f"w{next(names)}"
        return name, name
    op = chance.choice([op for op in ("and", "or") if op != outer])
    parts = [random_list(chance, names, depth - 1, op) for _ in range(chance.randint(2, 3))]
    *earlier, last = (f"[{marked}]" for marked, _ in parts)
    reading = "T" if op == "and" else "A"
    return f"{{NP:{reading} {', '.join(earlier)} {op} {last}}}", [op, *(m for _, m in parts)]


@pytest.mark.parametrize("seed, frame", list(product(range(8), range(4))))
def test_random_lists_have_the_truth_table_that_they_were_written_from(seed, frame):
    marked, meant = random_list(random.Random(seed), count(), 2)
    denied = marked.replace(":T", ":T-").replace(":A", ":E-")
    sentence, expected = [
        (f"We sell {marked}.", meant),
        (f"We do not sell {denied}.", ["not", meant]),
        (f"We sell {{NP:X [tea] but not [{denied}]}}.", ["and", "tea", ["not", meant]]),
        (f"We sell {{NP:X neither [tea] nor [{denied}]}}.", ["not", ["or", "tea", meant]]),
    ][frame]
    (tree,) = analysis(sentence).logic
    assert are_equivalent(formula_of(tree), expected)


def test_the_deepest_sentence_gives_a_tree_that_json_can_hold():
    depth = 990  # of two tokens each, where a sentence may have 2,000
    opening = (f"{{NP:T- [w{n}] {('and', 'or')[n % 2]} [" for n in range(depth))
    found = analysis(f"He denies {''.join(opening)}end{']}' * depth}.")
    (tree,) = found.logic
    *shallow, deepest = (placed.leaf.text for placed in leaves_of(tree))
    assert shallow == [f"w{n}" for n in range(MAX_DEPTH)]
    assert deepest == found.text[found.text.index(f"w{MAX_DEPTH}") : -1]
    assert json.loads(json.dumps(tree.to_dict()))["op"] == "not"
    assert pickle.loads(pickle.dumps(tree)) == tree


def test_lists_side_by_side_in_a_conjunct_are_not_multiplied_out():
    pairs = " of ".join(f"{{NP:A [a{n}] or [b{n}]}}" for n in range(60))
    (tree,) = analysis(f"We sell {{NP [tea] and [{pairs}]}}.").logic
    assert len(list(leaves_of(tree))) == 3
