"""CSV and TSV, in which each row is a document of running text."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from repro.documents.document import Document, ReadOptions, skipped_record
from repro.documents.fields import listed, matching
from repro.documents.lines import Breaks, whole_lines
from repro.documents.plain import string_blocks
from repro.errors import InputError

MAX_CELL = 10_000_000  # characters

_HEADER_LINES = 20  # among which the header is looked for
_SEPARATORS = {"csv": ",;\t|", "tsv": "\t,;|"}
_NO_SEPARATOR = "\x1f"  # for a table of one column, whose commas need no quotes


class _Header(NamedTuple):
    cells: list[str]
    separator: str
    line: int


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _possible_headers(line: str, number: int, separators: str) -> Iterator[_Header]:
    for separator in separators:
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            yield _Header(cells, separator if cells[1:] else _NO_SEPARATOR, number)


def _likeliest(rows: Sequence[_Header]) -> _Header:
    """The first row of several cells that a later row matches in width."""
    widths = Counter((row.separator, len(row.cells)) for row in rows)
    wide = [row for row in rows if _filled(row.cells) > 1]
    return next(
        (row for row in wide if widths[row.separator, len(row.cells)] > 1), (wide or rows)[0]
    )


def _find_header(lines: Iterator[str], name: str | int, options: ReadOptions) -> _Header | None:
    """The first row that names the text's column, if what is above it can be a title: it is
    narrower, or a blank row follows it, or this row names the id's column too."""
    above: list[_Header] = []
    since_blank: list[_Header] = []
    for number, line in enumerate(islice(lines, _HEADER_LINES), 1):
        if not line.strip(' \t\r\n,;|"'):
            since_blank = []
            continue
        headers = list(_possible_headers(line, number, _SEPARATORS[options.form or "csv"]))
        for header in headers:
            alike = (x for x in since_blank if x.separator in (header.separator, _NO_SEPARATOR))
            is_widest = all(_filled(row.cells) < _filled(header.cells) for row in alike)
            has_id = matching(header.cells, options.id_column or "id")
            if matching(header.cells, options.text_column) and (is_widest or has_id):
                return header
        above += headers
        since_blank += headers
    if not above:
        return None
    likeliest = _likeliest(above)
    raise InputError(
        f'{name}:{likeliest.line}: no column "{options.text_column}" among '
        f"{listed(likeliest.cells)}; name the text's column with --text-column"
    )


def _column(header: _Header, wanted: str, name: str | int) -> int | None:
    found = matching(header.cells, wanted)
    if found[1:]:
        raise InputError(f'{name}:{header.line}: two columns are called "{wanted}"; rename one')
    return found[0] if found else None


def _rows(
    lines: Iterator[str], header: _Header, name: str | int
) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line's number. Many programs write TSV with no quoting, so there a
    line that cannot be a quoted row is taken as it stands."""
    taken: list[str] = []
    put_back: deque[str] = deque()

    def next_line() -> str:
        taken.append(put_back.popleft() if put_back else next(lines, ""))
        return taken[-1]

    number = header.line + 1
    while True:
        reader = csv.reader(
            iter(next_line, ""),
            delimiter=header.separator,
            skipinitialspace=any(header.cells[1:]) and header.separator != "\t",
            strict=True,
        )
        try:
            for cells in reader:
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            if header.separator != "\t":
                raise InputError(
                    f"{name}:{number}: a cell's opening quote is not closed at its end, or the "
                    f'cell has over {MAX_CELL:,} characters; write a quote inside a cell as ""'
                ) from None
        yield number, taken[0].rstrip("\r\n").split("\t")
        number += 1
        put_back.extendleft(reversed(taken[1:]))
        taken.clear()


def table_rows(
    pieces: Iterable[str], name: str | int, breaks: Breaks, options: ReadOptions
) -> Iterator[Document]:
    """Offsets index the text's cell. A row with no id is named by its file and line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    lines = whole_lines(pieces)
    if not (header := _find_header(lines, name, options)):
        return
    text_at = _column(header, options.text_column, name) or 0
    id_at = _column(header, options.id_column or "id", name)
    if options.id_column and id_at is None:
        raise InputError(
            f'{name}:{header.line}: no column "{options.id_column}" among {listed(header.cells)}'
        )
    width = len(header.cells)
    for number, cells in _rows(lines, header, name):
        if not _filled(cells) or cells == header.cells:
            continue
        place = f"{name}:{number}"
        document = (id_at is not None and "".join(cells[id_at : id_at + 1]).strip()) or place
        if len(cells) <= text_at or _filled(cells[width:]):
            reason = f"the header has {width} cells, and the row has {len(cells)}"
            yield skipped_record(document, place, reason)
        else:
            yield Document(document, string_blocks(cells[text_at], breaks))
