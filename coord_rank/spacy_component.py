"""The spaCy component: `nlp.add_pipe("coordinations")`.

Results are kept in `doc.spans["conjuncts"]`, which spaCy itself serializes, and are read back
through `doc._.coordinations` and `doc._.splits`.
"""

import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from coord_rank.analysis import Analysis, TextSpan
from coord_rank.model import BUILT_IN, DEFAULT_MODEL, MODEL_FILE, Model, load
from repro.batching import chunks
from repro.text.sentences import Sentence, text_lines
from repro.text.tokens import tokenize

__all__: list[str] = []
KEY = "conjuncts"


class SpacyCoordination(NamedTuple):
    coordinator: Span
    conjuncts: list[Span]
    type: str
    score: float


def _coordinations(doc: Doc) -> list[SpacyCoordination]:
    stored = doc.spans[KEY].attrs["coordinations"] if KEY in doc.spans else []
    return [
        SpacyCoordination(doc[start:end], [doc[a:b] for a, b in conjuncts], kind, score)
        for (start, end), conjuncts, kind, score in stored
    ]


def _splits(doc: Doc) -> list[str]:
    return list(doc.spans[KEY].attrs["splits"]) if KEY in doc.spans else []


Doc.set_extension("coordinations", getter=_coordinations, force=True)
Doc.set_extension("splits", getter=_splits, force=True)


class Component:
    def __init__(self, model: str | Path) -> None:
        self.source = model
        self._loaded: Model | None = None

    def _model(self) -> Model:
        """Loaded late, since `from_disk` may bring a model whose first path is gone.

        Not a property: spaCy probes a component's attributes before it calls `from_disk`.
        """
        if self._loaded is None:
            self._loaded = load(self.source)
        return self._loaded

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        for batch in chunks(docs, batch_size):
            split = [self._sentences(doc) for doc in batch]
            analyses = self._model()._stream(chain.from_iterable(split))
            for doc, sentences in zip(batch, split):
                self._annotate(doc, [next(analyses) for _ in sentences])
                yield doc

    def _sentences(self, doc: Doc) -> list[Sentence]:
        """The pipeline's sentences if it has any, in the model's own tokens."""
        model = self._model()
        if not doc.has_annotation("SENT_START"):
            # The reader drops a byte-order mark, but spaCy's offsets count it.
            return list(model._read(text_lines(doc.text.replace("\ufeff", " ")), "", "text"))
        hyphens = model._split_hyphens
        return [
            Sentence(text, ranges, "", span.start_char + len(span.text) - len(span.text.lstrip()))
            for span in doc.sents
            if (ranges := tokenize(text := span.text.strip(), hyphens))
        ]

    def _annotate(self, doc: Doc, analyses: list[Analysis]) -> None:
        def tokens(analysis: Analysis, span: TextSpan) -> tuple[int, int]:
            """A boundary inside one of the user's tokens moves outward."""
            start, end = analysis.offset + span.start_char, analysis.offset + span.end_char
            found = doc.char_span(start, end, alignment_mode="expand")
            return found.start, found.end

        rows: list[Any] = [
            (tokens(a, c.coordinator), [tokens(a, span) for span in c.conjuncts], c.type, c.score)
            for a in analyses
            for c in a.coordinations
        ]
        unique = {span: kind for _, conjuncts, kind, _ in rows for span in conjuncts}
        doc.spans[KEY] = SpanGroup(
            doc, name=KEY, spans=[Span(doc, *span, kind) for span, kind in unique.items()],
            attrs={"coordinations": rows, "splits": [s.text for a in analyses for s in a.split()]},
        )  # fmt: skip

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """A model that is not built in travels with the pipeline."""
        source, target = self._model()._path, Path(path, MODEL_FILE)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.parent == BUILT_IN.resolve():
            target.unlink(missing_ok=True)
        elif source != target.resolve():
            shutil.copyfile(source, target)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        if Path(path, MODEL_FILE).exists():
            self.source = Path(path, MODEL_FILE).resolve()
            self._loaded = None
        return self


@Language.factory("coordinations", default_config={"model": DEFAULT_MODEL}, assigns=["doc.spans"])
def make_component(nlp: Language, name: str, model: str) -> Component:
    return Component(model)
