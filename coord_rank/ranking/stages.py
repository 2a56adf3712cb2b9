"""Training's stages. Each is saved under a hash of what it depends on, and built only once."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from nltk import Tree
from tqdm import tqdm

from coord_rank.gold.metrics import count
from coord_rank.gold.splits import Split, Splits
from coord_rank.gold.trees import Annotated, grammar_trees
from coord_rank.lists.joiners import coordinator_positions
from coord_rank.pcfg.estimation import THREADS, estimate
from coord_rank.pcfg.grammar import Grammar
from coord_rank.pcfg.parser import MAX_TOKENS, Parser
from coord_rank.ranking.candidates import Extractor, Parsed, scored_pair
from coord_rank.ranking.classifiers import Classifier, Window, coordinator_examples, np_examples
from coord_rank.ranking.pipeline import Networks
from coord_rank.ranking.ranker import Ranker
from coord_rank.ranking.settings import Settings
from repro.errors import InputError
from repro.neural.runtime import dy
from repro.neural.training import Task, fit
from repro.neural.vocabulary import Vocabulary
from repro.scores import Counts
from repro.storage.model_file import State
from repro.storage.settings import fingerprint
from repro.storage.stages import cached
from repro.text.tagger import Tagger

log = logging.getLogger(__name__)


def gold_ranks(parsed: Parsed, gold: Annotated, mode: str) -> dict[int, int]:
    """The gold candidate's rank, for each coordinator that has it among its candidates."""
    return {
        c.coordinator: rank
        for c in gold.coordinations
        for rank, candidate in enumerate(parsed.candidates.get(c.coordinator, []))
        if (candidate.left, candidate.right) == scored_pair(c, mode)
    }


