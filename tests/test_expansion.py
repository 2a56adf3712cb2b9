"""Expansions, on sentences whose syntax is given (see marked.py)."""
# ruff: noqa: E501

import re

import pytest
from marked import analysis

PHRASES = """
We treat^VBP {NP {NML [lung] and [skin]} cancer} {PP in Ely}. > lung cancer|skin cancer
We sell {NP {NP [tea] and [jam]}}. > tea|jam
It cut^VBD {NP the blood {NML [flow] and [pressure]}}. > the blood flow|the blood pressure
See^VB {NP {NP the {NML [cost] and [size]}} {PP of it}}. > the cost of it|the size of it
We {VP {VP [washed] and [dried]} {NP the cups}} today. > washed the cups|dried the cups
It hurt^VBD {PP {PP [before] and [after]} meals}. > before meals|after meals
Pick^VB {NP an {ADJP [old] or [cheap]} car}. > an old car|a cheap car
It{VP ['s old] and [has a cat]}. > 's old|has a cat
We sell {NP [tea] (and [jam])}. > tea|jam
{S [It rained] and [we left]}. > It rained|we left
She joined {NP {NP the Ministry} {PP of {NP:N [Trade] and [Works]}}}. > the Ministry of Trade and Works
"""

# The user's span is between the angles.
SPANS = """
Look^VB for <MLH1/3> here. > MLH1|MLH3
Look^VB for <CYP3A4/5/7>. > CYP3A4|CYP3A5|CYP3A7
Look^VB for <HLA-A/B>. > HLA-A|HLA-B
Look^VB for <acute liver/kidney injury>. > acute liver injury|acute kidney injury
Look^VB for <heart failure/renal failure>. > heart failure|renal failure
Look^VB for <hypo/hypertension>. > hypotension|hypertension
Look^VB for <5 mg/kg on 1/2/2020>. > 5 mg/kg on 1/2/2020
Look^VB for {NP [<pain>] and [fever]}. > pain
"""


@pytest.mark.parametrize("line", PHRASES.strip().splitlines())
def test_a_coordination_expands_its_smallest_phrase(line):
    marked, expected = line.split(" > ")
    (found,) = analysis(marked).coordinations
    assert [expansion.text for expansion in found.expansions] == expected.split("|")


@pytest.mark.parametrize("line", SPANS.strip().splitlines())
def test_a_span_expands(line):
    marked, expected = line.split(" > ")
    spaced = analysis(marked).text
    found = analysis(re.sub("[<>]", "", marked))
    expansions = found.expand(spaced.index("<"), spaced.index(">") - 1)
    assert [expansion.text for expansion in expansions] == expected.split("|")


def test_an_expansion_names_its_source_its_conjunct_and_its_score():
    (found,) = analysis("See {NP {NML [lung] and [skin]} cancer}.", scores=[0.7]).coordinations
    assert [(e.source, e.conjuncts, e.score) for e in found.expansions] == [
        ([(4, 8), (17, 24)], [(4, 8)], 0.7),
        ([(13, 24)], [(13, 17)], 0.7),
    ]


def test_a_span_outside_the_sentence_is_refused():
    with pytest.raises(ValueError, match="not a span"):
        analysis("See {NP [lung] and [skin]}.").expand(4, 40)
