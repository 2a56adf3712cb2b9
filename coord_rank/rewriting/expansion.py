"""Which conjuncts lie in a span that a user gives."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from coord_rank.lists.coordination import Coordination, Span, join_chains
from coord_rank.rewriting.parse import (
    ADJECTIVES,
    NOUNS,
    PREPOSITIONS,
    Parse,
    contains,
)

Pair = tuple[Span, Span]
JOINING_WORDS = frozenset({"and", "or", "and/or", "nor", "&"})
# A recogniser that marks one span has seen one thing, so its conjuncts likely share some words.
SHARING_ODDS = 25.0
GUESSED = 0.001  # the weight of the two neighbouring words, where the model has not proposed them


def _clipped(pair: Coordination, span: Span) -> Pair:
    (start, end), (first, last) = pair.inner
    return (max(start, span[0]), end), (first, min(last, span[1]))


def _odds(parse: Parse, pair: Pair, span: Span) -> float:
    """How much likelier the span makes this pair of conjuncts."""
    (start, end), (first, last) = pair
    if start >= end or first >= last:
        return 0.0
    if last < span[1]:
        return SHARING_ODDS
    lacks_noun = parse.tags[end - 1] in ADJECTIVES or parse.words[end - 1].endswith("-")
    if lacks_noun and last - first > 1 and parse.tags[last - 1] in NOUNS:
        return 0.0  # "renal" is not joined to "hepatic failure"
    return 1.0 if start == span[0] or parse.words[start - 1] == "," else SHARING_ODDS


def _best_pair(parse: Parse, at: int, proposed: Sequence[Coordination], span: Span) -> Coordination:
    """The model's pairs are cut to the span, and those that then coincide add up."""
    before = at - (parse.words[at - 1] == ",")
    neighbours = Coordination(at, ((before - 1, before), (at + 1, at + 2)), "NP", GUESSED)
    distinct = {pair.inner: pair for pair in (neighbours, *proposed) if pair.coordinator == at}
    weights: defaultdict[Pair, float] = defaultdict(float)
    for pair in distinct.values():
        clipped = _clipped(pair, span)
        weights[clipped] += pair.score * _odds(parse, clipped, span)
    best = max(weights, key=weights.__getitem__)
    return Coordination(at, best, "NP", weights[best] / max(sum(weights.values()), 1.0))


def _first_item(parse: Parse, words: Span, pair: Coordination, span: Span) -> Span:
    """It leaves out what the others share: *cancer of the [lung], skin or bone*, and if no head
    follows, *renal [swelling], scarring and atrophy*."""
    start, end = words
    start = max(
        (at + 1 for at in range(start, end - 1) if parse.tags[at] in PREPOSITIONS), default=start
    )
    if parse.tags[start] == "DT" != parse.tags[pair.whole[0]] and start + 1 < end:
        start += 1
    are_single = all(last - first == 1 for first, last in pair.conjuncts)
    shares_nothing = (start, pair.whole[1]) == span
    return (end - 1 if shares_nothing and are_single else start), end


def _earlier_conjuncts(parse: Parse, pair: Coordination, span: Span) -> Iterator[Span]:
    """Right to left, the items before commas."""
    start = pair.whole[0]
    while start - 1 > span[0] and parse.words[start - 1] == "," != parse.words[start - 2]:
        end = start = start - 1
        while start > span[0] and parse.words[start - 1] != ",":
            start -= 1
        yield _first_item(parse, (start, end), pair, span) if start == span[0] else (start, end)


def coordinations_in(
    parse: Parse, span: Span, found: Sequence[Coordination], alternatives: Sequence[Coordination]
) -> list[Coordination]:
    """The best conjuncts for each coordinator, given that the span is a phrase."""
    sites = [at for at in range(span[0] + 1, span[1] - 1) if parse.words[at] in JOINING_WORDS]
    links = []
    for at in sites:
        if parse.words[span[0] : at] != [","]:
            pair = _best_pair(parse, at, [*alternatives, *found], span)
            earlier = list(_earlier_conjuncts(parse, pair, span))
            links.append(replace(pair, conjuncts=(*reversed(earlier), *pair.conjuncts)))
    others = [c for c in found if c.coordinator not in sites and contains(span, c.whole)]
    return join_chains(links) + others
