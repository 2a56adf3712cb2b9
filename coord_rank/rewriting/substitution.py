"""Putting one conjunct in the place of its list."""

from collections.abc import Collection, Iterator, Sequence

from coord_rank.lists.coordination import Span
from coord_rank.rewriting import function_words
from coord_rank.rewriting.draft import Draft
from coord_rank.rewriting.negation import negators
from coord_rank.rewriting.parse import Parse
from coord_rank.rewriting.tidy_list import TidyList
from coord_rank.rewriting.word_parts import completed
from repro.text.tokens import Range

Choice = dict[TidyList, int]  # the conjunct taken from each list


def is_left(node: TidyList, choice: Choice) -> bool:
    return not any(other.loses(number, node.span) for other, number in choice.items())


def choices(
    chosen: Sequence[TidyList],
    in_step: Sequence[Collection[TidyList]] = (),
    made: Choice | None = None,
) -> Iterator[Choice]:
    """Every way to take one conjunct from each list that is still there to choose from."""
    made = made or {}
    for at, node in enumerate(chosen):
        if not is_left(node, made):
            continue
        partners = [s for group in in_step if node in group for s in group if s in made]
        for number in [made[partners[0]]] if partners else range(len(node.conjuncts)):
            yield from choices(chosen[at + 1 :], in_step, made | {node: number})
        return
    yield made


def taken(parse: Parse, choice: Choice) -> list[Range]:
    """The conjuncts as the model gave them."""
    return [parse.characters(node.links[0].conjuncts[number]) for node, number in choice.items()]


def _past_coordinator(node: TidyList, number: int) -> Span:
    """The words between a later conjunct and its coordinator, if it has one."""
    start, end = node.gaps[number - 1]
    links = (link for link in node.links if start <= link.coordinator < end)
    return max((link.coordinator_span[1] for link in links), default=end), end


def _connective(parse: Parse, node: TidyList, number: int) -> list[int]:
    """Those of them that matter: *and possibly B*."""
    idle = function_words.ADDITIVE if node.of_predicates else function_words.SEQUENTIAL
    if negators(parse, (node.start, node.conjuncts[0][0])) or negators(
        parse, node.gaps[number - 1]
    ):
        idle |= {"not", "instead", "rather"}
    return [
        at
        for at in range(*_past_coordinator(node, number))
        if parse.words[at] not in idle and parse.words[at] not in ",;:--"
    ]


def _connective_ranges(parse: Parse, node: TidyList, number: int) -> list[Range]:
    """The connective, with the space after it. Its comma stays only if it ends a longer aside."""
    if not (kept := _connective(parse, node, number)):
        return []
    end = node.conjuncts[number][0]
    last = end if node.of_sentences or len(kept) > 1 else kept[-1] + 1
    return [parse.characters((kept[0], last)), (parse.ranges[end - 1][1], parse.ranges[end][0])]


def _opens_with_aside(parse: Parse, node: TidyList, number: int) -> bool:
    """As in *and, in some patients, improved sleep*, whose second comma needs the first."""
    start, end = _past_coordinator(node, number)
    if start == end or parse.words[start] != ",":
        return False
    if parse.words[start + 1 : end][-1:] == [","]:
        return len(_connective(parse, node, number)) > 1
    return "," in parse.words[slice(*node.conjuncts[number])]


def _open_aside(draft: Draft, parse: Parse, node: TidyList) -> None:
    """Puts a comma after the word before the list, unless that word only links two clauses."""
    before = node.start - 1
    if before >= 0 and parse.words[before][-1].isalnum() and parse.tags[before] != "CC":
        end = parse.ranges[before][1]
        draft.replace((end, end), "," if parse.text[end].isspace() else ", ")


def take(draft: Draft, parse: Parse, node: TidyList, number: int, connective: bool = True) -> None:
    """Cuts a list down to one of its conjuncts."""
    conjuncts = [parse.characters(conjunct) for conjunct in node.conjuncts]
    kept = completed(parse.text, conjuncts, number) or [conjuncts[number]]
    takes_connective = number and connective and kept[0][0] == conjuncts[number][0]
    if takes_connective:
        kept = [*_connective_ranges(parse, node, number), *kept]
    whole = parse.characters(node.span)
    draft.reduce(whole, kept)
    if number and parse.text[whole[0] - 1 : whole[0]].isalnum() and parse.text[kept[0][0]] != "(":
        draft.replace((whole[0], whole[0]), " ")  # "it|'s small and has"
    if takes_connective and _opens_with_aside(parse, node, number):
        _open_aside(draft, parse, node)
    end = node.conjuncts[number][1]
    closing = parse.words[end - 2 : end]
    if closing == [",", '"'] and parse.words[node.end - 2 : node.end] != closing:
        draft.drop(parse.ranges[end - 2])
