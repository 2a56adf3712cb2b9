"""How far a split can be trusted: the model's score for the conjuncts, less for each sign of a
fault that the model does not weigh. The factors were set on model-labelled dev sentences."""

from collections.abc import Callable
from math import prod

from coord_rank.lists.coordination import Span
from coord_rank.rewriting.parse import FINITE, NOUNS, PLURALS, RELATIVES, VERBS, Parse
from coord_rank.rewriting.place import Place

_OPENINGS = frozenset({"PP", "SBAR", "ADVP", "RB", ","})


def _form(parse: Parse, conjunct: Span) -> str:
    """How a clause or a verb phrase opens: with a verb of some form, a relative or a subject."""
    starts = (part.start for part in parse.parts(conjunct) if part.label not in _OPENINGS)
    tag = parse.tags[next(starts, conjunct[0])]
    if tag in VERBS:
        return "tensed" if tag in FINITE else tag
    return "relative" if tag in RELATIVES else "subject"


def _have_unlike_forms(place: Place) -> bool:
    """*was [questioned] and [denied it]*; *[I tried] but [don't like it]*"""
    series = place.series
    return series.of_predicates and len({_form(place.parse, c) for c in series.conjuncts}) > 1


def _may_be_a_group(place: Place) -> bool:
    """Things act together in more ways than any rule knows."""
    return place.is_nominal


def _completes_a_noun(place: Place) -> bool:
    """*the history of storms and deaths*"""
    return place.is_nominal and any(
        unit.label in ("IN", "TO") and place.shared_label(noun) == "NP"
        for unit, noun in zip(place.governors[:1], place.governors[1:2])
    )


def _may_have_one_each(place: Place) -> bool:
    """*the Hull and Ely branches* are two branches, or many."""
    parse = place.parse
    is_plural = bool(place.heads) and parse.tags[place.heads[-1].end - 1] in PLURALS
    return is_plural and parse.tags[place.series.end - 1] in ("NNP", "CD")


def _may_start_earlier(place: Place) -> bool:
    """*login, [search] and [checkout]*"""
    parse, start = place.parse, place.series.start
    return place.is_nominal and parse.word(start - 1) == "," and parse.tag(start - 2) in NOUNS


_DOUBTS: dict[Callable[[Place], bool], float] = {
    _have_unlike_forms: 0.6,
    _may_be_a_group: 0.92,
    _completes_a_noun: 0.9,
    _may_have_one_each: 0.6,
    _may_start_earlier: 0.75,
}


def confidence(place: Place) -> float:
    return place.series.score * prod(factor for holds, factor in _DOUBTS.items() if holds(place))
