"""A run that fine-tunes an encoder on gold, and on any text that a teacher labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from coord_rank.gold.sources import UNLABELLED
from coord_rank.lists.joiners import JOINERS, PAPER_JOINERS
from coord_rank.lists.spelling import model_words
from coord_rank.models.names import KIND
from coord_rank.models.restoring import restore_reader, restore_span_finder
from coord_rank.readings.head import ReadingHead
from coord_rank.readings.reader import Reader
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.transformer.settings import ARCHITECTURE, INHERITED, EncoderSettings
from coord_rank.spans.transformer.torch_scorer import TorchScorer
from coord_rank.training import run
from coord_rank.training.corpora import Corpora, LabelledPart, mixture, weight_of
from coord_rank.training.distillation import Labelled, Teacher, in_parts, labelled, words_of
from coord_rank.training.encoder.export import exported, weights_of
from coord_rank.training.encoder.objective import Objective
from coord_rank.training.encoder.trainer import Trainer
from coord_rank.training.examples import Example
from coord_rank.training.hardness import hardest, hardness
from repro.documents.document import ReadOptions
from repro.errors import InputError
from repro.runtime.files import checksum
from repro.sources import file_sentences
from repro.storage import model_file, run_folder
from repro.storage.model_file import State
from repro.storage.settings import fingerprint, restore
from repro.storage.stages import cached

_SYSTEM = "spans on an encoder"
_EPOCH_SAMPLE = 300  # sentences of each dev set, which show how training goes


def _sentences(path: Path, encoding: str) -> Iterator[list[str]]:
    for sentence in file_sentences(path, False, ReadOptions(encoding=encoding)):
        if not sentence.skipped:
            yield model_words(sentence.view.words)


def _span_model(path: Path) -> tuple[SpanFinder, Reader | None]:
    return model_file.read(path, KIND, lambda s: (restore_span_finder(s, path), restore_reader(s)))


class Distillation:
    """Reads the texts, and the teacher from its file. Its labels are saved in `stages`."""

    def __init__(self, teacher: Path, texts: Sequence[Path], encoding: str, stages: Path) -> None:
        self.stages, self.checksum = stages, checksum(teacher, *texts)
        self.teacher = Teacher(*_span_model(teacher), checksum(teacher))
        self.parts = in_parts((_sentences(path, encoding) for path in texts), self.teacher.finder)
        if not self.parts:
            raise InputError(f"{texts[0]}: no sentence in the unlabelled text has a joiner")

    def keep_hardest(self, student: Path, share: float) -> None:
        """Of each part, that share which this model is least sure of."""
        model, identity = _span_model(student), checksum(student)

        def measured(part: Sequence[str]) -> State:
            return {"hardness": hardness(list(map(words_of, part)), *model)}

        for number, part in enumerate(tqdm(self.parts, "Choosing", leave=False, disable=None)):
            path = self.stages / f"hardness-{fingerprint(identity, part)}.stage"
            stage = cached(path, partial(measured, part))
            self.parts[number] = hardest(part, stage["hardness"], share)

    def labels(self, with_states: bool = False) -> Labelled:
        return labelled(self.parts, self.teacher, self.stages, with_states)


class FromEncoder:
    """A run's start: a Hugging Face name or a folder."""

    def __init__(self, name: str) -> None:
        self.name = self.identity = name
        self.defaults = EncoderSettings()
        self.reader: Reader | None = None

    def build(self, settings: EncoderSettings) -> tuple[TorchScorer, SpanFinder]:
        scorer = TorchScorer.of_encoder(self.name, settings)
        return scorer, SpanFinder(scorer, JOINERS)


class FromModel:
    """A run's start: a saved model. What was chosen for it holds until dev says otherwise."""

    def __init__(self, path: Path) -> None:
        self.path, self.identity = path, checksum(path)
        self.defaults = model_file.read(path, KIND, self._inherited)
        self.reader = model_file.read(path, KIND, restore_reader)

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


def _taught(
    distillation: Distillation | None, start: FromEncoder | FromModel, settings: EncoderSettings
) -> Labelled:
    if not distillation:
        return Labelled()
    if settings.hard_share < 1:
        if not isinstance(start, FromModel):
            raise InputError("only a student that starts from a model finds some sentences hard")
        distillation.keep_hardest(start.path, settings.hard_share)
    return distillation.labels(with_states=settings.imitation > 0)


def stored_state(objective: Objective, finder: SpanFinder, reader: Reader | None) -> State:
    """The trained model, with what was chosen for `finder` and `reader`. Without one it borrows
    the default's, since a head that was not trained along with its encoder no longer fits it."""
    scorer = objective.scorer
    state = (scorer.state() if scorer.settings.rank else exported(scorer)) | finder.choices()
    if reader is None:
        return state
    weights = {name: w.cpu().numpy() for name, w in objective.reader.state_dict().items()}
    return state | {"reader": replace(reader, head=ReadingHead(weights)).state()}


def _fit(trainer: Trainer, corpora: Corpora, taught: Labelled, finder: SpanFinder) -> None:
    settings = trainer.settings
    mixed = mixture(corpora, JOINERS, settings, repair=True)
    gold = mixed.examples

    def example(number: int) -> Example:
        return gold[number] if number < len(gold) else taught.example(number - len(gold))

    lengths = np.array([len(e.words) for e in gold] + taught.lengths)
    chances = np.array(mixed.chances + [weight_of(UNLABELLED, settings)] * len(taught.lengths))
    devs = {n: d[:: 1 + len(d) // _EPOCH_SAMPLE] for n, d in run.dev_gold(corpora).items()}
    paper = replace(finder, joiners=PAPER_JOINERS)
    trainer.fit(example, lengths, chances, lambda: run.dev_score(paper, devs))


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
        taught = _taught(distillation, start, settings)
        objective = Objective(scorer, taught.state_dim, start.reader)
        trainer = Trainer(objective, outdir / run.CHECKPOINT)
        if not trainer.resumed_to_the_end():
            _fit(trainer, corpora, taught, finder)
        history = trainer.history

        labelled_parts = (parts.get("train") for parts in corpora.values())
        reads = taught.has_readings or any(
            isinstance(part, LabelledPart) and part.has_readings for part in labelled_parts
        )
        reader = (start.reader or Reader(ReadingHead({}))) if reads else None
        state = stored_state(objective, finder, reader)
        cost = {
            "history": {"spans": history},
            "cpu_seconds": round(sum(epoch["cpu_seconds"] for epoch in history)),
            "labelled_words": sum(taught.lengths),
        }
        return run.finish(state, corpora, about, outdir, cost)
