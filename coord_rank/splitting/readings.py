"""Whether a sentence says of each conjunct alone what it says of them together.

There is no parse to go by, so the rules read the words around a phrase, and when in doubt keep
it whole.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from coord_rank.splitting.phrases import Phrase


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEGATION = _words("""no not n't never without nor neither none nothing nobody deny denies denied
    denying lack lacks lacked lacking absence negative fail fails failed unable cannot""")
_NEW_CLAUSE = _words("""; : ( -- that which who whom whose where why how whether because although
    though while whereas since but so""")
_CONDITION = _words("if unless when whenever until once whether provided only")
_RELATIVE = _words("that which who whom whose where")
_BE = _words("is are was were be been being seem seems seemed appear appeared remain remained")
_COUNTS = _words("two three four five six seven eight nine ten both several pair couple")
_AMOUNTS = _words("more less fewer greater so not other")
_REPEATED = _words("forth fro on over half")  # back and forth, so on, one and a half
# Words that make a group of what follows them, and of what they follow.
_GROUP_BEFORE = re.compile(
    r"between|among(st)?|(sum|total|ratio|mix|mixture|blend|balance|union|average|complex|pair"
    r"|marriage|merger|fusion|junction|consist|compris|compos|combin|compar|correlat|interact"
    r"|separat|distinguish|connect|link|join|unit|divid|cooperat|synerg|overlap|differenc|similariti"
    r"|co-?(express|transfect|cultur|stimulat|locali[sz]|incubat|administ|precipitat|occurr?))"
    r"(s|e|es|ed|ing|ion|ions|ation|ison|isons|ence|y|ism)?|(hetero|homo)(di|tri)mers?"
    r"|simultaneous|concomitant|concurrent"
)
_GROUP_AFTER = re.compile(
    r"together|jointly|respectively|simultaneously|mutually|collectively|alike|apart|in combination"
    r"|each other|one another|the same|in common|(synergistic|cooperative)(ally|ly)?|in concert"
    r"|(interact|cooperat|synergi[sz]|differ|meet|met|agree|overlap|collid|compet|coexist|shar|merg"
    r"|combin|co-?locali[sz]|form|constitut)(e|ed|d)?"
)
_SYMMETRIC = re.compile(
    r"different|distinct|similar|identical|equal|equivalent|comparable|related|unrelated|linked"
    r"|correlated|compared|combined|mixed|married|separate|separated|independent|compatible"
    r"|incompatible|friends|partners|opposites|interchangeable|homologous|connected|two|three"
)


def _reach_left(words: Sequence[str], phrase: Phrase, outer: Sequence[Phrase]) -> list[str]:
    """The words before the phrase, nearest first, less other conjuncts of the phrases it is in."""
    skipped: set[int] = set()
    for above in outer:
        home = max(start for start, _ in above.conjuncts if start <= phrase.start)
        skipped.update(range(above.start, home))
    return [words[i] for i in reversed(range(phrase.start)) if i not in skipped]


def _is_collective(before: list[str], after: list[str], phrase: Phrase) -> bool:
    if phrase.type in ("S", "SBAR"):
        return False
    near = list(takewhile(lambda word: word != ",", before))[:5]
    if phrase.type != "VP" and any(map(_GROUP_BEFORE.fullmatch, near)):
        return True
    listed = before[:1] in ([","], [":"], ["("], ["--"])
    if phrase.type != "VP" and _COUNTS.intersection(before[: 8 if listed else 2]):
        return True  # two proteins, A and B
    pairs = [" ".join(pair) for pair in zip(after, after[1:])]
    if phrase.type != "VP" and any(map(_GROUP_AFTER.fullmatch, after[:6] + pairs)):
        return True
    if {"together", "simultaneously"} & set(after):
        return True
    predicate = next((after[i + 1 : i + 4] for i, word in enumerate(after[:8]) if word in _BE), [])
    return any(map(_SYMMETRIC.fullmatch, predicate))


def _is_one_expression(tokens: Sequence[str], words: Sequence[str], phrase: Phrase) -> bool:
    """A name such as *Food and Drug Administration*, or an idiom such as *more and more*."""
    texts = [tuple(words[start:end]) for start, end in phrase.conjuncts]
    if len(set(texts)) < len(texts) or (len(texts[-1]) <= 2 and texts[-1][-1] in _REPEATED):
        return True
    edges = [tokens[at] for start, end in phrase.conjuncts for at in (start, end - 1)]
    beside = [
        *tokens[max(1, phrase.start - 1) : phrase.start],
        *tokens[phrase.end : phrase.end + 1],
    ]
    named = [len(word) > 2 and word.istitle() and word.isalpha() for word in beside]
    return len(texts) == 2 and all(map(str.istitle, edges)) and any(named)


def distributes(
    tokens: Sequence[str], words: Sequence[str], phrase: Phrase, outer: Sequence[Phrase]
) -> bool:
    """`words` are the tokens in lower case, and `outer` the phrases around this one."""
    joiners = {words[k] for k in phrase.coordinators}
    marker = list(words[phrase.start : phrase.conjuncts[0][0]])
    gaps = [
        words[end:start] for (_, end), (start, _) in zip(phrase.conjuncts, phrase.conjuncts[1:])
    ]
    reach = _reach_left(words, phrase, outer)
    clause = list(takewhile(lambda word: word not in _NEW_CLAUSE and word != ",", reach))
    negated = bool(_NEGATION.intersection(clause))
    last = words[phrase.conjuncts[-1][0] : phrase.end]
    if (
        "nor" in joiners
        or any("not" in gap for gap in gaps)
        or _is_one_expression(tokens, words, phrase)
    ):
        return False
    if last[0] == "not" and phrase.type not in ("S", "VP"):
        return False
    if joiners <= {"or", "and/or"}:
        opener = reach[len(clause) : len(clause) + 1]
        asked = opener == ["whether"] or _CONDITION.intersection(clause) or words[-1] == "?"
        single = len(_NEGATION.intersection(clause)) == 1 and clause[-1:] != ["only"]
        return single and not asked and not (len(last) <= 2 and last[0] in _AMOUNTS)
    if joiners - {"and", "but"} or negated:
        return False
    # A condition, or a clause that narrows down a noun, says less when it is cut in two.
    stretch = list(takewhile(lambda word: word not in (",", ";", ":"), reach))
    if _CONDITION.intersection(stretch) or (words[-1] == "?" and phrase.type != "S"):
        return False
    after = list(takewhile(lambda word: word not in _NEW_CLAUSE, words[phrase.end :]))
    if _RELATIVE.intersection(stretch[:8]) and _BE.intersection(after[:1]) and phrase.type == "VP":
        return False
    if marker == ["both"] and "between" not in reach[:1]:
        return True
    before = list(takewhile(lambda word: word != ";", reach))
    return not _is_collective(before, after, phrase)
