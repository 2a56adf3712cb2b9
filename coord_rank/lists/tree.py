"""A sentence's coordinations as a tree of lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import prod

from coord_rank.lists.coordination import Coordination, Span


@dataclass(eq=False)
class ListNode:
    """One list. `links` are its joiners' coordinations, which share its conjuncts.

    `inner` has the lists that stand directly inside each conjunct.
    """

    links: list[Coordination]
    outer: "ListNode | None" = None
    inner: list[list["ListNode"]] = field(init=False)

    def __post_init__(self) -> None:
        self.inner = [[] for _ in self.conjuncts]

    @property
    def conjuncts(self) -> tuple[Span, ...]:
        return self.links[0].conjuncts

    @property
    def whole(self) -> Span:
        return self.links[0].whole

    @property
    def score(self) -> float:
        """The chance that all its conjuncts are right."""
        return self.links[0].start_score * prod(link.score for link in self.links)

    def conjunct_around(self, span: Span) -> int | None:
        """The number of the conjunct that holds this span."""
        holding = (start <= span[0] and span[1] <= end for start, end in self.conjuncts)
        return next((number for number, holds in enumerate(holding) if holds), None)


@dataclass(frozen=True)
class ListTree:
    """`lists` are in the sentence's order, outer before inner. Those `beside` the tree cross
    another list or mix unlike joiners, as the 2016 system's may."""

    lists: list[ListNode]
    beside: list[ListNode]

    @property
    def outermost(self) -> list[ListNode]:
        return [node for node in self.lists if node.outer is None]

    def __iter__(self) -> Iterator[ListNode]:
        return iter([*self.lists, *self.beside])


def _crossing(ordered: Sequence[ListNode]) -> set[ListNode]:
    crossing: set[ListNode] = set()
    unclosed: list[ListNode] = []
    for node in ordered:
        unclosed = [earlier for earlier in unclosed if earlier.whole[1] > node.whole[0]]
        crossed = [earlier for earlier in unclosed if earlier.conjunct_around(node.whole) is None]
        crossing.update([node, *crossed] if crossed else [])
        unclosed.append(node)
    return crossing


def _joiner(link: Coordination, words: Sequence[str]) -> str:
    return " ".join(words[slice(*link.coordinator_span)]).lower()


def tree_of(found: Sequence[Coordination], words: Sequence[str]) -> ListTree:
    """`words` are as a model sees them, so `and/or` is of one kind with `or`."""
    links: dict[tuple[Span, ...], list[Coordination]] = {}
    for link in sorted(found, key=lambda link: link.coordinator):
        links.setdefault(link.conjuncts, []).append(link)
    ordered = sorted(map(ListNode, links.values()), key=lambda n: (n.whole[0], -n.whole[1]))
    mixed = {node for node in ordered if len({_joiner(link, words) for link in node.links}) > 1}
    apart = mixed | _crossing(ordered)
    around: list[ListNode] = []
    for node in (node for node in ordered if node not in apart):
        while around and (number := around[-1].conjunct_around(node.whole)) is None:
            around.pop()
        if around and number is not None:
            node.outer = around[-1]
            node.outer.inner[number].append(node)
        around.append(node)
    return ListTree([n for n in ordered if n not in apart], [n for n in ordered if n in apart])
