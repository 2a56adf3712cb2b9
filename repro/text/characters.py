"""Characters that a reader does not see, or sees as others: format characters and ligatures."""

import re
import unicodedata
from collections.abc import Iterator

from repro.documents.invisible import MARK, is_printed_ascii
from repro.documents.passage import Edit
from repro.text.lexicon import lexicon

_SPECIAL = re.compile(rf"\u00ad[ \t]*[\r\n]\s*(?=\w)|{MARK}|[\ufb00-\ufb06]")
_SHAPING = re.compile("[\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e01ef]+")
_LAST_WORD = re.compile(r"\w*$")
_FIRST_WORD = re.compile(r"\w*")
_ZERO_WIDTH_SPACE = "\u200b"


def _parts_words(text: str, start: int, end: int) -> bool:
    """Whether a zero-width space stands between two words, and not inside one."""
    (before,) = _LAST_WORD.findall(text, max(0, start - 30), start)[:1]
    (after,) = _FIRST_WORD.findall(text, end, end + 30)[:1]
    return bool(before and after) and not lexicon().knows((before + after).lower())


def character_edits(text: str) -> Iterator[Edit]:
    if is_printed_ascii(text):
        return
    for match in _SPECIAL.finditer(text):
        start, end = match.span()
        previous = text[start - 1 : start]
        if "\ufb00" <= match[0] <= "\ufb06":
            yield Edit(start, end, unicodedata.normalize("NFKC", match[0]))
        elif _SHAPING.fullmatch(match[0]) and previous > "\u036f" and not _is_plain(previous):
            yield Edit(start - 1, end, previous, kept=True)
        elif _ZERO_WIDTH_SPACE in match[0] and _parts_words(text, start, end):
            yield Edit(start, end, " ")
        else:
            yield Edit(start, end)


def _is_plain(character: str) -> bool:
    """Joiners and selectors shape emoji and the letters of some scripts, but not these."""
    return unicodedata.category(character)[0] in "PZ" or bool(_SPECIAL.match(character))
