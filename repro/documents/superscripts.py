"""Raised text in plain characters, so that ten to the sixth does not read as 106."""

import re

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_NUMBERS = re.compile(r"[-+−–\d,\s]+")
_ORDINAL = re.compile(r"st|nd|rd|th", re.IGNORECASE)


def superscript(text: str, before: str) -> str:
    """*10⁶*, *mice²,³* and *2^k*, but *1st*."""
    if _NUMBERS.fullmatch(text):
        return text.translate(_RAISED)
    is_exponent = before[-1:].isdigit() and text[:1].isalnum() and not _ORDINAL.match(text)
    return f"^{text}" if is_exponent else text
