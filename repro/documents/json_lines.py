"""JSON Lines, in which each record is a document of running text."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from repro.documents.document import Document, ReadOptions
from repro.documents.lines import Breaks, whole_lines
from repro.documents.plain import string_blocks
from repro.errors import InputError
from repro.runtime import logs

log = logs.logger(__name__)


def _id_of(record: dict[str, Any], place: str) -> Any:
    """Python writes and reads `NaN` and `Infinity`, but they are not JSON, and name nothing."""
    found = record.get("id", place)
    try:
        json.dumps(found, allow_nan=False)
    except (ValueError, RecursionError):
        return place
    return found


def json_records(
    pieces: Iterable[str], name: str | int, breaks: Breaks, options: ReadOptions
) -> Iterator[Document]:
    for number, line in enumerate(whole_lines(pieces), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            raise InputError(f"{name}:{number}: not a line of JSON") from None
        if not isinstance(record, dict):
            raise InputError(f'{name}:{number}: expected an object with a string under "text"')
        document = _id_of(record, f"{name}:{number}")
        if isinstance(record.get("text"), str):
            yield Document(document, string_blocks(record["text"], breaks))
        else:
            reason = 'no string under "text"'
            log.warning("warning: %s:%d: skipped the record: %s", name, number, reason)
            yield Document(document, skipped=reason)
