"""One sentence's splits and expansions. Nothing is worked out until it is asked for."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice, product
from math import prod

from coord_rank.lists.coordination import Coordination
from coord_rank.lists.meanings import ASSERTED, EACH, EXCLUDED, NAME, READINGS, RESPECTIVELY
from coord_rank.lists.spelling import model_words
from coord_rank.lists.tree import tree_of
from coord_rank.mentions.choice import Chooser, lists_in
from coord_rank.mentions.slashes import SLASH_SCORE, slashed
from coord_rank.readings.interpreted import Interpreted
from coord_rank.readings.reader import Reading
from coord_rank.rewriting.check import keeps_the_words, may_expand, may_split
from coord_rank.rewriting.context import Context
from coord_rank.rewriting.draft import Draft
from coord_rank.rewriting.enclosing import enclosing_phrase, whole_name
from coord_rank.rewriting.negation import ruled_out
from coord_rank.rewriting.pairing import Pairing, may_be_a_partner, pairings
from coord_rank.rewriting.parse import Parse, contains, overlaps
from coord_rank.rewriting.results import Expansion, SimpleSentence, written
from coord_rank.rewriting.statement import sentence_pieces, whole_sentence
from coord_rank.rewriting.substitution import Choice, choices, take, taken
from coord_rank.rewriting.tidy_list import TidyList, can_be_cut, tidy_lists
from coord_rank.rewriting.word_parts import completed
from repro.text.tokens import Range
from repro.text.view import Piece

MAX_SPLITS = 100  # a sentence or a span that would give more stays whole


def _product(choice: Choice, scores: Mapping[TidyList, float]) -> float:
    return round(prod(scores[node] for node in choice), 3)


class Splitter:
    """Ranges that come in and go out index the sentence's given text; all others, its view's."""

    def __init__(self, interpreted: Interpreted) -> None:
        self.interpreted = interpreted
        self.sentence, self.found = interpreted.sentence, interpreted.found
        self._view = self.sentence.view

    def __reduce__(self) -> tuple[type["Splitter"], tuple[object, ...]]:
        return Splitter, (self.interpreted,)

    @cached_property
    def _parse(self) -> Parse:
        return Parse(self._view, self.interpreted.syntax)

    @cached_property
    def _contexts(self) -> dict[TidyList, Context]:
        lists = tidy_lists(self._parse, self.interpreted.tree).values()
        return {node: Context(self._parse, node) for node in lists}

    @cached_property
    def _pairings(self) -> list[Pairing]:
        respective = [n for n in self._contexts if self._reading(n).label == RESPECTIVELY]
        return pairings(self._parse, respective)

    def _reading(self, node: TidyList) -> Reading:
        return self.interpreted.reading(node.links[0].coordinator)

    def _list_of(self, coordination: Coordination) -> TidyList:
        at = coordination.coordinator
        return next(n for n in self._contexts if any(link.coordinator == at for link in n.links))

    def split(
        self, readings: Collection[str], keep: Sequence[Range], min_score: float | None
    ) -> list[SimpleSentence]:
        view, least = self._view, min_score or 0
        kept = [view.from_source(*span) for span in keep]
        scores = self._candidates(readings, kept, min_score is None) if self.found else {}
        while scores := self._in_full_step(scores):
            in_step = [pairing.lists for pairing in self._pairings]
            made = list(islice(choices(list(scores), in_step), MAX_SPLITS + 1))
            weakest = min(made, key=lambda choice: _product(choice, scores))
            if _product(weakest, scores) < least:
                spared = [n.outer for n in weakest if n.outer and scores.get(n.outer, 0) >= least]
                del scores[min((n for n in weakest if n not in spared), key=scores.__getitem__)]
                continue
            if len(made) > MAX_SPLITS:
                break
            stated = partial(sentence_pieces, self._parse, self._contexts, self._pairings, kept)
            drafts = list(map(stated, made))
            if None not in drafts:
                return [
                    written(SimpleSentence, view, d, _product(c, scores), taken(self._parse, c))
                    for c, d in zip(made, filter(None, drafts))
                ]
            failed = made[drafts.index(None)]
            alone = [n for n in failed if not stated({n: failed[n]})]
            del scores[min(alone or failed, key=scores.__getitem__)]
        return [written(SimpleSentence, view, whole_sentence(view, kept))]

    def _candidates(
        self, readings: Collection[str], kept: Sequence[Range], only_sure: bool
    ) -> dict[TidyList, float]:
        """The lists to split, with their scores. The reader's doubt bears only on what a sentence
        asserts; a list that is split on request is scored by its conjuncts alone."""
        scores = {}
        for node in self._contexts:
            reading = self._reading(node)
            if reading.label not in readings or not self._may_split(node, kept):
                continue
            if reading.label not in ASSERTED or len(readings) == len(READINGS):
                scores[node] = node.score
            elif reading.sure or not only_sure:
                scores[node] = reading.sound
        return scores

    def _may_split(self, node: TidyList, kept: Sequence[Range]) -> bool:
        parse, (label, denied, *_) = self._parse, self._reading(node)
        whole = parse.characters((node.start, node.reach))
        conjuncts = list(map(parse.characters, node.conjuncts))
        conjuncts += [(conjuncts[-1][1], whole[1])]
        if any(overlaps(k, whole) and not any(contains(c, k) for c in conjuncts) for k in kept):
            return False
        if label == RESPECTIVELY and not any(node in p.lists for p in self._pairings):
            return False
        if label != EXCLUDED and ruled_out(parse, node):
            return False
        if label == EACH and may_be_a_partner(parse, node, self._pairings):
            return False
        return can_be_cut(parse, node) and may_split(parse, node, label == EACH and denied)

    def _in_full_step(self, scores: dict[TidyList, float]) -> dict[TidyList, float]:
        """Paired lists are split together or not at all."""
        groups = (p.lists for p in self._pairings) if scores else ()
        broken = {node for group in groups if not scores.keys() >= set(group) for node in group}
        return {node: score for node, score in scores.items() if node not in broken}

    def expansions(self, coordination: Coordination) -> list[Expansion]:
        node = self._list_of(coordination)
        context = self._contexts[node]
        parse = self._parse
        is_bare = not can_be_cut(parse, node)  # no words can be shared
        if self._reading(node).label == NAME and not is_bare:
            return [self._whole(parse.characters(parse.numerals.around(whole_name(context))))]
        phrase = parse.numerals.around(node.span if is_bare else enclosing_phrase(context))
        whole = parse.characters(phrase)
        if not may_expand(parse, node, phrase):
            return [self._whole(whole)]
        extents = [parse.characters(c) if is_bare else whole for c in node.conjuncts]
        made = [self._expansion(extent, {node: n}) for n, extent in enumerate(extents)]
        return self._all_or_whole(made, whole)

    def expand(self, start: int, end: int, choose: Chooser = lists_in) -> list[Expansion]:
        extent = self._view.from_source(start, end)
        chosen = list(islice(choices(self._lists_in(extent, choose)), MAX_SPLITS + 1))
        slashes = slashed(self._view.text, extent)
        if len(chosen) * prod(map(len, slashes)) > MAX_SPLITS:
            return [self._whole(extent)]
        made = [
            self._expansion(extent, choice, list(zip(slashes, numbers)))
            for choice, numbers in product(chosen, product(*(range(len(s)) for s in slashes)))
        ]
        expansions: dict[tuple[Range, ...], Expansion] = {}
        for expansion in self._all_or_whole(made, extent):
            expansions.setdefault(tuple(expansion.source), expansion)
        return list(expansions.values())

    def _whole(self, extent: Range) -> Expansion:
        return written(Expansion, self._view, [Piece(*extent)])

    def _all_or_whole(self, made: Sequence[Expansion | None], extent: Range) -> list[Expansion]:
        passed = [expansion for expansion in made if expansion]
        return passed if len(passed) == len(made) else [self._whole(extent)]

    def _lists_in(self, extent: Range, choose: Chooser) -> list[TidyList]:
        inside = [at for at, token in enumerate(self._view.ranges) if overlaps(token, extent)]
        if not inside:
            return []
        span = inside[0], inside[-1] + 1
        if not (links := choose(self.interpreted, span)):
            return []
        tree = tree_of(links, model_words(self._view.words))
        return [
            node
            for node in tidy_lists(self._parse, tree).values()
            if contains(span, (node.conjuncts[0][0], node.end))
            if can_be_cut(self._parse, node) and may_expand(self._parse, node, span)
        ]

    def _expansion(
        self, extent: Range, choice: Choice, slashes: Sequence[tuple[list[Range], int]] = ()
    ) -> Expansion | None:
        """None if it fails the check."""
        draft = Draft(self._view.text, extent)
        score, conjuncts = prod(node.score for node in choice), taken(self._parse, choice)
        for node, number in choice.items():
            take(draft, self._parse, node, number, connective=False)
        for words, number in slashes:
            if any(contains(kept, words[number]) for kept in draft.remaining()):
                whole = words[0][0], words[-1][1]
                draft.reduce(whole, completed(draft.text, words, number) or [words[number]])
                score *= SLASH_SCORE
                conjuncts.append(words[number])
        draft.repair_articles()
        pieces = draft.pieces()
        if len(pieces) > 1 and not keeps_the_words(self._parse, pieces):
            return None
        return written(Expansion, self._view, pieces, score, conjuncts)
