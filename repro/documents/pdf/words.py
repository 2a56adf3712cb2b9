"""Each page's words with their places, from PDFium, in the order in which they are drawn."""

import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from repro.documents.superscripts import superscript
from repro.errors import InputError

MAX_PAGE = 1_000_000  # characters

_PAGES_AT_ONCE = 50  # PDFium keeps what it has parsed until the file is closed
_PDFIUM = threading.RLock()  # it is not safe in two threads, even on different files
_LINE_END_HYPHEN = "\x02"
_WORD = re.compile(rf"[^\s{_LINE_END_HYPHEN}]+{_LINE_END_HYPHEN}?")
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)


class Word(NamedTuple):
    """In points, on axes turned by `angle` degrees so that it reads from `left` to `right`."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    angle: int


class PageWords(NamedTuple):
    number: int
    words: list[Word]
    is_picture: bool  # it has an image and no text


class _TextLayer:
    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self.handle = text_page.raw
        self.x, self.y, self.matrix = c_double(), c_double(), raw.FS_MATRIX()
        self.box = raw.FS_RECTF()
        codes = (raw.FPDFText_GetUnicode(self.handle, i) for i in range(text_page.count_chars()))
        self.text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)

    def _origin(self, index: int, angle: float) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        x, y, cos, sin = self.x.value, self.y.value, math.cos(angle), math.sin(angle)
        return x * cos + y * sin, y * cos - x * sin

    def _right(self, index: int, angle: float) -> float:
        box, cos, sin = self.box, math.cos(angle), math.sin(angle)
        raw.FPDFText_GetLooseCharBox(self.handle, index, box)
        return max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)

    def word(self, start: int, end: int) -> Word:
        """Its size and baseline are those of its first letter, since a mark may be raised."""
        matrix, text = self.matrix, self.text[start:end]
        letter = next((i for i, character in enumerate(text, start) if character.isalpha()), start)
        raw.FPDFText_GetMatrix(self.handle, letter, matrix)
        size = abs(raw.FPDFText_GetFontSize(self.handle, letter)) * math.hypot(matrix.c, matrix.d)
        angle = math.atan2(matrix.b, matrix.a)
        left, baseline = self._origin(letter, angle)
        left = left if letter == start else self._origin(start, angle)[0]
        right = self._right(end - 1, angle)
        if not text.isalpha():
            text = self._with_superscripts(text, start, angle, baseline + size / 5)
            text = text.replace(_LINE_END_HYPHEN, "-")
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Word(text, left, right, baseline, size or 1.0, round(math.degrees(angle) / 10) * 10)

    def _with_superscripts(self, text: str, start: int, angle: float, height: float) -> str:
        if not any(map(str.isdigit, text)):
            return text
        return "".join(
            superscript(character, "") if self._origin(index, angle)[1] > height else character
            for index, character in enumerate(text, start)
        )


def _read_page(document: pypdfium2.PdfDocument, number: int, path: str) -> PageWords:
    with closing(document[number - 1]) as page, closing(page.get_textpage()) as text_page:
        if text_page.count_chars() > MAX_PAGE:
            raise InputError(
                f"{path}: too large, since page {number} has over {MAX_PAGE:,} characters"
            )
        layer = _TextLayer(text_page)
        words = [layer.word(*match.span()) for match in _WORD.finditer(layer.text)]
        is_picture = not words and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        return PageWords(number, words, is_picture)


def _opened(path: str) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError(f"{path}: encrypted; save a copy with no password") from None
        raise InputError(f"{path}: damaged, or not a PDF file") from None


def page_words(path: str) -> Iterator[PageWords]:
    """No script is run, since forms are never started."""
    number, count = 0, 1
    while number < count:
        with _PDFIUM:
            document = _opened(path)
            count = len(document)
        try:
            for _ in range(min(_PAGES_AT_ONCE, count - number)):
                number += 1
                with _PDFIUM:
                    page = _read_page(document, number, path)
                yield page
        except pypdfium2.PdfiumError:
            raise InputError(f"{path}: damaged at page {number}") from None
        finally:
            with _PDFIUM:
                document.close()
