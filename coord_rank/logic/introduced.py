"""A list whose lead-in is in its own sentence: *any of the following: A, B and C*."""

from coord_rank.lists.joiners import SEPARATORS
from coord_rank.logic.formula import OR
from coord_rank.logic.lead_in import Operator, operator_of
from coord_rank.logic.leaves import Doubt
from coord_rank.logic.polarity import CONTRASTS, operator
from coord_rank.logic.quantifiers import Quantifier, Quantity, announces
from coord_rank.logic.sentence_lists import SentenceLists
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.tidy_list import TidyList

_INTRODUCING = frozenset({":", "(", "--", "-"})
_LONGEST_LEAD_IN = 80  # tokens


def _overrules_the_joiner(lists: SentenceLists, node: TidyList, found: Quantifier) -> bool:
    """For a quantifier with no colon after it, as in *any of A and B*."""
    parse = lists.parse
    if not found.is_bare or parse.word(node.start - 1) != "of" or Context(parse, node).heads:
        return False
    if operator(node) == OR:
        return found.quantity in (Quantity.NONE, Quantity.OTHER)
    if parse.word(node.start - 2) in ("one", "1") and parse.word(node.start - 3) != "least":
        raise Doubt  # *one of its founders and owners*
    return True


def operator_before(lists: SentenceLists, node: TidyList, floor: int) -> Operator | None:
    """None if no quantifier after token `floor` bears on the list. `Doubt` if one does, and gives
    no operator."""
    parse, floor = lists.parse, max(floor, node.start - _LONGEST_LEAD_IN)
    colons = [at + 1 for at in range(floor, node.start) if parse.words[at] == ":"]
    is_introduced = parse.word(node.start - 1) in _INTRODUCING or lists.is_itemized(node)
    lead_in = floor, node.start if is_introduced or not colons else colons[-1]
    words = node.joiners.difference(SEPARATORS)
    if not (found := lists.quantifier(lead_in)):
        if colons and not words and announces(" ".join(parse.words[slice(*lead_in)])):
            raise Doubt  # nothing says how the items combine
        return None
    if not (is_introduced or colons or _overrules_the_joiner(lists, node, found)):
        return None
    how = operator_of(lists.interpreted, lead_in, found)
    if not how or not how.allows(words) or words & CONTRASTS:
        raise Doubt
    others = [*parse.words[lead_in[1] : node.start], *parse.words[node.end : parse.closing]]
    has_all_items = lists.is_itemized(node) or not colons or set(others).isdisjoint(SEPARATORS)
    if not (has_all_items or how == Operator(operator(node))):
        raise Doubt
    return how