class Stages:
    def __init__(self, data: Splits, settings: Settings, folder: Path) -> None:
        self.data, self.settings, self.folder = data, settings, folder

    def _stage(self, name: str, key: Sequence[Any], build: Callable[[Path], State]) -> State:
        """`build` is given a path for its checkpoint."""
        path = self.folder / f"{name}-{fingerprint(self.data.train.checksum, *key)}.stage"
        checkpoint = path.with_suffix(".checkpoint")

        def timed() -> State:
            log.info("Building the %s", name.replace("-", " "))
            started = time.process_time()
            return build(checkpoint) | {"cpu_seconds": time.process_time() - started}

        state = cached(path, timed)
        checkpoint.unlink(missing_ok=True)
        return state

    def _fold(self, fold: int | None) -> range:
        """The training sentences held out from a fold's grammar and tagger. Folds are contiguous,
        which keeps documents together."""
        size, folds = len(self.data.train.trees), self.settings.candidates.folds
        return range(0) if fold is None else range(size * fold // folds, size * (fold + 1) // folds)

    def _without(self, held: range, items: list) -> list:
        return items[: held.start] + items[held.stop :]

    def grammar(self, fold: int | None = None) -> State:
        held, settings = self._fold(fold), self.settings.grammar

        def build(_: Path) -> State:
            trees: list[Tree] = self._without(held, self.data.train.trees)
            short = [tree for tree in trees if len(tree.leaves()) <= MAX_TOKENS]
            if not short:
                raise InputError(f"{self.data.train.name}: too few trees to train a grammar")
            return estimate(grammar_trees(short, settings.marks), settings).state()

        return self._stage("grammar", [settings, held.start, held.stop], build)

    def tagger(self, fold: int | None = None) -> State:
        held, seed = self._fold(fold), self.settings.grammar.seed

        def build(_: Path) -> State:
            sentences = self._without(held, self.data.train.sentences)
            return Tagger.train([list(zip(s.words, s.tags)) for s in sentences], seed).state

        return self._stage("tagger", [seed, held.start, held.stop], build)

    def parser(self, fold: int | None = None) -> Parser:
        grammar = Grammar.restore(self.grammar(fold))
        return Parser(grammar, self.settings.grammar, self.settings.candidates.pruning)

    def _parse(self, name: str, sentences: Sequence[Annotated], fold: int | None) -> list[Parsed]:
        options = self.settings.candidates

        def build(_: Path) -> State:
            extractor = Extractor(self.parser(fold), options)
            tagger = None if options.gold_tags else Tagger(self.tagger(fold))

            def parse(sentence: Annotated) -> list[Any]:
                words, tags = sentence.words, sentence.tags
                if tagger:
                    tags = tagger.tag(words) if coordinator_positions(words) else []
                return extractor(words, tags, options.gold_tags).state()

            with ThreadPoolExecutor(THREADS) as pool:
                parsed = pool.map(parse, sentences)
                return {
                    "parsed": list(tqdm(parsed, "parsing", len(sentences), False, disable=None))
                }

        held = self._fold(fold)
        key = [self.settings.grammar, replace(options, folds=1), name, held.start, held.stop]
        return [Parsed.restore(state) for state in self._stage("candidates", key, build)["parsed"]]

    def parsed(self, split: Split) -> list[Parsed]:
        """Training sentences are parsed by grammars that never saw them, since a grammar's
        confidence in its own trees would teach the ranker to trust the 1-best flag."""
        folds = self.settings.candidates.folds
        if split is not self.data.train or folds == 1:
            return self._parse(split.checksum, split.sentences, None)
        parts = [(fold, self._fold(fold)) for fold in range(folds)]
        return [
            parsed
            for fold, held in parts
            for parsed in self._parse(split.checksum, split.sentences[held.start : held.stop], fold)
        ]

    def classifier(self, name: str) -> State:
        settings = self.settings.classifier

        def examples(split: Split) -> list[Window]:
            if name == "coordinator":
                return coordinator_examples(split.sentences, settings)
            return np_examples(split.sentences)

        def build(checkpoint: Path) -> State:
            train, dev = examples(self.data.train), examples(self.data.dev)
            network = Classifier(settings, Vocabulary.count((w.words for w in train), 2))
            task = Task(
                f"{name.replace('_', ' ')} classifier", train, lambda window: len(window.words),
                lambda batch, *_: network.loss(batch), lambda _: network.counts(dev).f1,
            )  # fmt: skip
            trainer = dy.SimpleSGDTrainer(network.weights.collection, settings.learning_rate)
            history = fit(
                task, network.weights, trainer, epochs=settings.epochs,
                batch_size=settings.batch_size, seed=settings.seed, checkpoint=checkpoint,
            )  # fmt: skip
            return network.state() | {"history": history}

        stage = f"{name.replace('_', '-')}-classifier"
        return self._stage(stage, [settings, self.data.dev.checksum], build)

    def ranker(self) -> State:
        return self._stage("ranker", [self.settings, self.data.dev.checksum], self._train_ranker)

    def _train_ranker(self, checkpoint: Path) -> State:
        settings, mode, data = self.settings.ranker, self.settings.candidates.mode, self.data
        examples = []
        for parsed, gold in zip(self.parsed(data.train), data.train.sentences, strict=True):
            ranks = gold_ranks(parsed, gold, mode)
            if useful := {k: parsed.candidates[k] for k in ranks if len(parsed.candidates[k]) > 1}:
                spans = [span for cs in useful.values() for c in cs for span in (c.left, c.right)]
                paths = {span: parsed.paths[span] for span in spans}
                examples.append((replace(parsed, candidates=useful, paths=paths), ranks))
        if not examples:
            log.warning("No training coordination has a wrong candidate to learn from")
        dev = self.parsed(data.dev)
        coordinator, noun_phrase = (
            Classifier.restore(self.settings.classifier, self.classifier(name))
            for name in ("coordinator", "noun_phrase")
        )
        ranker = Ranker.for_corpus(settings, [parsed for parsed, _ in examples])
        ranker.pretrain_tags([sentence.tags for sentence in data.train.sentences])

        def score(_: int) -> float:
            found = Networks(coordinator, noun_phrase, ranker).decide(dev)
            metric = "whole" if mode == "list" else "inner"
            pairs = zip(found, data.dev.sentences)
            return Counts.total(count(ours, gold.coordinations, metric) for ours, gold in pairs).f1

        task = Task(
            "ranker", examples, lambda example: len(example[0].words),
            lambda batch, *_: ranker.loss([p for p, _ in batch], [r for _, r in batch]), score,
        )  # fmt: skip
        history = fit(
            task, ranker.weights, dy.AdamTrainer(ranker.weights.collection, settings.learning_rate),
            epochs=settings.epochs, batch_size=settings.batch_size, seed=settings.seed,
            checkpoint=checkpoint,
        )  # fmt: skip
        return ranker.state() | {"history": history}
