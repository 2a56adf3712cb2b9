"""Conjuncts read from spaCy's dependency trees by a rule, as its users do today."""

from typing import Any

from coord_rank.lists.coordination import Coordination, Span
from coord_rank.lists.joiners import PAPER_JOINERS

MODEL = "en_core_web_sm"
_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "expl"}
_ALWAYS = {"det", "poss", "aux", "auxpass"}
_OF_A_VERB = _SUBJECTS | {"neg", "advmod", "prep", "advcl", "npadvmod"}


def load_spacy() -> Any:
    """The small model's tagger and parser."""
    from repro.errors import InputError

    try:
        import spacy

        return spacy.load(MODEL, exclude=["ner", "lemmatizer", "attribute_ruler"])
    except (ImportError, OSError):
        raise InputError(f"needs spaCy and its model: python -m spacy download {MODEL}") from None


def _is_shared(dependent: Any, first: Any, second: Any) -> bool:
    own = {child.dep_ for child in second.lefts}
    if dependent.dep_ in own or dependent.dep_ == "mark":
        return dependent.dep_ not in own
    is_verb = first.tag_.startswith(("VB", "MD"))
    return not own & _SUBJECTS and (
        dependent.dep_ in _ALWAYS or (is_verb and dependent.dep_ in _OF_A_VERB)
    )


def _trimmed(doc: Any, start: int, end: int) -> Span:
    while end - start > 1 and doc[end - 1].text in ",;:.!?--":
        end -= 1
    while end - start > 1 and (doc[start].text in ",;:--" or doc[start].dep_ in ("cc", "preconj")):
        start += 1
    return start, end


def _left(head: Any, following: Any, end: int) -> Span:
    shared = [child.right_edge.i + 1 for child in head.lefts if _is_shared(child, head, following)]
    return _trimmed(head.doc, max(shared, default=head.left_edge.i), end)


def coordinations(doc: Any) -> list[Coordination]:
    found = []
    for token in doc:
        first = token.head
        later = [child for child in first.rights if child.dep_ == "conj" and child.i > token.i]
        if (
            token.dep_ != "cc"
            or token.lower_ not in PAPER_JOINERS
            or not later
            or first.i > token.i
        ):
            continue
        second = later[0]
        stops = [child.left_edge.i for child in second.rights if child.dep_ in ("cc", "conj")]
        right = _trimmed(
            doc, max(second.left_edge.i, token.i + 1), min(stops, default=second.right_edge.i + 1)
        )
        spans = [_left(first, second, token.i), right]
        while first.dep_ == "conj" and first.head.i < first.left_edge.i:
            spans.insert(0, _left(first.head, first, first.left_edge.i))
            first = first.head
        found.append(
            Coordination(token.i, tuple(spans), "NP" if second.tag_.startswith("NN") else "")
        )
    return found
