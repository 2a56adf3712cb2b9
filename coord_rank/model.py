"""A loaded model: text in, analyses out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from coord_rank.analysis import Analyses, Analysis
from coord_rank.lists import joiner_names
from coord_rank.models.loading import System, load_system
from coord_rank.models.names import DEFAULT_MODEL
from coord_rank.prediction.predictor import Predictor
from repro.text.sentences import INPUT_FORMS, Sentence
from repro.text_model import TextModel


class Model(TextModel[Sentence, Analysis]):
    """Made by `load`. It can be shared between threads and sent to another process."""

    _forms = INPUT_FORMS
    _results = Analyses

    def __init__(self, system: System) -> None:
        self._predictor = Predictor(system)

    @property
    def joiners(self) -> tuple[str, ...]:
        """The words and marks that it takes for coordinators."""
        return self._predictor.system.joiners

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(load, joiners=self.joiners), (self._predictor.system.path,)

    def _read(
        self, lines: Iterable[str], document: str | int, form: str, abbreviations: Sequence[str]
    ) -> Iterator[Sentence]:
        return self._predictor.read(lines, document, form, abbreviations)

    def _analyse(self, sentences: list[Sentence]) -> Iterator[Analysis]:
        return self._predictor.stream(sentences)


def load(
    name_or_path: str | Path = DEFAULT_MODEL, *, joiners: str | Iterable[str] = joiner_names.DEFAULT
) -> Model:
    """A built-in model by name, a model file, or a training folder. A file is read once in a
    process, and again if it changes. `joiners` are as for `--joiners`."""
    return Model(load_system(name_or_path).with_joiners(joiners))
