"""The dynamic oracle for arc-hybrid (Goldberg & Nivre 2013), for trees with one root."""

from collections.abc import Sequence

from bist_conj.transitions import Configuration


class Oracle:
    def __init__(self, heads: Sequence[int]) -> None:
        self.heads = heads
        self.modifiers: list[list[int]] = [[] for _ in range(len(heads) + 1)]
        for word, head in enumerate(heads):
            self.modifiers[head].append(word)

    def costs(self, state: Configuration) -> tuple[int | None, int | None, int | None]:
        """The gold arcs that SHIFT, LEFT and RIGHT each put out of reach; None if illegal.

        The root's arc is within reach only from the bottom of the stack, or from the buffer.
        """
        stack, front, root = state.stack, state.front, state.root
        can_shift, can_left, can_right = state.legal()
        shift = left = right = None
        if can_shift:
            head = self.heads[front]
            shift = sum(word in stack for word in self.modifiers[front])
            shift += bool(stack) if head == root else head in stack[:-1]
        if stack:
            head = self.heads[stack[-1]]
            orphans = sum(word >= front for word in self.modifiers[stack[-1]])
            in_buffer = len(stack) == 1 if head == root else head >= front
            if can_left:
                left = orphans + (head != front and (in_buffer or [head] == stack[-2:-1]))
            if can_right:
                right = orphans + in_buffer
        return shift, left, right
