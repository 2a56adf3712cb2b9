"""`predict` and `pipe`, as both packages' models offer them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, Generic, TypeVar

from repro.runtime.batching import map_groups
from repro.text.sentences import text_lines

S = TypeVar("S")
R = TypeVar("R")

_TEXTS_AT_ONCE = 64


class TextModel(ABC, Generic[S, R]):
    """Reads a text into sentences of type S, and gives a result of type R for each."""

    _forms: ClassVar[Sequence[str]]
    _results: ClassVar[type[list]] = list

    @abstractmethod
    def _read(
        self, lines: Iterable[str], document: str | int, form: str, abbreviations: Sequence[str]
    ) -> Iterable[S]: ...

    @abstractmethod
    def _analyse(self, sentences: list[S]) -> Iterable[R]: ...

    def predict(
        self, text: str, *, input: str = "text", abbreviations: Iterable[str] = ()
    ) -> list[R]:
        """One result per sentence. `input` is one of the command's `--input` forms, and no
        sentence ends at one of the `abbreviations`."""
        return next(self.pipe([text], input=input, abbreviations=abbreviations))

    def pipe(
        self, texts: Iterable[str], *, input: str = "text", abbreviations: Iterable[str] = ()
    ) -> Iterator[list[R]]:
        """`predict` for each text, lazily and in batches. A text's `document` is its number."""
        documents = self._documents(texts, input, abbreviations)
        yield from map(self._results, map_groups(self._analyse, documents, _TEXTS_AT_ONCE))

    def _documents(
        self, texts: Iterable[str], input: str, abbreviations: Iterable[str]
    ) -> Iterator[list[S]]:
        """Each text's sentences, lazily."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, use predict")
        if isinstance(abbreviations, str):
            raise TypeError("abbreviations must be a list of strings, not one string")
        if input not in self._forms:
            raise ValueError(f"input must be one of {', '.join(self._forms)}, not {input!r}")
        listed = tuple(abbreviations)
        for number, text in enumerate(texts):
            yield list(self._read(text_lines(text), number, input, listed))
