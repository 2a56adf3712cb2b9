"""The best set of coordinations in which any two nest, chain or are disjoint."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from coord_rank.lists.coordination import Coordination, Span, join_chains
from coord_rank.lists.joiners import SEPARATORS, can_close
from coord_rank.spans.pairs import Pair
from coord_rank.spans.sites import Site

_PATIENCE = 20_000  # steps of search, after which the best set found so far is returned


class Option(NamedTuple):
    """A coordinator's pair, with none or more earlier conjuncts, and their summed log odds."""

    conjuncts: tuple[Span, ...]
    odds: float
    pair: Pair


def options(pairs: Sequence[Pair], commas: Mapping[int, Sequence[Pair]]) -> list[Option]:
    """Each pair alone, and with the list that the commas before it like best, best first."""
    lists: dict[Span, tuple[float, tuple[Span, ...]]] = {}  # a conjunct's best forerunners
    for position in sorted(commas):
        for left, right, odds, *_ in commas[position]:
            gain, before = max(lists.get(left, (0.0, ())), (0.0, ()))
            if right not in lists or odds + gain > lists[right][0]:
                lists[right] = odds + gain, (*before, left)
    found = []
    for pair in pairs:
        found.append(Option((pair.left, pair.right), pair.odds, pair))
        gain, before = lists.get(pair.left, (0.0, ()))
        if gain > 0:
            found.append(Option((*before, pair.left, pair.right), pair.odds + gain, pair))
    return sorted((option for option in found if option.odds > 0), key=lambda option: -option.odds)


def compatible(first: Sequence[Span], second: Sequence[Span]) -> bool:
    """For the conjuncts of an earlier and of a later coordinator."""

    def within(inner: Sequence[Span], outer: Sequence[Span]) -> bool:
        return any(start <= inner[0][0] and inner[-1][1] <= end for start, end in outer)

    chained = first[-1] == second[0] and len(second) == 2
    return first[-1][1] <= second[0][0] or chained or within(first, second) or within(second, first)


def decode(choices: Sequence[Sequence[Option]]) -> list[Option | None]:
    """One option or NONE for each coordinator, by branch and bound. Options come best first."""
    hopes = [0.0, *accumulate(found[0].odds if found else 0.0 for found in reversed(choices))][::-1]
    best: list[Option | None] = []
    best_total, steps = -1.0, 0

    def search(chosen: list[Option | None], total: float) -> None:
        nonlocal best, best_total, steps
        if len(chosen) == len(choices):
            best, best_total = chosen, total
            return
        for option in (*choices[len(chosen)], None):
            reached = total + (option.odds if option else 0.0)
            if reached + hopes[len(chosen) + 1] <= best_total or (best and steps > _PATIENCE):
                return
            steps += 1
            if not option or all(compatible(c.conjuncts, option.conjuncts) for c in chosen if c):
                search([*chosen, option], reached)

    search([], 0.0)
    return best


def _is_followed_up(coordination: Coordination) -> bool:
    """Whether its list goes on past the coordinator's right conjunct."""
    return coordination.inner[1] != coordination.conjuncts[-1]


def coordinations(
    sites: Sequence[Site],
    pairs: Sequence[Sequence[Pair]],
    closing: Sequence[float],
    joiners: Collection[str],
) -> list[Coordination]:
    """One sentence's answer. `pairs` and `closing` are by site, as in `Scores`.

    A separator is a coordinator if it closes its list.
    """
    commas, heads = {}, []
    for site, found, chance in zip(sites, pairs, closing):
        if site.kind not in SEPARATORS:
            heads.append((site, found, 1.0))
        elif site.kind in joiners and chance > 0.5:
            heads.append((site, found, chance))
        else:
            commas[site.start] = found
    choices = [
        [o for o in options(found, commas) if can_close(site.kind, len(o.conjuncts), o.pair.type)]
        for site, found, _ in heads
    ]
    chosen = [
        Coordination(
            site.start,
            option.conjuncts,
            option.pair.type,
            option.pair.probability * chance,
            site.end - site.start,
        )
        for (site, _, chance), option in zip(heads, decode(choices))
        if option
    ]
    separators = {site.start for site in sites if site.kind in SEPARATORS}
    joined = join_chains(chosen)
    return [c for c in joined if c.coordinator not in separators or not _is_followed_up(c)]
