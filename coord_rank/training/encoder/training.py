"""One run that fine-tunes an encoder: on gold, and on any text that a teacher labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from coord_rank.lists.joiners import JOINERS, PAPER_JOINERS
from coord_rank.lists.spelling import model_words
from coord_rank.models.names import KIND
from coord_rank.models.restoring import restore_span_finder
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.transformer.settings import ARCHITECTURE, INHERITED, EncoderSettings
from coord_rank.spans.transformer.torch_scorer import TorchScorer
from coord_rank.training import run
from coord_rank.training.corpora import Corpora, mixture
from coord_rank.training.distillation import Labelled, in_parts, labelled
from coord_rank.training.encoder.export import exported, weights_of
from coord_rank.training.encoder.trainer import Trainer
from coord_rank.training.examples import Example
from repro.documents.document import ReadOptions
from repro.errors import InputError
from repro.runtime.files import checksum
from repro.sources import file_sentences
from repro.storage import model_file, run_folder
from repro.storage.model_file import State
from repro.storage.settings import restore

_SYSTEM = "spans on an encoder"
_EPOCH_SAMPLE = 300  # sentences of each dev set, which show how training goes


def _sentences(path: Path, encoding: str) -> Iterator[list[str]]:
    for sentence in file_sentences(path, False, ReadOptions(encoding=encoding)):
        if not sentence.skipped:
            yield model_words(sentence.view.words)


class Distillation:
    """Reads the texts, and the teacher from its file. Its labels are saved in `stages`."""

    def __init__(self, teacher: Path, texts: Sequence[Path], encoding: str, stages: Path) -> None:
        self.teacher_file, self.stages = teacher, stages
        self.checksum = checksum(teacher, *texts)
        self.teacher = model_file.read(teacher, KIND, lambda s: restore_span_finder(s, teacher))
        self.parts = in_parts((_sentences(path, encoding) for path in texts), self.teacher)
        if not self.parts:
            raise InputError(f"{texts[0]}: no sentence in the unlabelled text has a joiner")

    def labels(self) -> Labelled:
        return labelled(self.parts, self.teacher, checksum(self.teacher_file), self.stages)


class FromEncoder:
    """A run's start: a Hugging Face name or a folder."""

    def __init__(self, name: str) -> None:
        self.name = self.identity = name
        self.defaults = EncoderSettings()

    def build(self, settings: EncoderSettings) -> tuple[TorchScorer, SpanFinder]:
        scorer = TorchScorer.of_encoder(self.name, settings)
        return scorer, SpanFinder(scorer, JOINERS)


class FromModel:
    """A run's start: a saved model. Its temperature and joiners hold until dev says otherwise."""

    def __init__(self, path: Path) -> None:
        self.path, self.identity = path, checksum(path)
        self.defaults = model_file.read(path, KIND, self._inherited)

    def _inherited(self, state: State) -> EncoderSettings:
        if state.get("scorer") not in ("adapters", "onnx"):
            raise InputError(f"{self.path}: only a model on a pretrained encoder can be a start")
        stored = restore(EncoderSettings(), state["settings"])
        return EncoderSettings(**{name: getattr(stored, name) for name in INHERITED})

    def build(self, settings: EncoderSettings) -> tuple[TorchScorer, SpanFinder]:
        for name in ARCHITECTURE:
            if (own := getattr(self.defaults, name)) != getattr(settings, name):
                raise InputError(f"{self.path}: its setting {name} is {own}, and cannot change")

        def restored(state: State) -> tuple[TorchScorer, SpanFinder]:
            weights = weights_of(state) if state["scorer"] == "onnx" else state["weights"]
            scorer = TorchScorer.with_weights(state, settings, weights)
            return scorer, SpanFinder.restore(scorer, state)

        return model_file.read(self.path, KIND, restored)


def train(
    corpora: Corpora,
    settings: EncoderSettings,
    outdir: Path,
    start: FromEncoder | FromModel,
    distillation: Distillation | None = None,
    overwrite: bool = False,
) -> State:
    settings = run_folder.resumed(outdir, _SYSTEM, settings, overwrite)
    other_data = {"start": start.identity, "labels": distillation and distillation.checksum}
    also = ", and plain text that a teacher labelled" if distillation else ""
    about = run.description(_SYSTEM, settings, corpora, also, other_data)
    scorer, finder = start.build(settings)
    with run_folder.claim(outdir, about, run.OUTPUTS, overwrite):
        taught = distillation.labels() if distillation else Labelled()
        mixed = mixture(corpora, JOINERS, settings, mend=True)
        gold = mixed.examples

        def example(number: int) -> Example:
            return gold[number] if number < len(gold) else taught.example(number - len(gold))

        lengths = np.array([len(e.words) for e in gold] + taught.lengths)
        chances = np.array(mixed.chances + [settings.unlabelled_weight] * len(taught.lengths))
        devs = {n: d[:: 1 + len(d) // _EPOCH_SAMPLE] for n, d in run.dev_gold(corpora).items()}
        paper = replace(finder, joiners=PAPER_JOINERS)
        trainer = Trainer(scorer, settings, outdir / run.CHECKPOINT)
        history = trainer.fit(example, lengths, chances, lambda: run.dev_score(paper, devs))

        state = (scorer.state() if settings.rank else exported(scorer)) | finder.choices()
        cost = {
            "history": {"spans": history},
            "cpu_seconds": round(sum(epoch["cpu_seconds"] for epoch in history)),
            "labelled_words": sum(taught.lengths),
        }
        return run.finish(state, corpora, about, outdir, cost)
