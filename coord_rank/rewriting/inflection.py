"""The little English inflection that splitting needs. Words are in lower case unless it says so.

The `inflect` library takes seconds to import, which is longer than splitting a book takes.
"""

import re

FIRST, SINGULAR, PLURAL = range(3)  # the subjects that a verb tells apart: I, it, they
_IRREGULAR_VERBS = (
    ("am", "is", "are"),
    ("'m", "'s", "'re"),
    ("was", "was", "were"),
    ("have", "has", "have"),
    ("'ve", "'s", "'ve"),
)
_IRREGULAR_NOUNS = {
    "people": "person",
    "children": "child",
    "series": "series",
    "species": "species",
    "movies": "movie",
    "heroes": "hero",
    "viruses": "virus",
    "analyses": "analysis",
    "criteria": "criterion",
    "appendices": "appendix",
    "wives": "wife",
}
_VOWEL_SOUND = re.compile(
    r"(?!e[uw]|onc?e\b|uni(?![mnd])|u[bcfklmrstv][aeiou])[aeiou]|h(our|onest|onou?r|eir)"
    r"|8|1[18](\d\d)?(?!\d)"
)


def agreeing(verb: str, subject: int) -> str:
    """The form for this subject of a verb that is tensed, and not a regular third person."""
    for forms in _IRREGULAR_VERBS:
        if verb in forms:
            return forms[subject]
    if subject != SINGULAR:
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"([sxz]|[cs]h|[^o]o)$", verb) else "s")


def singular(noun: str) -> str | None:
    """None if the plural is not of a known pattern."""
    if noun in _IRREGULAR_NOUNS:
        return _IRREGULAR_NOUNS[noun]
    for ending, replacement in (("men", "man"), ("(?<=..)ies", "y"), ("(?<=ss|ch|sh|.x)es", "")):
        if re.search(f"{ending}$", noun):
            return re.sub(f"{ending}$", replacement, noun)
    return noun[:-1] if re.search(r"(?<!s)(?<![la]ve)(?<!oe)s$", noun) else None


def article(word: str) -> str:
    """*a* or *an*, for a word as it was typed. Short words in capitals are spelled out."""
    if re.match(r"[A-Z]{1,3}(?![A-Za-z])|[A-Z][^AEIOUa-z]+\b|[a-z](?![a-z])", word):
        return "an" if word[0].upper() in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"
