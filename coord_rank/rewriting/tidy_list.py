"""The lists of a tree, with their edges tidied so that a conjunct can stand for the whole."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

from coord_rank.lists.coordination import CLAUSES, SENTENCES, Coordination, Span
from coord_rank.lists.tree import ListNode, ListTree
from coord_rank.rewriting import function_words
from coord_rank.rewriting.inflection import PAST_ONLY
from coord_rank.rewriting.parse import ADVERBS, FINITE, VERBS, Parse, contains
from coord_rank.rewriting.word_parts import reference_end

_CLOSING = {"(": ")", "[": "]", "{": "}", '"': '"', "'": "'"}
_AFTERTHOUGHT = re.compile(r"(, (so|which)|[;:]) .*|(, )?respectively|\(.*\)")


@dataclass(eq=False)
class TidyList:
    """`start` includes a marker such as *both*, and `end` the bracket of *tea (and jam)*.

    The words from `end` to `reach` are an afterthought, which goes with the last conjunct only.
    A list that `is_beside` the tree is never cut.
    """

    conjuncts: tuple[Span, ...]
    type: str
    start: int
    end: int
    reach: int
    links: list[Coordination]
    joiners: set[str]
    outer: "TidyList | None"
    is_beside: bool

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def gaps(self) -> list[Span]:
        return [(end, start) for (_, end), (start, _) in zip(self.conjuncts, self.conjuncts[1:])]

    @property
    def score(self) -> float:
        return prod(link.score for link in self.links)

    @property
    def of_sentences(self) -> bool:
        return self.type in SENTENCES

    @property
    def of_predicates(self) -> bool:
        """Whether each conjunct has a verb of its own."""
        return self.type == "VP" or self.type in CLAUSES

    def conjunct_with(self, span: Span) -> Span | None:
        return next((conjunct for conjunct in self.conjuncts if contains(conjunct, span)), None)

    def homes(self) -> Iterator[tuple["TidyList", Span]]:
        """Each list around this one, with its conjunct that holds this one."""
        outer = self.outer
        while outer:
            if home := outer.conjunct_with(self.span):
                yield outer, home
            outer = outer.outer

    def loses(self, number: int, span: Span) -> bool:
        """Whether these words go when that conjunct stands for the list."""
        start, end = self.conjuncts[number]
        kept = start, self.reach if number + 1 == len(self.conjuncts) else end
        return contains((self.start, self.reach), span) and not contains(kept, span)


def unclosed(parse: Parse, span: Span) -> list[str]:
    """The brackets and quotation marks in a span that have no partner in it."""
    marks: list[str] = []
    for at in parse.marks:
        if span[0] <= at < span[1]:
            word = parse.words[at]
            closes = marks and _CLOSING.get(marks[-1]) == word and parse.tokens[at] not in "“‘"
            marks = marks[:-1] if closes else [*marks, word]
    return marks


def _with_its_marks(parse: Parse, conjunct: Span, room: Span) -> Span:
    """A conjunct takes the quotation marks or brackets that only it needs, within its `room`."""
    start, end = conjunct
    closer = end + (parse.word(end) in (",", ".", "!", "?"))
    before = parse.word(start - 1) if start > room[0] else ""
    after = parse.word(closer) if closer < room[1] else ""
    loose = unclosed(parse, conjunct)
    if not loose:
        return (start - 1, closer + 1) if _CLOSING.get(before) == after else conjunct
    if _CLOSING.get(loose[-1]) == after:
        return start, closer + 1
    return (start - 1, end) if _CLOSING.get(before) == loose[0] else conjunct


def _unshared_auxiliary(parse: Parse, conjuncts: Sequence[Span]) -> int | None:
    """The *has* of *has [gone] and [is missed]*, which a verb with its own tense cannot share."""
    first, last = conjuncts[0][0], parse.past_adverbs(conjuncts[-1][0])
    before = first - 1
    while parse.tag(before) in ADVERBS:
        before -= 1
    if parse.tag(before) not in FINITE or parse.words[before] not in function_words.AUXILIARIES:
        return None
    tag, auxiliary = parse.tag(last), parse.words[before]
    is_past = PAST_ONLY.fullmatch(parse.word(last)) or auxiliary in function_words.DO
    is_present = tag in ("VB", "VBP") and auxiliary in function_words.BE | {"have", "'ve"}
    is_tensed = tag in ("VBZ", "MD") or is_present or (tag == "VBD" and is_past)
    return before if is_tensed and parse.tags[first] != tag else None


def _without_separators(parse: Parse, start: int, end: int) -> Span:
    start += end - start > 1 and parse.words[start] == ","
    return start, end - (end - start > 1 and parse.words[end - 1] in (",", ";", "--", "."))


def _is_enclitic_not(parse: Parse, at: int) -> bool:
    """The second token of *can't* or *cannot*."""
    is_attached = at > 0 and parse.ranges[at - 1][1] == parse.ranges[at][0]
    return is_attached and parse.words[at] in ("n't", "not") and parse.words[at - 1].isalpha()


