"""Where one conjunct alone would say more than the series does: under a negation, in a condition,
or in what narrows down a noun."""

from coord_rank.lists.coordination import CLAUSES
from coord_rank.rewriting import cues, function_words
from coord_rank.rewriting.parse import NOMINALS, PLURALS, RELATIVES, VERBS, Unit
from coord_rank.rewriting.place import Place

_RESTRICTIVE = RELATIVES | {"VBG", "VBN", "JJ"}


def _denies_each(place: Place, unit: Unit) -> bool:
    last, following = place.parse.words[unit.end - 1], place.parse.word(unit.end)
    return unit.text in cues.DENIALS or f"{last} {following}" in cues.DENIALS


def _negates(place: Place, unit: Unit) -> bool:
    parse = place.parse
    if unit.label in VERBS:
        return bool(cues.NEGATIVE_VERBS.fullmatch(unit.text)) and unit not in place.modifiers
    if parse.word(unit.start + 1) in ("only", "just", "limited", "doubt", "matter", ","):
        return False
    is_closed = unit.label in CLAUSES | {"PP", "UH", "FRAG", "INTJ"}
    return parse.words[unit.start] in cues.NEGATION and not is_closed


def negations(place: Place) -> list[Unit]:
    """Those above the series, apart from words such as *deny*. One reaches into whole clauses only
    through a verb: *I do not think that*."""
    if place.series.of_sentences and not any(unit.label in VERBS for unit in place.in_scope):
        return []
    return [unit for unit in place.in_scope if _negates(place, unit)]


def is_denied(place: Place) -> bool:
    """Under exactly one negation, in its own sentence, an *or* denies each conjunct."""
    found = negations(place) + [unit for unit in place.in_scope if _denies_each(place, unit)]
    if len(found) != 1 or place.series.of_sentences:
        return False
    between = place.in_scope[: place.in_scope.index(found[0])]
    return not any(unit.label in RELATIVES or unit.text in ("between", ",") for unit in between)


def _is_a_condition(place: Place, unit: Unit) -> bool:
    if unit.text == "as":
        return place.parse.word(unit.start - 1) in ("soon", "long")
    if unit.text in ("once", "provided", "providing", "assuming"):
        return place.shared_label(unit) in ("SBAR", "PP")
    return unit.text in function_words.CONDITIONS


def _is_exhaustive(place: Place) -> bool:
    parse = place.parse
    return any(
        parse.words[unit.start] in cues.EXHAUSTIVE or parse.words[unit.end - 1] == "exception"
        for unit in place.in_scope
        if unit.start >= place.clause[0] and parse.word(unit.start - 1) != "not"
        if unit.label != "PP"
    )


def _is_questioned(place: Place) -> bool:
    """Questions that are joined can be asked one by one. What is inside one cannot."""
    series = place.series
    if "?" not in place.parse.words[-1] or (series.of_sentences and not place.in_clause):
        return False
    while series.outer and not series.outer.of_sentences:
        series = series.outer
    return not series.outer or series.start >= series.outer.conjuncts[-1][0]


def _sets_terms(place: Place) -> bool:
    """*You may leave after ten and with consent*"""
    is_adverbial = place.series.type in ("PP", "UCP") and not place.heads
    return is_adverbial and any(unit.text == "may" for unit in place.in_clause)


def is_conditional(place: Place) -> bool:
    """In a condition, a question or a list that claims to be full."""
    in_condition = any(_is_a_condition(place, unit) for unit in place.in_scope)
    return in_condition or _sets_terms(place) or _is_exhaustive(place) or _is_questioned(place)


def narrows_a_noun(place: Place) -> bool:
    """*Patients with A and B were excluded* says nothing of those who have only A."""
    parse = place.parse
    for opener, noun in zip(place.in_scope, place.in_scope[1:]):
        restricts = opener.label in _RESTRICTIVE or opener.text in ("with", "without", "that")
        if not (restricts and noun.label in NOMINALS | {"DT"} and place.shared_label(noun) == "NP"):
            continue
        first, head = parse.words[noun.start], parse.head(noun.span)
        is_generic = first in ("a", "an") or parse.tags[head] in PLURALS
        is_subject = place.predicate_after(place.shared(noun)[1]) is not None
        if first in cues.UNIVERSAL or "JJS" in parse.tags[noun.start : head]:
            return True
        if is_generic and is_subject:
            return True
    return False
