"""The lists that read `respectively`, in the groups that are split in step."""

from collections.abc import Sequence
from typing import NamedTuple

from coord_rank.lists.coordination import Span
from coord_rank.rewriting.parse import Parse, contains
from coord_rank.rewriting.tidy_list import TidyList


class Pairing(NamedTuple):
    """`words` are where the *respectively* that goes with these lists stands, if anywhere."""

    lists: list[TidyList]
    words: list[int]


def _can_meet(node: TidyList, other: Span) -> bool:
    """Whether some statement has both the whole list and these words."""
    return not node.conjunct_with(other) and all(
        contains(home, other) or not outer.conjunct_with(other) for outer, home in node.homes()
    )


def pairings(parse: Parse, respective: Sequence[TidyList]) -> list[Pairing]:
    """Partners have as many conjuncts as each other. A list that has none is in no pairing."""
    groups: dict[tuple[int, Span | None], list[TidyList]] = {}
    for node in respective:
        home = next((home for outer, home in node.homes() if outer in respective), None)
        groups.setdefault((len(node.conjuncts), home), []).append(node)
    found = []
    for group in groups.values():
        lists = [a for a in group if any(a is not b and _can_meet(a, b.span) for b in group)]
        found += [Pairing(lists, [])] if lists else []
    for at in (at for at, word in enumerate(parse.words) if word == "respectively"):
        distances = {n: abs(at - n.end) for n in respective if _can_meet(n, (at, at + 1))}
        nearest = min(distances, key=distances.__getitem__, default=None)
        for pairing in found:
            pairing.words.extend([at] if nearest in pairing.lists else [])
    return found


def may_be_a_partner(parse: Parse, node: TidyList, found: Sequence[Pairing]) -> bool:
    """Whether a *respectively* that no pairing accounts for could mean this list."""
    claimed = {at for pairing in found for at in pairing.words}
    return any(
        word == "respectively" and at not in claimed and _can_meet(node, (at, at + 1))
        for at, word in enumerate(parse.words)
    )
