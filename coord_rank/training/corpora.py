"""The gold that a span model trains and is scored on, and how often an epoch meets each part."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from coord_rank.gold.dependencies import from_dependencies
from coord_rank.gold.labelled import LabelledSentence, read_labelled
from coord_rank.gold.marked import contrast_lines, marked_sentence
from coord_rank.gold.repairs import repaired
from coord_rank.gold.sources import CONTRASTS, LABELLED, MORE_CONTRASTS
from coord_rank.gold.splits import Split, Splits
from coord_rank.gold.trees import Annotated, annotate_all
from coord_rank.lists.coordination import Coordination
from coord_rank.lists.joiners import (
    PAPER_JOINERS,
    SEPARATORS,
    can_close,
    coordinator_positions,
    kind_of,
)
from coord_rank.training.examples import (
    Bracket,
    Example,
    gold_example,
    with_own_adverbs,
    with_whole_compounds,
)
from coord_rank.training.from_labels import labelled_example
from repro.corpora.conll import ConllSentence, read_treebank
from repro.corpora.download import derived_file
from repro.corpora.named import SPLITS, TREE_CORPORA, dependency_files, has_split
from repro.errors import InputError
from repro.storage import weights_by_name
from repro.storage.settings import fingerprint

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TreebankPart:
    """One split of one treebank, as phrase-structure trees or as Universal Dependencies."""

    source: Split | Sequence[ConllSentence]

    @property
    def checksum(self) -> str:
        if isinstance(self.source, Split):
            return self.source.checksum
        return fingerprint([sentence.rows for sentence in self.source])

    def sentences(
        self, joiners: Collection[str], repair: bool = True
    ) -> list[tuple[Annotated, list[Bracket]]]:
        """In the span models' tokens, each with its brackets."""
        if isinstance(self.source, Split):
            trees = self.source.trees
            found = list(map(with_whole_compounds, annotate_all(trees, joiners), trees))
        else:
            derived = (from_dependencies(sentence, joiners) for sentence in self.source)
            found = [with_whole_compounds(sentence) for sentence in derived if sentence]
        return [
            (repaired(sentence) if repair else sentence, brackets) for sentence, brackets in found
        ]

    def gold(self, joiners: Collection[str], repair: bool = True) -> list[Annotated]:
        """What answers are scored against."""
        return [_answerable(sentence) for sentence, _ in self.sentences(joiners, repair)]

    def examples(self, joiners: Collection[str], repair: bool) -> list[Example]:
        found = (gold_example(*sentence, joiners) for sentence in self.sentences(joiners, repair))
        return [with_own_adverbs(e, joiners) if repair else e for e in found if e]

    @property
    def has_trees(self) -> bool:
        return isinstance(self.source, Split)


@dataclass(frozen=True)
class LabelledPart:
    """Sentences whose lists are labelled to the product's own standard, so none is repaired."""

    source: Sequence[LabelledSentence]
    has_trees = False

    @classmethod
    def of_files(cls, paths: Sequence[Path], encoding: str = "utf-8") -> "LabelledPart":
        sentences = [sentence for path in paths for sentence in read_labelled(path, encoding)]
        if not any(sentence.lists for sentence in sentences):
            raise InputError(f"{paths[0]}: holds no labelled list")
        return cls(sentences)

    @property
    def has_readings(self) -> bool:
        return any(found.reading for sentence in self.source for found in sentence.lists)

    @property
    def checksum(self) -> str:
        def labels(sentence: LabelledSentence) -> list[Any]:
            return [(c.coordinator, c.conjuncts, *marks) for c, *marks in sentence.lists]

        return fingerprint([(s.words, labels(s), sorted(s.idle)) for s in self.source])

    def gold(self, joiners: Collection[str], repair: bool = True) -> list[Annotated]:
        def known(sentence: LabelledSentence) -> list[Coordination]:
            found = (labelled.coordination for labelled in sentence.lists)
            return [c for c in found if kind_of(c.coordinator, sentence.words) in joiners]

        return [Annotated(s.words, [""] * len(s.words), known(s)) for s in self.source]

    def examples(self, joiners: Collection[str], repair: bool) -> list[Example]:
        return [labelled_example(sentence, joiners) for sentence in self.source]


Part = TreebankPart | LabelledPart
Corpora = Mapping[str, Mapping[str, Part]]  # by name, then by split


def _answerable(sentence: Annotated) -> Annotated:
    kept = [
        c
        for c in sentence.coordinations
        if c.has_both_sides and can_close(sentence.words[c.coordinator], len(c.conjuncts), c.type)
    ]
    return replace(sentence, coordinations=kept)


def labelled_file(split: str) -> Path:
    return derived_file(LABELLED, f"{split}.jsonl")


def corpus_parts(corpus: str, with_test: bool) -> dict[str, Part]:
    if corpus in (CONTRASTS, MORE_CONTRASTS):
        return {"train": LabelledPart(list(map(marked_sentence, contrast_lines(corpus))))}
    if corpus == LABELLED:
        splits = [split for split in SPLITS if split != "test" or with_test]
        return {split: LabelledPart.of_files([labelled_file(split)]) for split in splits}
    parts: dict[str, Part] = {}
    for split in SPLITS:
        if not has_split(corpus, split) or (split == "test" and not with_test):
            continue
        if corpus in TREE_CORPORA:
            parts[split] = TreebankPart(Split.of_corpus(corpus, split))
        else:
            paths = dependency_files(corpus, split)
            parts[split] = TreebankPart([s for path in paths for s in read_treebank(path)])
    return parts


def file_parts(data: Splits) -> dict[str, Part]:
    splits = {"train": data.train} | data.held_out()
    return {name: TreebankPart(split) for name, split in splits.items()}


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


def weight_of(source: str, settings: Any) -> float:
    return weights_by_name.parsed(settings.weights).get(source, 1.0)


def mixture(corpora: Corpora, joiners: Collection[str], settings: Any, repair: bool) -> Mixture:
    """`settings` has `weights`, and the `plain_share` of a treebank's sentences with no list."""
    training = {name: parts["train"] for name, parts in corpora.items() if "train" in parts}
    by_corpus, chances = {}, []
    for name, part in training.items():
        by_corpus[name] = examples = part.examples(joiners, repair)
        log.info("%s: can learn from %d sentences", name, len(examples))
        weight = weight_of(name, settings) if len(training) > 1 else 1.0
        plain_share = settings.plain_share if isinstance(part, TreebankPart) else 1.0
        chances += [
            weight * (1.0 if _has_coordination(example, joiners) else plain_share)
            for example in examples
        ]
    mixed = Mixture(by_corpus, chances)
    if not any(example.certain_answers() for example in mixed.examples):
        raise InputError(f"{', '.join(corpora)}: no coordination that the span model can learn")
    return mixed
