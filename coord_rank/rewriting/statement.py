"""A sentence with one conjunct in the place of each list, and its grammar repaired."""

import re
from collections.abc import Collection, Mapping, Sequence

from coord_rank.rewriting import function_words
from coord_rank.rewriting.agreement import respellings
from coord_rank.rewriting.check import denies_what_is_ruled_out, keeps_the_words
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.draft import Draft
from coord_rank.rewriting.exclusion import Changes, denial
from coord_rank.rewriting.negation import ruled_out
from coord_rank.rewriting.pairing import Pairing
from coord_rank.rewriting.parse import (
    END_MARK,
    FINITE,
    NOMINALS,
    PREPOSITIONS,
    VERBS,
    Parse,
    contains,
)
from coord_rank.rewriting.quotation import paired_and_stray
from coord_rank.rewriting.substitution import Choice, is_left, take
from coord_rank.rewriting.tidy_list import TidyList
from repro.documents.plain import marker_length
from repro.text.tokens import Range
from repro.text.view import Piece, View

_FIRST_WORD = re.compile(r"""[\s"'“‘(]*(\w*)""")


def _with_space(parse: Parse, at: int) -> Range:
    """A word with the space before it."""
    return parse.ranges[at - 1][1] if at else 0, parse.ranges[at][1]


def _drop_closing_comma(draft: Draft, context: Context) -> None:
    """The second comma of *the use of, and access to, the data*."""
    parse, node, right = context.parse, context.node, context.right
    set_off = len(node.conjuncts) == 2 and parse.words[node.gaps[0][0]] in (",", "--", "-")
    if not set_off or node.of_sentences or len(right) < 2 or right[0].start != node.end:
        return
    if right[0].text == parse.words[node.gaps[0][0]]:
        is_object = right[1].label in NOMINALS and parse.tags[node.end - 1] not in NOMINALS
        is_verb = right[1].label in FINITE or right[1] == context.predicate
        goes_on = is_object or is_verb or right[0].text != "," or parse.word(node.end + 1) == "to"
        if goes_on and parse.text[parse.ranges[node.end][1]].isspace():
            draft.drop(_with_space(parse, node.end))


def _respell(draft: Draft, parse: Parse, changes: Mapping[int, str | None]) -> None:
    """Each new word takes the capitals and the apostrophe of the old."""
    for at, word in changes.items():
        if word is None and parse.word(at + 1).isalnum():
            draft.drop((parse.ranges[at][0], parse.ranges[at + 1][0]))
        elif word is None:
            draft.drop(_with_space(parse, at))
        elif word == parse.words[at]:
            draft.replace(parse.ranges[at], parse.tokens[at])
        else:
            token = parse.tokens[at]
            if token.isupper() and len(token) > 1:
                word = word.upper()
            elif token.istitle() and token != "I" and (" " not in word or " not" in word):
                word = word[0].upper() + word[1:]
            draft.replace(parse.ranges[at], word.replace("'", "’") if "’" in token else word)


def _decides_the_verb(
    context: Context, choice: Choice, contexts: Mapping[TidyList, Context]
) -> bool:
    """Not if it is one part of a subject whose other list stays whole."""
    return not context.predicate or not any(
        other not in choice and not there.heads and is_left(other, choice)
        for other, there in contexts.items()
        if there.predicate == context.predicate
    )


def _drop_respectively(draft: Draft, parse: Parse, at: int) -> None:
    """With its brackets or commas, but for a comma that the next words need."""
    before, after = parse.word(at - 1), parse.word(at + 1)
    if before in ("", "(") and after != ")":
        following = min(at + 1 + (after == ","), len(parse.words) - 1)
        draft.drop((parse.ranges[at][0], parse.ranges[following][0]))
        return
    goes_on = parse.tag(at + 2) in FINITE | PREPOSITIONS or parse.tag(at - 2) in VERBS
    goes_on = goes_on and parse.word(at + 2) not in function_words.SUBORDINATORS
    first = at - (before in (",", "("))
    last = at + (before + after == "()" or (before + after == ",," and goes_on))
    draft.drop((_with_space(parse, first)[0], parse.ranges[last][1]))
    if parse.words[at - 2 : at] == [",", '"']:
        draft.drop(parse.ranges[at - 2])


