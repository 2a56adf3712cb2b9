"""The features of a candidate list: the model's chances, and how alike its conjuncts are."""

from math import log
from statistics import fmean

from coord_rank.mentions.candidates import Candidate, Mention
from coord_rank.mentions.opinion import Opinion

_UNSEEN = 0.001  # the chance of what the model has not proposed
_NOMINAL = ("NN", "JJ")
_LIKE_ADJECTIVES = ("VBN", "VBG", "AFX")


def _log(chance: float) -> float:
    return log(chance + _UNSEEN)


def start(candidate: Candidate, opinion: Opinion) -> float:
    """The log chance that the first conjunct starts where it does."""
    return _log(opinion.starts[candidate.sites[0].start].get(candidate.whole[0], 0.0))


def end(candidate: Candidate, opinion: Opinion) -> float:
    """The log chance that the last conjunct ends where it does."""
    return _log(opinion.ends[candidate.sites[-1].start].get(candidate.whole[1], 0.0))


def separators(candidate: Candidate, opinion: Opinion) -> float:
    """The log chance that the list's own separators join conjuncts, and the others do not."""
    joining = [opinion.joining(site.start) for site in candidate.sites[:-1]]
    idle = [1 - opinion.joining(site.start) for site in candidate.passed_over]
    return sum(map(_log, joining + idle))


def _word_class(mention: Mention, at: int) -> str:
    """NN, JJ and so on. A participle, or half a word such as *pre-*, modifies like an adjective."""
    tag = mention.alone.tags[at]
    return "JJ" if tag in _LIKE_ADJECTIVES or mention.words[at].endswith("-") else tag[:2]


def alike(mention: Mention, word: int, others: list[int]) -> float:
    """The share of the other words that are of this word's class."""
    return fmean(_word_class(mention, other) == _word_class(mention, word) for other in others)


def imbalance(candidate: Candidate) -> float:
    """How unlike in length the first and the last conjunct are."""
    first, *_, last = (end - start for start, end in candidate.conjuncts)
    return abs(log(first / last))


def shares_nothing(mention: Mention, candidate: Candidate) -> bool:
    """Words beyond another site are not shared, since they may be another conjunct."""
    first, last = candidate.whole
    opens = first in (mention.span[0], *(site.right_start for site in mention.sites))
    closes = last in (mention.span[1], *(site.left_end for site in mention.sites))
    return opens and closes


def shares_a_head(mention: Mention, candidate: Candidate) -> bool:
    after = candidate.whole[1]
    return after < mention.span[1] and _word_class(mention, after) in _NOMINAL


def shares_a_bracket(mention: Mention, candidate: Candidate) -> bool:
    """As in *[laboratory] or [electrocardiogram] (ECG) findings*."""
    after = candidate.whole[1]
    return after < mention.span[1] and mention.words[after] in ("(", "[")


def repeats_a_word(mention: Mention, candidate: Candidate) -> bool:
    """Whether a conjunct has a shared noun or adjective: *[visual memory] or [verbal] memory*."""
    content = [at for at in range(*mention.span) if _word_class(mention, at) in _NOMINAL]
    inside = range(*candidate.whole)
    shared = {mention.words[at].lower() for at in content if at not in inside}
    return any(mention.words[at].lower() in shared for at in inside)


def features(mention: Mention, candidate: Candidate) -> dict[str, float]:
    firsts = [first for first, _ in candidate.conjuncts]
    lasts = [after - 1 for _, after in candidate.conjuncts]
    return {
        "in its sentence": sum(f(candidate, mention.in_sentence) for f in (start, end, separators)),
        "start, alone": start(candidate, mention.alone),
        "end, alone": end(candidate, mention.alone),
        "separators, alone": separators(candidate, mention.alone),
        "separators passed over": len(candidate.passed_over),
        "first words alike": alike(mention, firsts[0], firsts[1:]),
        "last words alike": alike(mention, lasts[-1], lasts[:-1]),
        "imbalance": imbalance(candidate),
        "shares nothing": shares_nothing(mention, candidate),
        "shares a head": shares_a_head(mention, candidate),
        "shares a bracket": shares_a_bracket(mention, candidate),
        "repeats a word": repeats_a_word(mention, candidate),
    }
