"""A span model at prediction, whatever its scorer: find the sites, score them and decode."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from coord_rank.lists.coordination import Findings
from coord_rank.lists.joiners import JOINERS, PAPER_JOINERS
from coord_rank.spans.decoder import coordinations
from coord_rank.spans.pairs import site_pairs
from coord_rank.spans.scores import Query, Scorer, Scores
from coord_rank.spans.sites import sites
from coord_rank.spans.syntax import alternatives, syntax_of
from repro.errors import InputError, NewerRelease
from repro.storage.model_file import State


@dataclass(frozen=True)
class SpanFinder:
    """`joiners` are the kinds that it looks for, of those that it learned.

    `temperature` calibrates the scores. Pairs are ranked without it.
    """

    scorer: Scorer
    learned_joiners: tuple[str, ...] = PAPER_JOINERS
    joiners: tuple[str, ...] = PAPER_JOINERS
    temperature: float = 1.0

    @property
    def max_tokens(self) -> int:
        return self.scorer.max_tokens

    def with_joiners(self, kinds: Collection[str]) -> "SpanFinder":
        if unknown := set(kinds) - set(self.learned_joiners):
            known = ", ".join(map(repr, self.learned_joiners))
            raise InputError(f"this model has not learned {min(unknown)!r}; it knows {known}")
        return replace(self, joiners=tuple(kind for kind in self.learned_joiners if kind in kinds))

    def query(self, words: Sequence[str]) -> Query:
        return Query(words, sites(words, self.joiners))

    def decode(self, query: Query, scores: Scores) -> Findings:
        pairs = site_pairs(query, scores, self.temperature)
        found = coordinations(query.sites, pairs, scores.closing.tolist(), self.joiners)
        if scores.syntax is None:
            return Findings(found)
        syntax = syntax_of(scores.syntax, found, alternatives(query.sites, pairs))
        return Findings(found, syntax, scores.states)

    def find(self, sentences: Sequence[Sequence[str]], parse_all: bool = False) -> list[Findings]:
        """A sentence with no site never reaches the network, unless `parse_all` asks for its
        syntax."""
        queries = list(map(self.query, sentences))
        parse_all = parse_all and self.scorer.gives_syntax
        asked = [n for n, query in enumerate(queries) if query.sites or (parse_all and query.words)]
        scores = dict(zip(asked, self.scorer.score([queries[n] for n in asked], syntax=True)))
        return [
            self.decode(query, scores[n]) if n in scores else Findings([])
            for n, query in enumerate(queries)
        ]

    def choices(self) -> State:
        """What a model file holds beside the scorer's state."""
        joiners = {"learned": self.learned_joiners, "on": self.joiners}
        return {"joiners": joiners, "temperature": self.temperature}

    @classmethod
    def restore(cls, scorer: Scorer, state: State) -> "SpanFinder":
        joiners = state["joiners"]
        if unknown := {*joiners["learned"], *joiners["on"]} - set(JOINERS):
            raise NewerRelease(f"has the unknown joiner {min(unknown)!r:.40}")
        temperature = float(state["temperature"])
        if not temperature > 0:
            raise ValueError(f"its temperature is {temperature}")
        return cls(scorer, tuple(joiners["learned"]), tuple(joiners["on"]), temperature)
