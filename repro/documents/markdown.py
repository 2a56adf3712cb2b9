"""Markdown to its blocks of prose, through pulldown-cmark, which says where each thing lies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any, NamedTuple

import pyromark

from repro.documents.html import BLOCKS, html_blocks
from repro.documents.lines import PIECE, Breaks, bounded
from repro.documents.markdown_dialects import (
    ADMONITION_MARKS,
    admonitions_as_items,
    front_matter_length,
)
from repro.documents.passage import Edit, Markup, Passage
from repro.documents.prose import Prose, item_label

WINDOW = 200_000  # characters that are parsed at once

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_MATH
)
_PAIRED = frozenset({"Emphasis", "Strong", "Strikethrough", "Link"})
_LITERAL = frozenset({"Code", "InlineMath", "DisplayMath"})
_INLINE = _PAIRED | _LITERAL | {
    "Text", "Image", "InlineHtml", "SoftBreak", "HardBreak", "FootnoteReference",
}  # fmt: skip
_NOT_PROSE = frozenset({"CodeBlock", "Rule"})
_LITERAL_TAG = re.compile(r"<(code|kbd|samp|tt|var|script|style)\b", re.IGNORECASE)
_TAG = re.compile(r"<(?P<closing>/?)(?P<name>[\w-]+)(?P<rest>[^>]*)")
_NEED_NO_END = frozenset("b br hr i img li p td tr wbr".split())
_LIST_MARKER = re.compile(r"\s*(\d+[.)]|\S)")


class _Node(NamedTuple):
    """An element of the document, which is characters `start:end` of it."""

    kind: str
    detail: Any
    start: int
    end: int
    children: list["_Node"]


def _named(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _events(text: str) -> list[tuple[str, Any, int, int]]:
    """The parser counts UTF-8 bytes."""
    character = range(len(text) + 1) if text.isascii() else _character_offsets(text.encode("utf-8"))
    return [
        (*_named(event), character[where["start"]], character[where["end"]])
        for event, where in pyromark.events_with_range(text, options=_OPTIONS)
    ]


def _parse(typed: str) -> list[_Node]:
    """The parser is shown a text of the same length, without what it would misread: a lone
    carriage return, an admonition, and the dollars of *US$5 or US$3*, since no formula ends before
    a digit."""
    text = admonitions_as_items(re.sub(r"\r(?!\n)", "\n", typed))
    events = _events(text)
    formulas = ((start, end) for kind, _, start, end in events if kind == "InlineMath")
    if prices := [(start, end) for start, end in formulas if text[end : end + 1].isdigit()]:
        characters = list(text)
        for start, end in prices:
            characters[start] = characters[end - 1] = "%"
        events = _events(text := "".join(characters))
    stack: list[list[_Node]] = [[]]
    for kind, detail, start, end in events:
        if kind == "End":
            stack.pop()
        elif kind == "Start":
            stack[-1].append(_Node(*_named(detail), start, end, []))
            stack.append(stack[-1][-1].children)
        else:
            is_as_typed = kind == "Text" and detail == text[start:end]
            stack[-1].append(
                _Node(kind, typed[start:end] if is_as_typed else detail, start, end, [])
            )
    return stack[0]


def _character_offsets(encoded: bytes) -> list[int]:
    return [0, *accumulate(byte & 0xC0 != 0x80 for byte in encoded)]


class _Prose(Prose):
    """The inline elements of one block. What they do not show is hidden."""

    def __init__(self, text: str, nodes: list[_Node]) -> None:
        super().__init__()
        self.text = text
        self.end_tags = _end_tags(nodes)
        self.raised_from: int | None = None  # inside <sup>
        self.images: set[Edit] = set()
        self.literal_from: int | None = None  # inside <code> or the like
        pending = nodes[::-1]
        while pending:
            pending += self._read(pending.pop())[::-1]
        while self.shown and (self.shown[-1] in self.images or self.shown[-1].shown.isspace()):
            self.shown.pop()

    def _read(self, node: _Node) -> list[_Node]:
        """Gives the children that are still to be read."""
        kind, detail, start, end, children = node
        if kind == "InlineHtml":
            self._read_tag(node)
        elif self.literal_from is not None:
            pass
        elif kind == "Text":
            self._read_text(node)
        elif kind in _LITERAL or (kind == "Link" and detail["link_type"] in ("Autolink", "Email")):
            self._show_word(start, end)
        elif kind == "Image" and self.tail.strip():
            self._show_word(start, end)
            self.images.add(self.shown[-1])
        elif kind in ("SoftBreak", "HardBreak"):
            self.show(Edit(end - 1, end, "\n"))
        elif kind in _PAIRED and children:
            content_start = self._with_backslash(children[0])
            self.markup.append(Markup(start, content_start, children[-1].end, end))
            return children
        return []

    def _with_backslash(self, node: _Node) -> int:
        """Where a node starts, with the backslash that escapes its first character."""
        shown_to = self.shown[-1].end if self.shown else 0
        is_escaped = node.start > shown_to and self.text[node.start - 1] == "\\"
        return node.start - (node.kind == "Text" and is_escaped)

    def _read_text(self, node: _Node) -> None:
        start, typed = node.start, self.text[node.start : node.end]
        if typed == node.detail and self._with_backslash(node) < start:
            self.show(Edit(start - 1, start + 1, typed[0], kept=True))
            self.show(Edit(start + 1, node.end, typed[1:]))
        else:
            self.show(Edit(start, node.end, node.detail, kept=typed != node.detail))

    def _read_tag(self, node: _Node) -> None:
        if self.literal_from is not None:
            if _LITERAL_TAG.match(node.detail.replace("</", "<")):
                self._show_word(self.literal_from, node.end)
                self.literal_from = None
        elif (literal := _LITERAL_TAG.match(node.detail)) and literal[1].lower() in self.end_tags:
            self.literal_from = node.start
        elif tag := _TAG.match(node.detail):
            name = tag["name"].lower()
            if self._is_placeholder(tag):
                self._show_word(node.start, node.end)
            elif name == "br" or name in BLOCKS:
                self.show(Edit(node.start, node.end, " "))
            elif name == "sup" and not tag["closing"]:
                self.raised_from = node.start
            elif name == "sup" and self.raised_from is not None:
                self.show_raised(self.raised_from, node.end)
                self.raised_from = None

    def _is_placeholder(self, tag: re.Match[str]) -> bool:
        """The `<name>` of *pass <name> and the port*, which nothing closes."""
        name, is_bare = tag["name"].lower(), not (tag["closing"] or {"=", "/"} & set(tag["rest"]))
        return is_bare and name not in self.end_tags and name not in _NEED_NO_END

    def _show_word(self, start: int, end: int) -> None:
        self.show_word(start, self.text[start:end])


def _end_tags(nodes: list[_Node]) -> set[str]:
    names, pending = set(), list(nodes)
    while pending:
        node = pending.pop()
        pending += node.children
        if node.kind == "InlineHtml" and (tag := _TAG.match(node.detail)) and tag["closing"]:
            names.add(tag["name"].lower())
    return names


class _Block(NamedTuple):
    """Inline nodes, with the label of the item that they open, or the indent of one that they go
    on. With none, a barrier to lists. A block of HTML is one node."""

    nodes: list[_Node]
    label: str = ""


def _leaves(text: str, nodes: list[_Node]) -> Iterator[_Block]:
    """Without recursion, since quotes and lists may nest to any depth."""
    pending: list[tuple[_Node | None, int]] = [(node, 0) for node in reversed(nodes)]
    inline: list[_Node] = []
    label, inline_depth = "", 0
    while pending:
        node, depth = pending.pop()
        if node and node.kind in _INLINE:
            inline.append(node)
            inline_depth = depth
            continue
        if inline:
            yield _Block(inline, label or " " * inline_depth)
            inline, label = [], ""
        if node is None or node.kind == "TaskListMarker":
            continue
        if node.kind in ("Heading", "TableCell"):
            yield from (_Block([]), _Block(node.children), _Block([]))
        elif node.kind == "HtmlBlock":
            yield _Block([node])
        elif node.kind in _NOT_PROSE:
            yield _Block([])
        else:
            marker = _LIST_MARKER.match(text, node.start) if node.kind == "Item" else None
            if marker and not text.startswith(ADMONITION_MARKS, marker.start(1)):
                label, depth = item_label(marker[1], depth), depth + 1
            pending += [(child, depth) for child in (None, *reversed(node.children))]


def _html_passages(text: str, offset: int, block: _Node) -> Iterator[Passage]:
    """The marks of a quote or a list around the block's lines are white space to HTML."""
    html = ""
    for line in block.children:
        html = html.ljust(line.start - block.start) + text[line.start : line.end]
    for passage in html_blocks([html], offset + block.start):
        yield replace(passage, source=text[passage.offset - offset : passage.end - offset])


