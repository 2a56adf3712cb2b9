"""Labelled character ranges, kept in a span group so that they outlast retokenizing."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup


class Mark(NamedTuple):
    start: int
    end: int
    label: str


def covering(doc: Doc, start: int, end: int) -> Span:
    """A boundary inside one of the pipeline's tokens moves outward."""
    return doc.char_span(start, end, alignment_mode="expand")


def _span(doc: Doc, mark: Mark) -> Span:
    """`kb_id` says how far each boundary moved, if either did."""
    found = covering(doc, mark.start, mark.end)
    before, after = mark.start - found.start_char, found.end_char - mark.end
    moved = f"{before} {after}" if before or after else ""
    return Span(doc, found.start, found.end, mark.label, kb_id=moved)


def _stored_spans(group: SpanGroup) -> list[Span]:
    """As they were stored, with token numbers that may be stale. spaCy refuses to give out a span
    that ends past the last token, so after a merge they are read against a longer, blank `Doc`."""
    doc, content = group.doc, SpanGroup.to_bytes(group)
    try:
        return list(SpanGroup(doc).from_bytes(content))
    except IndexError:
        blank = Doc(doc.vocab, words=["_"] * len(doc.text))  # no token is shorter than that
        return list(SpanGroup(blank).from_bytes(content))


def stored_marks(group: SpanGroup) -> Iterator[tuple[tuple[int, int], Mark]]:
    """Each span's token numbers, which may be stale, and its mark."""
    for span in _stored_spans(group):
        start, end = span.start_char, span.end_char
        before, _, after = span.kb_id_.partition(" ")
        if before.isdecimal() and after.isdecimal():
            start, end = start + int(before), end - int(after)
        yield (span.start, span.end), Mark(start, end, span.label_)


def _is_in_place(span: Span) -> bool:
    first, last = span[0], span[-1]
    return (first.idx, last.idx + len(last)) == (span.start_char, span.end_char)


class Marks(SpanGroup):
    """spaCy leaves a group's token numbers as they were when tokens are merged or split, and then
    fails to copy or save the `Doc`. This group moves its spans to the new tokens when it is read.

    `parsed` is for whoever reads the marks, to keep what it made of them.
    """

    parsed: Any = None

    @classmethod
    def of(cls, doc: Doc, name: str, marks: Iterable[Mark], attrs: dict[str, Any]) -> "Marks":
        return cls(doc, name=name, attrs=attrs, spans=[_span(doc, mark) for mark in marks])

    @classmethod
    def adopt(cls, doc: Doc, name: str) -> "Marks":
        """A group that spaCy has loaded or joined is a plain one, and is replaced."""
        group = doc.spans[name]
        if not isinstance(group, cls):
            marks = [mark for _, mark in stored_marks(group)]
            doc.spans[name] = group = cls.of(doc, name, marks, group.attrs)
        return group

    def _move(self) -> None:
        for index, (_, mark) in enumerate(stored_marks(self)):
            self[index] = _span(self.doc, mark)

    def __getitem__(self, index: int) -> Span:
        if -len(self) <= index < len(self):
            with suppress(IndexError):
                if _is_in_place(span := super().__getitem__(index)):
                    return span
            self._move()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        return (self[index] for index in range(len(self)))

    def to_bytes(self) -> bytes:
        list(self)  # moves the spans, if need be
        return super().to_bytes()

    def copy(self, doc: Doc | None = None) -> "Marks":
        plain = super().copy(doc)
        return Marks(plain.doc, name=plain.name, attrs=plain.attrs, spans=plain)
