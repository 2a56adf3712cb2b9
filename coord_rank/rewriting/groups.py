"""Where something is said of the conjuncts as a group, and not of each."""

import re
from itertools import takewhile

from coord_rank.rewriting import cues, function_words
from coord_rank.rewriting.agreement import plural_complement
from coord_rank.rewriting.parse import (
    ADJECTIVES,
    ADVERBS,
    FINITE,
    NOMINALS,
    NOUNS,
    PLURALS,
    PREPOSITIONS,
    VERBS,
    Parse,
    Unit,
)
from coord_rank.rewriting.place import Place

_NO_AMOUNT = re.compile(r"one|1|(1[5-9]|20)\d\ds?")


def introduces_examples(parse: Parse, unit: Unit) -> bool:
    pairs = (f"{parse.word(at)} {parse.word(at + 1)}" for at in (unit.start - 1, unit.start))
    return parse.words[unit.start] in cues.EXAMPLES or not cues.EXAMPLES.isdisjoint(pairs)


def _hosts(place: Place) -> list[Unit]:
    """The governors up to the verb. Examples are no group, whatever they are examples of."""
    parse = place.parse
    return list(takewhile(lambda unit: not introduces_examples(parse, unit), place.in_clause))


def _is_amount(parse: Parse, unit: Unit) -> bool:
    """*26 people* or *$500*, but not *table 2*, *1990* or *a 4 month wait*."""
    if unit.label not in NOMINALS:
        return False
    for at in range(unit.start, parse.head(unit.span) + 1):
        is_number = parse.tags[at] == "CD" and not _NO_AMOUNT.fullmatch(parse.words[at])
        is_label = (at > unit.start and parse.tags[at - 1] in NOUNS) or parse.tag(at + 1) == "NNP"
        is_modifier = parse.word(at - 1) in ("a", "an") and parse.tag(at + 1) == "NN"
        if (is_number and not is_label and not is_modifier) or parse.words[at] in cues.AMOUNTS:
            return True
    return False


def shares_a_total(place: Place) -> bool:
    """*26 men and women*; *killed 26 in Leeds and York*; *the desk and chair cost $500*;
    *in May and June, two bills passed*"""
    parse, hosts = place.parse, _hosts(place)
    if not place.is_nominal or "each" in parse.words[slice(*place.clause)]:
        return False
    counted = list(place.modifiers)
    if place.predicate:
        counted += place.said
    elif len(hosts) == len(place.in_clause) and not place.verbs_before:
        counted += takewhile(lambda unit: unit.text != ",", hosts)
        if len(hosts) == 1:  # the phrase opens its clause
            rest = [unit for unit in place.following if unit.text != ","][:2]
            counted += [
                *rest[:1],
                *(part for unit in rest[1:] for part in parse.verb_chain(unit.span)),
            ]
    return any(_is_amount(parse, unit) for unit in counted)


def _follows_between(place: Place) -> bool:
    """However far back the word stands, so long as no other *and* has answered it."""
    for word in reversed(place.parse.words[: place.series.start]):
        if word in ("between", "and", ",", ";"):
            return word == "between" and place.is_nominal
    return False


def is_compared(place: Place) -> bool:
    """*equal in A and B*; *different rates for A and B*; *rates in A and B were similar*"""
    hosts = _hosts(place)
    if not place.is_nominal or not hosts or hosts[0].text not in ("in", "of", "for", "among"):
        return False
    words = [word for unit in hosts[1:3] for word in unit.text.split()]
    if len(hosts) > 1 and (said := place.predicate_after(place.shared(hosts[1])[1])):
        words += said.text.split()[-1:]
    return any(map(cues.COMPARISONS.fullmatch, words))


def is_governed_as_a_group(place: Place) -> bool:
    """*between A and B*; *a mixture of A and B*; *combine A and B*"""
    parse, hosts = place.parse, _hosts(place)
    if _follows_between(place):
        return True
    if place.series.of_predicates and not place.heads:
        return False
    nouns = list(takewhile(lambda unit: unit.label not in VERBS, hosts))
    for unit in [*place.modifiers, *place.heads, *nouns]:
        if unit.label not in NOMINALS | ADJECTIVES | {"VBN"}:
            continue
        head = parse.head(unit.span)
        is_of = parse.word(unit.end) in ("of", "among") and parse.tags[head] == "NN"
        if is_of and cues.GROUP_NOUNS.fullmatch(parse.words[head]):
            return True
        if cues.GROUP_ADJECTIVES.intersection(parse.words[unit.start : head + 1]):
            return True
    if place.predicate or len(nouns) == len(hosts):
        return False
    verb = hosts[len(nouns)]
    following = parse.word(verb.end)
    if verb.text == "made" and following in ("of", "up", "from"):
        return True
    is_one_side = any(unit.text in ("with", "to", "by") for unit in nouns)
    return bool(cues.GROUP_VERBS.fullmatch(verb.text)) and not is_one_side


