"""How trees are scored, and the cases that they must pass."""

import json

import pytest

import coord_rank
from eval.formulas import are_equivalent, outcome, with_leaves
from eval.formulas import leaves as leaves_in
from eval.judging_logic import read_labels
from eval.measure.logic import is_solved
from eval.measure.splitting import case_file
from repro import InputError

TEXT = "liver or kidney disease, or no disease"


def test_equivalence_needs_the_same_leaves_and_truth_table():
    neither = ["not", ["or", "a", "b"]]
    assert are_equivalent(neither, ["and", ["not", "b"], ["not", "a"]])
    assert not are_equivalent(neither, ["not", ["and", "a", "b"]])
    assert not are_equivalent("a", ["or", "a", ["and", "a", "b"]])


def lettered(formula):
    """Each letter of a leaf is a word."""
    return with_leaves(formula, {leaf: frozenset(map(ord, leaf)) for leaf in leaves_in(formula)})


@pytest.mark.parametrize(
    "found, expected",
    [
        ([["and", ["or", "ah", "bh"], ["not", "c"]]], "right"),
        ([["or", "x", "y"], ["and", ["not", "xc"], ["or", "xbh", "xah"]]], "right"),
        ([["and", "abh", ["not", "c"]]], "coarser"),
        ([["and", ["or", "a", "bh"], ["not", "c"]]], "wrong"),
        ([["and", ["or", "ah", "bh"], ["not", "ch"]]], "wrong"),
        ([["and", ["or", "ah", "bh"], "c"]], "wrong"),
        ([["or", "ah", "bh"]], "wrong"),
        ([["or", "x", "y"]], "missing"),
    ],
)
def test_a_tree_is_compared_with_the_judges_by_its_words(found, expected):
    label = lettered(["and", ["or", "ah", "bh"], ["not", "c"]])
    assert outcome(label, list(map(lettered, found))) == expected


def labels(folder, content):
    (folder / "labels.txt").write_text(content, encoding="utf-8")
    return read_labels(folder / "labels.txt", {"k1": TEXT, "k2": TEXT})


def test_a_judges_leaves_are_stored_as_ranges(tmp_path):
    tree = '["or", "liver … disease#1", "kidney disease", ["not", "disease#2"]]'
    assert labels(tmp_path, f"k1 {tree}\r\n\r\nk2 null\r\n") == {
        "k1": ["or", "0-5 16-23", "9-23", ["not", "31-38"]],
        "k2": None,
    }


@pytest.mark.parametrize(
    "line, message",
    [
        ("k3 null", "no text has the key"),
        ('k1 ["or", "liver", "kidney"]', "two or more operators"),
        ('k1 ["not", ["xor", "liver", "kidney"]]', "an operator is"),
        ('k1 ["not", ["or", "liver", "disease"]]', "'disease' 2 times"),
        ('k1 ["not", ["or", "liver", "lung"]]', "'lung' 0 times"),
    ],
)
def test_a_bad_label_is_refused_with_its_line(line, message, tmp_path):
    with pytest.raises(InputError, match=f"labels.txt:2: .*{message}"):
        labels(tmp_path, f"k2 null\n{line}\n")


def test_nine_cases_in_ten_pass():
    if not case_file("logic").exists():
        pytest.skip("cases/logic.jsonl is not beside the data folder")
    cases = list(map(json.loads, case_file("logic").read_text(encoding="utf-8").splitlines()))
    failed = [case["text"] for case in cases if not is_solved(case, coord_rank.load())]
    assert cases and len(failed) <= 0.1 * len(cases), failed
