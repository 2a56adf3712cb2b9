"""Writing out what a joiner rules out: *It blocks A but not B* gives *It does not block B*.

The negation moves from the list to the verb, which is safe only if nothing on the way, or before
the verb, would change its meaning by falling under it or over it.
"""

from collections.abc import Iterable

from coord_rank.rewriting.context import Context
from coord_rank.rewriting.function_words import AUXILIARIES, BE, HAVE, SUBORDINATORS, word_set
from coord_rank.rewriting.inflection import base_form
from coord_rank.rewriting.negation import negators, ruled_out
from coord_rank.rewriting.parse import FINITE, NOMINALS, PREPOSITIONS, RELATIVES, VERBS, Parse
from coord_rank.rewriting.tidy_list import TidyList

Changes = dict[int, str | None]  # words to respell, or to drop
# "not always" is not "always not".
_SCOPE_TAKERS = word_set("""all both each every everyone everything some someone something many
    most few only always usually often sometimes still also already even just probably possibly
    because than must might purely solely merely mainly mostly partly ?""")
_KEPT_NEGATIONS = [[word] for word in ("not", "n't", "no", "never", "without")]


def _verb_before(context: Context) -> int | None:
    """The tensed verb or the imperative whose complement or adjunct the list is."""
    units, in_chain = context.governors, False
    for unit, earlier in zip(units, [*units[1:], None]):
        if unit.label in FINITE or (unit.label == "VB" and earlier is None):
            return unit.start
        in_a_noun = earlier and earlier.label in NOMINALS and context.shared_label(earlier) == "NP"
        is_link = unit.text in SUBORDINATORS - {"as"} or (in_a_noun and unit.text != "of")
        is_barrier = unit.label in RELATIVES | {"VP", "S", "CC"} or not unit.text[0].isalnum()
        leaves_the_chain = in_chain and unit.label not in VERBS | {"RB"}
        if is_barrier or leaves_the_chain or (unit.label in PREPOSITIONS and is_link):
            break
        in_chain |= unit.label in VERBS
    return None


def _verb(context: Context, number: int) -> int | None:
    parse, governors = context.parse, context.governors
    opening = parse.past_adverbs(context.node.conjuncts[number][0])
    if context.node.type == "VP" and parse.tag(opening) in FINITE:
        return opening
    predicate = context.predicate
    if not predicate and governors[1:] and governors[0].text == "of":
        predicate = context.predicate_after(context.shared(governors[1])[1])
    if predicate is None:
        return _verb_before(context)
    has_several = any(unit.label == "CC" for unit in parse.verb_chain(predicate.span))
    return None if has_several else parse.past_adverbs(predicate.start)


def _is_asserted(context: Context, verb: int, lists: Iterable[TidyList]) -> bool:
    """In a main clause or a reported one, with no other negation and no word that takes scope."""
    parse, node = context.parse, context.node
    outside = [(0, node.start), (node.end, len(parse.words))]
    if any(negators(parse, s) or _SCOPE_TAKERS & set(parse.words[slice(*s)]) for s in outside):
        return False
    for unit in (unit for unit in context.left if unit.start < verb):
        is_opener = unit.label in RELATIVES or unit.text in SUBORDINATORS | {"whenever"}
        if is_opener and not (unit.text == "that" and parse.tag(unit.start - 1) in VERBS):
            return False
    others = (other for other in lists if other is not node)
    return all(o.conjunct_with((verb, verb + 1)) == o.conjunct_with(node.span) for o in others)


def _negated(parse: Parse, at: int, word: str) -> Changes | None:
    """`word` is the verb as it agrees with its new subject."""
    following = parse.tag(parse.past_adverbs(at + 1 + (parse.word(at + 1) == "neither")))
    helps = following in (("VBN", "VBD") if word in HAVE else ("VB",))
    if parse.tags[at] == "MD" or word in BE - {"be"} or (word in AUXILIARIES and helps):
        return {at: "cannot" if word == "can" else f"{word} not"}
    is_third = word.endswith("s") and (parse.tags[at] == "VBZ" or word != parse.words[at])
    do = "did" if parse.tags[at] == "VBD" else "does" if is_third else "do"
    base = word if do == "do" else base_form(word)
    if base is None or not base.isalpha():
        return None
    if parse.tag(at - 1) == "RB" and parse.word(at - 1).endswith("ly"):
        return {at - 1: f"{do} not {parse.words[at - 1]}", at: base}
    return {at: f"{do} not {base}"}


def _uninverted(parse: Parse, start: int, end: int) -> Changes | None:
    """*nor did he drink*"""
    subject = next(parse.parts((start + 1, end)), None) if end - start > 2 else None
    is_inverted = parse.words[start] in AUXILIARIES and subject and subject.end < end
    if not (is_inverted and subject and subject.label in ("PRP", "NP", "NNP", "EX")):
        return None
    if _SCOPE_TAKERS & set(parse.words[start:]):
        return None
    verb = "cannot" if parse.words[start] == "can" else f"{parse.words[start]} not"
    return {start: None, subject.end - 1: f"{parse.tokens[subject.end - 1]} {verb}"}


def denial(
    context: Context, number: int, agreed: Changes, lists: Iterable[TidyList]
) -> Changes | None:
    """What makes the statement of this conjunct say what the joiner does, given the changes that
    agreement makes. None if that cannot be done safely."""
    parse, node = context.parse, context.node
    denied = ruled_out(parse, node)
    before = [(node.start, node.conjuncts[0][0]), *node.gaps]
    if "nor" in node.joiners and not node.of_sentences and not negators(parse, before[0]):
        shared = [u.text for u in context.in_clause + context.modifiers if negators(parse, u.span)]
        return {} if shared in _KEPT_NEGATIONS else None
    if 0 in denied and not node.joiners <= {"but", "nor"}:
        return None  # "not just A and B" denies them jointly
    if number not in denied:
        return {}
    joining = {parse.words[at] for at in negators(parse, before[number])}
    if not joining <= {"not", "neither", "nor", "rather", "instead"}:  # a split keeps any other
        return {} if joining == {"no"} or node.of_predicates else None
    if not joining and "nor" not in node.joiners:
        return None  # the negation is not among the words that a split leaves out
    if node.of_sentences:
        return _uninverted(parse, *node.conjuncts[number]) if node.start == 0 < number else None
    verb = _verb(context, number)
    if verb is None or not _is_asserted(context, verb, lists):
        return None
    if len({parse.tags[start] == "IN" for start, _ in node.conjuncts}) > 1:
        return None  # "made jobs, but not in Ely": the one conjunct does not replace the other
    word = agreed.get(verb) or parse.words[verb]
    if parse.tag(verb - 1) == "EX" and parse.tags[node.conjuncts[number][0]] not in ("DT", "CD"):
        return {verb: f"{word} no"} if verb + 1 == node.start else None
    return _negated(parse, verb, word)
