"""One training run, from a treebank to a stored and scored model."""

import glob
import logging
import time
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bist_conj import coarse_tags, greedy, lexicon
from bist_conj.annotator import Annotator, restore_tagger, tagged
from bist_conj.architecture import Inventory, count_words
from bist_conj.attachment import is_chained
from bist_conj.data import Treebank
from bist_conj.frozen import FrozenNetwork
from bist_conj.loss import Example, hinge_loss
from bist_conj.lstm_tagger import LSTMTagger
from bist_conj.metrics import corpus_counts, label_counts
from bist_conj.model import KIND, MODEL_FILE, RESULTS_FILE
from bist_conj.network import Network
from bist_conj.oracle import Oracle
from bist_conj.settings import Settings
from bist_conj.tagger_training import jackknifed, train_tagger
from bist_conj.transitions import from_conll_heads, is_derivable
from repro.corpora.conll import BLANK, UPOS, XPOS, ConllSentence, write_conll
from repro.errors import InputError
from repro.neural.runtime import dy
from repro.neural.training import Task, fit
from repro.neural.vectors import Vectors, read_vectors, vectors_checksum
from repro.scores import Counts
from repro.storage import model_file
from repro.storage.model_file import State
from repro.storage.run_folder import claim, library_versions, resumed, write_json
from repro.storage.stages import cached
from repro.text.tagger import Tagger
from repro.text.tokens import splits_hyphens

log = logging.getLogger(__name__)
_SYSTEM = "bist"
_CHECKPOINT, _TAGGER, _JACKKNIFED = "training.checkpoint", "tagger.stage", "jackknifed.stage"


@dataclass(frozen=True)
class Run:
    """With no `epoch_prefix`, only the best epoch is written."""

    outdir: Path
    settings: Settings
    train: Treebank
    dev: Treebank | None = None
    test: Treebank | None = None
    vectors: str | None = None
    epoch_prefix: str | None = "barchybrid.model"


def _usable(treebank: Treebank) -> list[ConllSentence]:
    kept = [
        sentence
        for sentence in treebank.sentences
        if len(sentence) <= greedy.MAX_TOKENS and is_derivable(from_conll_heads(sentence.heads))
    ]
    why = f"non-projective, several roots or over {greedy.MAX_TOKENS} tokens"
    if not kept:
        raise InputError(f"{treebank.name}: no tree can be trained on: {why}")
    if dropped := len(treebank.sentences) - len(kept):
        log.info("Leaving out %d of %d training trees: %s", dropped, len(treebank.sentences), why)
    return kept


def _network(
    run: Run, sentences: list[ConllSentence], tag_column: int, vectors: Vectors | None
) -> Network:
    inputs = [tagged(sentence, tag_column) for sentence in sentences]
    arcs = {(head == 0, label) for s in sentences for head, label in zip(s.heads, s.labels)}
    inventory = Inventory(
        word_counts=count_words(inputs),
        tags=sorted({tag for sentence in inputs for tag in sentence.tags}),
        root_labels=sorted(label for to_root, label in arcs if to_root),
        other_labels=sorted(label for to_root, label in arcs if not to_root) or ["dep"],
        pretrained=vectors.words if vectors else [],
        pretrained_dim=vectors.matrix.shape[1] if vectors else 0,
    )
    network = Network(run.settings, inventory, lexicon.built_in())
    if vectors:
        table = network.pretrained_table
        table.init_from_array(
            np.vstack([table.row_as_array(0), vectors.matrix, table.row_as_array(1)])
        )
    if run.settings.sconj and network.conj is None:
        log.info("Notice: %s has no conj label, so there is no S_conj to train", run.train.name)
    return network


def _tagger(run: Run, tag_column: int, vectors: Vectors | None) -> Tagger | LSTMTagger:
    def build() -> State:
        log.info("Building the tagger")
        sentences = [tagged(sentence, tag_column) for sentence in run.train.sentences]
        return train_tagger(sentences, run.settings, vectors)

    return restore_tagger(cached(run.outdir / _TAGGER, build))


def _with_jackknifed_tags(
    run: Run, sentences: list[ConllSentence], tag_column: int, vectors: Vectors | None
) -> list[ConllSentence]:
    def build() -> State:
        log.info("Tagging the training set in %d folds", run.settings.jackknife)
        inputs = [tagged(sentence, tag_column) for sentence in sentences]
        train = partial(train_tagger, settings=run.settings, vectors=vectors)
        return {"tags": jackknifed(inputs, run.settings.jackknife, train)}

    found = cached(run.outdir / _JACKKNIFED, build)["tags"]
    return [s.with_columns({tag_column: tags}) for s, tags in zip(sentences, found, strict=True)]


def _description(run: Run) -> State:
    data = {
        "train": run.train.checksum,
        "dev": run.dev and run.dev.checksum,
        "vectors": run.vectors and vectors_checksum(run.vectors),
    }
    return {"system": _SYSTEM, "settings": asdict(run.settings), "data": data}


