"""How each series of a sentence is read."""

from collections.abc import Mapping

from coord_rank.lists.meanings import (
    ALTERNATIVES,
    ASSERTED,
    DEPENDENT,
    EACH,
    EXCLUDED,
    NAME,
    RESPECTIVELY,
    TOGETHER,
)
from coord_rank.rewriting.dependence import cannot_be_cut, is_dependent, is_illustrated
from coord_rank.rewriting.groups import is_collective
from coord_rank.rewriting.names import is_name
from coord_rank.rewriting.negation import denies_jointly, frees_a_conjunct, ruled_out
from coord_rank.rewriting.pairing import Pairing
from coord_rank.rewriting.place import Place
from coord_rank.rewriting.scope import is_conditional, is_denied, narrows_a_noun, negations
from coord_rank.rewriting.series import Series


def _own_reading(place: Place) -> str:
    parse, series = place.parse, place.series
    if is_name(place) or parse.numerals.are_one(series.conjuncts):
        return NAME
    if ruled_out(parse, series):
        return EXCLUDED
    if not series.joiners.isdisjoint({"or", "and/or"}):
        if not is_denied(place) or is_conditional(place) or narrows_a_noun(place):
            return ALTERNATIVES
    elif negations(place) or is_conditional(place) or narrows_a_noun(place) or is_collective(place):
        return TOGETHER
    if frees_a_conjunct(parse, series) or denies_jointly(parse, series):
        return TOGETHER
    return DEPENDENT if cannot_be_cut(place) or is_dependent(place) else EACH


def readings_of(places: Mapping[Series, Place], paired: list[Pairing]) -> dict[Series, str]:
    """`places` are in order, outer before inner."""
    readings: dict[Series, str] = {}
    illustrated = None
    for series, place in places.items():
        if any(series in pairing.paired for pairing in paired):
            reading = RESPECTIVELY
        else:
            reading = _own_reading(place)
        held = series.outer is not None and readings[series.outer] not in ASSERTED
        illustrates = illustrated is not None and illustrated.start < series.start < illustrated.end
        out_of_step = reading == EACH and any(series in pairing.unpaired for pairing in paired)
        if reading in ASSERTED and (held or out_of_step or (illustrates and reading == EACH)):
            reading = DEPENDENT
        if is_illustrated(place):
            illustrated = next(unit for unit in place.following if unit.text not in ",--:")
        readings[series] = reading
    return readings
