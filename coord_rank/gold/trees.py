"""Coordinations from trees, gold or parsed, and the conjunct marks of the grammar.

The extended Penn Treebank names its conjuncts. Every other tree is read by the sibling rule of
§6.1, with exceptions for markers and connectives, so gold trees and baselines share a convention.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from nltk import Tree

from coord_rank.lists.coordination import SENTENCES, Coordination, Span
from coord_rank.lists.joiners import PAPER_JOINERS, SEPARATORS, coordinators
from repro.corpora.penn import PUNCTUATION, category, has_mark, is_word, tagged
from repro.text.tokens import plain

CONJUNCT, PHRASE, COORDINATOR = "COORD", "CCP", "CC"

_JOINERS = {"CC", "CONJP"}
_CONNECTIVES = {"ADVP", "PP", "PRN", "LST", "INTJ"}
_KINDS = {
    "NP": "NN NNS NNP NNPS PRP NX NML", "ADJP": "JJ JJR JJS ADJ", "ADVP": "RB RBR RBS",
    "VP": "VB VBD VBG VBN VBP VBZ MD", "PP": "IN TO", "QP": "CD", "LST": "LS", "INTJ": "UH",
}  # fmt: skip
_KIND = {label: kind for kind, labels in _KINDS.items() for label in labels.split()}


def phrase_kind(label: str) -> str:
    """The phrase category that a tag heads. NX and NML are NP."""
    return _KIND.get(label, label)


@dataclass(frozen=True)
class Annotated:
    """A sentence with its coordinations.

    `alike` holds the coordinators that stand between two phrases of one category, where no
    convention matters. `marked` holds the last coordinator of each phrase that the treebank
    itself marks as a coordination.
    """

    words: list[str]
    tags: list[str]
    coordinations: list[Coordination]
    alike: set[int] = field(default_factory=set)
    marked: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class _Found:
    phrase: Tree
    joiner: int  # these two index the phrase's children
    conjuncts: list[int]
    coordination: Coordination


def _kind(node: Tree) -> str:
    return phrase_kind(category(node))


def _nearest(phrase: Tree, joiner: int, step: int) -> list[int]:
    """The siblings on one side, less punctuation and markers, up to the next coordinator."""
    found: list[int] = []
    for index in range(joiner + step, len(phrase) if step > 0 else -1, step):
        if category(phrase[index]) in _JOINERS:
            if any(_kind(phrase[i]) not in _CONNECTIVES for i in found):
                break
        elif category(phrase[index]) not in PUNCTUATION:
            found.append(index)
    return found


def _past_connectives(phrase: Tree, side: list[int], opposite: int) -> int:
    """In `A and thus B`, B. An adverbial is itself the conjunct if its like stands opposite."""
    expected = {_kind(phrase[opposite]), _kind(phrase)}
    for index in side:
        kind = _kind(phrase[index])
        if kind not in _CONNECTIVES or kind in expected:
            return index
    return side[0]


def _extend(phrase: Tree, conjunct: int, step: int) -> list[int]:
    """Further conjuncts on one side: like siblings beyond a coordinator, or a comma before."""
    found, separated = [], False
    kinds = {_kind(phrase[conjunct]), _kind(phrase)}
    for index in range(conjunct + step, len(phrase) if step > 0 else -1, step):
        child = phrase[index]
        if category(child) in _JOINERS or (step < 0 and child[0] in (",", ";")):
            separated = True
        elif category(child) in PUNCTUATION:
            continue
        elif separated and (_kind(child) in kinds or category(phrase) == "UCP"):
            found.append(index)
            separated = False
        elif _kind(child) not in _CONNECTIVES:
            break
    return found


def _sibling_conjuncts(phrase: Tree, joiner: int) -> list[int]:
    lefts, rights = _nearest(phrase, joiner, -1), _nearest(phrase, joiner, 1)
    if not (lefts and rights):
        return []
    left = _past_connectives(phrase, lefts, rights[-1] if len(rights) > 1 else rights[0])
    right = _past_connectives(phrase, rights, left)
    conjuncts = {left, right, *_extend(phrase, left, -1), *_extend(phrase, right, 1)}
    if has_mark(phrase, "COOD"):
        # With no separator beside it, a child is shared, as is `cells` in `T and B cells`.
        conjuncts |= {
            index
            for index in range(left)
            if category(phrase[index]) == category(phrase)
            and category(phrase[index + 1]) in {*_JOINERS, ",", ":"}
        }
    return sorted(conjuncts)


def _named_conjuncts(phrase: Tree, joiner: int) -> list[int]:
    if has_mark(phrase[joiner], "SHARED"):
        return []
    return [index for index, child in enumerate(phrase) if has_mark(child, CONJUNCT)]


def _joiner_words(phrase: Tree, index: int, joiners: Collection[str]) -> Span | None:
    """Which of a child's words join its siblings. The `yet` of `and yet` joins nothing."""
    child = phrase[index]
    if category(phrase) == "CONJP":
        return None
    if category(child) not in _JOINERS and not has_mark(child, COORDINATOR):
        return None
    follows_another = index > 0 and category(phrase[index - 1]) in _JOINERS
    for start, end, kind in coordinators(child.leaves(), joiners):
        if kind in PAPER_JOINERS or not (follows_another or kind in SEPARATORS):
            return start, end
    return None