def _claim(run: Run, about: State, overwrite: bool) -> AbstractContextManager:
    """The number of epochs is not part of a run's identity, so a finished run can be extended."""
    outputs = [
        MODEL_FILE,
        RESULTS_FILE,
        _CHECKPOINT,
        _TAGGER,
        _JACKKNIFED,
        "dev_epoch_[0-9]*.conll*",
    ]
    prefix = glob.escape(run.epoch_prefix or MODEL_FILE)
    outputs += ["dev_pred.conll*", *(prefix + "[0-9]" * digits for digits in (1, 2, 3))]
    settings = {name: value for name, value in about["settings"].items() if name != "epochs"}
    return claim(run.outdir, about | {"settings": settings}, outputs, overwrite)


def _frozen(network: Network) -> FrozenNetwork:
    weights = network.weights.arrays()
    return FrozenNetwork(network.settings, network.inventory, network.lexicon, weights)


def _fit(
    run: Run, network: Network, annotator: Annotator, sentences: list[ConllSentence], about: State
) -> list[State]:
    """Trains the network and writes its model files, with the rest of the annotator. Returns the
    history."""
    settings = run.settings
    label_ids = {label: number for number, label in enumerate(network.labels)}
    examples = [
        Example(
            tagged(sentence, annotator.tag_column),
            Oracle(from_conll_heads(sentence.heads)),
            [label_ids[label] for label in sentence.labels],
        )
        for sentence in sentences
    ]

    def current() -> Annotator:
        return replace(annotator, network=_frozen(network))

    def save(name: str, trained: Annotator) -> None:
        model_file.write(run.outdir / name, KIND, about | trained.state(), half=True)

    def score(epoch: int) -> float | None:
        trained = current()
        if run.epoch_prefix:
            save(f"{run.epoch_prefix}{epoch}", trained)
        if run.dev is None:
            return None
        dev = run.dev.sentences
        if settings.jackknife:  # the epoch is chosen with the kind of tags that it is trained for
            dev = [s.with_columns({trained.tag_column: [BLANK] * len(s)}) for s in dev]
        predicted = list(trained.annotate(dev))
        if run.epoch_prefix:
            write_conll(run.outdir / f"dev_epoch_{epoch}{run.dev.suffix}", predicted)
        return Counts.total(corpus_counts(predicted, run.dev.sentences)["las"]).recall

    task = Task(
        "parser",
        examples,
        length=lambda example: len(example.labels),
        loss=lambda batch, _, random: hinge_loss(network, batch, random),
        score=score,
    )
    history = fit(
        task,
        network.weights,
        dy.AdamTrainer(network.weights.collection, settings.learning_rate),
        epochs=settings.epochs,
        batch_size=settings.batch_size_for(len(examples)),
        seed=settings.seed,
        checkpoint=run.outdir / _CHECKPOINT,
        averaging=settings.averaging,
        graph_words=800,
    )
    save(MODEL_FILE, current())
    return history


def _held_out_scores(run: Run) -> dict[str, Any]:
    stored = model_file.read(run.outdir / MODEL_FILE, KIND, Annotator.restore)
    splits = {}
    for name, treebank in (("dev", run.dev), ("test", run.test)):
        if treebank:
            predicted = list(stored.annotate(treebank.sentences))
            write_conll(run.outdir / f"{name}_pred{treebank.suffix}", predicted)
            splits[name] = {
                "checksum": treebank.checksum,
                "systems": {"parser": corpus_counts(predicted, treebank.sentences)},
                "labels": label_counts(predicted, treebank.sentences),
            }
    return splits


def train(run: Run, overwrite: bool = False) -> dict[str, Any]:
    """Writes the best epoch's model and its results. The model is scored as it was stored."""
    started = time.process_time()
    run = replace(run, settings=resumed(run.outdir, _SYSTEM, run.settings, overwrite))
    sentences = _usable(run.train)
    has_fine_tags = any(tag != BLANK for sentence in sentences for tag in sentence.tags)
    column = XPOS if has_fine_tags else UPOS
    if (folds := run.settings.jackknife) and not 2 <= folds <= len(sentences):
        raise InputError(f"--jackknife must be from 2 to the {len(sentences)} trees, not {folds}")
    vectors = read_vectors(run.vectors, run.settings.extrn_limit) if run.vectors else None
    network, about = _network(run, sentences, column, vectors), _description(run)
    with _claim(run, about, overwrite):
        about |= {"trained_on": run.train.name, "versions": library_versions()}
        annotator = Annotator(
            _frozen(network),
            _tagger(run, column, vectors),
            column,
            splits_hyphens(sentence.words for sentence in sentences),
            coarse_tags.learn(run.train.sentences) if has_fine_tags else {},
            is_chained((sentence.heads, sentence.labels) for sentence in sentences),
        )
        if folds:
            sentences = _with_jackknifed_tags(run, sentences, column, vectors)
        history = _fit(run, network, annotator, sentences, about)
        splits = _held_out_scores(run)
        results = about | {
            "history": {"parser": history},
            "training_words": sum(map(len, sentences)),
            "cpu_seconds": round(time.process_time() - started),
            "splits": splits,
        }
        write_json(run.outdir / RESULTS_FILE, results)
    return results
