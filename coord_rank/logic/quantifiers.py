"""The words with which a lead-in says how many of its items must hold: *any of the following*."""

import re
from enum import Enum
from typing import NamedTuple


class Quantity(Enum):
    ANY = "any of"
    AT_LEAST_ONE = "one or more of"  # as ANY, but ambiguous under a negation
    ALL = "all of"
    EACH = "each of"  # as ALL, but ambiguous under a negation
    NONE = "none of"
    OTHER = "two of"  # a quantity that no operator gives


class Quantifier(NamedTuple):
    """Characters `start:end`, with the words that point to the items, unless it `is_bare`."""

    quantity: Quantity
    start: int
    end: int
    is_bare: bool


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text.replace(" ", r"\s+"), re.IGNORECASE)


_ONE = r"(?:one|1)(?:\s*\((?:one|1)\))?"
_NUMBER = r"(?:\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten)(?:\s*\(\w{1,5}\))?"
_AT_LEAST_ONE = rf"(?:at least |a minimum of |≥\s*|>=\s*){_ONE}"
_QUANTITIES = {
    Quantity.AT_LEAST_ONE: (
        rf"{_AT_LEAST_ONE}(?: or more| \w+(?= (?:from|among)))?"
        rf"|(?:any )?{_ONE} or (?:more|both|all|several)|{_ONE}"
    ),
    Quantity.ANY: rf"any(?: {_ONE}| combination| or all)?|either(?: one| or both)?",
    Quantity.ALL: rf"(?:all|both)(?: {_NUMBER})?",
    Quantity.EACH: r"(?:each and every|each|every)(?: one)?",
    Quantity.NONE: "none|neither",
    Quantity.OTHER: rf"{_NUMBER}|more|fewer|less|some|several|many|most|few|half|majority|which",
}
_POINTER = rf"(?:the )?(?:{_NUMBER} )?following|these|the (?:[\w-]+ ){{0,4}}below"
_QUANTIFIER = _pattern(
    r"(?<![\w.-])(?:"
    + "|".join(f"(?P<{quantity.name}>{words})" for quantity, words in _QUANTITIES.items())
    + rf")(?:(?: (?:out of|of|from|among) | (?=the ))(?P<pointer>{_POINTER})\b"
    + r"|(?P<of> of)?\s*[:–—]?\s*$)"
)
# Before a quantifier, these make another of it: *exactly one*, *all but one*, *some or all*.
_BOUND = _pattern(
    r"(?:\b(?:exactly|precisely|only|just|than|most|but|except|up to|maximum of|almost|nearly"
    rf"|which|the|(?:{_NUMBER}|any|some|most|none),? (?:and|or|to))|[<>≤=])\s*$"
)
_EXCEPTION = _pattern(r"\b(?:except|excepting|save|other than|apart from|but|only|the following)\b")
_FOLLOWING = _pattern(r"\bthe following\b|\bas follows\b")


def announces(lead_in: str) -> bool:
    """Whether the words point to a list, with or without a quantifier."""
    return bool(_FOLLOWING.search(lead_in))


def _quantifies(match: re.Match[str], lead_in: str) -> bool:
    """*Either:* needs no *of*. *These* may point back, as in *One of these trials found:*."""
    if not match["pointer"]:
        return bool(match["of"]) or match[0].rstrip(":–— \r\n").lower() in (
            "either",
            "both",
            "neither",
        )
    if match["pointer"].lower() != "these":
        return True
    is_subject = not any(map(str.isalpha, lead_in[: match.start()]))
    return not (is_subject and len(lead_in[match.end() :].split()) > 1)


def quantifier_in(lead_in: str) -> Quantifier | None:
    """None if the words before a list have none. Two of them, or an exception, make an OTHER."""
    matches = [m for m in _QUANTIFIER.finditer(lead_in) if _quantifies(m, lead_in)]
    if lead_in.rstrip().endswith((".", "!", "?")):
        matches = [m for m in matches if m["pointer"] and m["pointer"].lower() != "these"]
    if not matches:
        return None
    match = matches[-1]
    quantity = next(quantity for quantity in Quantity if match[quantity.name])
    is_bound = _BOUND.search(lead_in, max(0, match.start() - 20), match.start())
    if is_bound or len(matches) > 1 or _EXCEPTION.search(lead_in, match.end()):
        quantity = Quantity.OTHER
    return Quantifier(quantity, match.start(), match.end(), not match["pointer"])
