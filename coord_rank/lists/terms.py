"""A user's own terms, which no list may cut."""

import re
import unicodedata
from collections.abc import Iterable

from repro.text.tokens import Range, plain

_WORD = re.compile(r"[\w\u0300-\u036f]+|\S")


def _key(word: str) -> str:
    return plain(unicodedata.normalize("NFKC", word)).casefold()


class Terms:
    """They match whole words, in any letter case and with any spacing. Quotation marks around a
    term, which a spreadsheet adds if it has a comma, are no part of it."""

    def __init__(self, terms: Iterable[str] = ()) -> None:
        bare = (term.strip().strip('"') for term in ([terms] if isinstance(terms, str) else terms))
        self._terms = {tuple(map(_key, _WORD.findall(term))) for term in bare} - {()}
        self._lengths = sorted(set(map(len, self._terms)))

    def __bool__(self) -> bool:
        return bool(self._terms)

    def ranges_in(self, text: str) -> list[Range]:
        matches = list(_WORD.finditer(text))
        words = tuple(_key(match[0]) for match in matches)
        return [
            (matches[at].start(), matches[at + length - 1].end())
            for length in self._lengths
            for at in range(len(words) - length + 1)
            if words[at : at + length] in self._terms
        ]
