"""The items of an itemized list are its conjuncts, whatever a model made of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from coord_rank.lists.coordination import Coordination, Findings, Span
from coord_rank.lists.joiners import JOINERS, SEPARATORS, coordinators
from repro.text.view import View

_JOINING_WORDS = set(JOINERS) - set(SEPARATORS)


def _fitted(found: Coordination, items: Sequence[Span]) -> Coordination | None:
    """Cut back to the item that holds its coordinator, or else widened to cut no list in two."""
    first, last = items[0][0], items[-1][1]
    home = next((item for item in items if item[0] <= found.coordinator < item[1]), None)
    if home:
        spans = [(max(start, home[0]), min(end, home[1])) for start, end in found.conjuncts]
    elif first <= found.coordinator < last:
        return None
    else:
        spans = [
            (first if first < start < last else start, last if first < end < last else end)
            for start, end in found.conjuncts
        ]
    spans = [(start, end) for start, end in spans if start < end]
    is_sound = (
        len(spans) > 1
        and spans[0][1] <= found.coordinator < spans[-1][0]
        and all(before[1] <= after[0] for before, after in pairwise(spans))
    )
    return replace(found, conjuncts=tuple(spans)) if is_sound else None


def _type(findings: Findings, items: Sequence[Span], coordinator: int) -> str:
    """That of most of the items, if the model saw them as phrases, or else of its own answer."""
    phrases = findings.syntax.phrases if findings.syntax else {}
    types = [phrases[item] for item in items if item in phrases]
    types += [c.type for c in findings.coordinations if c.coordinator == coordinator]
    return Counter(types).most_common(1)[0][0] if types else "UCP"


def _with_list(findings: Findings, words: Sequence[str], items: Sequence[Span]) -> Findings:
    gaps = {index for before, after in pairwise(items) for index in range(before[1], after[0])}
    spelled = ["or" if word.lower() == "and/or" else word for word in words]
    joining = [c for c in coordinators(spelled, _JOINING_WORDS) if c.start in gaps]
    if not joining:
        return findings
    kind = _type(findings, items, joining[-1].start)
    found = [fitted for c in findings.coordinations if (fitted := _fitted(c, items))]
    found += [Coordination(c.start, tuple(items), kind, width=c.end - c.start) for c in joining]
    found.sort(key=lambda coordination: coordination.coordinator)
    known = dict.fromkeys([*items, (items[0][0], items[-1][1])], kind)
    return Findings(found, findings.syntax and findings.syntax.with_phrases(known), findings.states)


def with_lists(findings: Findings, view: View) -> Findings:
    """`findings` count the view's tokens. A list's coordination has a score of 1."""
    for items in view.lists:
        findings = _with_list(findings, view.words, items)
    return findings
