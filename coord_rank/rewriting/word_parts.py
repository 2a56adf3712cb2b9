"""Conjuncts that share part of a word: *pre- and post-war*, *BRCA1/2*, *5(a) or (b)*."""

import re
from collections.abc import Sequence

from coord_rank.rewriting import function_words
from repro.text.tokens import Range

_HYPHENS = "\u2010\u2011\u2013-"
_HYPHEN = re.compile(rf"[{_HYPHENS}](?=\w)")
_PREFIX = re.compile(
    "|".join(sorted(function_words.PREFIXES, key=len, reverse=True)), re.IGNORECASE
)
_CODE = re.compile(r"\d[A-Z\d]*[a-z]?|[A-Z]")
_SUBDIVISION = re.compile(r"\((\d{1,3}[A-Za-z]?|[ivx]{1,4}|[A-Za-z])\)")
_RUN = re.compile(r"\d+|\D+")


def _last_word(text: str, conjunct: Range) -> Range:
    return max(conjunct[0], text.rfind(" ", *conjunct) + 1), conjunct[1]


def _ending(half: str, full: str) -> int | None:
    """Where the part of `full` starts that `half` lacks: *post-|war*, *hyper|glycaemia*."""
    hyphens = [match.start() for match in _HYPHEN.finditer(full)]
    own = len(_HYPHEN.findall(half))
    if len(hyphens) > own:
        return hyphens[-1] if full[0].isupper() and not full.istitle() else hyphens[own]
    prefix = _PREFIX.match(full)
    return prefix.end() if prefix and len(full) - prefix.end() > 2 else None


def _stem(full: str, rest: str) -> int | None:
    """Where the part of `full` ends that `rest` lacks: *IL|-2* for *-4*, *CYP|2C9* for *2C19*."""
    if not full[0].isalpha():
        return None
    if rest[0] in _HYPHENS:
        hyphens = [match.start() for match in _HYPHEN.finditer(full)]
        return hyphens[-len(_HYPHEN.findall(rest))] if hyphens[rest.count("-") - 1 :] else None
    if not _CODE.fullmatch(rest):
        return None
    runs = (  # a number stands for one of about its length, so "Q1 and 2020" shares nothing
        rf"\d{{{max(len(run) - 1, 1)},}}" if run.isdigit() else "[A-Za-z]"
        for run in _RUN.findall(rest)
    )
    before = r"(?<=\D)" if rest[0].isdigit() else rf"(?<=[\d{_HYPHENS}])"
    tail = re.search(before + "".join(runs) + "$", full)
    return tail.start() if tail else None


def _can_follow(label: str, earlier: str) -> bool:
    """Whether two subdivisions are of one level: numbers, Roman numerals or letters."""
    if label[0].isdigit() or earlier[0].isdigit():
        return label[0].isdigit() and earlier[0].isdigit()
    if not (label + earlier).strip("ivx"):
        return True
    is_lettered = len(label + earlier) == 2 and label.islower() == earlier.islower()
    return is_lettered and (earlier < label if earlier in "ivx" else True)


def _reference(text: str, conjuncts: Sequence[Range]) -> list[Range]:
    """The last conjunct, after what it takes from the reference before: *12(1)(a) and (2)*."""
    ranges: list[Range] = []
    for start, end in conjuncts:
        rest = _SUBDIVISION.sub("", text[start:end]).split()
        own = rest[:1] in ([], ["of"]) and _SUBDIVISION.match(text, start, end)
        levels = [
            [*ranges[:number], (first, level.start())]
            for number, (first, last) in enumerate(ranges)
            for level in _SUBDIVISION.finditer(text, first, last)
            if own
            and _can_follow(own[1], level[1])
            and not _SUBDIVISION.sub("", text[level.end() : last]).strip()
        ]
        ranges = [*(levels[-1] if levels else []), (start, end)]
    return [(start, end) for start, end in ranges if start < end]


def reference_end(text: str, end: int) -> int:
    """Past the rest of a reference that a conjunct stops inside: *[(4)](a)*."""
    while text[end - 1] == ")" and (further := _SUBDIVISION.match(text, end)):
        end = further.end()
    return end


def completed(text: str, conjuncts: Sequence[Range], number: int) -> list[Range] | None:
    """The ranges that spell a conjunct in full, or None if half a word cannot be made whole."""
    start, end = conjuncts[number]
    ranges = _reference(text, conjuncts[: number + 1]) if text[start] == "(" else [(start, end)]
    for earlier in reversed(conjuncts[:number]):
        first, last = _last_word(text, earlier)
        if stem := _stem(text[first:last], text[start:end]):
            ranges.insert(0, (first, first + stem))
            break
    half = text[slice(*_last_word(text, (start, end)))]
    is_suspended = half[-1] in _HYPHENS and half[:-1][-1:].isalnum()
    if number + 1 < len(conjuncts) and (is_suspended or half.lower() in function_words.PREFIXES):
        first, last = _last_word(text, conjuncts[-1])
        full = text[first:last]
        if (ending := _ending(half, full)) is not None:
            ranges[-1] = start, end - is_suspended
            ranges.append((first + ending, last))
        elif is_suspended and full[-1] not in _HYPHENS + "+":
            return None
    return ranges
