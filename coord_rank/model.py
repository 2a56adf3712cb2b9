"""A loaded model: text in, analyses out."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coord_rank.analysis import Analyses, Analysis
from coord_rank.lists import joiner_names
from coord_rank.lists.meanings import ASSERTED
from coord_rank.lists.terms import Terms
from coord_rank.models.loading import LoadedModel, load_model
from coord_rank.models.names import DEFAULT_MODEL
from coord_rank.output.formats import Output
from coord_rank.output.table import COLUMNS
from coord_rank.prediction.predictor import Predictor
from coord_rank.rewriting.options import check_min_score, checked_readings
from repro.documents.document import ReadOptions
from repro.documents.forms import TEXT_FORMS
from repro.documents.lines import text_lines
from repro.given_texts import GivenText
from repro.text.sentences import Sentence
from repro.text_model import TextModel

if TYPE_CHECKING:
    import pandas


class Model(TextModel[Sentence, Analysis]):
    """Made by `load`. It can be shared between threads and sent to another process."""

    _forms = TEXT_FORMS
    _results = Analyses

    def __init__(self, model: LoadedModel) -> None:
        self._predictor = Predictor(model)

    @property
    def joiners(self) -> tuple[str, ...]:
        """The words and marks that it takes for coordinators."""
        return self._predictor.model.joiners

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(load, joiners=self.joiners), (self._predictor.model.path,)

    def table(
        self,
        texts: Iterable[Any],
        *,
        input: str = "text",
        abbreviations: Iterable[str] = (),
        split: bool = False,
        readings: Collection[str] = ASSERTED,
        expand: bool = False,
        logic: bool = False,
        min_score: float | None = None,
        keep: Iterable[str] = (),
    ) -> "pandas.DataFrame":
        """The rows that `--format csv` gives for `texts`, which are as for `pipe`: one for each
        statement with `split`, each expansion with `expand` and each leaf with `logic`, or else for
        each conjunct."""
        import pandas  # optional

        check_min_score(min_score)
        chosen = checked_readings(readings)
        chosen_if_split = chosen if split else None
        output = Output("csv", chosen_if_split, expand, min_score, keep=Terms(keep), logic=logic)
        found = self.pipe(texts, input=input, abbreviations=abbreviations)
        analyses = chain.from_iterable(map(output.with_terms, found))
        rows = [row for analysis in analyses for row in output.rows(analysis)]
        return pandas.DataFrame(rows, columns=list(COLUMNS))

    def _read(
        self, given: GivenText, form: str, abbreviations: Sequence[str]
    ) -> Iterator[Sentence]:
        return self._predictor.read(text_lines(given.text), given.document, form, abbreviations)

    def _read_file(self, path: str, options: ReadOptions) -> Iterator[Sentence]:
        return self._predictor.read_file(path, options)

    def _analyse(self, sentences: list[Sentence]) -> Iterator[Analysis]:
        return self._predictor.stream(sentences)


def load(
    name_or_path: str | Path = DEFAULT_MODEL, *, joiners: str | Iterable[str] = joiner_names.DEFAULT
) -> Model:
    """A built-in model by name, a model file, or a training folder. A file is read once in a
    process, and again if it changes. `joiners` are as for `--joiners`."""
    return Model(load_model(name_or_path).with_joiners(joiners))
