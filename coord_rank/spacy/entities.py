"""A sentence's entities, with one mention for each conjunct of those that hold or end a list."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from coord_rank.analysis import Analysis, CoordinatedPhrase, expand_as_found, with_names
from coord_rank.lists.coordination import cuts
from coord_rank.lists.meanings import NAME
from coord_rank.rewriting.results import Expansion
from repro.text.tokens import Range


class Entity(NamedTuple):
    start: int  # characters of the sentence
    end: int
    label: str


@dataclass(frozen=True)
class ExpandedEntity(Expansion):
    """An expansion with its entity's label."""

    label: str = field(kw_only=True)


def _labelled(expansion: Expansion, label: str) -> ExpandedEntity:
    values = {each.name: getattr(expansion, each.name) for each in fields(expansion)}
    return ExpandedEntity(**values, label=label)


def as_it_is(text: str, entity: Entity) -> ExpandedEntity:
    start, end, label = entity
    return ExpandedEntity(text[start:end], [(start, end)], label=label)


def _has_shared_words(entity: Entity, phrase: CoordinatedPhrase) -> bool:
    """Whether it is a conjunct at one end of the list, with words beyond that end:

    [lung] and [skin] cancer        atrial [fibrillation] or [flutter]
                -----------         ---------------------
    """
    first, *_, last = phrase.conjuncts
    is_last = entity.start == last.start_char and entity.end > last.end_char
    is_first = entity.end == first.end_char and entity.start < first.start_char
    return is_first or is_last


def _completion(phrase: CoordinatedPhrase, entities: Sequence[Entity]) -> Entity | None:
    """The entity that would cover the whole list, and the shared words that its entities have."""
    holders = [entity for entity in entities if _has_shared_words(entity, phrase)]
    if not holders or phrase.reading == NAME:
        return None
    label = holders[-1].label
    spans = [(c.start_char, c.end_char) for c in phrase.conjuncts]
    spans += [(holder.start, holder.end) for holder in holders if holder.label == label]
    return Entity(min(start for start, _ in spans), max(end for _, end in spans), label)


def _is_part(entity: Entity, whole: Entity) -> bool:
    return entity.label == whole.label and whole.start <= entity.start and entity.end <= whole.end


def stays_whole(
    span: Range, parts: Sequence[Expansion], min_score: float, terms: Sequence[Range]
) -> bool:
    """Whether one of a span's expansions scores too little, or cuts a term."""
    edges = {at for part in parts for piece in part.source for at in piece} - set(span)
    return any(part.score < min_score for part in parts) or cuts(edges, terms)


def expanded_entities(
    analysis: Analysis, entities: Sequence[Entity], min_score: float, terms: Sequence[Range] = ()
) -> list[ExpandedEntity]:
    """In order. A completed list stands for all the entities in it that have its label."""

    def mentions(entity: Entity, parts: Sequence[Expansion]) -> list[ExpandedEntity]:
        is_refused = stays_whole((entity.start, entity.end), parts, min_score, terms)
        return [] if len(parts) < 2 or is_refused else [_labelled(p, entity.label) for p in parts]

    analysis = with_names(analysis, terms)
    found: dict[Entity, list[ExpandedEntity]] = {}
    remaining = list(entities)
    for phrase in analysis.coordinations:
        whole = _completion(phrase, remaining)
        if whole and (parts := mentions(whole, expand_as_found(analysis, whole.start, whole.end))):
            found = {e: own for e, own in found.items() if not _is_part(e, whole)} | {whole: parts}
            remaining = [entity for entity in remaining if not _is_part(entity, whole)]
    for entity in remaining:
        parts = mentions(entity, analysis.expand(entity.start, entity.end))
        found[entity] = parts or [as_it_is(analysis.text, entity)]
    return [mention for entity in sorted(found) for mention in found[entity]]
