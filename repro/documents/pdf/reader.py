"""A PDF's paragraphs. Offsets index the extracted text, in which lines keep their ends and a blank
line ends each paragraph."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from repro.documents.document import Document, skipped_part
from repro.documents.lines import Breaks, bounded
from repro.documents.passage import Passage
from repro.documents.pdf.columns import in_reading_order
from repro.documents.pdf.lines import Line, lines_of
from repro.documents.pdf.paragraphs import paragraph_lines
from repro.documents.pdf.running_heads import without_running_heads
from repro.documents.pdf.unpacking import check_streams
from repro.documents.pdf.words import page_words
from repro.errors import InputError

_MOST_NAMED = 20  # pages in a message


def _page_lines(path: str, pictures: list[int]) -> Iterator[list[Line]]:
    """`pictures` gains the number of each page that has an image and no text."""
    check_streams(path)
    has_text = False
    for number, words, is_picture in page_words(path):
        pictures += [number] * is_picture
        has_text = has_text or bool(words)
        yield lines_of(words, number)
    if not has_text:
        raise InputError(f"{path}: has no text layer, like a scan; run it through OCR first")


def _pieces(
    lines: Iterable[tuple[bool, Line]], pages: list[tuple[int, int]]
) -> Iterator[tuple[int, str]]:
    """The extracted text, each piece with the offset of its paragraph. Fills in `pages`."""
    offset = paragraph = 0
    for opens, line in lines:
        if opens and offset:
            yield paragraph, "\n"
            paragraph = offset = offset + 1
        if not pages or pages[-1][1] != line.page:
            pages.append((offset, line.page))
        yield paragraph, f"{line.text}\n"
        offset += len(line.text) + 1


def _blocks(pieces: Iterable[tuple[int, str]], breaks: Breaks) -> Iterator[Passage]:
    for start, paragraph in groupby(pieces, itemgetter(0)):
        yield from bounded(map(itemgetter(1), paragraph), start, breaks)


def pdf_documents(path: str, breaks: Breaks) -> Iterator[Document]:
    pages: list[tuple[int, int]] = []
    pictures: list[int] = []
    ordered = map(in_reading_order, without_running_heads(_page_lines(path, pictures)))
    yield Document(path, _blocks(_pieces(paragraph_lines(ordered), pages), breaks), pages=pages)
    if pictures:
        named = ", ".join([*map(str, pictures[:_MOST_NAMED]), *"…" * (len(pictures) > _MOST_NAMED)])
        yield skipped_part(path, f"pages with a picture and no text layer: {named}")
