"""The constructions that people report to parsers' trackers, end to end with `english`."""

import json

import pytest

import coord_rank
from repro.corpora.download import data_folder

CASES = data_folder().parent / "cases" / "reported.jsonl"
pytestmark = pytest.mark.skipif(
    not CASES.exists(), reason="cases/reported.jsonl is not beside the data folder"
)


@pytest.fixture(scope="module")
def solved():
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    answers = coord_rank.load("english").pipe(case["text"] for case in cases)
    return [
        (case, analysis)
        for case, (analysis,) in zip(cases, answers)
        if sorted(s.text for c in analysis.coordinations for s in c.conjuncts)
        == sorted(case["conjuncts"])
    ]


def test_nearly_all_get_the_right_conjuncts(solved):
    assert len(solved) >= 16


def test_right_conjuncts_give_the_right_splits(solved):
    given = [(case["splits"], analysis.split()) for case, analysis in solved if "splits" in case]
    assert given
    for expected, found in given:
        assert [split.text for split in found] == expected