def _repair_capital(draft: Draft) -> None:
    text = draft.text
    original = _FIRST_WORD.match(text, marker_length(text))
    assert original
    for start, end in draft.remaining():
        match = _FIRST_WORD.match(text, max(start, marker_length(text)), end)
        if match and (word := match[1]):
            if original[1][:1].isupper() and word.isalpha() and word.islower():
                draft.capitalise(match.start(1))
            return


def _own_end_mark(parse: Parse, choice: Choice, mark: str, is_borrowed: bool) -> str:
    """A clause that has lost the sentence's last words may not suit the mark that followed them."""
    for node, number in choice.items():
        if node.reach >= parse.closing and number + 1 < len(node.conjuncts):
            if node.of_sentences and parse.is_question(node.conjuncts[number]):
                return "?"
            asks_all = not node.of_sentences and node.reach == node.end
            if is_borrowed or (mark[0] in "?:" and not asks_all):
                return "."
    return mark


def _repair_end_mark(draft: Draft, parse: Parse, choice: Choice) -> list[Piece]:
    """Returns the sentence's mark, if it went with another conjunct."""
    if not (mark := parse.end_mark):
        return []
    *earlier, last = ranges = draft.remaining()
    typed, is_borrowed = parse.text[slice(*mark)], not any(contains(r, mark) for r in ranges)
    own = _own_end_mark(parse, choice, typed, is_borrowed)
    if is_borrowed:
        has_one = END_MARK.search(parse.text, max(last[0], last[1] - 4), last[1])
        return [] if has_one else [Piece(*mark, None if own == typed else own)]
    if earlier and last[0] == mark[0] and parse.text[earlier[-1][1] - 1] in ".!?":
        draft.drop(mark)  # after "etc." or "Inc."
    draft.replace(mark, own)
    return []


def whole_sentence(view: View, protected: Sequence[Range]) -> list[Piece]:
    """Without tags to tell apostrophes by, only a double quotation mark is known to be stray."""
    draft = Draft(view.text, (0, len(view.text)), protected)
    quotes = [at for at, word in enumerate(view.words) if word in ('"', "“", "”")]
    for at in paired_and_stray(view, quotes)[1] if len(quotes) < len(view.words) else ():
        draft.drop(view.ranges[at])
    return draft.pieces()


def sentence_pieces(
    parse: Parse,
    contexts: Mapping[TidyList, Context],
    pairings: Collection[Pairing],
    protected: Sequence[Range],
    choice: Choice,
) -> list[Piece] | None:
    """The sentence with these conjuncts, or None if that fails the check."""
    in_step = {node: p.words for p in pairings for node in p.lists if node in choice}
    draft = Draft(parse.text, (0, len(parse.text)), protected)
    changes: Changes = {}
    for node, number in choice.items():  # inner lists come last, and so have the last word
        take(draft, parse, node, number)
        _drop_closing_comma(draft, contexts[node])
        if number + 1 < len(node.conjuncts):  # the afterthought is the last conjunct's
            draft.reduce((parse.ranges[node.end - 1][1], parse.ranges[node.reach - 1][1]), [])
        if _decides_the_verb(contexts[node], choice, contexts):
            changes |= respellings(contexts[node], number, node in in_step)
    for node in (node for node in choice if ruled_out(parse, node)):
        if (denied := denial(contexts[node], choice[node], changes, contexts)) is None:
            return None
        changes |= denied
    _respell(draft, parse, changes)
    for at in {at for words in in_step.values() for at in words}:
        _drop_respectively(draft, parse, at)
    for at in parse.strays:
        draft.drop(parse.ranges[at])
    draft.repair_articles()
    _repair_capital(draft)
    borrowed = _repair_end_mark(draft, parse, choice)
    pieces = draft.pieces() + borrowed
    is_sound = denies_what_is_ruled_out(parse, choice, pieces) and keeps_the_words(parse, pieces)
    return pieces if is_sound else None
