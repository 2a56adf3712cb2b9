"""Scores any parser's phrase-structure trees."""

import re
from collections.abc import Sequence
from pathlib import Path

from nltk import Tree

from coord_rank.gold.metrics import bracket_counts, corpus_counts
from coord_rank.gold.splits import Split
from coord_rank.gold.trees import CONJUNCT, Annotated, annotate, without_marks
from eval.measure.same_words import check_words
from repro.corpora.penn import ROOT, has_mark, parse_trees
from repro.corpora.trees import read_trees
from repro.errors import InputError
from repro.runtime.files import read_lines
from repro.scores import Counts

_FAILED_PARSE = re.compile(r"^\(\s*(?:ROOT|TOP)?\s*(?:\(\s*\)\s*)?\)\s*$")


def flat_tree(words: Sequence[str]) -> Tree:
    """What a failed parse is scored as."""
    return Tree(ROOT, [Tree("X", [word]) for word in words])


def read_off(trees: Sequence[Tree]) -> tuple[Sequence[Tree], list[Annotated]]:
    """The trees without marks, and their coordinations: by the -COORD marks if the file has any,
    and otherwise by the sibling rule."""
    marked = any(has_mark(node, CONJUNCT) for tree in trees for node in tree.subtrees())
    sentences = [annotate(tree, marked) for tree in trees]
    return (list(map(without_marks, trees)) if marked else trees), sentences


def score_trees(trees: Sequence[Tree], gold: Split, name: str) -> dict[str, list[Counts]]:
    if len(trees) != len(gold.trees):
        raise InputError(f"{name}: has {len(trees)} trees, but {gold.name} has {len(gold.trees)}")
    for number, (tree, gold_tree) in enumerate(zip(trees, gold.trees), 1):
        check_words(tree.leaves(), gold_tree.leaves(), f"{name}, tree {number}")
    (ours, found), (theirs, expected) = read_off(trees), read_off(gold.trees)
    counts = corpus_counts([sentence.coordinations for sentence in found], expected)
    return counts | {"brackets": list(map(bracket_counts, ours, theirs))}


def score_tree_file(path: Path, gold: Split, encoding: str) -> dict[str, list[Counts]]:
    """A parser's mark for a sentence that it could not parse counts as a flat tree."""
    if path.suffix.lower() == ".xml":
        return score_trees(read_trees(path), gold, str(path))
    lines = (_FAILED_PARSE.sub("(FAILED x)", line) for line in read_lines(path, encoding))
    trees = list(parse_trees(lines, str(path)))
    for number, (tree, sentence) in enumerate(zip(trees, gold.sentences)):
        if tree[0].label() == "FAILED":
            trees[number] = flat_tree(sentence.words)
    return score_trees(trees, gold, str(path))
