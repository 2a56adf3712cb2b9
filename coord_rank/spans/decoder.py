"""The best set of coordinations in which any two nest, chain or are disjoint."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from coord_rank.lists.coordination import Coordination, Span
from coord_rank.lists.joiners import SEPARATORS, can_close
from coord_rank.spans.chains import lists_of_chains
from coord_rank.spans.pairs import Pair
from coord_rank.spans.sites import Site

_PATIENCE = 20_000  # steps of search in a sentence
_LARGEST_GROUP = 100  # coordinators that are searched together


class Option(NamedTuple):
    """A coordinator's pair, with none or more earlier conjuncts, and their summed log odds.

    `start_score` is the chance that the list has just these earlier conjuncts.
    """

    conjuncts: tuple[Span, ...]
    odds: float
    pair: Pair
    start_score: float = 1.0


class _Run(NamedTuple):
    """Conjuncts that lead up to another over separators."""

    odds: float = 0.0
    conjuncts: tuple[Span, ...] = ()
    probability: float = 1.0


class Separators:
    """What the separators of a sentence join, by their positions."""

    def __init__(self, pairs: Mapping[int, Sequence[Pair]]) -> None:
        self._best: dict[Span, _Run] = {}  # that leads up to each conjunct
        self._preceded: defaultdict[Span, float] = defaultdict(float)  # the chance that any does
        for position in sorted(pairs):
            for left, right, odds, probability, _ in pairs[position]:
                before = max(self._best.get(left, _Run()), _Run())
                run = _Run(
                    before.odds + odds, (*before.conjuncts, left), before.probability * probability
                )
                if right not in self._best or run.odds > self._best[right].odds:
                    self._best[right] = run
                self._preceded[right] += probability

    def _option(self, run: _Run, pair: Pair) -> Option:
        conjuncts = *run.conjuncts, pair.left, pair.right
        starts_there = max(1 - self._preceded.get(conjuncts[0], 0.0), 0.0)
        return Option(conjuncts, run.odds + pair.odds, pair, run.probability * starts_there)

    def options(self, pairs: Sequence[Pair]) -> list[Option]:
        """Each pair alone, and with the run before it that is liked best, best first."""
        found = []
        for pair in pairs:
            found.append(self._option(_Run(), pair))
            if (run := self._best.get(pair.left, _Run())).odds > 0:
                found.append(self._option(run, pair))
        return sorted((option for option in found if option.odds > 0), key=lambda o: -o.odds)


def compatible(first: Sequence[Span], second: Sequence[Span]) -> bool:
    """For the conjuncts of an earlier and of a later coordinator."""

    def within(inner: Sequence[Span], outer: Sequence[Span]) -> bool:
        return any(start <= inner[0][0] and inner[-1][1] <= end for start, end in outer)

    chained = first[-1] == second[0] and len(second) == 2
    return first[-1][1] <= second[0][0] or chained or within(first, second) or within(second, first)


class _Search:
    """Branch and bound over a few coordinators at a time, in `_PATIENCE` steps in all."""

    def __init__(self) -> None:
        self.steps = 0

    def best(self, choices: Sequence[Sequence[Option]]) -> list[Option | None]:
        most = (found[0].odds if found else 0.0 for found in reversed(choices))
        hopes = [0.0, *accumulate(most)][::-1]
        best: list[Option | None] = []
        best_total = -1.0

        def search(chosen: list[Option | None], total: float) -> None:
            nonlocal best, best_total
            if len(chosen) == len(choices):
                best, best_total = chosen, total
                return
            for option in (*choices[len(chosen)], None):
                reached = total + (option.odds if option else 0.0)
                is_hopeless = reached + hopes[len(chosen) + 1] <= best_total
                if is_hopeless or (best and self.steps > _PATIENCE):
                    return
                self.steps += 1
                if not option or _fits(option, chosen):
                    search([*chosen, option], reached)

        search([], 0.0)
        return best


def _fits(option: Option, earlier: Sequence[Option | None]) -> bool:
    return all(compatible(other.conjuncts, option.conjuncts) for other in earlier if other)


def _in_conflict(group: Collection[int], chosen: Sequence[Option | None]) -> set[int]:
    """The other coordinators whose options do not go with those of the group."""
    taken = [(at, option.conjuncts) for at, option in enumerate(chosen) if option]
    own = [(at, conjuncts) for at, conjuncts in taken if at in group]
    return {
        at
        for at, theirs in taken
        if at not in group
        for member, ours in own
        if not (compatible(ours, theirs) if member < at else compatible(theirs, ours))
    }


def decode(choices: Sequence[Sequence[Option]]) -> list[Option | None]:
    """One option or NONE for each coordinator. Options come best first.

    Coordinators are solved apart until their answers conflict, and then together. That is exact,
    until a group grows too large or patience runs out; a newcomer then takes its best that fits.
    """
    search = _Search()
    chosen: list[Option | None] = []
    groups: list[set[int]] = []  # that each coordinator was solved in
    for number, options in enumerate(choices):
        group, trial = {number}, [*chosen, options[0] if options else None]
        while conflicting := _in_conflict(group, trial):
            group = group.union(*(groups[at] for at in conflicting))
            if search.steps > _PATIENCE or len(group) > _LARGEST_GROUP:
                fitting = (option for option in options if _fits(option, chosen))
                group, trial = {number}, [*chosen, next(fitting, None)]
                break
            members = sorted(group)
            for at, option in zip(members, search.best([choices[at] for at in members])):
                trial[at] = option
        chosen, groups = trial, [*groups, group]
        for at in group:
            groups[at] = group
    return chosen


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
    options = Separators(commas).options
    choices = [
        [o for o in options(found) if can_close(site.kind, len(o.conjuncts), o.pair.type)]
        for site, found, _ in heads
    ]
    chosen = [
        Coordination(
            site.start,
            option.conjuncts,
            option.pair.type,
            option.pair.probability * chance,
            site.end - site.start,
            option.start_score,
        )
        for (site, _, chance), option in zip(heads, decode(choices))
        if option
    ]
    kinds = {site.start: site.kind for site in sites}
    lists = lists_of_chains(chosen, kinds, {site.start: found for site, found, _ in heads})
    return [c for c in lists if kinds[c.coordinator] not in SEPARATORS or not _is_followed_up(c)]
