"""`predict`, `pipe` and `predict_file`, as both packages' models offer them."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from repro.documents.document import ReadOptions
from repro.documents.forms import INPUT_FORMS
from repro.given_texts import GivenText, given_texts
from repro.runtime.batching import map_groups

S = TypeVar("S")
R = TypeVar("R")

_TEXTS_AT_ONCE = 64


def _check(form: str, forms: Sequence[str]) -> None:
    if form not in forms:
        raise ValueError(f"input must be one of {', '.join(forms)}, not {form!r}")


def _listed(abbreviations: Iterable[str]) -> tuple[str, ...]:
    if isinstance(abbreviations, str):
        raise TypeError("abbreviations must be a list of strings, not one string")
    return tuple(abbreviations)


class TextModel(ABC, Generic[S, R]):
    """Reads a text into sentences of type S, and gives a result of type R for each."""

    _forms: ClassVar[Sequence[str]]
    _results: ClassVar[type[list]] = list

    @abstractmethod
    def _read(self, given: GivenText, form: str, abbreviations: Sequence[str]) -> Iterable[S]: ...

    @abstractmethod
    def _read_file(self, path: str, options: ReadOptions) -> Iterable[S]: ...

    @abstractmethod
    def _analyse(self, sentences: list[S]) -> Iterable[R]: ...

    def predict(
        self, text: str, *, input: str = "text", abbreviations: Iterable[str] = ()
    ) -> list[R]:
        """One result per sentence. `input` is one of the command's `--input` forms, and no
        sentence ends at one of the `abbreviations`."""
        (sentences,) = self._documents([GivenText(text)], input, abbreviations)
        return self._results(self._analyse(sentences))

    def pipe(
        self, texts: Iterable[Any], *, input: str = "text", abbreviations: Iterable[str] = ()
    ) -> Iterator[list[R]]:
        """`predict` for each text, lazily and in batches. A missing text has no sentences.

        `texts` are strings, (text, id) pairs, a pandas Series with ids for its index, or a
        DataFrame with a `text` column. A text's `document` is its id, or else its number.
        """
        documents = self._documents(given_texts(texts), input, abbreviations)
        yield from map(self._results, map_groups(self._analyse, documents, _TEXTS_AT_ONCE))

    def predict_file(
        self,
        path: str | os.PathLike[str],
        *,
        input: str | None = None,
        encoding: str = "utf-8",
        abbreviations: Iterable[str] = (),
        text_column: str = "text",
        id_column: str | None = None,
        extracted_text: str | os.PathLike[str] | None = None,
    ) -> list[R]:
        """One result per sentence of a file, whose name gives its form. The options are the
        command's flags."""
        if input is not None:
            _check(input, INPUT_FORMS)
        folder = None if extracted_text is None else Path(extracted_text)
        listed = _listed(abbreviations)
        options = ReadOptions(input, encoding, listed, text_column, id_column, folder)
        return self._results(self._analyse(list(self._read_file(os.fspath(path), options))))

    def _documents(
        self, texts: Iterable[GivenText], input: str, abbreviations: Iterable[str]
    ) -> Iterator[list[S]]:
        """Each text's sentences, lazily."""
        listed = _listed(abbreviations)
        _check(input, self._forms)
        return (list(self._read(given, input, listed)) for given in texts)
