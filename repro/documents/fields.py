"""The names of a table's columns and of a record's fields."""

import json
from collections.abc import Iterable, Sequence

_MOST_LISTED = 30
_LONGEST_LISTED = 40


def matching(names: Sequence[str], wanted: str) -> list[int]:
    """Where the name stands as it is spelled, or else in any letter case."""
    exact = [index for index, name in enumerate(names) if name == wanted]
    folded = wanted.strip().casefold()
    return exact or [index for index, name in enumerate(names) if name.strip().casefold() == folded]


def listed(names: Iterable[str]) -> str:
    """For a message of one line."""
    short = [name.strip()[:_LONGEST_LISTED] for name in names if name.strip()]
    quoted = [json.dumps(name, ensure_ascii=False) for name in short[:_MOST_LISTED]]
    return ", ".join(quoted + ["…"] * (len(short) > _MOST_LISTED)) or "none"