def _tidied(parse: Parse, found: Coordination) -> tuple[Span, ...]:
    """The conjuncts, with the slips at their edges that would spoil every split repaired."""
    conjuncts = [_without_separators(parse, *conjunct) for conjunct in found.conjuncts]
    conjuncts = parse.numerals.with_their_signs(conjuncts)
    if _is_enclitic_not(parse, conjuncts[0][0]):
        conjuncts[0] = conjuncts[0][0] - 1, conjuncts[0][1]
    last, stop = conjuncts[-1]
    if parse.words[stop - 1] == "respectively" and stop - last > 1:
        conjuncts[-1] = last, max(last + 1, stop - 1 - (parse.words[stop - 2] == ","))
    if found.type != "S" and (auxiliary := _unshared_auxiliary(parse, conjuncts)) is not None:
        conjuncts[0] = auxiliary, conjuncts[0][1]
    for number, conjunct in enumerate(conjuncts):
        floor = conjuncts[number - 1][1] if number else 0
        ceiling = conjuncts[number + 1][0] if conjuncts[number + 1 :] else len(parse.words)
        conjuncts[number] = _with_its_marks(parse, conjunct, (floor, ceiling))
    last, stop = conjuncts[-1]
    stop = bisect_left(parse.ranges, (reference_end(parse.text, parse.ranges[stop - 1][1]),))
    return (*conjuncts[:-1], (last, stop))


def _type(parse: Parse, found: Coordination) -> str:
    """Clauses with no subjects of their own are verb phrases. Questions and fragments are S."""
    last = parse.unit(*found.conjuncts[-1])
    is_question = found.whole[0] == 0 and parse.is_question(last.span)
    if is_question or (found.type == "UCP" and last.label == "S"):
        return "S"
    if found.type not in (*SENTENCES, "FRAG"):
        return found.type
    openers = {parse.tag(parse.past_adverbs(start)) for start, _ in found.conjuncts}
    return "VP" if openers <= VERBS and parse.words[-1] != "?" else "S"


def _reach(parse: Parse, node: TidyList) -> int:
    """Past an afterthought to main clauses or verbs: *[Al sang] and [Bo fell], hurting a knee*.

    A split may leave that out, but not a condition or the name of the speaker.
    """
    home = node.outer and node.outer.conjunct_with(node.span)
    start, end = home or (0, parse.closing)
    before, after = parse.words[start : node.start + 1], parse.words[node.end : end]
    is_result = after[:1] == [","] and parse.tag(parse.past_adverbs(node.end + 1)) == "VBG"
    if not node.of_predicates or not (is_result or _AFTERTHOUGHT.fullmatch(" ".join(after))):
        return node.end
    is_main = (
        all(parse.phrases.get(p) in ("S", "VP", None) for p in parse.around(node.span))
        and not FINITE.isdisjoint(parse.tags[start : node.end])
        and function_words.CONDITIONS.isdisjoint(before)
    )
    qualifies = not function_words.QUALIFIERS.isdisjoint(after) or unclosed(parse, (node.end, end))
    return end if is_main and not qualifies else node.end


def _with_marker(parse: Parse, start: int, floor: int, joiners: set[str]) -> int:
    """The *not* of *not A but B* is one too, unless it belongs to *do* or a modal."""
    is_negated_verb = parse.word(start - 2) in function_words.DO or parse.tag(start - 2) == "MD"
    markers = function_words.MARKERS
    if joiners == {"but"} and not (is_negated_verb or _is_enclitic_not(parse, start - 1)):
        markers |= {"not"}
    earlier = (at for at in (start - 2, start - 1) if at >= floor)
    return next((at for at in earlier if parse.unit(at, start).text in markers), start)


def tidy_lists(parse: Parse, tree: ListTree) -> dict[ListNode, TidyList]:
    """In the tree's order, outer before inner."""
    tidy: dict[ListNode, TidyList] = {}
    for found in tree:
        links, outer = found.links, tidy[found.outer] if found.outer else None
        conjuncts = _tidied(parse, links[0])
        start, end = conjuncts[0][0], conjuncts[-1][1]
        end += parse.word(end) == ")" and parse.word(links[-1].coordinator - 1) == "("
        home = outer and outer.conjunct_with(found.whole)
        ends = [earlier.end for earlier in tidy.values() if earlier.end <= start]
        joiners = {parse.unit(*link.coordinator_span).text for link in links}
        start = _with_marker(parse, start, max([home[0] if home else 0, *ends]), joiners)
        is_beside = found in tree.beside or bool(outer and not outer.conjunct_with((start, end)))
        kind = _type(parse, links[0])
        tidy[found] = node = TidyList(
            conjuncts, kind, start, end, end, links, joiners, outer, is_beside
        )
        node.reach = _reach(parse, node)
    return tidy


def can_be_cut(parse: Parse, node: TidyList) -> bool:
    """Not if it crosses another list, or a pair of marks other than those of *tea (and jam)*."""
    last = node.conjuncts[-1][1]
    joined = [(link.coordinator_span[1], last) for link in node.links]
    loose = [m for span in (*node.conjuncts, *node.gaps, *joined) for m in unclosed(parse, span)]
    return not node.is_beside and loose == ["("] * (node.end - last)