def _passages(text: str, offset: int, nodes: list[_Node]) -> Iterator[Passage]:
    """A block takes in the gap after the block before, so that a list can run through both."""
    previous_end = None
    for inline, label in _leaves(text, nodes):
        if inline and inline[0].kind == "HtmlBlock":
            yield from _html_passages(text, offset, inline[0])
            previous_end = None
            continue
        prose = _Prose(text, inline)
        if not prose.shown:
            previous_end = None
            continue
        start = max(inline[0].start - len(label) - 1, 0) if previous_end is None else previous_end
        previous_end = inline[-1].end
        yield prose.passage(text[start:previous_end], start, label, offset)


def _line_start(text: str, position: int) -> int:
    return max(text.rfind("\n", 0, position), text.rfind("\r", 0, position)) + 1


def _finished(text: str, nodes: list[_Node]) -> tuple[list[_Node], int]:
    """The blocks and list items that more text cannot change, and where the others start."""
    *earlier, last = nodes
    if last.kind == "List" and not earlier:
        *earlier, last = last.children
    return earlier, _line_start(text, last.start) if earlier else 0


def _heading_lines(text: str, node: _Node) -> str:
    """What a block that is cut in two needs before its second part: a fence, or a table's head."""
    count = {"Table": 2, "CodeBlock": 1, "HtmlBlock": 1}.get(node.kind, 0)
    return "".join(text[_line_start(text, node.start) :][:PIECE].splitlines(True)[:count])


