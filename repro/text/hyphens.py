"""Hyphens at the ends of lines, which are of three kinds.

dem-|and             a broken word      demand
long-|term           a compound         long-term
pre-|and post-war    a suspended one    pre- and post-war
"""

import re
from collections.abc import Iterator

from repro.documents.passage import Edit
from repro.text.lexicon import lexicon

_LINE_END = re.compile(r"[-\u2010\u2011](?<=\w.)[ \t]*[\r\n]\s*(?=\w)")
_LEFT = re.compile(r"(-?)([^\W_]*)$")
_RIGHT = re.compile(r"(\w+)(-\w|/or\b)?(\s+\w+-\s*\w)?")
_LINKS = frozenset("and or nor but to versus vs".split())
_PREFIXES = frozenset(
    "anti bi co de ex extra hyper infra inter intra mid multi non out over peri post pre re semi "
    "sub super supra trans tri ultra un under uni".split()
)
_SMALL_WORDS = frozenset("a and at by for in of on or the to".split())
_ALWAYS_HYPHENATED = frozenset("all cross ex half quasi self well".split())
_ENDINGS = frozenset(
    "able age al ally ant ate ed en er ers es est ful fully hood ing ings ion ions ism ist ity ive "
    "less like ly ment ments ness or ous ship ships ward wise".split()
)
_INFLECTION = re.compile(r"(?:s|es|d|ed|ing|ly)$")


def _is_word(word: str) -> bool:
    stem = _INFLECTION.sub("", word)
    return lexicon().knows(word) or (len(stem) > 4 and lexicon().knows(stem))


def _is_suspended(left: str, link: str, compound_follows: bool) -> bool:
    """Before a word such as *and* or *or*, which may instead be the end of `left`."""
    if len(left) == 1 or not left.isalpha():
        return True
    if lexicon().knows(left + link):
        return compound_follows and left in _PREFIXES
    may_be_a_prefix = left in _PREFIXES or left.endswith(("a", "i", "o", "y"))
    return compound_follows or may_be_a_prefix or lexicon().knows(left)


def _is_broken_word(left: str, right: str, in_compound: bool) -> bool:
    """`in_compound` says that the word has another hyphen, as in *state-of-|the-art*."""
    if len(left) == 1 or not (left + right).isalpha():
        return False
    same_case = left.isupper() == right.isupper() and (right.isupper() or right.islower())
    left, right = left.lower(), right.lower()
    if not same_case or f"{left}-{right}" in lexicon().compounds:
        return False
    if in_compound and {left, right} <= _SMALL_WORDS:
        return False
    if _is_word(left + right):
        return True
    if left in _ALWAYS_HYPHENATED:
        return False
    if right in _ENDINGS and right != "like":
        return True
    shortest = 2 if in_compound else 3
    return not (len(left) >= shortest and _is_word(left) and right in lexicon().words)


def hyphen_edits(text: str) -> Iterator[Edit]:
    for match in _LINE_END.finditer(text):
        start, end = match.span()
        before, after = _LEFT.search(text, max(0, start - 40), start), _RIGHT.match(text, end)
        assert before and after
        left, right = before[2], after[1]
        if right.lower() in _LINKS and after[2] in (None, "/or"):
            if not _is_suspended(left.lower(), right.lower(), bool(after[3])):
                yield Edit(start, end)
        elif _is_broken_word(left, right, bool(before[1] or after[2])):
            yield Edit(start, end)
        else:
            yield Edit(start + 1, end)
