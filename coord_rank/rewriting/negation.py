"""What a negation could govern, going by the words and their forms, whatever the conjuncts are."""

import re

from coord_rank.lists.coordination import CLAUSES, Span
from coord_rank.rewriting.function_words import AUXILIARIES, BE, DO, HAVE, SUBORDINATORS
from coord_rank.rewriting.inflection import PAST_ONLY
from coord_rank.rewriting.parse import ADVERBS, FINITE, NOUNS, RELATIVES, VERBS, Parse
from coord_rank.rewriting.tidy_list import TidyList

_NOT = frozenset({"not", "n't", "cannot", "dont", "cant", "wont"})
_NEGATIVE_SUBJECTS = frozenset("no none nobody no-one noone nothing neither".split())
_NEGATIVE_ADVERBS = frozenset("never nowhere hardly scarcely barely rarely seldom".split())
_NEGATORS = _NOT | _NEGATIVE_SUBJECTS | _NEGATIVE_ADVERBS | {"nor", "without"}
NEGATION = re.compile(rf"\b(?:{'|'.join(sorted(_NEGATORS))})\b|n['’]t\b", re.IGNORECASE)
# These negate the verbs that complete them: "refuses to go", "barred from going".
_NEGATIVE_PREDICATES = re.compile(
    r"(refus|declin|fail|neglect|forget|avoid|refrain|abstain|ceas|stopp?|quit|prevent|prohibit"
    r"|forbid|disallow|bann?|barr?|den[yi])(e|e?s|ed|ing|al|ure)?"
    r"|forbidden|forbade|forgot|unable|impossible|illegal|unlawful|unwilling"
)
_CONTRASTS = frozenset({"but", "yet"})
_DETERMINERS = frozenset({"DT", "PRP$", "CD"})
BARE, PRESENT, PAST, PARTICIPLE, GERUND, MODAL = "VB", "VBZ", "VBD", "VBN", "VBG", "MD"


def _negates(parse: Parse, at: int) -> bool:
    """The *not* of *not only … but* denies nothing."""
    word = parse.word(at)
    if word in _NOT and parse.word(at + 1) in ("only", "just", "merely", "simply"):
        return "but" not in parse.words[at:]
    if word in ("rather", "instead"):
        return parse.word(at + 1) in ("than", "of")
    return word in _NEGATORS or word.endswith("n't")


def negators(parse: Parse, span: Span) -> list[int]:
    return [at for at in range(*span) if _negates(parse, at)]


def _governing(parse: Parse, node: TidyList) -> list[int]:
    """The negators before the list that reach it: those of its own clause, or before a tensed
    verb, only a negative subject or an adverb such as *never*."""
    end = node.start
    if parse.word(end - 1) == "," and "," in parse.words[: end - 1]:  # "do not, ever, A and B"
        end = max(at for at in range(end - 1) if parse.words[at] == ",")
    start = end
    while start and not _opens_a_clause(parse, start - 1):
        start -= 1
    found = negators(parse, (start, end))
    if parse.tag(parse.past_adverbs(node.conjuncts[0][0])) not in FINITE:
        return found
    is_subject = parse.word(start) in _NEGATIVE_SUBJECTS
    return [at for at in found if (at == start and is_subject) or parse.past_adverbs(at + 1) >= end]


def _opens_a_clause(parse: Parse, at: int) -> bool:
    word = parse.words[at]
    is_subordinator = word in SUBORDINATORS - {"than", "that", "as", "so"}
    return is_subordinator or word in (",", ";", "--", "(", "but") or parse.tags[at] in RELATIVES


def ruled_out(parse: Parse, node: TidyList) -> set[int]:
    """The numbers of the conjuncts that the joiner denies.

    *neither A nor B*; *A but not B*; *A and not B*; *not A but B*; *A rather than B*. A verb phrase
    or a clause with a negation of its own is not among them: *[did not eat] but [drank]*.
    """
    first = node.conjuncts[0]
    before = [(node.start, first[0]), *node.gaps]
    denied = {number for number, words in enumerate(before) if negators(parse, words)}
    follows_its_verb = parse.word(node.start - 1) in BE | {"to"}  # "is [old] and [not small]"
    for number, (start, _) in enumerate(node.conjuncts):
        word = parse.words[start]
        is_particle = word == "neither" or (word == "not" and not follows_its_verb)
        joins = word in ("nor", "rather") or (is_particle and not node.of_predicates)
        if joins and _negates(parse, start):
            denied.add(number)
    if "nor" in node.joiners or parse.word(first[0] - 1) == "neither":
        is_negated = negators(parse, first) and "neither" not in parse.words[slice(*first)]
        denied.update(range(bool(is_negated), len(node.conjuncts)))
    elif "but" in node.joiners and not node.of_sentences and _governing(parse, node):
        denied.update(range(len(node.conjuncts) - 1))
    return denied


def _form(parse: Parse, at: int) -> str | None:
    """The form of a verb. After an auxiliary, that says more than the verb's tag."""
    word, tag = parse.word(at), parse.tag(at)
    if tag in ADVERBS or _negates(parse, at):
        return None
    before = at - 1
    while parse.tag(before) in ADVERBS or _negates(parse, before):
        before -= 1
    helper, is_negated = parse.word(before), bool(negators(parse, (before + 1, at)))
    if word.endswith("ing") and (tag in VERBS or parse.word(at - 1) in ("without", "from")):
        return GERUND
    if tag in (PAST, PARTICIPLE) and helper in BE | HAVE | {"having", "without"}:
        return PARTICIPLE
    if is_negated and (before < 0 or helper in DO or parse.tag(before) == MODAL):
        return tag if before < 0 and tag in (PRESENT, PAST, PARTICIPLE, MODAL) else BARE
    if tag == PARTICIPLE and not is_negated:
        return None  # it modifies a noun
    return BARE if tag == "VBP" else tag if tag in VERBS else None


