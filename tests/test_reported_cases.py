"""Kinds of sentence that users bring, end to end with the default model."""

import json
from collections import Counter

import pytest

import coord_rank
from eval.measure.splitting import CASE_FILES, case_file, is_solved

# The cases that may fail, by file, kind and number within the kind.
MAY_FAIL = {
    "failures": {
        "end mark 1",
        "examples and names 1",
        "long conjuncts 4",
        "other joiners 7",
        "shared modifier 2",
        "shared object 1",
        "unshared words 4",
    },
    "meaning": {"shared words 1"},
    "reported": set(),
}


@pytest.mark.parametrize("name", CASE_FILES)
def test_no_other_case_fails(name):
    if not case_file(name).exists():
        pytest.skip(f"cases/{name}.jsonl is not beside the data folder")
    model, seen, failed = coord_rank.load(), Counter(), set()
    for line in case_file(name).read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        seen[case["kind"]] += 1
        if not is_solved(case, model):
            failed.add(f"{case['kind']} {seen[case['kind']]}")
    assert seen and sorted(failed - MAY_FAIL[name]) == []
