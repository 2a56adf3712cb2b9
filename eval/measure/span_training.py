"""The runs that train span models."""

import json
import re
from itertools import accumulate
from pathlib import Path

from coord_rank.gold.metrics import corpus_counts
from coord_rank.gold.sources import MORE_CONTRASTS
from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.models.extra import transformer_extra
from coord_rank.models.names import BUILT_IN, KIND, MODEL_FILE
from coord_rank.models.restoring import restore_span_finder
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.spans.calibration import Scored
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.transformer.settings import EncoderSettings
from coord_rank.training.corpora import Corpora, corpus_parts
from coord_rank.training.run import CHECKPOINT, dev_gold
from eval.measure.lists import pinned_file
from eval.records import Record, file_hash
from eval.span_jobs import DISTILLED, DISTILLED_AGAIN, GOLD_ALONE, SOURCES
from repro.corpora.download import data_folder
from repro.errors import InputError
from repro.runtime.files import read_lines, write_text
from repro.storage import model_file
from repro.storage.settings import fingerprint

_OPENING = 8  # words
_KEPT = (
    "cpu_seconds",
    "data",
    "history",
    "joiners",
    "temperature",
    "by_joiner",
    "labelled_words",
    "splitting",
    "splits",
)


def _all_gold() -> Corpora:
    for split in ("train", "dev"):
        pinned_file(split)
    return {name: corpus_parts(name, with_test=False) for name in SOURCES}


def _record(results: Record, folder: Path) -> Record:
    """Its time is that of the updates, over all the times that the run was taken up."""
    about = {"model": file_hash(folder / MODEL_FILE)}
    return about | {key: results[key] for key in _KEPT if key in results}


def encoder(folder: Path, name: str, settings: EncoderSettings) -> Record:
    """On the treebanks and the labelled lists."""
    with transformer_extra("this job"):
        from coord_rank.training.encoder.training import FromEncoder, train

    return _record(train(_all_gold(), settings, folder, FromEncoder(name)), folder)


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.lower()))


def without_sentences(paragraphs: list[str], held_out: list[str]) -> list[str]:
    """The paragraphs in which no held-out sentence's opening words occur."""
    openings = {_words(sentence)[:_OPENING] for sentence in held_out}
    sizes = set(map(len, openings))

    def is_clean(words: tuple[str, ...]) -> bool:
        runs = (words[at : at + size] for size in sizes for at in range(len(words)))
        return openings.isdisjoint(runs)

    return [paragraph for paragraph in paragraphs if is_clean(_words(paragraph))]


def text_sample(folder: Path, words_per_file: int) -> list[Path]:
    """The start of each file of unlabelled text, whose paragraphs are shuffled, without the
    sentences of the labelled dev and test sets."""
    sources = sorted((data_folder() / "text").rglob("*.txt"))
    if not sources:
        raise InputError(f"{data_folder() / 'text'}: holds no .txt file; see docs/corpora.md")
    lines = (line for split in ("dev", "test") for line in read_lines(pinned_file(split)))
    held_out = [json.loads(line)["text"] for line in lines]
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        paragraphs = source.read_text(encoding="utf-8").split("\n\n")
        starts = accumulate((len(paragraph.split()) for paragraph in paragraphs), initial=0)
        first = [p for p, start in zip(paragraphs, starts) if start < words_per_file]
        write_text(folder / source.name, "\n\n".join(without_sentences(first, held_out)))
    return [folder / source.name for source in sources]


def _in_float(folder: Path, settings: EncoderSettings) -> SpanFinder:
    """A finished run's model, with its weights as they were before rounding."""
    from coord_rank.spans.transformer.torch_scorer import TorchScorer
    from coord_rank.training.encoder.trainer import last_weights

    stored = model_file.read(folder / MODEL_FILE, KIND, dict)
    scorer = TorchScorer.with_weights(stored, settings, last_weights(folder / CHECKPOINT))
    scorer.network.in_bfloat16 = False
    return SpanFinder.restore(scorer, stored)


def _add_dev_scores(splits: Record, corpora: Corpora, finders: dict[str, SpanFinder]) -> None:
    for name, gold in dev_gold(corpora).items():
        for system, finder in finders.items():
            paper = finder.with_joiners(PAPER_JOINERS)
            predictions = Scored.by(paper, gold).predictions(paper)
            splits[f"{name} dev"]["systems"][system] = corpus_counts(predictions, gold)


def _model_of(job: str, outdir: Path) -> Path:
    path = outdir / job / MODEL_FILE
    if not path.is_file():
        raise InputError(f"{path}: is missing; run the job {job} first, with this --outdir")
    return path


def _distilled(folder: Path, settings: EncoderSettings, words_per_file: int, start: Path) -> Record:
    """The record also has the dev scores of the start, and of the model in float32."""
    with transformer_extra("this job"):
        from coord_rank.training.encoder.training import Distillation, FromModel, train

    texts = text_sample(folder / "text", words_per_file)
    taught = Distillation(BUILT_IN / "english-large.model", texts, "utf-8", folder / "stages")
    corpora = {**_all_gold(), MORE_CONTRASTS: corpus_parts(MORE_CONTRASTS, with_test=False)}
    results = train(corpora, settings, folder, FromModel(start), taught)
    others = {
        "start": model_file.read(start, KIND, lambda state: restore_span_finder(state, start)),
        "float": _in_float(folder, settings),
    }
    _add_dev_scores(results["splits"], corpora, others)
    words = sum(len(path.read_text(encoding="utf-8").split()) for path in texts)
    return _record(results, folder) | {"text_words": words}


def distilled(folder: Path, settings: EncoderSettings, words_per_file: int) -> Record:
    """The model that learned from gold alone goes on to learn from `english-large`."""
    return _distilled(folder, settings, words_per_file, _model_of(GOLD_ALONE, folder.parent))


def distilled_again(folder: Path, settings: EncoderSettings, words_per_file: int) -> Record:
    """The distilled model goes on learning from `english-large`."""
    return _distilled(folder, settings, words_per_file, _model_of(DISTILLED, folder.parent))


def averaged(folder: Path) -> Record:
    """The mean of the two distilled models."""
    with transformer_extra("this job"):
        from coord_rank.training.encoder.averaging import average
        from coord_rank.training.encoder.training import FromModel

    first, second = (_model_of(job, folder.parent) for job in (DISTILLED, DISTILLED_AGAIN))
    return _record(average(_all_gold(), FromModel(first), second.parent, folder), folder)


def span_model(folder: Path, corpora: list[str], settings: SpanSettings, vectors: str) -> Record:
    """The BiLSTM."""
    from coord_rank.training.bilstm.training import train

    parts = {name: corpus_parts(name, with_test=True) for name in corpora}
    results = train(parts, settings, folder / fingerprint(settings, vectors), vectors)
    return {key: results[key] for key in ("data", "history", "calibration", "splits")}
