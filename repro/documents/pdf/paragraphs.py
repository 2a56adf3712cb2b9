"""Lines to paragraphs, which go on across columns and pages, and around footnotes and captions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from repro.documents.pdf.lines import Line, body_size
from repro.documents.plain import BULLETS, is_unfinished, marker_length

_PLAIN_BULLETS = set(BULLETS) - set("-*·")  # those three may be signs in a sentence
_MOST_SET_ASIDE = 200  # lines
_SENTENCE_END = re.compile(r"""(?!(?<=\d)\.\d)[.!?]["'”’)\]]*[\d⁰¹²³⁴-⁹,⁻]*$""")
_ITEM_END = re.compile(r"(?:[:;,.]|\b(?:and|or))$")
_CAPTION = re.compile(
    r"(?:Fig(?:ure|\.)|Table|FIGURE|TABLE) ?[A-Z]?[\dIVX.]*[\dIVX](?:[.:|]| [A-Z])"
)


def _is_adjacent(above: Line, line: Line) -> bool:
    return (above.page, above.column) == (line.page, line.column) and not line.follows_gap


def _is_wrapped(above: Line, line: Line) -> bool:
    """Wrapping never breaks a line while the next word still fits."""
    is_cell = not above.is_prose and above.left > line.left + 3 * line.size
    slack = 4 if line.text[0].islower() else 1
    return above.room < line.first_word_width + slack * line.size and not (
        is_cell and line.text[0].isupper()
    )


def _goes_on(above: Line, line: Line, is_interrupted: bool = False) -> bool:
    if not line.has_size(above.size) or line.angle != above.angle:
        return False
    is_wrapped, is_open = _is_wrapped(above, line), not _SENTENCE_END.search(above.text)
    may_be_item = line.text[0] in _PLAIN_BULLETS or _ITEM_END.search(above.text) or not is_wrapped
    if may_be_item and marker_length(f"{line.text} "):
        return False
    is_mid_phrase = is_open and is_unfinished(above.text)
    if _is_adjacent(above, line) and not is_interrupted:
        return is_wrapped or is_mid_phrase
    if line.follows_gap and not is_interrupted:
        return is_open and above.is_prose and is_wrapped and line.text[0].islower()
    is_full = above.is_prose and is_wrapped
    return is_mid_phrase or (is_full and (is_open or line.text[0].islower()))


def _is_cell(line: Line, following: Line | None) -> bool:
    """Whether a line can neither end a sentence that was cut off, nor carry it on to the next."""
    if _SENTENCE_END.search(line.text) or _ITEM_END.search(line.text):
        return False
    if not line.is_prose:
        return True
    runs_on = following and _is_adjacent(line, following) and _goes_on(line, following)
    return not (line.text[0].islower() or runs_on)


def _interrupts(
    last: Line, aside: Sequence[Line], line: Line, following: Line | None, size: float
) -> bool:
    """Whether a line is of a footnote, a caption or a table, in the middle of a sentence."""
    is_cut_off = last.is_prose and last.room < 6 * last.size and not _SENTENCE_END.search(last.text)
    if not (is_cut_off and last.has_size(size)) or len(aside) > _MOST_SET_ASIDE:
        return False
    if line.angle != last.angle or (line.size < last.size and not line.has_size(last.size)):
        return True
    if not aside and _is_adjacent(last, line):
        return False
    goes_with_aside = bool(aside) and _is_adjacent(aside[-1], line) and _goes_on(aside[-1], line)
    return _is_cell(line, following) or goes_with_aside or bool(_CAPTION.match(line.text))


def _set_aside(lines: Sequence[Line]) -> Iterator[tuple[bool, Line]]:
    for index, line in enumerate(lines):
        yield not (index and _goes_on(lines[index - 1], line)), line


def paragraph_lines(pages: Iterable[list[Line]]) -> Iterator[tuple[bool, Line]]:
    """Each line, and whether it opens a paragraph. What interrupts one is given after it."""
    last: Line | None = None
    aside: list[Line] = []
    since_last = 0  # where those set aside since the last line start
    size = 0.0  # of the body on the last line's page
    for lines in pages:
        page_size = body_size(lines)
        for line, following in zip_longest(lines, lines[1:]):
            if last and _interrupts(last, aside[since_last:], line, following, size):
                aside.append(line)
                continue
            opens = not (last and _goes_on(last, line, len(aside) > since_last))
            if opens or len(aside) > _MOST_SET_ASIDE:
                yield from _set_aside(aside)
                opens, aside = True, []
            yield opens, line
            last, since_last, size = line, len(aside), page_size
    yield from _set_aside(aside)
