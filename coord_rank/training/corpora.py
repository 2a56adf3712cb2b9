"""The gold that a span model trains and is scored on, and how often an epoch meets each part."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from coord_rank.gold.dependencies import from_dependencies
from coord_rank.gold.repairs import mended
from coord_rank.gold.splits import Split, Splits
from coord_rank.gold.trees import Annotated, annotate_all
from coord_rank.lists.joiners import PAPER_JOINERS, SEPARATORS, can_close, coordinator_positions
from coord_rank.training.examples import (
    Bracket,
    Example,
    gold_example,
    with_whole_compounds,
)
from repro.corpora.conll import ConllSentence, read_treebank
from repro.corpora.named import SPLITS, TREE_CORPORA, dependency_files, has_split
from repro.errors import InputError
from repro.storage.settings import fingerprint

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Part:
    """One split of one corpus, as phrase-structure trees or as Universal Dependencies."""

    source: Split | Sequence[ConllSentence]

    @property
    def checksum(self) -> str:
        if isinstance(self.source, Split):
            return self.source.checksum
        return fingerprint([sentence.rows for sentence in self.source])

    def sentences(
        self, joiners: Collection[str], mend: bool = True
    ) -> list[tuple[Annotated, list[Bracket]]]:
        """In the span models' tokens, each with its brackets."""
        if isinstance(self.source, Split):
            trees = self.source.trees
            found = list(map(with_whole_compounds, annotate_all(trees, joiners), trees))
        else:
            derived = (from_dependencies(sentence, joiners) for sentence in self.source)
            found = [with_whole_compounds(sentence) for sentence in derived if sentence]
        return [(mended(sentence) if mend else sentence, brackets) for sentence, brackets in found]

    def gold(self, joiners: Collection[str], mend: bool = True) -> list[Annotated]:
        """What answers are scored against."""
        return [_answerable(sentence) for sentence, _ in self.sentences(joiners, mend)]

    @property
    def has_trees(self) -> bool:
        return isinstance(self.source, Split)


Corpora = Mapping[str, Mapping[str, Part]]  # by name, then by split


def _answerable(sentence: Annotated) -> Annotated:
    kept = [
        c
        for c in sentence.coordinations
        if c.has_both_sides and can_close(sentence.words[c.coordinator], len(c.conjuncts), c.type)
    ]
    return replace(sentence, coordinations=kept)


def corpus_parts(corpus: str, with_test: bool) -> dict[str, Part]:
    parts = {}
    for split in SPLITS:
        if not has_split(corpus, split) or (split == "test" and not with_test):
            continue
        if corpus in TREE_CORPORA:
            parts[split] = Part(Split.of_corpus(corpus, split))
        else:
            paths = dependency_files(corpus, split)
            parts[split] = Part([sentence for path in paths for sentence in read_treebank(path)])
    return parts


def file_parts(data: Splits) -> dict[str, Part]:
    return {name: Part(split) for name, split in ({"train": data.train} | data.held_out()).items()}


def _has_coordination(example: Example, joiners: Collection[str]) -> bool:
    """Or a word that might have been a coordinator."""
    if set(joiners) <= set(PAPER_JOINERS):
        return bool(coordinator_positions(example.words))
    return any(
        target.answers or example.words[start] not in SEPARATORS
        for start, target in example.targets.items()
    )


@dataclass(frozen=True)
class Mixture:
    """Gold examples by corpus, and the number of times that an epoch is expected to meet each."""

    by_corpus: dict[str, list[Example]]
    chances: list[float]

    @property
    def examples(self) -> list[Example]:
        return [example for examples in self.by_corpus.values() for example in examples]


def weight_setting(corpus: str) -> str:
    return f"{corpus.replace('-', '_')}_weight"


def mixture(corpora: Corpora, joiners: Collection[str], settings: Any, mend: bool) -> Mixture:
    """`settings` has `plain_share`, and a weight for some corpora, such as `genia_weight`."""
    training = {name: parts["train"] for name, parts in corpora.items() if "train" in parts}
    by_corpus, chances = {}, []
    for name, part in training.items():
        found = [gold_example(*sentence, joiners) for sentence in part.sentences(joiners, mend)]
        by_corpus[name] = examples = [example for example in found if example]
        log.info("%s: can learn %d of %d sentences", name, len(examples), len(found))
        weight = getattr(settings, weight_setting(name), 1.0) if len(training) > 1 else 1.0
        chances += [
            weight * (1.0 if _has_coordination(example, joiners) else settings.plain_share)
            for example in examples
        ]
    mixed = Mixture(by_corpus, chances)
    if not any(example.certain_answers() for example in mixed.examples):
        raise InputError(f"{', '.join(corpora)}: no coordination that the span model can learn")
    return mixed
