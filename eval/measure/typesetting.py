"""A plain PDF writer, so that the benchmark needs no other program."""

import textwrap
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

_COLUMN_LEFTS, _COLUMN_LETTERS, _COLUMN_LINES = (50, 315), 50, 56


class Placed(NamedTuple):
    """A line of Times, in points from the lower left corner of an A4 page."""

    left: float
    baseline: float
    text: str
    size: float = 10


def _drawn(line: Placed) -> bytes:
    letters = line.text.encode("cp1252", "replace").hex()
    return f"BT /F {line.size} Tf {line.left} {line.baseline} Td <{letters}> Tj ET\n".encode()


def pdf_of(pages: Iterable[Sequence[Placed]]) -> bytes:
    return pdf_of_streams([zlib.compress(b"".join(map(_drawn, page))) for page in pages])


def pdf_of_streams(streams: Sequence[bytes]) -> bytes:
    """A page for each deflated stream of drawing commands."""
    pages = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(len(streams)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count %d /Kids [%s] >>" % (len(streams), pages),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>",
    ]
    for stream in streams:
        objects += [
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents %d 0 R "
            b"/Resources << /Font << /F 3 0 R >> >> >>" % (len(objects) + 2),
            b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    file, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(file))
    return bytes(file) + b"xref\n0 %d\n" % size + table + trailer


def two_columns(paragraphs: Iterable[str], pages: int) -> Iterator[list[Placed]]:
    """With a running head and page numbers."""
    lines = (line for text in paragraphs for line in (*textwrap.wrap(text, _COLUMN_LETTERS), ""))
    for number in range(1, pages + 1):
        page = [Placed(50, 800, "Collected Papers", 8), Placed(290, 40, str(number))]
        for left in _COLUMN_LEFTS:
            column = enumerate(islice(lines, _COLUMN_LINES))
            page += [Placed(left, 760 - 12 * row, text) for row, text in column if text]
        yield page
