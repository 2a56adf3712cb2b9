"""JSON Lines, in which each record is a document of running text."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from repro.documents.document import Document, ReadOptions, skipped_record
from repro.documents.fields import listed, matching
from repro.documents.lines import Breaks, whole_lines
from repro.documents.plain import string_blocks
from repro.errors import InputError


def _field(record: dict[str, Any], name: str) -> Any:
    if name in record:
        return record[name]
    found = matching(list(record), name)
    return list(record.values())[found[0]] if found else None


def _id_of(record: dict[str, Any], name: str, place: str) -> Any:
    """Python writes and reads `NaN` and `Infinity`, but they are not JSON, and name nothing."""
    found = _field(record, name)
    try:
        json.dumps(found, allow_nan=False)
    except (ValueError, RecursionError):
        return place
    return place if found is None else found


def json_records(
    pieces: Iterable[str], name: str | int, breaks: Breaks, options: ReadOptions
) -> Iterator[Document]:
    is_first = True
    for number, line in enumerate(whole_lines(pieces), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            raise InputError(f"{name}:{number}: not a line of JSON") from None
        place, wanted = f"{name}:{number}", f'string under "{options.text_column}"'
        if not isinstance(record, dict):
            raise InputError(f"{place}: expected an object with a {wanted}")
        if options.id_column and not matching(list(record), options.id_column) and is_first:
            raise InputError(f'{place}: no field "{options.id_column}" among {listed(record)}')
        is_first = False
        document = _id_of(record, options.id_column or "id", place)
        if isinstance(text := _field(record, options.text_column), str):
            yield Document(document, string_blocks(text, breaks))
        elif matching(list(record), options.text_column):
            yield skipped_record(document, place, f"no {wanted}")
        else:
            hint = f"; --text-column can name one of {listed(record)}"
            yield skipped_record(document, place, f"no {wanted}", hint)
