"""A list's operator, and which of its conjuncts are negated. Each negation is counted once.

The joiner and the closed-class negations are grammar, and denial is the reader's. Where the two
disagree there is no answer, since a wrong tree is worse than none.
"""

from dataclasses import dataclass, field

from coord_rank.lists.coordination import Span
from coord_rank.lists.meanings import EACH, EXCLUDED
from coord_rank.logic.cues import Cue, cues_in, opening_cue
from coord_rank.logic.formula import AND, OR
from coord_rank.readings.reader import Reading
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.function_words import AUXILIARIES
from coord_rank.rewriting.parse import ADJECTIVES, FINITE, RELATIVES, Parse
from coord_rank.rewriting.tidy_list import TidyList

CONTRASTS = frozenset({"but", "yet", "rather than"})
_NOT = frozenset({"not", "n't", "cannot", "never"})


@dataclass(frozen=True)
class Polarity:
    """`negated` has the cue, or None, of each conjunct that is negated by itself. A list that
    `is_denied` is negated whole, by `cue`."""

    op: str
    negated: dict[int, Span | None] = field(default_factory=dict)
    is_denied: bool = False
    cue: Span | None = None

    @property
    def cues(self) -> list[Span | None]:
        """One for each NOT."""
        return [self.cue] if self.is_denied else list(self.negated.values())


def operator(node: TidyList) -> str:
    return AND if node.joiners.isdisjoint({"or", "and/or"}) else OR


def _is_a_clause(parse: Parse, node: TidyList, conjunct: Span) -> bool:
    tags = parse.tags[slice(*conjunct)]
    return node.of_sentences or ("MD" in tags and RELATIVES.isdisjoint(tags))


def own_cues(parse: Parse, node: TidyList) -> dict[int, Span]:
    """The negation just before each conjunct, or at its start. A clause keeps its *no*."""
    cues = {}
    before = [(node.start, node.conjuncts[0][0]), *node.gaps]
    for number, (gap, conjunct) in enumerate(zip(before, node.conjuncts)):
        opening = opening_cue(parse, conjunct)
        if opening and parse.words[opening[0]] != "nor" and _is_a_clause(parse, node, conjunct):
            opening = None
        if not number and "nor" in node.joiners and parse.words[conjunct[0]] == "neither":
            opening = conjunct[0], conjunct[0] + 1
        if found := cues_in(parse, gap) or ([opening] if opening else []):
            cues[number] = found[-1]
    return cues


def is_neither_nor(parse: Parse, node: TidyList) -> bool:
    """Also *neither A or B*, but not the outer list of *neither [A nor B] but [C]*."""
    is_marked = parse.words[node.start : node.conjuncts[0][0]] == ["neither"]
    return "nor" in node.joiners or (is_marked and operator(node) == OR)


def _neither_nor(
    parse: Parse, node: TidyList, own: dict[int, Span], outside: Span | None
) -> Polarity:
    """A first conjunct with a negation inside keeps it: *[does not smoke] nor [drinks]*."""
    first = own.get(0) or outside
    negated = {n: own.get(n, first) for n in range(len(node.conjuncts))}
    has_tense = parse.tag(parse.past_adverbs(node.conjuncts[0][0])) in FINITE
    if not first and (has_tense or node.of_sentences or cues_in(parse, node.conjuncts[0])):
        negated = {n: cue for n, cue in own.items() if n}
    return Polarity(AND, negated)


def _by_conjunct(
    node: TidyList, reading: Reading, own: dict[int, Span], outside: Cue | None
) -> Polarity | None:
    """*A but not B*; *no A and no B*."""
    numbers, is_contrast = range(len(node.conjuncts)), not node.joiners.isdisjoint(CONTRASTS)
    if (reading.denied and 0 not in own) or (outside and (outside.is_direct or reading.denied)):
        is_parallel = reading.label == EACH or len(own) == len(numbers) - 1
        if is_contrast or operator(node) == OR or 0 in own or not is_parallel:
            return None
        return Polarity(AND, {n: own.get(n, outside.span if outside else None) for n in numbers})
    # The *not* of *A, not B, or C* may reach C.
    stops_short = any(
        own[n][1] <= node.conjuncts[n][0] and n + 1 not in own for n in own if n + 1 in numbers
    )
    if not is_contrast and (stops_short or (reading.denied and len(own) < len(numbers))):
        return None
    return Polarity(operator(node), dict(own))


def _is_denied_within_its_leaves(context: Context) -> bool:
    """Whether the word that denies the list is one that its leaves have, so that a NOT would count
    it twice: *has absent pulses and reflexes*."""
    parse, first = context.parse, context.node.conjuncts[0]
    if cues_in(parse, first) or parse.tags[first[0]] in FINITE:
        return True
    has_adjective = any(unit.label in ADJECTIVES for unit in context.modifiers)
    is_plain = all(unit.text in AUXILIARIES | {"with"} for unit in context.governors[:1])
    return has_adjective and is_plain and not context.predicate


def _denied(parse: Parse, node: TidyList, reading: Reading, cue: Span | None) -> Polarity:
    """*Not both* denies them only jointly."""
    is_not_both = parse.words[node.start] == "both" and cue and parse.words[cue[0]] in _NOT
    if operator(node) == AND and reading.label == EACH and not is_not_both:
        return Polarity(AND, dict.fromkeys(range(len(node.conjuncts)), cue))
    return Polarity(operator(node), is_denied=True, cue=cue)


def polarity_of(context: Context, reading: Reading, outside: Cue | None) -> Polarity | None:
    """`outside` is the negation that could govern the list."""
    parse, node = context.parse, context.node
    own = own_cues(parse, node)
    cue, is_direct = outside or (None, False)
    if is_neither_nor(parse, node):
        is_double = 0 in own and is_direct
        return None if is_double else _neither_nor(parse, node, own, cue)
    if own:
        return _by_conjunct(node, reading, own, outside)
    if "but" in node.joiners and cue and not node.of_sentences:
        if reading.label == EXCLUDED or (is_direct and not reading.denied):  # not A but B
            return Polarity(AND, dict.fromkeys(range(len(node.conjuncts) - 1), cue))
        return None if reading.denied else Polarity(AND)
    if not reading.denied:
        return None if is_direct else Polarity(operator(node))
    if not cue and _is_denied_within_its_leaves(context):
        return None
    return _denied(parse, node, reading, cue)
