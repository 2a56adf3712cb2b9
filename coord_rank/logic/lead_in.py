"""How a lead-in combines its items: its quantifier, and the negation that governs it.

Where the words allow two readings there is no operator, as in *do not meet one of the following*.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from coord_rank.lists.coordination import Coordination, Span
from coord_rank.lists.tree import ListNode
from coord_rank.logic.cues import cues_in, exposed_cue, leftward
from coord_rank.logic.formula import AND, OR, Logic, Tree, joined, negated
from coord_rank.logic.quantifiers import Quantifier, Quantity
from coord_rank.readings.interpreted import Interpreted
from coord_rank.rewriting.function_words import word_set
from coord_rank.rewriting.negation import NEGATION
from coord_rank.rewriting.parse import ADVERBS, VERBS, Parse
from repro.text.sentences import Sentence
from repro.text.tokens import Range, tokens_in

SUBORDINATING = word_set("if unless when whenever where provided because")
_STAND_IN = ("this", "or", "that")
_CLAUSE_STARTS = SUBORDINATING | {":", ";", "("}


class Operator(NamedTuple):
    op: str
    is_negated: bool = False
    cue: Range | None = None

    def allows(self, joiners: Collection[str]) -> bool:
        """*Any of A and B* is good English, while *all of A or B* contradicts itself. So do items
        that are joined both ways."""
        ops = {OR if joiner in ("or", "and/or", "nor") else AND for joiner in joiners}
        return len(ops) < 2 and not (self.op == AND and OR in ops)

    def over(self, operands: Sequence[Tree]) -> Logic:
        tree = joined(self.op, operands)
        return negated(tree, self.cue) if self.is_negated else tree


def _with_a_stand_in(
    interpreted: Interpreted, before: Sequence[str], after: Sequence[str]
) -> tuple[bool, Parse]:
    """Whether a list between these words is denied, and their syntax. The reader knows only lists,
    so it is shown one in the quantifier's place: *donors must not have this or that*."""
    view, at = Sentence.of_tokens([*before, *_STAND_IN, *after, "."]).view, len(before)
    link = Coordination(at + 1, ((at, at + 1), (at + 2, at + 3)), "NP")
    syntax, readings = interpreted.lender(view, [ListNode([link])])
    return readings[link.coordinator].denied, Parse(view, syntax)


def _own_clause(words: Sequence[str], lead_in: Span, quantifier: Span) -> Span:
    """In *do not use if you have any of these*, the negation is another clause's."""
    opening = [at for at in range(lead_in[0], quantifier[0]) if words[at] in _CLAUSE_STARTS]
    start = opening[-1] + 1 if opening else lead_in[0]
    stops = _CLAUSE_STARTS | {"."} | ({",", "then"} if opening else set())
    end = next((at for at in range(quantifier[1], lead_in[1]) if words[at] in stops), lead_in[1])
    return start, end


def has_a_negation(words: Sequence[str]) -> bool:
    """Whether the last clause of a lead-in has one, which may reach its items."""
    start = max((at for at, word in enumerate(words) if word in SUBORDINATING), default=0)
    return any(map(NEGATION.fullmatch, words[start:]))


class _Denial(NamedTuple):
    """`cue` is a token. A lead-in may be denied without one, by a word such as *denies*."""

    is_denied: bool
    cue: int | None = None
    is_direct: bool = False


def _denial(interpreted: Interpreted, lead_in: Span, quantifier: Span) -> _Denial | None:
    """None if it is in doubt, as it is with two negations."""
    tokens = interpreted.sentence.view.words
    start, end = _own_clause([token.lower() for token in tokens], lead_in, quantifier)
    before, after = tokens[start : quantifier[0]], tokens[quantifier[1] : end]
    if not any(map(str.isalpha, [*before, *after])):
        return _Denial(False)
    (denied, parse), at = _with_a_stand_in(interpreted, before, after), len(before)
    cues = cues_in(parse, parse.whole)
    if not cues:
        return _Denial(denied)
    if len(cues) > 1:
        return None
    if cues[0][0] >= at:  # the verb's, which denies the items only if they are its subject
        is_subject = not any(map(str.isalpha, before))
        cue_at = quantifier[1] + cues[0][0] - at - len(_STAND_IN)
        return _Denial(denied, cue_at if denied else None) if denied == is_subject else None
    if not (cue := exposed_cue(parse, leftward(parse, at), at)):
        return None if denied else _Denial(False)
    is_direct = all(tag in VERBS | ADVERBS for tag in parse.tags[cue.span[1] : at])
    return _Denial(True, start + cue.span[0], is_direct) if is_direct or denied else None


def operator_of(interpreted: Interpreted, lead_in: Span, found: Quantifier) -> Operator | None:
    """`lead_in` is tokens, and the quantifier's characters are counted from the first of them."""
    quantity, view = found.quantity, interpreted.sentence.view
    if quantity == Quantity.OTHER:
        return None
    origin = view.ranges[lead_in[0]][0]
    first, last = tokens_in(view.ranges, origin + found.start, origin + found.end)
    if (denial := _denial(interpreted, lead_in, (first, last))) is None:
        return None
    if quantity == Quantity.NONE and denial.cue is None:
        return Operator(OR, True, view.to_source(*view.ranges[first]))
    if not denial.is_denied:
        return Operator(AND if quantity in (Quantity.ALL, Quantity.EACH) else OR)
    cue = None if denial.cue is None else view.to_source(*view.ranges[denial.cue])
    if quantity == Quantity.ANY:
        return Operator(OR, True, cue)
    return Operator(AND, True, cue) if quantity == Quantity.ALL and denial.is_direct else None
