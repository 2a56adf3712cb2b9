"""Which series a *respectively* puts in step."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from coord_rank.rewriting.dependence import cannot_be_cut
from coord_rank.rewriting.names import is_name
from coord_rank.rewriting.parse import Parse
from coord_rank.rewriting.place import Place
from coord_rank.rewriting.series import Series


class Pairing(NamedTuple):
    """The series that the *respectively* at `word` puts in step, and the others in its reach."""

    word: int
    paired: list[Series]
    unpaired: list[Series]


def _is_bound(place: Place) -> bool:
    return is_name(place) or any(unit.text == "between" for unit in place.governors[:1])


def _are_parted(one: Series, other: Series, outer: Sequence[Series]) -> bool:
    """Whether they lie in different conjuncts of an outer series."""
    homes = ((series.conjunct_with(one.span), series.conjunct_with(other.span)) for series in outer)
    return any(first and first != second for first, second in homes)


def _nearest(at: int, found: Sequence[Series]) -> Series:
    """Of several that end together, the outermost that is not a series of verbs or clauses."""
    return min(
        found, key=lambda s: (at - s.end if s.end <= at else s.start - at - 0.5, s.of_predicates)
    )


def _pairing(at: int, places: Mapping[Series, Place]) -> Pairing:
    """The series nearest the word is paired with the others of its length that share its clause.

    Those beyond both of them, and names, are taken only if there is nothing else.
    """
    beside = [series for series in places if not series.start <= at < series.end]
    if not beside:
        return Pairing(at, [], [])
    nearest = _nearest(at, beside)
    holders = [series for series in places if series.conjunct_with(nearest.span)]
    reach = [s for s in beside if s not in holders and not _are_parted(s, nearest, holders)]
    peers = [
        series
        for series in reach
        if len(series.conjuncts) == len(nearest.conjuncts) and not cannot_be_cut(places[series])
        if series.outer is None or series.outer in holders
    ]
    free = [s for s in peers if s is nearest or not _is_bound(places[s])]
    earlier = [s for s in free if s.start <= max(at, nearest.start)]
    paired = next((found for found in (earlier, free, peers) if len(found) > 1), [])
    paired = paired if nearest in paired else []
    return Pairing(at, paired, [series for series in reach if series not in paired])


def pairings(parse: Parse, places: Mapping[Series, Place]) -> list[Pairing]:
    return [_pairing(at, places) for at, word in enumerate(parse.words) if word == "respectively"]