def markdown_blocks(pieces: Iterable[str], breaks: Breaks, start: int = 0) -> Iterator[Passage]:
    """Paragraphs, headings, list items and table cells, read a window at a time."""
    pieces = iter(pieces)
    text, offset, given_to = "", start, 0
    while True:
        text, is_last = _filled(text, pieces)
        if offset == start:
            matter = front_matter_length(text)
            text, offset = text[matter:], start + matter
        nodes = _parse(text)
        finished, cut = (nodes, len(text)) if is_last or not nodes else _finished(text, nodes)
        if not cut and not is_last and nodes[0].kind == "Paragraph":
            rest = _paragraph(pieces)
            for passage in bounded(chain([text], rest), offset, breaks):
                yield passage
            text, offset = "", passage.end
            continue
        repeated = ""
        if not cut and not is_last:
            finished, cut, repeated = nodes, len(text), _heading_lines(text, nodes[0])
        yield from (p for p in _passages(text, offset, finished) if p.end > given_to)
        if is_last:
            return
        given_to = offset + cut
        text, offset = repeated + text[cut:], given_to - len(repeated)


def _paragraph(pieces: Iterator[str]) -> Iterator[str]:
    """Up to and including the next blank line."""
    for piece in pieces:
        yield piece
        if piece.isspace():
            return


def _filled(text: str, pieces: Iterator[str]) -> tuple[str, bool]:
    """The text with a further window of pieces, and whether they were the last."""
    parts, length = [text], 0
    for piece in pieces:
        parts.append(piece)
        length += len(piece)
        if length >= WINDOW:
            return "".join(parts), False
    return "".join(parts), True
