"""Plain text to paragraphs, headings and list items."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from repro.documents.invisible import visible
from repro.documents.lines import PIECE, Breaks, bounded, ends_line, text_lines, without_mark
from repro.documents.passage import Passage

BULLETS = "-*•‣◦▪●○■□➢►·\uf0a7\uf0b7"  # the last two are Word's, as they are copied from a PDF
_ITEM = re.compile(rf"\s*(?:[{BULLETS}]|#{{1,6}}|\d{{1,2}}[.)])\s")
_LETTERED = re.compile(r"\s*(?:\(?(?:[a-z]|[ivx]{2,4}|\d{1,2})\)|\([A-Z]\)|[a-z]\.(?=\s+[A-Z]))\s")
_CLAUSE = re.compile(r"\s*\d{1,2}(?:\.\d{1,2}){1,3}\.?\s+(?=[A-Z][a-z]{2}|[AIW][a-z]? |No |\()")
_HEADING = re.compile(r"#{1,6}\s")
_RULE = re.compile(r"\s*[-=_*~]{3,}\s*")  # the line under a heading
_UNFINISHED = re.compile(
    r"(?:[,;(/&.\u2010\u2011-]|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|as|and|or|but|nor|is"
    r"|are))$"
)
_BEFORE_NUMBER = re.compile(
    r"\b(?:the|of|in|on|at|to|by|from|than|about|was|were|[Ss]ection|[Cc]lause|[Aa]rticle)$"
)
_BROKEN_WORD = re.compile(r"[a-z][-\u2010]$")


def marker_length(text: str) -> int:
    """The characters of a sentence's opening bullet, item label or `#`, with the space after."""
    marker = _ITEM.match(text) or _LETTERED.match(text) or _CLAUSE.match(text)
    return marker.end() if marker else 0


def is_unfinished(line: str) -> bool:
    """Whether a line ends as no heading does."""
    return bool(_UNFINISHED.search(line[-9:].lower()))


def _ends_by_layout(earlier: str, previous: str, line: str, in_item: bool) -> bool:
    """Whether the break between the last two lines was meant, and not made by wrapping.

    Wrapping never breaks a line while the next word still fits:

        Cell culture                                  <- ends here
        Cells were grown for two days in the medium   <- goes on
        RPMI and then washed.
    """
    above, word = previous.strip(), line.split(None, 1)[0]
    if _HEADING.match(previous):
        return True
    if _ITEM.match(line):  # unless it is the `2)` of `(Fig. 2)`, or the `12.` of `rose to 12.`
        wrapped = word[0].isdigit() and _BEFORE_NUMBER.search(above[-9:])
        return above.count("(") <= above.count(")") and not wrapped
    if not word[0].isupper():
        is_item = (in_item or above.endswith(":")) and marker_length(line) > 0
        has_capital = line[marker_length(line) :][:1].isupper()
        return is_item and (has_capital or above.endswith((":", ";", ".", " and", " or")))
    if is_unfinished(above):
        return False
    if not earlier.strip() and above.isupper() and not line.isupper():
        return True
    width = max(len(earlier.strip()), len(line.strip()))
    return len(above) + len(word) < 0.85 * width


def _by_block(pieces: Iterable[str], offset: int) -> Iterator[tuple[int, str]]:
    """Each piece with the offset of its block. A block ends with the blank lines after it, and a
    rule belongs to none."""
    block = offset
    earlier = previous = ""
    after_blank = in_item = False
    line_ended = True
    for piece in pieces:
        line, starts_line, line_ended = visible(piece), line_ended, ends_line(piece)
        if not line.strip():
            after_blank = after_blank or starts_line
        elif not starts_line:
            previous = previous[-PIECE:] + line
        elif _RULE.fullmatch(line):
            offset += len(piece)
            block, earlier, previous = offset, "", ""
            continue
        else:
            if 0 < len(previous.strip()) < marker_length(previous):  # a label on its own line
                ends = marker_length(line) > 0
            elif after_blank:  # unless a page ended in the middle of a word
                ends = not (line.lstrip()[0].islower() and _BROKEN_WORD.search(previous.rstrip()))
            else:
                ends = not previous or _ends_by_layout(earlier, previous, line, in_item)
            if ends:
                block, in_item = offset, marker_length(line) > 0
            earlier, previous, after_blank = "" if after_blank else previous, line, False
        yield block, piece
        offset += len(piece)


def plain_blocks(pieces: Iterable[str], breaks: Breaks, offset: int = 0) -> Iterator[Passage]:
    """Blank lines, list items and headings end a sentence, with or without a full stop."""
    for start, block in groupby(_by_block(pieces, offset), itemgetter(0)):
        yield from bounded(map(itemgetter(1), block), start, breaks)


def string_blocks(text: str, breaks: Breaks) -> Iterator[Passage]:
    """The blocks of a record's text, which its offsets index."""
    offset, lines = without_mark(text_lines(text))
    return plain_blocks(lines, breaks, offset)
