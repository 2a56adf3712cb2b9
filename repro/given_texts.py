"""The texts that a program hands to a model: strings, (text, id) pairs, or a pandas column."""

import math
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from repro.documents.fields import matching


class GivenText(NamedTuple):
    """`number` counts from 0, and `id` is None if none was given."""

    text: str
    number: int = 0
    id: Any = None

    @property
    def document(self) -> Any:
        return self.number if self.id is None else self.id


def _pandas() -> Any:
    """None if the program has not imported it, and so has none of its objects."""
    return sys.modules.get("pandas")


def _is_missing(value: Any) -> bool:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return True
    return bool(_pandas()) and _pandas().isna(value) is True


def _column(frame: Any, name: str) -> Any:
    found = matching(list(map(str, frame.columns)), name)
    return frame.iloc[:, found[0]] if found else None


def _items(texts: Iterable[Any]) -> Iterable[Any]:
    pandas = _pandas()
    if pandas and isinstance(texts, pandas.Series):
        return zip(texts, texts.index)
    if pandas and isinstance(texts, pandas.DataFrame):
        column, ids = _column(texts, "text"), _column(texts, "id")
        if column is None:
            names = ", ".join(map(str, texts.columns))
            raise ValueError(f"the DataFrame has no text column; pass one of its columns: {names}")
        return zip(column, texts.index if ids is None else ids)
    return texts


def _plain(name: Any) -> Any:
    """An id as JSON can hold it: a NumPy number as Python's, and a missing one as None."""
    if _is_missing(name):
        return None
    return name.item() if type(name).__module__ == "numpy" else name


def given_texts(texts: Iterable[Any]) -> Iterator[GivenText]:
    """Lazily. A missing text is an empty one."""
    if isinstance(texts, str):
        raise TypeError("pipe takes many texts; for one, use predict")
    for number, item in enumerate(_items(texts)):
        is_pair = isinstance(item, tuple | list) and len(item) == 2
        text, name = item if is_pair else (item, None)
        if not isinstance(text, str) and not _is_missing(text):
            kind = type(text).__name__
            raise TypeError(f"a text must be a string, not a {kind}, as at position {number}")
        yield GivenText(text if isinstance(text, str) else "", number, _plain(name))
