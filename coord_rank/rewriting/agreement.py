"""What must change when a list of several things gives way to one of them."""

import re
from collections.abc import Iterator

from coord_rank.lists.coordination import Span
from coord_rank.rewriting import function_words
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.inflection import (
    FIRST,
    PLURAL,
    SINGULAR,
    agreeing,
    article,
    base_form,
    singular,
)
from coord_rank.rewriting.parse import ADVERBS, FINITE, NOMINALS, NOUNS, PLURALS, VERBS, Parse, Unit

_SUBJECT_CASE = {"me": "I", "myself": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
_PLURAL_WORDS = frozenset("we us you they them these those many several few both others".split())
_PARTITIVES = frozenset("some most all lot lots plenty half majority rest % percent".split())
_ORDINAL = re.compile(
    r"first|second|third|(four|fif|six|seven|eigh|nin|ten|\w+teen|\w+tie)th|\d+(st|nd|rd|th)"
)
_ALL_OF_WHICH = re.compile(r", (both|all|each) of (which|whom)")
_LABEL = re.compile(r"(?!\d+ ?(-|–|to) ?\d)\S*[\d(].*|[A-Z].*")  # but not a range


def number_of(parse: Parse, span: Span) -> int:
    """How a verb agrees with this noun phrase."""
    head = parse.head(span)
    word, tag = parse.words[head], parse.tags[head]
    if parse.tags[span[0]] in ("TO", "VBG") and parse.unit(*span).label == "VP":
        return SINGULAR
    counted = word in _PARTITIVES or parse.words[span[0] : head + 1] == ["a", "number"]
    if counted and parse.word(head + 1) == "of" and head + 2 < span[1]:
        return number_of(parse, (head + 2, span[1]))
    if word in ("i", "me", "myself") and tag == "PRP":
        return FIRST
    return PLURAL if tag in PLURALS or word in _PLURAL_WORDS else SINGULAR


def counted_noun(context: Context, number: int, in_step: bool) -> int | None:
    """A noun that is plural only because of the list: *tables 1 and 2*; *5th and 6th days*;
    *1 and 3 points*; and if the list is paired, *the east and west gates*."""
    parse, node = context.parse, context.node
    texts = [parse.text[slice(*parse.characters(conjunct))] for conjunct in node.conjuncts]
    if not context.heads:
        is_title = parse.tag(node.start - 1) in PLURALS and context.modifiers
        return node.start - 1 if is_title and all(map(_LABEL.fullmatch, texts)) else None
    head = context.heads[-1].end - 1
    is_definite = in_step and any(unit.text == "the" for unit in context.modifiers)
    is_one = texts[number] in ("1", "one") or all(_ORDINAL.fullmatch(t.lower()) for t in texts)
    is_plural = parse.tags[head] in PLURALS and parse.tag(head + 1) != "POS"
    return head if is_plural and (is_one or is_definite) else None


def _paired_measure(context: Context) -> Iterator[tuple[int, str]]:
    """*The depths of A and B are 2 and 3 m, respectively* gives *The depth of A is 2 m*."""
    parse = context.parse
    if len(context.governors) < 2 or context.governors[0].text != "of":
        return
    owned = context.governors[1]
    noun, said = owned.end - 1, context.predicate_after(context.shared(owned)[1])
    is_definite = parse.words[owned.start] == "the" and parse.tags[noun] == "NNS"
    form = singular(parse.words[noun])
    if said and form and is_definite and parse.words[said.start] in function_words.BE:
        yield from ((noun, form), (said.start, agreeing(parse.words[said.start], SINGULAR)))


def plural_complement(context: Context) -> Unit | None:
    """The *ports* of *Hull and Dover are ports*."""
    parts = [
        u for u in context.said if u.label not in ADVERBS and u.text not in function_words.FLOATING
    ]
    for verb, unit in zip(parts, parts[1:]):
        if verb.text in function_words.COPULAS and unit.label in NOMINALS:
            return unit if context.parse.tags[context.parse.head(unit.span)] in PLURALS else None
    return None


def _inverted_verbs(context: Context) -> list[Unit]:
    """The verbs before a subject, as in *there are* and *among them were*."""
    run = context.verbs_before
    if not any(unit.text in function_words.BE for unit in run):
        return []
    rest = context.governors[len(run) : len(run) + 1]
    opens = any(unit.text in ("there", "here") for unit in [*run, *rest])
    is_fronted = [unit.label for unit in context.in_clause[len(run) :]] == ["PP"]
    return run if opens or is_fronted else []


def _relative_verbs(context: Context) -> list[Unit]:
    """The verbs of a relative clause that all the conjuncts share."""
    parse = context.parse
    clause = next((unit for unit in context.following[:2] if unit.text != ","), None)
    if clause and clause.label == "SBAR" and parse.words[clause.start] in ("which", "who", "that"):
        verb = parse.past_adverbs(clause.start + 1)
        if parse.tag(verb) in FINITE and context.shared_label(clause) == "NP":
            return list(parse.verb_chain((clause.start + 1, clause.end)))
    return []


def _verbs(context: Context, number: int) -> Iterator[tuple[int, str]]:
    for unit in [*context.said, *_inverted_verbs(context), *_relative_verbs(context)]:
        is_irregular = unit.label in VERBS and unit.text in ("is", "was", "were", "has")
        if is_irregular or unit.label == "VBP":
            yield unit.start, agreeing(unit.text, number)
        elif unit.label == "VBZ" and number != SINGULAR and (base := base_form(unit.text)):
            yield unit.start, base


def _complement(parse: Parse, complement: Unit) -> Iterator[tuple[int, str]]:
    head, first = parse.head(complement.span), complement.start
    noun = singular(parse.words[head]) or parse.words[head]
    if parse.tags[first] in ("DT", "PRP$") or "POS" in parse.tags[first:head]:
        yield head, noun
    elif first == head:
        yield head, f"{article(noun)} {noun}"
    else:
        yield head, noun
        yield first, f"{article(parse.tokens[first])} {parse.tokens[first]}"


def respellings(context: Context, number: int, in_step: bool) -> dict[int, str | None]:
    """The words to change, or to drop, when that conjunct stands for the whole list."""
    parse, changes = context.parse, dict[int, str | None]()
    if not context.is_nominal and not context.predicate:
        return changes
    conjunct = parse.unit(*context.node.conjuncts[number])
    opening = [*context.following[:1], *context.said[:2]]
    floating = function_words.FLOATING if context.predicate else {"alike"}
    changes.update((unit.start, None) for unit in opening if unit.text in floating)
    if context.modifiers and context.governors and context.governors[0].text in ("both", "either"):
        changes[context.governors[0].start] = None
    noun = counted_noun(context, number, in_step)
    if noun is not None and (form := singular(parse.words[noun])):
        changes[noun], subject = form, SINGULAR
    elif context.heads:
        subject = SINGULAR if parse.tags[context.heads[-1].end - 1] in NOUNS - PLURALS else PLURAL
    else:
        subject = number_of(parse, conjunct.span)
    agrees = subject == PLURAL and context.heads  # a shared plural has its verb already
    changes.update((at, parse.words[at] if agrees else new) for at, new in _verbs(context, subject))
    after = context.noun_phrase[1]
    if _ALL_OF_WHICH.fullmatch(" ".join(parse.words[after : after + 4])):
        changes |= {after + 1: None, after + 2: None}
        if parse.words[after + 3] == "whom" and parse.tag(after + 4) in FINITE:
            changes[after + 3] = "who"
        if parse.tag(after + 4) == "VBP" or parse.word(after + 4) == "were":
            changes[after + 4] = agreeing(parse.words[after + 4], subject)
    if subject != PLURAL and (complement := plural_complement(context)):
        changes.update(_complement(parse, complement))
    if in_step:
        changes.update(_paired_measure(context))
    is_object = context.governors and not context.predicate
    if context.predicate and conjunct.text in _SUBJECT_CASE and not context.heads:
        changes[conjunct.start] = _SUBJECT_CASE[conjunct.text]
    elif is_object and (conjunct.text, conjunct.label) == ("i", "PRP"):
        changes[conjunct.start] = "me"
    return changes
