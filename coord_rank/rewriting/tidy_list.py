"""The lists of a tree, with their edges tidied so that a conjunct can stand for the whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

from coord_rank.lists.coordination import CLAUSES, SENTENCES, Coordination, Span
from coord_rank.lists.tree import ListNode, ListTree
from coord_rank.rewriting import function_words
from coord_rank.rewriting.parse import ADVERBS, FINITE, VERBS, Parse, contains

_CLOSING = {"(": ")", "[": "]", "{": "}", '"': '"', "'": "'"}


@dataclass(eq=False)
class TidyList:
    """`start` includes a marker such as *both*. A list that `is_beside` the tree is never cut.

    The words from `end` to `reach` are an afterthought, which goes with the last conjunct only.
    """

    conjuncts: tuple[Span, ...]
    type: str
    start: int
    reach: int
    links: list[Coordination]
    joiners: set[str]
    outer: "TidyList | None"
    is_beside: bool

    @property
    def end(self) -> int:
        return self.conjuncts[-1][1]

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def as_found(self) -> tuple[Span, ...]:
        """The conjuncts as the model gave them, unless it missed some."""
        found = self.links[0].conjuncts
        return found if len(found) == len(self.conjuncts) else self.conjuncts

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
        kept = start, self.reach if end == self.end else end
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
    is_irregular = parse.tag(last) == "VBD" and not parse.words[last].endswith(("ed", "ght"))
    follows_do = parse.tag(last) == "VBD" and parse.words[before] in function_words.DO
    is_bare = parse.tag(last) == "VB" and parse.words[before] in function_words.BE
    is_tensed = parse.tag(last) in ("VBZ", "VBP", "MD") or is_irregular or follows_do or is_bare
    return before if is_tensed and parse.tags[first] != parse.tag(last) else None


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
    return tuple(conjuncts)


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
    if not node.of_predicates or parse.word(node.end) not in function_words.SETTING_OFF:
        return node.end
    before, after = parse.words[start : node.start], parse.words[node.end : end]
    is_main = (
        all(parse.phrases.get(p) in ("S", "VP", None) for p in parse.around(node.span))
        and not FINITE.isdisjoint(parse.tags[start : node.end])
        and function_words.CONDITIONS.isdisjoint(before)
    )
    qualifies = not function_words.QUALIFIERS.isdisjoint(after) or unclosed(parse, (node.end, end))
    return max(end, node.end) if is_main and not qualifies else node.end


def _with_marker(parse: Parse, start: int, floor: int) -> int:
    earlier = (at for at in (start - 2, start - 1) if at >= floor)
    return next(
        (at for at in earlier if parse.unit(at, start).text in function_words.MARKERS), start
    )


def tidy_lists(parse: Parse, tree: ListTree) -> dict[ListNode, TidyList]:
    """In the tree's order, outer before inner."""
    tidy: dict[ListNode, TidyList] = {}
    for found in tree:
        links, outer = found.links, found.outer and tidy[found.outer]
        conjuncts = _tidied(parse, links[0])
        start, end = conjuncts[0][0], conjuncts[-1][1]
        home = outer and outer.conjunct_with(found.whole)
        ends = [earlier.end for earlier in tidy.values() if earlier.end <= start]
        start = _with_marker(parse, start, max([home[0] if home else 0, *ends]))
        joiners = {parse.unit(*link.coordinator_span).text for link in links}
        is_beside = found in tree.beside or bool(outer and not outer.conjunct_with((start, end)))
        if (
            joiners == {"but"}
            and parse.word(start - 1) == "not"
            and parse.word(start - 2) not in function_words.DO
        ):
            start -= parse.tag(start - 2) != "MD" and not _is_enclitic_not(parse, start - 1)
        kind = _type(parse, links[0])
        tidy[found] = node = TidyList(conjuncts, kind, start, end, links, joiners, outer, is_beside)
        node.reach = _reach(parse, node)
    return tidy


def can_be_cut(parse: Parse, node: TidyList) -> bool:
    """Not if it crosses another list or a pair of marks, as in *tea (and jam)*."""
    joined = [(link.coordinator_span[1], node.end) for link in node.links]
    spans = [*node.conjuncts, *node.gaps, *joined]
    return not node.is_beside and not any(unclosed(parse, span) for span in spans)
