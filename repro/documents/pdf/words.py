"""Each page's words with their places, from PDFium, in the order in which they are drawn."""

import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, c_ushort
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
_NEEDS_SPELLING = re.compile(f"[0-9{_LINE_END_HYPHEN}\ud800-\udfff]")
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


def _characters(text_page: pypdfium2.PdfTextPage) -> str:
    """One for each of PDFium's indexes. Its text leaves out some that have no Unicode value, and
    then each must be asked for, which is far slower."""
    count = text_page.count_chars()
    units = (c_ushort * (2 * count + 1))()
    if count and raw.FPDFText_GetText(text_page.raw, 0, count, units) == count + 1:
        return "".join(map(chr, units[:count])).replace("\ufffe", _LINE_END_HYPHEN)
    codes = (raw.FPDFText_GetUnicode(text_page.raw, index) for index in range(count))
    return "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)


class _TextLayer:
    """Each call to PDFium costs, so the type's size and angle are asked for once a baseline."""

    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self.handle, self.text = text_page.raw, _characters(text_page)
        self.x, self.y, self.box = c_double(), c_double(), raw.FS_RECTF()
        self.baseline, self.size = math.inf, 1.0
        self.angle, self.cos, self.sin = 0, 1.0, 0.0

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        x, y = self.x.value, self.y.value
        return x * self.cos + y * self.sin, y * self.cos - x * self.sin

    def _right(self, index: int) -> float:
        box, cos, sin = self.box, self.cos, self.sin
        raw.FPDFText_GetLooseCharBox(self.handle, index, box)
        return (box.right if cos > 0 else box.left) * cos + (
            box.top if sin > 0 else box.bottom
        ) * sin

    def _start_baseline(self, index: int) -> None:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        scale, angle = math.hypot(matrix.c, matrix.d), math.atan2(matrix.b, matrix.a)
        self.size = abs(raw.FPDFText_GetFontSize(self.handle, index)) * scale or 1.0
        self.angle = round(math.degrees(angle) / 10) * 10
        self.cos, self.sin = math.cos(angle), math.sin(angle)
        self.baseline = self._origin(index)[1]

    def word(self, start: int, end: int) -> Word:
        """Its size and baseline are those of its first letter, since a mark may be raised."""
        text, letter = self.text[start:end], start
        if not text[0].isalpha():
            letter = next((i for i, one in enumerate(text, start) if one.isalpha()), start)
        left, baseline = self._origin(letter)
        if abs(baseline - self.baseline) > 0.01 or letter != start:
            self._start_baseline(letter)
            left = self._origin(start)[0]
        if _NEEDS_SPELLING.search(text):
            text = self._spelled(text, start)
        return Word(text, left, self._right(end - 1), self.baseline, self.size, self.angle)

    def _spelled(self, text: str, start: int) -> str:
        """With its superscripts, its hyphen, and each pair of surrogates as one character."""
        if any(map(str.isdigit, text)):
            height = self.baseline + self.size / 5
            text = "".join(
                superscript(character, "") if self._origin(index)[1] > height else character
                for index, character in enumerate(text, start)
            )
        text = text.replace(_LINE_END_HYPHEN, "-")
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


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
