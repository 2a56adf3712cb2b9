"""Whether a list inside a conjunct is opened into a subtree, or stays in that conjunct's leaf.

Opening repeats the conjunct's other words in each leaf, which is not always sound:

    [history of [asthma] or [gout]]       history of asthma OR history of gout
    [cancer except [skin] or [lip]]       one leaf
"""

from coord_rank.lists.coordination import Span
from coord_rank.lists.meanings import TOGETHER
from coord_rank.logic.cues import cues_in
from coord_rank.logic.polarity import Polarity
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.enclosing import enclosing_phrase
from coord_rank.rewriting.function_words import AUXILIARIES, CONDITIONS, word_set
from coord_rank.rewriting.parse import ADVERBS, NOUNS, RELATIVES, Parse
from coord_rank.rewriting.tidy_list import TidyList, unclosed

_OPAQUE = CONDITIONS | word_set("except excepting excluding than ,")


def fills(context: Context, conjunct: Span) -> bool:
    """Whether the conjunct is nothing but the list's phrase."""
    start, end = enclosing_phrase(context)
    start -= context.parse.tag(start - 1) == "TO"
    return start <= conjunct[0] and conjunct[1] <= end


def is_transparent(context: Context, conjunct: Span) -> bool:
    """Whether no bracket, comma, negation, exception or condition stands before the list, and no
    relative clause that is more than the list."""
    parse, node = context.parse, context.node
    before = conjunct[0], node.start
    is_opaque = not _OPAQUE.isdisjoint(parse.words[slice(*before)])
    is_opaque |= not RELATIVES.isdisjoint(parse.tags[conjunct[0] + 1 : node.start - 1])
    return not (is_opaque or cues_in(parse, before) or unclosed(parse, before))


def _distributes(context: Context, reading: str) -> bool:
    """Whether the words around the list hold of each conjunct. A joint condition's do, as in *has
    fever and cough*, and a group's do not, as in *a mixture of sand and lime*."""
    follows_be_or_have = any(unit.text in AUXILIARIES for unit in context.governors[:1])
    return reading != TOGETHER or context.node.of_predicates or follows_be_or_have


def _names_nothing(parse: Parse, start: int, end: int) -> bool:
    return (NOUNS | RELATIVES).isdisjoint(parse.tags[start:end])


def _past_the_negation(context: Context, conjunct: Span, polarity: Polarity) -> int | None:
    """Where the leaves of a negated list start, or None if the negation is not the whole
    conjunct's, as in *women who are not pregnant or nursing*."""
    parse, node, start = context.parse, context.node, conjunct[0]
    cues = polarity.cues
    if cues[0] is None:  # a word such as *denies*
        phrase_start = enclosing_phrase(context)[0]
        is_plain = start < phrase_start and is_transparent(context, conjunct)
        return phrase_start if is_plain and _names_nothing(parse, start, phrase_start) else None
    first, last = cues[0]
    if first >= node.end:
        return None
    if first >= node.start:
        return (
            start if fills(context, conjunct) or _names_nothing(parse, start, node.start) else None
        )
    is_idle = (
        parse.words[at] in AUXILIARIES | {"with", "ca", "wo"} or parse.tags[at] in ADVERBS | {"PRP"}
        for at in range(start, first)
    )
    return last if all(is_idle) else None


def is_any(parse: Parse, at: int, node: TidyList) -> bool:
    """The shared *any* of *not … any A or B*, which is part of the negation."""
    return at < node.start and parse.words[at] == "any"


def first_shared(context: Context, conjunct: Span, polarity: Polarity, reading: str) -> int | None:
    """The first of the conjunct's words that the list's leaves share, or None if it stays shut."""
    if not polarity.cues:
        is_sound = fills(context, conjunct) or _distributes(context, reading)
        return conjunct[0] if is_sound and is_transparent(context, conjunct) else None
    if (start := _past_the_negation(context, conjunct, polarity)) is None:
        return None
    start += is_any(context.parse, start, context.node)
    return start if is_transparent(context, (start, conjunct[1])) else None
