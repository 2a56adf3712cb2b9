"""Series that are one expression: names, citations, numbers and idioms."""

import re

from coord_rank.lists.coordination import Span
from coord_rank.rewriting import cues
from coord_rank.rewriting.parse import Parse
from coord_rank.rewriting.place import Place

_YEAR = re.compile(r"(1[89]|20)\d\d[a-z]?")
_LINKS = ("of", "for", "on")


def _is_capitalised(parse: Parse, at: int) -> bool:
    """A sentence's first word counts only if it is tagged as a name."""
    if not parse.word(at)[:1].isalpha() or not parse.tokens[at][0].isupper():
        return False
    return parse.tags[at].startswith("NNP") or (at > 0 and parse.tokens[at][1:].islower())


def is_proper_name(place: Place) -> bool:
    """The capitals run on past the conjuncts, or they share what only one name would."""
    parse, series = place.parse, place.series
    start, end = series.conjuncts[0][0], series.end
    edges = [at for first, last in series.conjuncts for at in (first, last - 1)]
    if not all(parse.tokens[at][0].isupper() for at in edges) or start != series.start:
        return False
    if "&" in series.joiners or any(map(_YEAR.fullmatch, parse.words[end : end + 2])):
        return len(series.conjuncts) == 2
    if any(parse.tokens[at].isupper() or not parse.tokens[at][-1].isalpha() for at in edges):
        return False  # symbols, as in "Annexes A and B"
    before = parse.word(start - 1)
    return (
        (bool(place.heads) and _is_capitalised(parse, end))
        or (bool(place.modifiers) and _is_capitalised(parse, start - 1))
        or (before in _LINKS and _is_capitalised(parse, start - 2))
        or (before == "the" and not place.heads and len(series.conjuncts) == 2)
        or (before == '"' and '"' in parse.words[end : end + 2])
    )


def _is_abbreviated(place: Place) -> bool:
    """*spinal and bulbar atrophy (SBA)*"""
    parse, end = place.parse, place.noun_phrase[1]
    if parse.word(end) != "(" or not parse.word(end + 1) or not parse.tokens[end + 1].isupper():
        return False
    initials = ".*".join(re.escape(parse.words[start][0]) for start, _ in place.series.conjuncts)
    return bool(re.search(initials, parse.words[end + 1]))


def is_idiom(place: Place) -> bool:
    """*more and more*, *3.9 and below*, *back and forth*"""
    parse, series = place.parse, place.series
    texts = [parse.unit(*conjunct).text for conjunct in series.conjuncts]
    (_, end), (start, _) = series.conjuncts[-2:]
    return (
        _is_repeated(place, texts)
        or texts[0] == "whether"
        or (texts[-1] in cues.OPEN_ENDS and not _are_opposites(place, texts))
        or (len(texts) == 2 and f"{parse.words[end - 1]} {parse.words[start]}" in cues.PAIRS)
        or (texts[-1] in cues.ASSOCIATES and parse.tokens[end - 1][0].isupper())
        or _is_one_quantity(place)
        or _is_abbreviated(place)
    )


def _is_one_quantity(place: Place) -> bool:
    """*two hundred and six*; *a year and two days*, but not *one year and two years*."""
    parse, ((_, end), (start, stop)) = place.parse, place.series.conjuncts[-2:]
    larger, smaller = parse.words[end - 1], parse.words[stop - 1]
    is_number = parse.tags[start] == "CD" and stop - start <= 2 and end + 1 == start
    return is_number and larger[:3] != smaller[:3] and bool(cues.MEASURES.fullmatch(larger))


def _is_repeated(place: Place, texts: list[str]) -> bool:
    """In the user's own characters too, since one word stands in for all inline code."""
    if len(set(texts)) == len(texts):
        return False
    spellings = place.parse.view.spellings
    return len({" ".join(spellings[a:b]).lower() for a, b in place.series.conjuncts}) < len(texts)


def _are_opposites(place: Place, texts: list[str]) -> bool:
    """In *upper and lower limbs* and *above and below it*, the last word is no open end."""
    tags = {place.parse.tags[start][:2] for start, _ in place.series.conjuncts}
    return " " not in "".join(texts) and tags in ({"JJ"}, {"IN"}, {"RB"})


def is_name(place: Place) -> bool:
    return is_idiom(place) or is_proper_name(place)


def name_extent(place: Place) -> Span:
    """The whole of the name: its noun phrase, and the *Department of* before it."""
    start, end = place.noun_phrase
    if _is_capitalised(place.parse, start - 2) and place.parse.word(start - 1) in _LINKS:
        start = place.parse.widest_before(start - 1).start
    return start, end
