"""Pairs that share a conjunct become one list if their joiners are alike, and else two, one inside
a conjunct of the other:

    fever and cough and rash    [fever] and [cough] and [rash]
    fever and cough or rash     [[fever] and [cough]] or [rash]
                                [fever] and [[cough] or [rash]]
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from coord_rank.lists.coordination import Coordination, Span
from coord_rank.lists.joiners import SEPARATORS
from coord_rank.spans.pairs import Pair

_UNSEEN = 1e-4  # the probability of a pair that the scorer did not propose


@dataclass
class _List:
    links: list[Coordination]
    conjuncts: list[Span]


class _Chain:
    """`spine` holds the lists that are still open at the right edge, outermost first."""

    def __init__(
        self, first: Coordination, kinds: Mapping[int, str], pairs: Mapping[int, Sequence[Pair]]
    ) -> None:
        self.kinds, self.pairs = kinds, pairs
        self.lists = [_List([first], list(first.conjuncts))]
        self.spine = self.lists.copy()

    @property
    def last_conjunct(self) -> Span:
        return self.spine[-1].conjuncts[-1]

    def _chance(self, link: Coordination, left: Span, right: Span) -> float:
        proposed = (p for p in self.pairs[link.coordinator] if (p.left, p.right) == (left, right))
        return _UNSEEN + sum(pair.probability for pair in proposed)

    def _depths(self, link: Coordination) -> list[float]:
        """For each depth in the spine, the chance that the scorer gave to this link's standing
        there: it takes the open list at that depth for its left conjunct, or at the end none."""
        end, (right_start, right_end) = self.last_conjunct[1], link.conjuncts[-1]
        taking = [
            self._chance(link, (open_list.conjuncts[0][0], end), (right_start, right_end))
            for open_list in self.spine
        ]
        *_, before, last = self.spine[-1].conjuncts
        return [*taking, self._chance(self.spine[-1].links[-1], before, (last[0], right_end))]

    def add(self, link: Coordination) -> None:
        kind, depth = self.kinds[link.coordinator], len(self.spine)
        if not self._goes_on(kind):
            chances = self._depths(link)
            depth = chances.index(max(chances))
            link = replace(link, score=link.score * chances[depth] / sum(chances))
        left = self.last_conjunct
        if depth < len(self.spine):
            left = self.spine[depth].conjuncts[0][0], left[1]
        del self.spine[depth:]
        if self.spine and self._goes_on(kind):
            self.spine[-1].links.append(link)
            self.spine[-1].conjuncts.append(link.conjuncts[-1])
        else:
            self.spine.append(_List([link], [left, link.conjuncts[-1]]))
            self.lists.append(self.spine[-1])
        for outer in self.spine[:-1]:
            outer.conjuncts[-1] = outer.conjuncts[-1][0], link.conjuncts[-1][1]

    def _goes_on(self, kind: str) -> bool:
        """Whether a joiner of this kind continues the innermost list. A separator that seemed to
        close it was then only leading up to the joiner."""
        return self.kinds[self.spine[-1].links[-1].coordinator] in (kind, *SEPARATORS)


def lists_of_chains(
    found: Sequence[Coordination], kinds: Mapping[int, str], pairs: Mapping[int, Sequence[Pair]]
) -> list[Coordination]:
    """`found` is in order. `kinds` and `pairs` are by the position of each one's coordinator."""
    chains: list[_Chain] = []
    ending_with: dict[Span, _Chain] = {}
    for link in found:
        if chain := ending_with.pop(link.inner[0], None):
            chain.add(link)
        else:
            chains.append(chain := _Chain(link, kinds, pairs))
        ending_with[chain.last_conjunct] = chain
    lists = (each for chain in chains for each in chain.lists)
    joined = [replace(c, conjuncts=tuple(each.conjuncts)) for each in lists for c in each.links]
    return sorted(joined, key=lambda coordination: coordination.coordinator)
