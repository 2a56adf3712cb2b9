"""Markdown to its blocks of prose, through pulldown-cmark, which says where each thing lies."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from typing import Any, NamedTuple

import pyromark

from repro.documents.lines import PIECE, Breaks, bounded
from repro.documents.passage import Edit, Markup, Passage

WINDOW = 200_000  # characters that are parsed at once

_GAP = "\n\n"
_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_MATH
)
_FRONT_MATTER = re.compile(
    r"(?:---[ \t]*\r?\n(?=[\w\"'#-])(?:.*\n)*?(?:---|\.\.\.)|\+\+\+[ \t]*\r?\n(?:.*\n)*?\+\+\+)"
    r"[ \t]*(?:\r?\n|\Z)"
)
_PAIRED = frozenset({"Emphasis", "Strong", "Strikethrough", "Link"})
_LITERAL = frozenset({"Code", "InlineMath", "DisplayMath"})
_INLINE = _PAIRED | _LITERAL | {
    "Text", "Image", "InlineHtml", "SoftBreak", "HardBreak", "FootnoteReference",
}  # fmt: skip
_NOT_PROSE = frozenset({"CodeBlock", "HtmlBlock", "Rule"})
_LITERAL_TAG = re.compile(r"<(code|kbd|samp|tt|var|script|style)\b", re.IGNORECASE)
_LINE_BREAK_TAG = re.compile(r"<br\b", re.IGNORECASE)
_LIST_MARKER = re.compile(r"\s*(\d+[.)]|\S)")
_LETTERED = re.compile(r"\(?\w{1,4}\)\s")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*\s+$""")


class _Node(NamedTuple):
    """An element of the document, which is characters `start:end` of it."""

    kind: str
    detail: Any
    start: int
    end: int
    children: list["_Node"]


def _named(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _parse(text: str) -> list[_Node]:
    """The parser counts UTF-8 bytes, and does not take a lone carriage return for a line end."""
    text = re.sub(r"\r(?!\n)", "\n", text)
    encoded = text.encode("utf-8")
    character = range(len(text) + 1) if text.isascii() else _character_offsets(encoded)
    stack: list[list[_Node]] = [[]]
    for event, where in pyromark.events_with_range(text, options=_OPTIONS):
        kind, detail = _named(event)
        start, end = character[where["start"]], character[where["end"]]
        if kind == "End":
            stack.pop()
        elif kind == "Start":
            stack[-1].append(_Node(*_named(detail), start, end, []))
            stack.append(stack[-1][-1].children)
        else:
            stack[-1].append(_Node(kind, detail, start, end, []))
    return stack[0]


def _character_offsets(encoded: bytes) -> list[int]:
    return [0, *accumulate(byte & 0xC0 != 0x80 for byte in encoded)]


def _stand_in(code: str, opens_sentence: bool) -> str:
    """A plain noun, which agrees with the *a* or *an* that the writer put before the code."""
    noun = "item" if re.match(r"\W*[aeiouAEIOU]", code) else "module"
    return noun.title() if opens_sentence else noun


class _Prose:
    """The inline elements of one block. What they do not show is hidden."""

    def __init__(self, text: str, nodes: list[_Node]) -> None:
        self.text = text
        self.shown: list[Edit] = []
        self.markup: list[Markup] = []
        self.tail = ""  # the last characters shown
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
            self._show(Edit(end - 1, end, "\n"))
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
            self._show(Edit(start - 1, start + 1, typed[0], kept=True))
            self._show(Edit(start + 1, node.end, typed[1:]))
        else:
            self._show(Edit(start, node.end, node.detail, kept=typed != node.detail))

    def _read_tag(self, node: _Node) -> None:
        if self.literal_from is not None:
            if _LITERAL_TAG.match(node.detail.replace("</", "<")):
                self._show_word(self.literal_from, node.end)
                self.literal_from = None
        elif tag := _LITERAL_TAG.match(node.detail):
            if f"</{tag[1]}" in self.text[node.end : node.end + 500].partition("\n")[0]:
                self.literal_from = node.start
        elif _LINE_BREAK_TAG.match(node.detail):
            self._show(Edit(node.start, node.end, " "))

    def _show_word(self, start: int, end: int) -> None:
        opens_sentence = not self.tail.strip() or bool(_SENTENCE_END.search(self.tail))
        self._show(Edit(start, end, _stand_in(self.text[start:end], opens_sentence), kept=True))

    def _show(self, edit: Edit) -> None:
        if edit.start < edit.end:
            self.shown.append(edit)
            self.tail = (self.tail + edit.shown)[-10:]

    def passage(self, offset: int, start: int, end: int, gap: str) -> Passage:
        """Characters `start:end`, of which those before the prose read as `gap`."""
        first = min([self.shown[0].start, *(markup.start for markup in self.markup[:1])])
        edits = [Edit(start, first, gap)] * (start < first)
        position = first
        for edit in self.shown:
            if position < edit.start:
                edits.append(Edit(position, edit.start))
            if edit.shown != self.text[edit.start : edit.end]:
                edits.append(edit)
            position = edit.end
        if position < end:
            edits.append(Edit(position, end))
        return Passage(
            self.text[start:end],
            offset + start,
            [edit.moved(-start) for edit in edits],
            [markup.moved(-start) for markup in self.markup],
        )


class _Block(NamedTuple):
    """Inline nodes, with the label of the item that they open. With none, a barrier to lists."""

    nodes: list[_Node]
    label: str = ""


def _leaves(text: str, nodes: list[_Node]) -> Iterator[_Block]:
    """Without recursion, since quotes and lists may nest to any depth."""
    pending: list[tuple[_Node | None, int]] = [(node, 0) for node in reversed(nodes)]
    inline: list[_Node] = []
    label = ""
    while pending:
        node, depth = pending.pop()
        if node and node.kind in _INLINE:
            inline.append(node)
            continue
        if inline:
            yield _Block(inline, label)
            inline, label = [], ""
        if node is None or node.kind == "TaskListMarker":
            continue
        if node.kind in ("Heading", "TableCell"):
            yield from (_Block([]), _Block(node.children), _Block([]))
        elif node.kind in _NOT_PROSE:
            yield _Block([])
        else:
            if node.kind == "Item" and (marker := _LIST_MARKER.match(text, node.start)):
                label, depth = f"{' ' * depth}{marker[1]} ", depth + 1
            pending += [(child, depth) for child in (None, *reversed(node.children))]


def _passages(text: str, offset: int, nodes: list[_Node]) -> Iterator[Passage]:
    """A block takes in the gap after the block before, so that a list can run through both."""
    previous_end = None
    for inline, label in _leaves(text, nodes):
        prose = _Prose(text, inline)
        if not prose.shown:
            previous_end = None
            continue
        if _LETTERED.match(prose.shown[0].shown):
            label = ""
        start = max(inline[0].start - len(label) - 1, 0) if previous_end is None else previous_end
        previous_end = inline[-1].end
        yield prose.passage(offset, start, previous_end, _GAP + label)


def gap_length(passage: Passage) -> int:
    """The characters at the start of a block's text that stand for the gap and the bullet."""
    shown = passage.edits[0].shown if passage.edits and passage.edits[0].start == 0 else ""
    return len(shown) if shown.startswith(_GAP) else 0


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
        if offset == start and (matter := _FRONT_MATTER.match(re.sub(r"\r(?!\n)", "\n", text))):
            text, offset = text[matter.end() :], start + matter.end()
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
