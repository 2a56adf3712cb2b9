"""The unknown-word model's classes: capitalization, digits, hyphens and suffix."""

import re

_SUFFIX = re.compile(r"(?<=..)(?:ed|ing|ion|er|est|ly|ity|y|al|ic|ive|[ae]nt|ble|ous|(?<![siu])s)$")


def signature(word: str) -> str:
    if word.islower():
        case = "lower"
    elif word.isupper():
        case = "upper"
    elif word[0].isupper() and word[1:].islower():
        case = "initial"
    else:
        case = "mixed" if any(map(str.isalpha, word)) else "none"
    suffix = _SUFFIX.search(word) if len(word) < 100 else None
    digit, hyphen = any(map(str.isdigit, word)), "-" in word
    return " ".join([case, "9" * digit, "-" * hyphen, suffix[0] if suffix else ""])
