"""The transitions that keep given lists of conjuncts in the tree. This is ours, not the paper's.

A tree keeps a list if each conjunct is a subtree, and each but the first is attached as `conj` to
its partner: the first conjunct, or the one before, as the treebank has it. Words outside a
conjunct, such as shared modifiers and punctuation, may hang from its head and from no other word.

For lists that nest, the rules here leave open exactly the moves from which such a tree can still be
reached, so a greedy parser never comes to a dead end.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bist_conj.transitions import NOTHING, Configuration

Conjuncts = Sequence[range]  # one list's, in order, each as its words


def _whole(conjuncts: Conjuncts) -> range:
    return range(conjuncts[0].start, conjuncts[-1].stop)


def _within(inner: range, outer: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop


def _clear_of(conjuncts: Conjuncts, other: Conjuncts) -> bool:
    """Whether a list lies inside one conjunct of the other, or touches none."""
    whole = _whole(conjuncts)
    return all(
        _within(whole, span) or span.stop <= whole.start or whole.stop <= span.start
        for span in other
    )


def nest(first: Conjuncts, second: Conjuncts) -> bool:
    """Whether two lists can be phrases of one tree."""
    return _clear_of(first, second) or _clear_of(second, first)


class _Conjunct(NamedTuple):
    """Its head may leave the stack once the buffer starts at `complete_at`, when no conjunct is
    left that depends on it. `last_head` is the last of its words that could be its head."""

    words: range
    partner: range | None
    complete_at: int
    last_head: int


def _last_head(words: range, lists: Sequence[Conjuncts]) -> int:
    """All of an inner list after its first conjunct hangs from that conjunct."""
    tails = [
        range(inner[0].stop, inner[-1].stop) for inner in lists if _within(_whole(inner), words)
    ]
    return next(word for word in reversed(words) if not any(word in tail for tail in tails))


def _conjuncts(lists: Sequence[Conjuncts], chained: bool) -> Iterator[_Conjunct]:
    for spans in lists:
        first, end = spans[0], spans[-1].stop
        yield _Conjunct(first, None, end, _last_head(first, lists))
        for previous, words in pairwise(spans):
            partner, complete_at = (previous, end) if chained else (first, words.stop)
            yield _Conjunct(words, partner, complete_at, _last_head(words, lists))


class Constraints:
    """For lists of which every two `nest`. If `chained`, a conjunct's partner is the one before."""

    def __init__(self, length: int, lists: Sequence[Conjuncts], chained: bool) -> None:
        self._around: list[list[_Conjunct]] = [[] for _ in range(length + 1)]
        for conjunct in _conjuncts(lists, chained):
            for word in conjunct.words:
                self._around[word].append(conjunct)

    def moves(self, state: Configuration) -> tuple[bool, bool, bool]:
        """Those of SHIFT, LEFT and RIGHT that are legal and keep the lists."""
        shift, left, right = state.legal()
        return (
            shift and not self._buries_a_conjunct(state) and self._can_reach_partners(state),
            left and self._can_attach(state, state.front),
            right and self._can_attach(state, state.stack[-2]),
        )

    def joins(self, state: Configuration) -> bool:
        """Whether RIGHT would attach a conjunct to its partner, and so must be labelled `conj`."""
        *_, s1, s0 = NOTHING, NOTHING, *state.stack[-2:]
        return any(c.partner and s1 in c.partner for c in self._around[s0])

    def _can_attach(self, state: Configuration, head: int) -> bool:
        *_, s1, s0 = NOTHING, *state.stack[-2:]
        for words, partner, complete_at, _ in self._around[s0]:
            if head in words:  # then s0 is not the conjunct's head, and can have nothing outside it
                fits = state.descendants[s0][0] in words
            else:
                is_complete = state.front >= complete_at and s1 not in words
                fits = is_complete and (partner is None or head in partner)
            if not fits:
                return False
        return True

    def _buries_a_conjunct(self, state: Configuration) -> bool:
        """Whether the buffer has passed a conjunct that is not yet one subtree."""
        *_, s1, s0 = NOTHING, NOTHING, *state.stack[-2:]
        return any(s1 in c.words and state.front not in c.words for c in self._around[s0])

    def _can_reach_partners(self, state: Configuration) -> bool:
        """A conjunct's head must be shifted right on top of its partner's. While other words lie
        between them, b0 may be shifted only if a later word can head the conjunct and take them.
        That word lies beyond any conjunct that b0 already heads, by having a word from outside."""
        b0, around = state.front, self._around[state.front]
        leftmost = state.descendants[b0][0]
        beyond = max((c.words.stop for c in around if leftmost not in c.words), default=b0 + 1)
        return all(
            state.stack[bisect_left(state.stack, words.start) - 1] in partner or last_head >= beyond
            for words, partner, _, last_head in around
            if partner
        )
