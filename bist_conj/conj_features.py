"""The conjunction features of §3, for a head word and a modifier word.

To add one, write a function of two Words and list it in DISCRETE. SYM, which passes a gradient,
is in `conj_scorer` and `frozen`.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from bist_conj.lexicon import LemmasAndSentiment


class Word(NamedTuple):
    form: str
    tag: str
    lemma: str
    sentiment: int


@lru_cache(20_000)
def _word(form: str, tag: str, lexicon: LemmasAndSentiment) -> Word:
    return Word(form, tag, lexicon.lemma(form, tag), lexicon.sentiment(form))


def describe(words: Sequence[str], tags: Sequence[str], lexicon: LemmasAndSentiment) -> list[Word]:
    return [_word(form, tag, lexicon) for form, tag in zip(words, tags)]


def cap(head: Word, modifier: Word) -> float:
    """CAP: both words start with a capital letter."""
    return head.form[0].isupper() and modifier.form[0].isupper()


def suf(head: Word, modifier: Word) -> float:
    """SUF: the length of the longest common suffix."""
    length = 0
    for ours, theirs in zip(head.form.lower()[::-1], modifier.form.lower()[::-1]):
        if ours != theirs:
            break
        length += 1
    return length


def lem(head: Word, modifier: Word) -> float:
    """LEM: the lemmas are identical."""
    return head.lemma == modifier.lemma


def sent_h(head: Word, modifier: Word) -> float:
    """SENT-H: the head is positive (1), negative (-1) or neutral (0)."""
    return head.sentiment


def sent_m(head: Word, modifier: Word) -> float:
    """SENT-M: the same for the modifier."""
    return modifier.sentiment


DISCRETE: dict[str, Callable[[Word, Word], float]] = {
    "cap": cap, "suf": suf, "lem": lem, "sent-h": sent_h, "sent-m": sent_m,
}  # fmt: skip
FEATURE_NAMES = (*DISCRETE, "sym")
