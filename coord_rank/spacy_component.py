"""The spaCy component: `nlp.add_pipe("coordinations")`. spaCy imports this whenever it starts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from coord_rank.analysis import Analysis, term_ranges
from coord_rank.lists import joiner_names
from coord_rank.lists.meanings import ASSERTED
from coord_rank.lists.terms import Terms
from coord_rank.models.loading import LoadedModel, load_model, model_from_bytes
from coord_rank.models.names import BUILT_IN, DEFAULT_MODEL, MODEL_FILE
from coord_rank.prediction.predictor import Predictor
from coord_rank.rewriting.options import check_min_score, checked_readings
from coord_rank.spacy import extensions, record
from coord_rank.spacy.extensions import SpacyCoordination
from repro.runtime import logs
from repro.runtime.batching import map_groups
from repro.runtime.files import replacing
from repro.text.tokens import Range

__all__ = ["SpacyCoordination", "realign", "register_extensions"]
log = logs.logger(__name__)


def register_extensions() -> None:
    """For reading stored docs without a component. An extension of your own is never replaced."""
    for name in extensions.register():
        log.warning("warning: %s is already set, so it will not give our results", name)


def realign(doc: Doc) -> Doc:
    """Makes a restored `Doc`'s results follow its tokens, as those of a new one do. spaCy restores
    plain span groups, which go stale when tokens are merged or split. Call it before or after."""
    record.entries_of(doc)
    return doc


def _entities_in(analysis: Analysis, entities: Sequence[Span]) -> list[Range]:
    start, end = analysis.offset, analysis.offset + len(analysis.text)
    first = bisect_right(entities, start, key=lambda entity: entity.end_char)
    last = bisect_left(entities, end, key=lambda entity: entity.start_char)
    return [
        (max(entity.start_char, start) - start, min(entity.end_char, end) - start)
        for entity in entities[first:last]
    ]


class Component:
    """`source` is a model's name or path, or the content of its file."""

    def __init__(
        self,
        model: str | Path,
        readings: Sequence[str] = ASSERTED,
        min_score: float | None = None,
        keep_entities: bool = False,
        abbreviations: Sequence[str] = (),
        joiners: Sequence[str] = (joiner_names.DEFAULT,),
        keep: Sequence[str] = (),
    ) -> None:
        check_min_score(min_score)
        self.source: str | Path | bytes = model
        self.readings, self.min_score = checked_readings(readings), min_score
        self.keep_entities, self.abbreviations = keep_entities, tuple(abbreviations)
        self.joiners = joiner_names.parse(joiners)
        self.keep = Terms(keep)
        self._loaded: LoadedModel | None = None
        register_extensions()

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"_loaded": None}
        if self._loaded and not isinstance(self.source, bytes):
            state["source"] = self._loaded.path
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Component(DEFAULT_MODEL)) | state | {"_loaded": None})

    def _model(self) -> LoadedModel:
        """Loaded late, since `from_disk` may bring a model whose first path is gone.

        Not a property: spaCy probes a component's attributes before it calls `from_disk`.
        """
        if self._loaded is None:
            if isinstance(self.source, bytes):
                self._loaded = model_from_bytes(self.source)
            else:
                self._loaded = load_model(self.source)
        return self._loaded

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        predictor = Predictor(self._model().with_joiners(self.joiners))
        hyphens = predictor.model.split_hyphens
        options = record.Options(hyphens, self.readings, self.min_score)
        unread, waiting = tee(docs)
        sentences = (record.sentences_in(doc, hyphens, self.abbreviations) for doc in unread)
        for analyses, doc in zip(map_groups(predictor.stream, sentences, batch_size), waiting):
            entities = doc.ents if self.keep_entities else ()
            entries = [
                record.Entry(a, options, _entities_in(a, entities), term_ranges(a, self.keep))
                for a in analyses
            ]
            record.store(doc, entries)
            yield doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """A model that is not built in travels with the pipeline."""
        if isinstance(self.source, bytes):
            return self.source
        path = self._model().path
        return b"" if path.parent == BUILT_IN.resolve() else path.read_bytes()

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        if content:
            self.source, self._loaded = content, None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        content, target = self.to_bytes(), Path(path, MODEL_FILE)
        target.parent.mkdir(parents=True, exist_ok=True)
        if content:
            with replacing(target) as temporary:
                temporary.write_bytes(content)
        else:
            target.unlink(missing_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        if Path(path, MODEL_FILE).exists():
            self.source, self._loaded = Path(path, MODEL_FILE).resolve(), None
        return self


@Language.factory(
    "coordinations",
    default_config={
        "model": DEFAULT_MODEL,
        "readings": list(ASSERTED),
        "min_score": None,
        "keep_entities": False,
        "abbreviations": [],
        "joiners": [joiner_names.DEFAULT],
        "keep": [],
    },
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    readings: list[str],
    min_score: float | None,
    keep_entities: bool,
    abbreviations: list[str],
    joiners: list[str],
    keep: list[str],
) -> Component:
    return Component(model, readings, min_score, keep_entities, abbreviations, joiners, keep)
