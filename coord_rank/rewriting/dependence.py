"""Where a conjunct, or the words around it, would not make sense without the other conjuncts."""

from coord_rank.lists.coordination import Span
from coord_rank.rewriting import cues, function_words
from coord_rank.rewriting.agreement import number_of, plural_complement
from coord_rank.rewriting.groups import introduces_examples
from coord_rank.rewriting.inflection import PLURAL, singular
from coord_rank.rewriting.parse import ADJECTIVES, FINITE, NOMINALS, NOUNS, VERBS, Parse
from coord_rank.rewriting.place import Place
from coord_rank.rewriting.series import unclosed
from coord_rank.rewriting.word_parts import completed


def cannot_be_cut(place: Place) -> bool:
    """No choice of readings splits this: it crosses another series, or a pair of marks."""
    parse, series = place.parse, place.series
    joined = [(link.coordinator_span[1], series.end) for link in series.links]
    return series.tangled or any(
        unclosed(parse, span) for span in [*series.conjuncts, *series.gaps, *joined]
    )


def is_an_aside(place: Place) -> bool:
    """In brackets inside a sentence, so that every split would repeat the rest."""
    marks = unclosed(place.parse, (1, place.series.start))
    return "(" in marks or "[" in marks


def _is_elliptical(parse: Parse, clause: Span) -> bool:
    """*the plot doesn't*; *so do I*"""
    words = [word for word in parse.words[slice(*clause)] if word not in ("not", "n't", "too")]
    if not 1 < len(words) <= 4:
        return False
    return words[-1] in function_words.AUXILIARIES or (
        words[0] == "so" and words[1] in function_words.AUXILIARIES
    )


def lacks_a_verb(place: Place) -> bool:
    """*Al had tea and Bo coffee*; *had tea at noon and jam at four*; *sings as well as acting*"""
    parse, series = place.parse, place.series
    if series.type != "VP" and not series.of_sentences:
        return False
    tags = [parse.tags[start:end] for start, end in series.conjuncts]
    openers = [parse.tag(parse.past_adverbs(start)) for start, _ in series.conjuncts]
    untensed = [opener for opener, own in zip(openers, tags) if FINITE.isdisjoint(own)]
    is_mixed = 0 < len(untensed) < len(tags)
    if series.of_sentences:
        if any(_is_elliptical(parse, conjunct) for conjunct in series.conjuncts[1:]):
            return True
        return any(map(VERBS.isdisjoint, tags)) or (is_mixed and set(untensed) != {"VB"})
    if openers[0] in FINITE and not {"VBG", "TO"}.isdisjoint(untensed):
        return True
    return openers[0] in VERBS and not {"DT", "PRP", "PRP$", "IN", "CD", "NNP"}.isdisjoint(untensed)


def hides_a_clause(place: Place) -> bool:
    """A clause with no verb, taken for a noun phrase: *We took [the train] and [they] the bus*."""
    parse, series = place.parse, place.series
    if series.type != "NP" or place.heads or not place.verbs_before:
        return False
    (first, _), (start, end) = series.conjuncts[0], series.conjuncts[-1]
    leaves_object = bool(place.right) and place.right[0].label in ("NP", "CD")
    names_a_score = (parse.tags[first], parse.tags[start], parse.tags[end - 1]) == (
        "CD",
        "NNP",
        "CD",
    )
    is_name = parse.tags[end - 1] in ("NNP", "PRP")
    is_subject = parse.words[start] in ("he", "she", "we", "they")
    return (leaves_object and is_name and parse.tags[first] != "NNP") or names_a_score or is_subject


def lacks_a_copula(place: Place) -> bool:
    """*The hotel was [clean] and [the staff friendly]*, but not *[the best player alive]*"""
    parse, series = place.parse, place.series
    (_, first_end), (start, end) = series.conjuncts[0], series.conjuncts[-1]
    if place.heads or not any(unit.text in function_words.COPULAS for unit in place.verbs_before):
        return False
    tags = [tag for tag in parse.tags[start:end] if tag != "RB"]
    is_definite = parse.words[start] == "the" or parse.tags[start] == "PRP$"
    has_subject = is_definite and len(tags) > 2 and tags[-2] in NOUNS and "JJS" not in tags
    return has_subject and {parse.tags[first_end - 1], tags[-1]} <= ADJECTIVES


def is_one_verb(place: Place) -> bool:
    """*go and see*; *[submit] and [follow] up*"""
    parse, series = place.parse, place.series
    is_light = parse.unit(*series.conjuncts[0]).text in cues.LIGHT_VERBS
    return series.type == "VP" and (is_light or parse.tag(series.end) == "RP")


def lacks_half_a_word(place: Place) -> bool:
    conjuncts = [place.parse.characters(conjunct) for conjunct in place.series.conjuncts]
    return any(completed(place.parse.text, conjuncts, n) is None for n in range(len(conjuncts)))


def has_stray_words(place: Place) -> bool:
    """A marker inside a conjunct, or words between conjuncts that belong to neither."""
    parse, series = place.parse, place.series
    if "but" in series.joiners:
        start, end = series.conjuncts[0]
        first = " ".join(parse.words[max(0, start - 4) : end])
        if series.start == start and ("not only" in first or "not just" in first):
            return True
    coordinators = [link.coordinator for link in series.links]
    for start, end in series.gaps:
        stop = next((at for at in coordinators if start <= at < end), end)
        if any(
            word.isalnum() and word not in function_words.SEQUENTIAL
            for word in parse.words[start:stop]
        ):
            return True
    return False


def refers_back(place: Place) -> bool:
    """*the drug and its dose*; *Al and Bo lost their way*"""
    parse, series = place.parse, place.series
    if series.type != "NP":
        return False
    openings = [parse.words[start : start + 2] for start, _ in series.conjuncts]
    owned = [
        w[0] in ("its", "their", "his", "her", "those", "that") or w == ["the", "other"]
        for w in openings
    ]
    if any(owned) and not owned[0] and parse.word(series.conjuncts[-1][0]) not in ("his", "her"):
        return True
    if not place.predicate or place.heads:
        return False
    if all(number_of(parse, conjunct) == PLURAL for conjunct in series.conjuncts):
        return False
    if complement := plural_complement(place):
        return singular(parse.words[parse.head(complement.span)]) is None
    said = parse.words[place.predicate.start : place.predicate.end]
    return not {"their", "themselves", "they", "our", "ourselves"}.isdisjoint(said)


def is_illustrated(place: Place) -> bool:
    """Examples or an apposition follow, and there is no telling which conjunct each belongs to."""
    if not place.is_nominal:
        return False
    following = place.following[:3]
    set_off = bool(following) and following[0].text in (",", "--", ":")
    for unit in following[set_off : set_off + 1]:
        is_apposition = set_off and unit.label in NOMINALS and place.shared_label(unit) == "NP"
        if is_apposition or (introduces_examples(place.parse, unit) and unit.label != "VP"):
            return True
        if unit.text[0] == "(" and (" and " in unit.text or unit.text.startswith("( e.g")):
            return True
    return False


def is_dependent(place: Place) -> bool:
    tests = (
        is_an_aside,
        lacks_a_verb,
        hides_a_clause,
        lacks_a_copula,
        is_one_verb,
        lacks_half_a_word,
        has_stray_words,
        refers_back,
        is_illustrated,
    )
    return any(test(place) for test in tests)
