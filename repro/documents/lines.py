"""Lines, which arrive in pieces, to passages of bounded length, so that memory stays flat."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from repro.documents.passage import Passage

PIECE = 20_000  # a line of this many characters or more, with no line end, goes on in the next
MAX_SENTENCE = 40_000  # characters as read: room for 2,000 tokens, however they are indented
EXCERPT = 1_000  # the characters that are kept of a sentence over that limit
_CONTEXT = 100  # the characters needed on either side of a full stop to judge it

Breaks = Callable[[str], list[int]]


def text_lines(text: str) -> list[str]:
    """A string's lines as `read_lines` would give a file's."""
    if not isinstance(text, str):
        raise TypeError(f"a text must be a string, not a {type(text).__name__}")
    text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def without_mark(pieces: Iterable[str]) -> tuple[int, Iterator[str]]:
    """The length of a leading byte-order mark, and the rest. A file loses its own mark when it is
    decoded, but one in a string is a character, which offsets count."""
    pieces = iter(pieces)
    first = next(pieces, "")
    rest = first.removeprefix("\ufeff")
    return len(first) - len(rest), chain([rest] if rest else [], pieces)


def ends_line(piece: str) -> bool:
    return len(piece) < PIECE or piece.endswith(("\n", "\r"))


def each_line(pieces: Iterable[str]) -> Iterator[Iterator[str]]:
    """The pieces of each line. Nothing is read ahead, so a line from a pipe is given at once."""
    pieces = iter(pieces)

    def line(first: str) -> Iterator[str]:
        for piece in chain([first], pieces):
            yield piece
            if ends_line(piece):
                return

    return map(line, pieces)


def excerpt(passage: Passage, length: int) -> Passage:
    """The start of a sentence of `length` characters."""
    return Passage(passage.source[:EXCERPT], passage.offset, omitted=length - EXCERPT)


def bounded(pieces: Iterable[str], offset: int, breaks: Breaks) -> Iterator[Passage]:
    """One paragraph or line, which is cut between sentences if it is long."""
    pieces = iter(pieces)
    pending = ""
    for piece in pieces:
        pending += piece
        while len(pending) > 2 * MAX_SENTENCE:
            starts = [start for start in breaks(pending) if start < len(pending) - _CONTEXT]
            if starts or pending[0].isspace():
                cut = starts[-1] if starts else len(pending) - len(pending.lstrip())
                passage, pending = Passage(pending[:cut], offset), pending[cut:]
            else:
                length, rest = _to_next_break(chain([pending], pieces), breaks)
                passage, pending = excerpt(Passage(pending, offset), length), rest
            yield passage
            offset = passage.end
    yield Passage(pending, offset)


def _to_next_break(pieces: Iterator[str], breaks: Breaks) -> tuple[int, str]:
    """Reads past a sentence without holding it. Gives its length, and what was read after it."""
    length, window = 0, ""
    for piece in pieces:
        window += piece
        if len(window) < PIECE:
            continue
        for start in breaks(window):
            if _CONTEXT <= start < len(window) - _CONTEXT:
                return length + start, window[start:]
        length, window = length + len(window) - 2 * _CONTEXT, window[-2 * _CONTEXT :]
    start = next((start for start in breaks(window) if start >= _CONTEXT), len(window))
    return length + start, window[start:]


def line_passages(pieces: Iterable[str], offset: int) -> Iterator[Passage]:
    for line in each_line(pieces):
        for passage in bounded(line, offset, lambda _: []):
            yield passage
            offset = passage.end


def whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    return map("".join, each_line(pieces))


def windows(pieces: Iterable[str], length: int) -> Iterator[str]:
    """The pieces, joined until they have this length."""
    parts, total = [], 0
    for piece in pieces:
        parts.append(piece)
        total += len(piece)
        if total >= length:
            yield "".join(parts)
            parts, total = [], 0
    yield "".join(parts)
