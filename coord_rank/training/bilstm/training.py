"""One training run of the BiLSTM, on one treebank or on several. It learns the papers' joiners."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.spans.bilstm.features import WordLists
from coord_rank.spans.bilstm.scorer import BiLSTMScorer
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.spans.finder import SpanFinder
from coord_rank.training import run
from coord_rank.training.bilstm.losses import Losses
from coord_rank.training.corpora import Corpora, Mixture, mixture
from coord_rank.training.examples import Example
from repro.neural.runtime import Expression, dy
from repro.neural.training import Task, fit
from repro.neural.vectors import read_vectors, vectors_checksum
from repro.storage import run_folder
from repro.storage.model_file import State

if TYPE_CHECKING:
    from coord_rank.training.bilstm.imitation import ImitatedEncoder

_MOST_VECTORS = 100_000


def _with_teacher_states(gold: Mixture, teacher: "ImitatedEncoder") -> list[Example]:
    states = teacher.reduced_states([e.words for e in found] for found in gold.by_corpus.values())
    return [replace(e, teacher_states=own) for e, own in zip(gold.examples, states, strict=True)]


def _fit(
    scorer: BiLSTMScorer,
    examples: Sequence[Example],
    chances: Sequence[float],
    corpora: Corpora,
    checkpoint: Path,
) -> list[State]:
    settings, losses = scorer.settings, Losses(scorer, examples)
    devs = run.dev_gold(corpora, settings.mend_gold)
    trainer = dy.AdamTrainer(scorer.weights.collection, beta_2=0.99)

    def loss(batch: list[Example], epoch: int, random: np.random.Generator) -> Expression:
        trainer.learning_rate = settings.learning_rate * (1 - 0.8 * (epoch / settings.epochs) ** 2)
        return losses(batch, random)

    def score(epoch: int) -> float:
        return run.dev_score(SpanFinder(scorer), devs)

    return fit(
        Task("span model", examples, lambda e: len(e.words), loss, score, np.array(chances)),
        scorer.weights,
        trainer,
        epochs=settings.epochs,
        batch_size=settings.batch_size,
        seed=settings.seed,
        checkpoint=checkpoint,
        averaging=settings.averaging,
    )


def train(
    corpora: Corpora,
    settings: SpanSettings,
    outdir: Path,
    vectors: str | None = None,
    overwrite: bool = False,
    teacher: "ImitatedEncoder | None" = None,
) -> State:
    """Keeps the epoch that is best on dev."""
    started = time.process_time()
    settings = run_folder.resumed(outdir, "spans", settings, overwrite)
    also = f", taught by {teacher.name}" if teacher else ""
    other_data = {"vectors": vectors and vectors_checksum(vectors)}
    about = run.description("spans", settings, corpora, also, other_data)
    pretrained = read_vectors(vectors, _MOST_VECTORS) if vectors else None
    with run_folder.claim(outdir, about, run.OUTPUTS, overwrite):
        gold = mixture(corpora, PAPER_JOINERS, settings, settings.mend_gold)
        examples = _with_teacher_states(gold, teacher) if teacher else gold.examples
        sentences = [example.words for example in examples]
        scorer = BiLSTMScorer(settings, WordLists.count(sentences, pretrained))
        if not (outdir / run.CHECKPOINT).exists():
            scorer.network.encoder.pretrain_words(sentences)
        history = _fit(scorer, examples, gold.chances, corpora, outdir / run.CHECKPOINT)
        cost = {"history": {"spans": history}, "cpu_seconds": round(time.process_time() - started)}
        state = scorer.state() | SpanFinder(scorer).choices()
        return run.finish(state, corpora, about, outdir, cost, settings.mend_gold)
