"""The paper's three phases (§3): classify the coordinator, extract candidates, rank them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from coord_rank.lists.coordination import Coordination, Findings
from coord_rank.lists.joiners import coordinator_positions
from coord_rank.pcfg.grammar import Grammar
from coord_rank.pcfg.parser import MAX_TOKENS, Parser
from coord_rank.ranking.candidates import Extractor, Parsed
from coord_rank.ranking.classifiers import Classifier, Window, coordination_words, np_window
from coord_rank.ranking.ranker import Ranker
from coord_rank.ranking.settings import Settings
from repro.storage.model_file import State
from repro.storage.settings import restore
from repro.text.tagger import Tagger


@dataclass(frozen=True)
class Networks:
    coordinator: Classifier
    noun_phrase: Classifier
    ranker: Ranker

    def decide(self, sentences: Sequence[Parsed]) -> list[list[Coordination]]:
        """A `score` is the classifier's probability times the softmax of the candidates' scores."""
        sites = [
            (n, position)
            for n, parsed in enumerate(sentences)
            for position in coordination_words(parsed.words, parsed.tags, self.coordinator.settings)
            if position in parsed.candidates
        ]
        chances = self.coordinator.probabilities([Window(sentences[n].words, k) for n, k in sites])
        ranked = self.ranker.rank(sentences)
        chosen = []
        for (n, position), chance in zip(sites, chances):
            if chance > 0.5:
                scores = ranked[n][position]
                share = 1 / float(np.exp(scores - scores.max()).sum())
                candidate = sentences[n].candidates[position][int(scores.argmax())]
                kinds = {sentences[n].kind(span) for span in (candidate.left, candidate.right)}
                # Only the classifier may say NP.
                kind = kinds.pop() if len(kinds) == 1 and kinds != {"NP"} else "UCP"
                chosen.append(
                    (n, Coordination(position, candidate.conjuncts, kind, chance * share))
                )
        windows = [np_window(sentences[n].words, c.coordinator, c.inner) for n, c in chosen]
        found: list[list[Coordination]] = [[] for _ in sentences]
        for (n, coordination), chance in zip(chosen, self.noun_phrase.probabilities(windows)):
            found[n].append(replace(coordination, type="NP") if chance > 0.5 else coordination)
        return [join_chains(coordinations) for coordinations in found]


def join_chains(found: Sequence[Coordination]) -> list[Coordination]:
    """In `A and B and C` the coordinators share a conjunct, so each gets all three."""
    chains: list[list[Coordination]] = []
    for coordination in found:
        for chain in chains:
            if chain[-1].conjuncts[-1] == coordination.inner[0]:
                chain.append(coordination)
                break
        else:
            chains.append([coordination])
    joined = []
    for chain in chains:
        conjuncts = (*chain[0].conjuncts, *(link.conjuncts[-1] for link in chain[1:]))
        joined += [replace(link, conjuncts=conjuncts) for link in chain]
    return sorted(joined, key=lambda coordination: coordination.coordinator)


class Pipeline:
    max_tokens = MAX_TOKENS

    def __init__(self, state: State) -> None:
        settings = restore(Settings(), state["settings"])
        parser = Parser(
            Grammar.restore(state["grammar"]), settings.grammar, settings.candidates.pruning
        )
        self.tagger = Tagger(state["tagger"])
        self.extractor = Extractor(parser, settings.candidates)
        self.networks = Networks(
            Classifier.restore(settings.classifier, state["coordinator"]),
            Classifier.restore(settings.classifier, state["noun_phrase"]),
            Ranker.restore(settings.ranker, state["ranker"]),
        )

    def find(self, sentences: Sequence[Sequence[str]]) -> list[Findings]:
        parsed = [
            self.extractor(words, self.tagger.tag(words) if coordinator_positions(words) else [])
            for words in sentences
        ]
        return [Findings(found) for found in self.networks.decide(parsed)]