def _verb_without_object(place: Place) -> str:
    """The predicate's last verb, if it is active and has neither an object nor a partner."""
    verbs = [unit for unit in place.said if unit.label in VERBS]
    if not verbs or any(unit.label in NOMINALS | {"PRP"} for unit in place.said):
        return ""
    is_passive = verbs[-1].label == "VBN" and any(verb.text in function_words.BE for verb in verbs)
    has_partner = place.parse.word(verbs[-1].end) in ("with", "to", "from", "into", "on", "over")
    return "" if is_passive or has_partner else verbs[-1].text


def acts_as_a_group(place: Place) -> bool:
    """*A and B differ*; *A and B are the best*; *A and B is a dish*; *take A and B together*"""
    parse, series = place.parse, place.series
    if series.of_sentences:
        return False
    beside = [u.text for u in [*place.in_clause, *place.following] if u.label in ADVERBS | {"RP"}]
    rest = "" if series.of_predicates else " ".join(parse.words[series.end - 1 : place.clause[1]])
    if cues.GROUP_ADVERBS.search(" , ".join([*beside, rest])):
        return True
    if not place.said:
        return False
    if place.said[0].label == "VBZ" or place.said[0].text == "was":
        return series.joiners == {"and"} and not place.heads and series.type == "NP"
    for unit in takewhile(lambda unit: unit.label not in {"PP", "SBAR", "S", "VP"}, place.said):
        head = parse.head(unit.span)
        names_a_partner = parse.word(head + 1) in ("with", "to", "from", "against")
        is_reciprocal = cues.RECIPROCAL.fullmatch(parse.words[head]) and not names_a_partner
        if is_reciprocal and unit.label not in ("NN", "NNP"):
            return True
    if cues.RECIPROCAL_WITHOUT_OBJECT.fullmatch(_verb_without_object(place)):
        return True
    complement = plural_complement(place)
    return bool(complement and parse.tags[complement.start] not in ("JJ", "NN", "NNS", "NNP"))


def is_a_full_account(place: Place) -> bool:
    """*the cooks, Al and Bo*; *the winners were Al and Bo*; *bring these: a pen and a pad*"""
    parse, hosts = place.parse, _hosts(place)
    if place.series.of_predicates and [unit.text for unit in place.governors[:1]] == [":"]:
        return "CD" in parse.tags[1 : place.series.start]
    if len(hosts) < 2 or place.predicate or place.series.of_predicates:
        return False
    mark, host = hosts[:2]
    if mark.text == ":":
        announces = host.label not in VERBS | PREPOSITIONS or host.text in function_words.BE
        return announces and mark.start > 3 and place.is_nominal
    if mark.text in (",", "--", "namely", "i.e."):
        return place.is_nominal and place.shared_label(host) == "NP"
    run = place.verbs_before
    if not (run and run[0].text in function_words.BE and place.series.type == "NP"):
        return False
    subject = next((unit for unit in hosts[len(run) :] if unit.label in NOMINALS | {"DT"}), None)
    if subject is None or subject.label == "PRP":
        return False
    is_plural = parse.tags[parse.head(subject.span)] in PLURALS
    is_definite = parse.words[subject.start] in ("the", "all")
    openers = ("a", "an", "one") if is_definite else ("a", "an", "one", "the")
    describes = parse.words[place.series.conjuncts[0][0]] in openers
    return is_plural or not (describes or place.modifiers)


def describes_one_thing(place: Place) -> bool:
    """*a black and white film*; *a search and rescue team*; *Al and Bo's house*"""
    parse, series = place.parse, place.series
    ends = [end - 1 for _, end in series.conjuncts]
    if "POS" in (parse.tag(series.end), parse.tags[ends[-1]]) and parse.tags[ends[0]] != "POS":
        return parse.tags[ends[0]] != "PRP$"
    if not (place.heads and parse.tags[place.heads[-1].end - 1] == "NN" and place.modifiers):
        return False
    if all(parse.words[at] in cues.COLOURS for at in ends):
        return True
    return place.modifiers[-1].text in ("a", "an") and all(parse.tags[at] in NOUNS for at in ends)


def is_a_bargain(place: Place) -> bool:
    """An order and a statement make a condition: *Move and I shoot*."""
    parse, conjuncts = place.parse, place.series.conjuncts
    if not place.series.of_sentences or place.series.joiners != {"and"}:
        return False
    is_order = parse.tag(parse.past_adverbs(conjuncts[0][0])) == "VB"
    start, end = conjuncts[-1]
    is_statement = parse.tags[start] not in VERBS and not FINITE.isdisjoint(parse.tags[start:end])
    return is_order and is_statement and parse.tag(parse.past_adverbs(start)) != "VB"


def is_collective(place: Place) -> bool:
    """*both* says that the series is not, unless it is to be shared or added up."""
    if (
        place.parse.words[place.series.start] == "both"
        and place.series.start < place.series.conjuncts[0][0]
    ):
        return is_governed_as_a_group(place) or acts_as_a_group(place)
    tests = (
        is_governed_as_a_group,
        is_compared,
        acts_as_a_group,
        shares_a_total,
        is_a_full_account,
        describes_one_thing,
        is_a_bargain,
    )
    return any(test(place) for test in tests)
