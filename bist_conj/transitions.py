"""The arc-hybrid system (Kuhlmann et al. 2011), with the root at the end of the buffer.

Words are numbered from 0, and the root of an n-word sentence is n.
"""

from collections.abc import Sequence

SHIFT, LEFT, RIGHT = 0, 1, 2
NOTHING = -1


class Configuration:
    def __init__(self, length: int) -> None:
        self.root = length
        self.stack: list[int] = []
        self.front = 0  # the buffer is front, front + 1, ..., root
        self.heads = [NOTHING] * length
        # [leftmost, rightmost]. A word with no modifier on a side is its own outermost descendant.
        self.descendants = [[word, word] for word in range(length + 1)]

    @property
    def finished(self) -> bool:
        return self.front == self.root and not self.stack

    def legal(self) -> tuple[bool, bool, bool]:
        """For SHIFT, LEFT and RIGHT. Only the last word left may take the root, so there is one."""
        depth, more = len(self.stack), self.front < self.root
        return more, depth > 0 if more else depth == 1, depth > 1

    def apply(self, move: int) -> None:
        if move == SHIFT:
            self.stack.append(self.front)
            self.front += 1
            return
        word = self.stack.pop()
        head, side = (self.front, 0) if move == LEFT else (self.stack[-1], 1)
        self.heads[word] = head
        self.descendants[head][side] = self.descendants[word][side]


def from_conll_heads(heads: Sequence[int]) -> list[int]:
    return [head - 1 if head else len(heads) for head in heads]


def to_conll_heads(heads: Sequence[int]) -> list[int]:
    return [0 if head == len(heads) else head + 1 for head in heads]


def is_derivable(heads: Sequence[int]) -> bool:
    """Whether a tree is projective and has one root."""
    state = Configuration(len(heads))
    waiting = [0] * (len(heads) + 1)
    for head in heads:
        waiting[head] += 1
    while not state.finished:
        shift, left, right = state.legal()
        done = bool(state.stack) and not waiting[state.stack[-1]]
        head = heads[state.stack[-1]] if done else NOTHING
        if (left and head == state.front) or (right and head == state.stack[-2]):
            waiting[head] -= 1
            state.apply(LEFT if head == state.front else RIGHT)
        elif shift:
            state.apply(SHIFT)
        else:
            return False
    return True
