"""One conjunct in the place of each series, with the grammar mended around it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from coord_rank.lists.coordination import Span
from coord_rank.rewriting import function_words
from coord_rank.rewriting.agreement import respellings
from coord_rank.rewriting.draft import Draft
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
from coord_rank.rewriting.place import Place
from coord_rank.rewriting.series import Series
from coord_rank.rewriting.word_parts import completed
from repro.text.sentences import marker_length
from repro.text.tokens import Range
from repro.text.view import Piece

Choice = dict[Series, int]  # the conjunct taken from each series
_FIRST_WORD = re.compile(r"""[\s"'“‘(]*(\w*)""")


def choices(
    chosen: Sequence[Series], in_step: Sequence[Collection[Series]] = (), made: Choice | None = None
) -> Iterator[Choice]:
    """Every way to take one conjunct from each series that is still there to choose from."""
    made = made or {}
    for at, series in enumerate(chosen):
        if not _is_left(series, made):
            continue
        partners = [s for group in in_step if series in group for s in group if s in made]
        for number in [made[partners[0]]] if partners else range(len(series.conjuncts)):
            yield from choices(chosen[at + 1 :], in_step, made | {series: number})
        return
    yield made


def _with_space(parse: Parse, at: int) -> Range:
    """A word with the space before it."""
    return parse.ranges[at - 1][1] if at else 0, parse.ranges[at][1]


def _past_coordinator(series: Series, number: int) -> Span:
    """The words between a later conjunct and its coordinator, if it has one."""
    start, end = series.gaps[number - 1]
    links = (link for link in series.links if start <= link.coordinator < end)
    return max((link.coordinator_span[1] for link in links), default=end), end


def _connective(parse: Parse, series: Series, number: int) -> list[int]:
    """Those of them that matter: *and possibly B*."""
    idle = function_words.ADDITIVE if series.of_predicates else function_words.SEQUENTIAL
    return [
        at
        for at in range(*_past_coordinator(series, number))
        if parse.words[at] not in idle and parse.words[at] not in ",;:--"
    ]


def _lead_in(parse: Parse, series: Series, number: int) -> list[Range]:
    """The connective, with the space after it. Its comma stays only if it ends a longer aside."""
    if not (kept := _connective(parse, series, number)):
        return []
    end = series.conjuncts[number][0]
    last = end if series.of_sentences or len(kept) > 1 else kept[-1] + 1
    return [parse.characters((kept[0], last)), (parse.ranges[end - 1][1], parse.ranges[end][0])]


def _opens_with_aside(parse: Parse, series: Series, number: int) -> bool:
    """As in *and, in some patients, improved sleep*, whose second comma needs the first."""
    start, end = _past_coordinator(series, number)
    if start == end or parse.words[start] != ",":
        return False
    if parse.words[start + 1 : end][-1:] == [","]:
        return len(_connective(parse, series, number)) > 1
    return "," in parse.words[slice(*series.conjuncts[number])]


def _open_aside(draft: Draft, parse: Parse, series: Series) -> None:
    """Puts a comma after the word before the series, unless that word only links two clauses."""
    before = series.start - 1
    if before >= 0 and parse.words[before][-1].isalnum() and parse.tags[before] != "CC":
        end = parse.ranges[before][1]
        draft.replace((end, end), "," if parse.text[end].isspace() else ", ")


def take(draft: Draft, parse: Parse, series: Series, number: int, connective: bool = True) -> None:
    """Cuts a series down to one of its conjuncts."""
    conjuncts = [parse.characters(conjunct) for conjunct in series.conjuncts]
    kept = completed(parse.text, conjuncts, number) or [conjuncts[number]]
    has_lead_in = number and connective and kept[0][0] == conjuncts[number][0]
    if has_lead_in:
        kept = [*_lead_in(parse, series, number), *kept]
    whole = parse.characters(series.span)
    draft.reduce(whole, kept)
    if number and parse.text[whole[0] - 1 : whole[0]].isalnum():
        draft.replace((whole[0], whole[0]), " ")  # "it|'s small and has"
    if has_lead_in and _opens_with_aside(parse, series, number):
        _open_aside(draft, parse, series)
    end = series.conjuncts[number][1]
    closing = parse.words[end - 2 : end]
    if closing == [",", '"'] and parse.words[series.end - 2 : series.end] != closing:
        draft.drop(parse.ranges[end - 2])


def _drop_afterthought(draft: Draft, parse: Parse, series: Series) -> None:
    draft.reduce((parse.ranges[series.end - 1][1], parse.ranges[series.reach - 1][1]), [])


def _drop_closing_comma(draft: Draft, place: Place) -> None:
    """The second comma of *the use of, and access to, the data*."""
    parse, series, right = place.parse, place.series, place.right
    set_off = len(series.conjuncts) == 2 and parse.words[series.gaps[0][0]] in (",", "--")
    if not set_off or series.of_sentences or len(right) < 2 or right[0].start != series.end:
        return
    if right[0].text == parse.words[series.gaps[0][0]]:
        is_object = right[1].label in NOMINALS and parse.tags[series.end - 1] not in NOMINALS
        goes_on = is_object or right[1].label in FINITE or right[1] == place.predicate
        if goes_on and parse.text[parse.ranges[series.end][1]].isspace():
            draft.drop(_with_space(parse, series.end))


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
            elif token.istitle() and (token != "I" and " " not in word):
                word = word.capitalize()
            draft.replace(parse.ranges[at], word.replace("'", "’") if "’" in token else word)


def _decides_the_verb(place: Place, choice: Choice, places: Mapping[Series, Place]) -> bool:
    """Not if it is one part of a subject whose other series stays whole."""
    return not place.predicate or not any(
        other not in choice and not there.heads and _is_left(other, choice)
        for other, there in places.items()
        if there.predicate == place.predicate
    )


def _is_left(series: Series, choice: Choice) -> bool:
    return not any(other.loses(number, series.span) for other, number in choice.items())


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


def _mend_capital(draft: Draft) -> None:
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
    for series, number in choice.items():
        if series.reach >= parse.closing and number + 1 < len(series.conjuncts):
            if series.of_sentences and parse.is_question(series.conjuncts[number]):
                return "?"
            asks_all = not series.of_sentences and series.reach == series.end
            if is_borrowed or (mark[0] in "?:" and not asks_all):
                return "."
    return mark


def _mend_end_mark(draft: Draft, parse: Parse, choice: Choice) -> list[Piece]:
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


def sentence_pieces(
    parse: Parse,
    places: Mapping[Series, Place],
    choice: Choice,
    pairings: Collection[Pairing],
    protected: Sequence[Range],
) -> list[Piece]:
    """The sentence with these conjuncts."""
    in_step = {series: p.word for p in pairings for series in p.paired if series in choice}
    draft = Draft(parse.text, (0, len(parse.text)), protected)
    for series, number in choice.items():  # inner series come last, and so have the last word
        take(draft, parse, series, number)
        _drop_closing_comma(draft, places[series])
        if number + 1 < len(series.conjuncts):
            _drop_afterthought(draft, parse, series)
        if _decides_the_verb(places[series], choice, places):
            _respell(draft, parse, respellings(places[series], number, series in in_step))
    for at in set(in_step.values()):
        _drop_respectively(draft, parse, at)
    draft.mend_articles()
    _mend_capital(draft)
    borrowed = _mend_end_mark(draft, parse, choice)
    return draft.pieces() + borrowed
