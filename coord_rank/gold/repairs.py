"""Gold conjuncts with balanced brackets and quotes, and without connectives."""

from dataclasses import replace

from coord_rank.gold.trees import Annotated
from coord_rank.lists.coordination import CLAUSES, Coordination
from coord_rank.lists.edges import Edges


def _balanced(coordination: Coordination, edges: Edges) -> Coordination:
    """A conjunct that no small move can balance is left as the treebank has it."""
    neighbours = sorted([*coordination.conjuncts, coordination.coordinator_span])
    conjuncts = []
    for span in coordination.conjuncts:
        room = (
            max((end for _, end in neighbours if end <= span[0]), default=0),
            min((start for start, _ in neighbours if start >= span[1]), default=len(edges.words)),
        )
        conjuncts.append(edges.balanced(span, room) or span)
    return replace(coordination, conjuncts=tuple(conjuncts))


def balance_marks(sentence: Annotated) -> Annotated:
    """CRAFT often closes a phrase before its last bracket, as in `[Alk3 (BmprIa])`."""
    edges = Edges(sentence.words)
    return replace(sentence, coordinations=[_balanced(c, edges) for c in sentence.coordinations])


def _without_connectives(coordination: Coordination, edges: Edges) -> Coordination:
    first, *later = coordination.conjuncts
    if coordination.type not in CLAUSES:
        later = list(map(edges.without_connective, later))
    conjuncts = [first, *later]
    while edges.is_connective(conjuncts[0]) and conjuncts[1][1] <= coordination.coordinator:
        del conjuncts[0]
    return replace(coordination, conjuncts=tuple(conjuncts))


def drop_connectives(sentence: Annotated) -> Annotated:
    """Treebanks differ on `and then left`. A clause keeps its own opening adverb."""
    edges = Edges(sentence.words)
    repaired = [_without_connectives(c, edges) for c in sentence.coordinations]
    return replace(sentence, coordinations=repaired)


def _is_false_list(coordination: Coordination, sentence: Annotated) -> bool:
    """Trees shape an address, `(Acme, Leeds, England)`, as a list, and `A, B, etc.` too."""
    words, start = sentence.words, coordination.conjuncts[-1][0]
    if words[coordination.coordinator] != ",":
        return False
    in_brackets = words[:start].count("(") > words[:start].count(")")
    are_names = all(sentence.tags[end - 1].startswith("NNP") for _, end in coordination.inner)
    return (in_brackets and are_names) or words[start].lower().rstrip(".") == "etc"


def drop_false_lists(sentence: Annotated) -> Annotated:
    kept = [c for c in sentence.coordinations if not _is_false_list(c, sentence)]
    return replace(sentence, coordinations=kept)


def repaired(sentence: Annotated) -> Annotated:
    if not all(coordination.has_both_sides for coordination in sentence.coordinations):
        return sentence
    return balance_marks(drop_connectives(drop_false_lists(sentence)))
