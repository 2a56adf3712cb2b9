"""The lists that slashes make in a mention: *liver/kidney injury*, *BRCA1/2*."""

import re
from collections.abc import Sequence

from repro.text.tokens import Range

SLASH_SCORE = 0.9  # no model scores a slash
_UNITS = frozenset(
    "g kg mg mcg µg μg ng l dl ml µl μl mol mmol m m2 cm km s min h hr hour d day week".split()
)
_WORD = r"\w[\w\u2010\u2011\u2013-]*"
_SLASHED = re.compile(rf"(?<![\w/.:@\u2010\u2011\u2013-]){_WORD}(?: ?/ ?-?{_WORD})+(?![\w/]|\.\w)")


def _are_alternatives(words: Sequence[str]) -> bool:
    """As opposed to a fraction, a date, a rate or an abbreviation."""
    lower = [word.lower() for word in words]
    is_rate = any(word in _UNITS for word in words[1:])
    is_short = any(len(word) == 1 and word.islower() for word in words)
    return not (lower[0].isdigit() and lower[1].isdigit() or is_rate or is_short or "or" in lower)


def slashed(text: str, span: Range) -> list[list[Range]]:
    """The conjuncts of each list in the span that slashes join."""
    found = []
    for match in _SLASHED.finditer(text[slice(*span)]):
        at = span[0] + match.start()
        conjuncts = [(at + m.start(), at + m.end()) for m in re.finditer(r"[^/ ]+", match[0])]
        words = [text[start:end] for start, end in conjuncts]
        if not _are_alternatives(words):
            continue
        if len(words) == 2 and text[conjuncts[1][1] : span[1]].endswith(f" {words[0]}"):
            # "heart failure/renal failure": nothing is shared.
            return [[(span[0], conjuncts[0][1]), (conjuncts[1][0], span[1])]]
        found.append(conjuncts)
    return found