def _possible_forms(parse: Parse, conjunct: Span) -> set[str]:
    """Those that the verb which opens a conjunct could have. Empty if no verb opens it."""
    at = parse.past_adverbs(conjunct[0])
    at += parse.word(at) == "to"
    if parse.tag(at) == "IN":  # "in some men, helped"
        commas = (comma for comma in range(at, conjunct[1]) if parse.words[comma] == ",")
        at = parse.past_adverbs(next(commas, at - 1) + 1)
    word, tag = parse.word(at), parse.tag(at)
    takes_an_object = tag in ("NN", "JJ") and parse.tag(at + 1) in ("DT", "PRP", "PRP$", "WP")
    if at >= conjunct[1] or not (tag in VERBS or takes_an_object):
        return set()
    if tag == MODAL or word in AUXILIARIES - {"be", "been", "being", "do", "have", "had"}:
        return {PAST if tag == PAST else MODAL if tag == MODAL else PRESENT}
    if word.endswith("ing") and tag == GERUND:
        return {GERUND}
    if re.search("[^s]s$", word) and tag == PRESENT:
        return {PRESENT}
    if tag not in (PAST, PARTICIPLE):
        return {BARE}
    if PAST_ONLY.fullmatch(word):
        return {PAST}
    is_bare_too = re.fullmatch(r".*([cphsl]ut|[lsb]et|[hlu]it|read|[ao]st|hurt|run|come)", word)
    return {PAST, PARTICIPLE, BARE} if is_bare_too else {PAST, PARTICIPLE}


def _is_self_contained(parse: Parse, node: TidyList, conjunct: Span) -> bool:
    """It opens with a negation of its own, or a word that cancels one, or it has a subject."""
    start, end = conjunct
    opening = range(start, min(start + 1 + (parse.words[start] in AUXILIARIES), end))
    if any(_negates(parse, at) for at in opening):
        return True
    if parse.words[start] in ("always", "instead", "please"):
        return True
    has_tense = not FINITE.isdisjoint(parse.tags[start + 1 : end])
    return node.type in CLAUSES and has_tense and not _possible_forms(parse, conjunct)


def _could_govern(parse: Parse, node: TidyList, at: int, home: Span, later: Span) -> bool:
    """Whether the negator `at`, in the conjunct `home`, could reach the `later` one: that is, if
    some of the words after it could be the later conjunct's true partner."""
    if forms := _possible_forms(parse, later):
        if any(_form(parse, verb) in forms for verb in range(at + 1, home[1])):
            return True
        return at + 1 == home[1] and BARE in forms
    if node.of_predicates:
        return True
    if not _negates(parse, at):
        return parse.tags[at] in VERBS and at == home[0] < home[1] - 1
    if not node.joiners.isdisjoint({"or", "and/or"}):
        return True
    is_embedded = not NOUNS.isdisjoint(parse.tags[home[0] : at])
    is_full = parse.words[at] == "no" and parse.tags[later[0]] in _DETERMINERS
    is_parallel = parse.words[at] == "without" and parse.tags[later[0]] == "IN"
    return not (is_embedded or is_full or is_parallel)


def _governs_past_the_end(parse: Parse, node: TidyList) -> bool:
    """A negation in the last conjunct reaches words that the others would share:
    *[sit] and [do not run] or shout*; *[dogs] and [cats are not] allowed*."""
    home, following = node.conjuncts[-1], node.end + (parse.word(node.end) == ",")
    if not (found := negators(parse, home)):
        return False
    if parse.word(following) in ("and", "or", "nor"):
        rest = following + 1, len(parse.words)
        if not _possible_forms(parse, rest):
            return parse.words[following] != "and"
        return not _is_self_contained(parse, node, rest) and any(
            _could_govern(parse, node, at, home, rest) for at in found
        )
    is_verbal = parse.words[found[-1]] in _NOT | _NEGATIVE_ADVERBS
    lacks_its_verb = set(parse.words[found[-1] + 1 : node.end]) <= AUXILIARIES | {"to"}
    are_parallel = all(parse.tags[end - 1] in VERBS | ADVERBS for _, end in node.conjuncts)
    return is_verbal and lacks_its_verb and parse.word(node.end).isalnum() and not are_parallel


def frees_a_conjunct(parse: Parse, node: TidyList) -> bool:
    """Whether a negation inside one conjunct could govern words that a split would state without
    it: *[do not A] and [B]*; *must [not A] and [B]*; *[no A] or [B]*; *[refuse to A] and [B]*."""
    if _governs_past_the_end(parse, node):
        return True
    if node.joiners == {";"} and len(node.conjuncts) == 2:
        return False
    for number, home in enumerate(node.conjuncts[:-1]):
        found = [
            at
            for at in range(*home)
            if _negates(parse, at) or _NEGATIVE_PREDICATES.fullmatch(parse.words[at])
        ]
        for later, gap in zip(node.conjuncts[number + 1 :], node.gaps[number:]):
            if not found or not _CONTRASTS.isdisjoint(parse.words[slice(*gap)]):
                break
            if _is_self_contained(parse, node, later):
                break
            if any(_could_govern(parse, node, at, home, later) for at in found):
                return True
    return False


def denies_jointly(parse: Parse, node: TidyList) -> bool:
    """*do not [A] and [B]* may forbid each, or only both at once."""
    are_verbs = node.type == "VP" or all(_possible_forms(parse, c) for c in node.conjuncts)
    is_conjunction = node.joiners.isdisjoint({"or", "and/or", "nor", *_CONTRASTS})
    return are_verbs and is_conjunction and bool(_governing(parse, node))
