"""A web page to its visible blocks, through the standard parser, which says where each tag lies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import unescape
from html.parser import HTMLParser

from repro.documents.lines import MAX_SENTENCE, windows
from repro.documents.numerals import numeral
from repro.documents.passage import Edit, Passage
from repro.documents.prose import Prose, item_label

_WINDOW = 200_000  # characters that are parsed at once
_MAX_DEPTH = 512  # as in browsers

_LISTS = frozenset("ul ol menu".split())
_STANDING_ALONE = frozenset("h1 h2 h3 h4 h5 h6 td th caption hr pre".split())
BLOCKS = _LISTS | _STANDING_ALONE | frozenset(
    "address article aside blockquote body button center dd details dialog div dl dt fieldset "
    "figcaption figure footer form header legend li main nav option p section summary table tr"
    .split()
)  # fmt: skip
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_NOT_PROSE = frozenset(
    "audio canvas datalist iframe noscript pre script style svg template textarea title "
    "video".split()
)
_LITERAL = frozenset("code kbd samp tt var math".split())
# The open elements that a start tag ends, since their own end tags may be left out.
_ENDS = {
    "li": ("li",),
    "option": ("option",),
    "tr": ("td", "th", "tr"),
    **dict.fromkeys(("dd", "dt"), ("dd", "dt")),
    **dict.fromkeys(("td", "th"), ("td", "th")),
}
_NOTE_MARKS = ("doc-noteref", "doc-backlink")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_RUN = re.compile(r"(?P<space>[ \t\r\n\f]+)|(?P<entity>&#?\w{1,32};?)|&|[^&\s]+(?: [^&\s]+)*|\s")
# On one line and with no entities, the parser's column is an offset and its text keeps its length.
_LEVELLED = str.maketrans("\n&", " _")

Attributes = dict[str, str | None]


def _is_hidden(tag: str, attributes: Attributes) -> bool:
    return (
        tag in _NOT_PROSE
        or attributes.get("hidden", "until-found") != "until-found"
        or attributes.get("role") in _NOTE_MARKS
        or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
    )


@dataclass
class _Element:
    """An open element. A numbered list has a `style`, and the `number` of its next item."""

    tag: str
    start: int
    hidden: bool = False
    style: str = ""
    number: int = 1

    def next_marker(self) -> str:
        self.number += 1
        return f"{numeral(self.number - 1, self.style)}." if self.style else "-"


class _Page(HTMLParser):
    """Positions are offsets in the document, of which `text` holds the part from `text_start`."""

    def __init__(self, offset: int) -> None:
        super().__init__()
        self.text, self.text_start, self.origin = "", offset, offset
        self.open = [_Element("", offset)]
        self.prose, self.label = Prose(), ""
        self.unread: list[int] = []  # the start and end of text that no tag has ended yet
        self.literal: _Element | None = None
        self.literal_text: list[int] = []
        self.previous_end: int | None = None  # of the block that a list may run on from
        self.finished: list[Passage] = []

    def read(self, text: str) -> list[Passage]:
        """The blocks that this further text finishes."""
        self.text += text
        # The parser fails on a marked section that it does not know, which is a comment in HTML.
        self.feed(text.translate(_LEVELLED).replace("<![", "<!_"))
        self._forget()
        finished, self.finished = self.finished, []
        return finished

    def finish(self) -> list[Passage]:
        """A tag or comment that is still open shows nothing, as in a browser, so the parser is not
        asked to make text of it."""
        self._read_text()
        self._end_block()
        return self.finished

    def _forget(self) -> None:
        """Drops the text that no block will need."""
        if not (self.prose.shown or self.unread or self.literal):
            needed = max(self._here() - MAX_SENTENCE, self.text_start)
            self.text, self.text_start = self.text[needed - self.text_start :], needed

    def _here(self) -> int:
        return self.origin + self.getpos()[1]

    def _source(self, start: int, end: int) -> str:
        return self.text[start - self.text_start : end - self.text_start]

    def handle_data(self, data: str) -> None:
        if not self.open[-1].hidden:
            start = self._here()
            if self.unread and self.unread[1] != start:
                self._read_text()
            self.unread = [self.unread[0] if self.unread else start, start + len(data)]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._read_text()
        attributes = dict(attrs)
        if tag in BLOCKS:
            self._close_implied(("p", *_ENDS.get(tag, ())))
        hidden = self.open[-1].hidden or _is_hidden(tag, attributes)
        element = _Element(tag, self._here(), hidden)
        if tag in BLOCKS and not self.open[-1].hidden:
            self._end_block(tag in _STANDING_ALONE)
        if not hidden:
            self._begin(element, attributes)
        if tag not in _VOID and len(self.open) < _MAX_DEPTH:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        self._read_text()
        for depth in reversed(range(len(self.open))):
            if self.open[depth].tag == tag:
                self._close_from(depth)
                return
        if tag in BLOCKS and not self.open[-1].hidden:
            self._end_block()

    def _begin(self, element: _Element, attributes: Attributes) -> None:
        if element.tag == "ol":
            element.style = attributes.get("type") or "1"
            if re.fullmatch(r"\d{1,9}", first := attributes.get("start") or ""):
                element.number = int(first)
        elif element.tag == "li":
            lists = [outer for outer in self.open if outer.tag in _LISTS] or [element]
            self.label = item_label(lists[-1].next_marker(), len(lists) - 1)
        elif element.tag == "br" and not self.literal:
            if self.prose.tail.endswith("\n"):
                self._end_block()
            elif self.prose.shown:
                self.prose.show(Edit(element.start, element.start + len("<br>"), "\n"))
        elif element.tag in _LITERAL and not self.literal:
            self.literal = element

    def _close_implied(self, tags: tuple[str, ...]) -> None:
        for depth in reversed(range(len(self.open))):
            if self.open[depth].tag in tags:
                self._close_from(depth)
            elif self.open[depth].tag in BLOCKS:
                return

    def _close_from(self, depth: int) -> None:
        while len(self.open) > depth:
            element = self.open.pop()
            if element is self.literal:
                self._end_literal(self._end_of(element))
            elif element.tag == "sup" and not element.hidden:
                self.prose.show_raised(element.start, self._end_of(element))
            elif element.tag in BLOCKS and not self.open[-1].hidden:
                self._end_block(element.tag in _STANDING_ALONE)
                self.label = "" if element.tag == "li" else self.label

    def _end_of(self, element: _Element) -> int:
        """After the element's end tag, if that is what ends it."""
        here, end_tag = self._here(), f"</{element.tag}>"
        return here + len(end_tag) * (self._source(here, here + len(end_tag)).lower() == end_tag)

    def _end_literal(self, end: int) -> None:
        """The word is the element's text or, if tags run through that, the whole element."""
        if self.literal and self.literal_text:
            start, code = self.literal_text[0], self._source(*self.literal_text)
            if "<" in code:
                start, code = self.literal.start, self._source(self.literal.start, end)
            self.prose.show_word(start, code)
        self.literal, self.literal_text = None, []

    def _read_text(self) -> None:
        if not self.unread:
            return
        (start, end), self.unread = self.unread, []
        if self.literal:
            self.literal_text = [self.literal_text[0] if self.literal_text else start, end]
            return
        for run in _RUN.finditer(self._source(start, end)):
            shown = " " if run["space"] else unescape(run[0]) if run["entity"] else run[0]
            if not (shown.isspace() and not self.prose.tail[-1:].strip()):
                self.prose.show(Edit(start + run.start(), start + run.end(), shown))

    def _end_block(self, stands_alone: bool = False) -> None:
        """A block takes in the gap after the block before, so that a list can run through both."""
        self._end_literal(self._here())
        prose, self.prose = self.prose, Prose()
        while prose.shown and not prose.shown[-1].shown.strip():
            prose.shown.pop()
        if prose.shown:
            first, end = prose.shown[0].start, prose.shown[-1].end
            start = max(first - 1, self.text_start)
            if self.previous_end is not None and first - self.previous_end < MAX_SENTENCE:
                start = max(self.previous_end, self.text_start)
            label = self.label or " " * sum(element.tag == "li" for element in self.open)
            self.finished.append(prose.passage(self._source(start, end), start, label))
            self.previous_end, self.label = end, ""
        if stands_alone:
            self.previous_end = None


def html_blocks(pieces: Iterable[str], offset: int = 0) -> Iterator[Passage]:
    """Paragraphs, headings, list items and table cells. Nothing is fetched or run."""
    page = _Page(offset)
    for window in windows(pieces, _WINDOW):
        yield from page.read(window)
    yield from page.finish()
