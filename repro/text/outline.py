"""A list whose items are sentences of their own, with the block that introduces it.

    You need all of the following:      following=3
    1. a ticket                         following=2  label="1."
    2. A visa. It costs $20.            following=1  label="2."
                                        following=0  opens_block=False

Each sentence says how many more belong to its outline, so that a batch can be made to hold them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from repro.errors import InputError
from repro.text.itemized import COORDINATOR, LABEL, is_first

S = TypeVar("S")

MAX_SENTENCES = 1000  # a longer outline is not held in memory, and so is none

_OPENING = re.compile(
    rf"(?:\s*[\r\n])?(?P<indent>[ \t]*)(?:(?:{COORDINATOR}\s+)?(?P<label>{LABEL})\s)?"
)
_JOINING = re.compile(rf"\s*{COORDINATOR}[,:]?\s*")


class Position(NamedTuple):
    """Where a sentence stands in an outline. `label` and `indent` are those of its block."""

    following: int
    opens_block: bool = True
    label: str = ""
    indent: int = 0


@dataclass(frozen=True)
class Block(Generic[S]):
    """A paragraph, a heading or an item. One that `joins` is a coordinator between two items."""

    sentences: Sequence[S]
    label: str
    indent: int
    joins: bool


def block_of(text: str, sentences: Sequence[S]) -> Block[S]:
    """`text` is the block's, with its indentation and its label."""
    opening = _OPENING.match(text)
    assert opening
    indent = len(opening["indent"].expandtabs(4))
    return Block(sentences, opening["label"] or "", indent, bool(_JOINING.fullmatch(text)))


class _Held(Generic[S]):
    """The blocks of the outline that is being read.

    A paragraph after an item is set `aside`, since it belongs to the list if the numbering goes on.
    """

    def __init__(self) -> None:
        self.blocks: list[Block[S]] = []
        self.aside: list[Block[S]] = []
        self.margin: int | None = None  # the indent of the first item
        self.sentences = 0

    def _add(self, block: Block[S]) -> None:
        self.blocks.append(block)
        self.sentences += len(block.sentences)
        if block.label and self.margin is None:
            self.margin = block.indent

    def release(self, is_whole: bool = True) -> Iterator[tuple[S, Position | None]]:
        blocks, following = self.blocks, self.sentences
        is_outline = is_whole and self.margin is not None and len(blocks) > 1
        self.blocks, self.margin, self.sentences = [], None, 0
        for block in blocks:
            for number, sentence in enumerate(block.sentences):
                following -= 1
                label = "" if number else block.label
                position = Position(following, not number, label, block.indent)
                yield sentence, position if is_outline else None

    def take(self, block: Block[S]) -> Iterator[tuple[S, Position | None]]:
        if self.aside:
            if not block.label or is_first(block.label):
                yield from self.release()
            self._add(self.aside.pop())
        if block.label or (self.margin is not None and (block.joins or block.indent > self.margin)):
            self._add(block)
        elif self.margin is not None:
            self.aside.append(block)
        else:
            yield from self.release()
            self._add(block)
        if self.sentences > MAX_SENTENCES:
            yield from self.release(is_whole=False)

    def finish(self, is_whole: bool) -> Iterator[tuple[S, Position | None]]:
        yield from self.release(is_whole)
        yield from ((sentence, None) for block in self.aside for sentence in block.sentences)


def outlined(blocks: Iterable[Block[S]]) -> Iterator[tuple[S, Position | None]]:
    """Each sentence with its position, if it is in an outline. If `blocks` fails midway, what was
    read before the fault is still given out."""
    held: _Held[S] = _Held()
    try:
        for block in blocks:
            if block.sentences:
                yield from held.take(block)
    except (InputError, OSError):
        yield from held.finish(is_whole=False)
        raise
    yield from held.finish(is_whole=True)