def _bare_list(phrase: Tree, joiners: Collection[str]) -> tuple[int, list[int]] | None:
    """The last separator and the items of a phrase that is a list with no joining word.

    It takes three items, since two are more often an apposition, or two clauses and a semicolon.
    """
    separators = [mark for mark in reversed(SEPARATORS) if mark in joiners]
    if not separators or any(category(child) in _JOINERS for child in phrase):
        return None
    kinds = SENTENCES if category(phrase) in SENTENCES else {_kind(phrase)}
    for separator in separators:
        places = [n for n, child in enumerate(phrase) if is_word(child) and child[0] == separator]
        if not places:
            continue
        edges = [-1, *places, len(phrase)]
        alike = [
            [n for n in range(before + 1, after) if _kind(phrase[n]) in kinds]
            for before, after in zip(edges, edges[1:])
        ]
        items = [found[0] for found in alike if found]
        least = 2 if separator == ";" and kinds == SENTENCES else 3
        if len(items) >= least and max(map(len, alike)) == 1:
            return next(place for place in places if place > items[-2]), items
    return None


def _search(
    phrase: Tree, start: int, extended: bool, joiners: Collection[str], found: list[_Found]
) -> int:
    """Collects the coordinations under `phrase`, and returns where it ends."""
    spans: list[Span] = []
    for child in phrase:
        end = start + 1 if is_word(child) else _search(child, start, extended, joiners, found)
        spans.append((start, end))
        start = end

    def add(joiner: int, words: Span, conjuncts: list[int]) -> None:
        coordination = Coordination(
            coordinator=spans[joiner][0] + words[0],
            conjuncts=tuple(spans[index] for index in conjuncts),
            type="NP" if _kind(phrase) == "NP" else category(phrase),
            width=words[1] - words[0],
        )
        found.append(_Found(phrase, joiner, conjuncts, coordination))

    for joiner in range(len(phrase)):
        if words := _joiner_words(phrase, joiner, joiners):
            conjuncts = (_named_conjuncts if extended else _sibling_conjuncts)(phrase, joiner)
            if conjuncts and conjuncts[0] < joiner < conjuncts[-1]:
                add(joiner, words, conjuncts)
    if len(phrase) > 2 and (bare := _bare_list(phrase, joiners)):
        add(bare[0], (0, 1), bare[1])
    return start


def _find(tree: Tree, extended: bool, joiners: Collection[str] = PAPER_JOINERS) -> list[_Found]:
    found: list[_Found] = []
    _search(tree, 0, extended, joiners, found)
    return sorted(found, key=lambda item: item.coordination.coordinator)


def is_extended(trees: Sequence[Tree]) -> bool:
    """Whether a treebank has the extended PTB's marks, so that an unmarked phrase is NONE."""
    return any(has_mark(node, PHRASE) for tree in trees for node in tree.subtrees())


def annotate(
    tree: Tree, extended: bool = False, joiners: Collection[str] = PAPER_JOINERS
) -> Annotated:
    found = _find(tree, extended, joiners)
    alike, marked = set(), {}
    for item in found:
        siblings = [
            (index < item.joiner, child)
            for index, child in enumerate(item.phrase)
            if index != item.joiner and category(child) not in PUNCTUATION
        ]
        left = [child for before, child in siblings if before][-1:]
        right = [child for before, child in siblings if not before][:1]
        pair = [category(child) for child in left + right if not is_word(child)]
        if len(pair) == 2 and pair[0] == pair[1] and category(item.phrase[item.joiner]) == "CC":
            alike.add(item.coordination.coordinator)
        if has_mark(item.phrase, "COOD") or has_mark(item.phrase, PHRASE):
            marked[id(item.phrase)] = item.coordination.coordinator
    pairs = tagged(tree)
    return Annotated(
        [plain(word) for word, _ in pairs],
        [tag for _, tag in pairs],
        [item.coordination for item in found],
        alike,
        set(marked.values()),
    )


def annotate_all(
    trees: Sequence[Tree], joiners: Collection[str] = PAPER_JOINERS
) -> list[Annotated]:
    extended = is_extended(trees)
    return [annotate(tree, extended, joiners) for tree in trees]


def grammar_trees(trees: Sequence[Tree], marks: bool = True) -> Iterator[Tree]:
    """Trees with no function tags but the marks for phrase, coordinator and conjunct.

    A conjunct that is a bare word gets a phrase of its own, `(NN-COORD (NN cats))`, so that the
    marks do not divide the lexicon.
    """
    extended = is_extended(trees)
    for tree in trees:
        roles: dict[int, set[str]] = {}
        for item in _find(tree, extended) if marks else []:
            roles.setdefault(id(item.phrase), set()).add(PHRASE)
            roles.setdefault(id(item.phrase[item.joiner]), set()).add(COORDINATOR)
            for index in item.conjuncts:
                roles.setdefault(id(item.phrase[index]), set()).add(CONJUNCT)
        yield _relabel(tree, roles)


def _relabel(node: Tree, roles: dict[int, set[str]]) -> Tree:
    marks = sorted(roles.get(id(node), ()))
    label = "-".join([category(node), *marks])
    if not is_word(node):
        return Tree(label, [_relabel(child, roles) for child in node])
    if CONJUNCT in marks:
        return Tree(label, [Tree(category(node), [plain(node[0])])])
    return Tree(label, [plain(node[0])])


def without_marks(node: Tree) -> Tree:
    """Undoes `grammar_trees` for a parsed tree."""
    if is_word(node):
        return Tree(category(node), list(node))
    if len(node) == 1 and is_word(node[0]) and category(node) == category(node[0]):
        return without_marks(node[0])
    return Tree(category(node), [without_marks(child) for child in node])
