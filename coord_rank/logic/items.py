"""The sentences of an outline as nested items, going by their labels and indents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from coord_rank.lists.coordination import Span
from coord_rank.logic.quantifiers import quantifier_in
from repro.text.itemized import is_first, labels_in, successors
from repro.text.outline import Position
from repro.text.sentences import Sentence
from repro.text.tokens import Range, tokens_in
from repro.text.view import View

_JOINERS = frozenset({"and", "or", "and/or", "nor", "but"})
_CLOSING = frozenset({",", ";", "."})
_PARAGRAPH = "¶"  # in a label's place


class Stretch(NamedTuple):
    """Tokens `span` of the outline's sentence of that number."""

    sentence: int
    span: Span


@dataclass
class Item:
    """A paragraph is an item without a label. `joiners` stand between its `children`."""

    label: str
    indent: int
    stretches: list[Stretch] = field(default_factory=list)
    children: list["Item"] = field(default_factory=list)
    joiners: set[str] = field(default_factory=set)


class _Start(NamedTuple):
    """An item starts at token `first`, and the one before it ends by token `cut`."""

    cut: int
    first: int
    label: str
    indent: int


def _indent_at(sentence: Sentence, gap: Range, block_indent: int) -> int:
    """A label in the middle of a line is deeper than its block."""
    _, line_end, line = sentence.view.text[slice(*gap)].replace("\r", "\n").rpartition("\n")
    return len(line.expandtabs(4)) - len(line.lstrip()) if line_end else block_indent + 1


def _after_semicolons(view: View, first: int, indent: int) -> Iterator[_Start]:
    """The items of *any of the following: A; B; C*, which is no list to a model."""
    words = view.words
    if ":" not in words or ";" not in words or view.lists:
        return
    colon = words.index(":")
    if not quantifier_in(view.text[view.ranges[first][0] : view.ranges[colon][1]]):
        return
    depth, marks = 0, [colon]
    for at, word in enumerate(words[colon:-1], colon):
        depth += (word == "(") - (word == ")")
        marks += [at] * (word == ";" and not depth)
    if marks[1:] and words.count(":") == 1:
        yield from (_Start(at + 1, at + 1, ";", indent + 1) for at in marks)


def _starts(sentence: Sentence, position: Position) -> list[_Start]:
    """A sentence may hold several items, and those of an itemized list have lost their labels."""
    view, indent = sentence.view, position.indent
    own = position.label or (_PARAGRAPH if position.opens_block else "")
    starts = [_Start(0, 0, own, indent)]
    if own != _PARAGRAPH and own and view.lists and view.lists[0][0][0] == 0:
        return starts + [_Start(first, first, own, indent) for first, _ in view.lists[0][1:]]
    for label, gap in labels_in(view.text):
        cut, first = tokens_in(view.ranges, *gap)
        if cut:
            starts.append(_Start(cut, first, label, _indent_at(sentence, gap, indent)))
        else:
            starts[0] = _Start(0, first, label, indent)
    if starts[1:]:
        return starts
    return starts + list(_after_semicolons(view, starts[0].first, indent))


def _trimmed(words: Sequence[str], start: int, end: int) -> tuple[Span, set[str]]:
    """An item without the punctuation and the joiners at its ends, and those joiners."""
    joiners: set[str] = set()
    while start < end and (words[end - 1] in _CLOSING or words[end - 1] in _JOINERS):
        joiners |= _JOINERS & {words[end - 1]}
        end -= 1
    if start < end and words[start] in _JOINERS:
        joiners.add(words[start])
        start += 1
    return (start, end), joiners


def _sibling_level(path: Sequence[Item], label: str, indent: int) -> int | None:
    """The level of the open item that this one follows, at the same indent if there is one."""

    def follows(earlier: Item) -> bool:
        repeats = label == earlier.label and indent == earlier.indent
        return repeats or label in successors(earlier.label)

    levels = [level for level in reversed(range(len(path))) if follows(path[level])]
    aligned = [level for level in levels if path[level].indent == indent]
    if aligned or (levels and not (is_first(label) and indent > path[levels[0]].indent)):
        return (aligned or levels)[0]
    if is_first(label):
        return None
    shape = re.sub(r"\d+", "1", label)  # a number was left out
    alike = (n for n in reversed(range(len(path))) if re.sub(r"\d+", "1", path[n].label) == shape)
    return next(alike, None)


def _parents(path: list[Item], label: str, indent: int) -> list[Item]:
    """The open items above a new one. A label that follows nothing and opens nothing has none."""
    if (level := _sibling_level(path, label, indent)) is not None:
        return path[:level]
    if not is_first(label) and not label.rstrip(".").endswith(".1"):
        return path if path and not path[-1].label else []
    return [item for item in path if item.indent <= indent or not item.label]


def items_of(sentences: Sequence[Sentence]) -> list[Item]:
    """The outermost ones. A paragraph inside a list goes on the last item that is less indented."""
    roots: list[Item] = []
    path: list[Item] = []
    for number, sentence in enumerate(sentences):
        view = sentence.view
        words = [word.lower() for word in view.words]
        starts = _starts(sentence, sentence.position or Position(0))
        for (_, first, label, indent), end in zip(
            starts, [*(s.cut for s in starts[1:]), len(words)]
        ):
            span, joiners = _trimmed(words, first, end)
            if label == _PARAGRAPH and path:
                while len(path) > 2 and path[-1].indent >= indent and span[0] < span[1]:
                    path.pop()
            elif label or not path:
                item = Item("" if label == _PARAGRAPH else label, indent)
                path = _parents(path, label, indent) if item.label else []
                (path[-1].children if path else roots).append(item)
                path = [*path, item]
            if span[0] < span[1]:
                path[-1].stretches.append(Stretch(number, span))
            if len(path) > 1:
                path[-2].joiners |= joiners
    return roots
