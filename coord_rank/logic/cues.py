"""The closed-class word that negates a list or a conjunct, where there is one."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coord_rank.lists.coordination import CLAUSES, Span
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.function_words import SUBORDINATORS
from coord_rank.rewriting.negation import negators
from coord_rank.rewriting.parse import ADVERBS, RELATIVES, VERBS, Parse, Unit

_CLOSED = CLAUSES | {"PP", "VP", "PRN"}  # a negation inside one of these stays there
_BOUNDARIES = (SUBORDINATORS - {"that", "as", "than"}) | {";", "but"}
_TWO_WORDS = frozenset({"rather", "instead"})
_PARTICLES = _TWO_WORDS | {"no", "not", "never", "without", "nor"}


class Cue(NamedTuple):
    """Tokens `span`. It `is_direct` if only verbs and modifiers stand before what it negates."""

    span: Span
    is_direct: bool


def cues_in(parse: Parse, span: Span) -> list[Span]:
    """Each is one token, or the two of *rather than*."""
    return [(at, at + 1 + (parse.words[at] in _TWO_WORDS)) for at in negators(parse, span)]


def _cue_at(parse: Parse, at: int) -> Span | None:
    """Not the *no* of *no more than two*, which is part of a quantity."""
    cues = cues_in(parse, (at, at + 1))
    is_quantity = parse.tag(at + 1) in ("JJR", "RBR") and parse.word(at + 2) == "than"
    return cues[0] if cues and not is_quantity else None


def opening_cue(parse: Parse, span: Span) -> Span | None:
    """The *no* of *no fever*, but not that of *no one*, nor of *no-fault*."""
    start, end = span
    if parse.words[start] not in _PARTICLES or not (cue := _cue_at(parse, start)):
        return None
    following = parse.word(cue[1])
    is_one_word = (parse.words[start], following) in (("no", "one"), ("no", "longer"))
    return cue if cue[1] < end and following[0].isalnum() and not is_one_word else None


def leftward(parse: Parse, end: int) -> Iterator[Unit]:
    """The largest phrases before a word, nearest first."""
    while end:
        yield (unit := parse.widest_before(end))
        end = unit.start


def exposed_cue(parse: Parse, left: Iterable[Unit], phrase_start: int) -> Cue | None:
    """The nearest negation on the left that no phrase or clause shuts away."""
    is_direct = True
    for unit in left:
        if unit.text in _BOUNDARIES or unit.label in RELATIVES:
            break
        if unit.label not in _CLOSED and (cue := _cue_at(parse, unit.start)):
            return Cue(cue, is_direct)
        is_direct &= unit.start >= phrase_start or unit.label in VERBS | ADVERBS | {"DT"}
    return None


def outside_cue(context: Context) -> Cue | None:
    """That on the left of the list or, if the list is a subject, that of its verb."""
    parse = context.parse
    if cue := exposed_cue(parse, context.left, context.noun_phrase[0]):
        return cue
    said = (_cue_at(parse, unit.start) for unit in context.said if unit.label in ADVERBS)
    return next((Cue(span, False) for span in said if span), None)
