"""Which words an expansion covers."""

from coord_rank.lists.coordination import Span
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.parse import NOMINALS, PREPOSITIONS, VERBS
from coord_rank.rewriting.tidy_list import unclosed


def enclosing_phrase(context: Context) -> Span:
    """The list with the words that complete each conjunct: its determiner, modifiers and head,
    or the object that verbs or prepositions share."""
    parse, node = context.parse, context.node
    start, end = context.noun_phrase
    if node.outer and (home := node.outer.conjunct_with(node.span)):
        start, end = max(start, home[0]), min(end, home[1])
    for unit in context.following[:1]:
        last = parse.tags[node.end - 1]
        has_complement = (
            context.is_nominal and unit.label == "PP" and context.shared_label(unit) == "NP"
        )
        needs_object = last in VERBS | PREPOSITIONS | {"RP"} and unit.label in NOMINALS
        if (
            unit.start == end
            and (has_complement or needs_object)
            and not unclosed(parse, unit.span)
        ):
            end = unit.end
    return start, end


def whole_name(context: Context) -> Span:
    """A name's noun phrase, with the *Department of* before it."""
    parse, (start, end) = context.parse, context.noun_phrase
    is_linked = parse.tag(start - 2).startswith("NNP") and parse.tag(start - 1) == "IN"
    if is_linked and context.shared_label(owner := parse.widest_before(start - 1)) == "NP":
        start = owner.start
    return start, end
