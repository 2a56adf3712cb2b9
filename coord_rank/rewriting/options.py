"""The check of the options for splitting, which every Python front end makes."""

from collections.abc import Iterable

from coord_rank.lists.meanings import READINGS


def checked_readings(readings: str | Iterable[str]) -> tuple[str, ...]:
    """A string is one reading."""
    chosen = (readings,) if isinstance(readings, str) else tuple(dict.fromkeys(readings))
    if unknown := set(chosen).difference(READINGS):
        raise ValueError(f"a reading is one of {', '.join(READINGS)}, not {min(unknown)!r}")
    return chosen


def check_min_score(min_score: float | None) -> None:
    if not 0 <= (min_score or 0) <= 1:
        raise ValueError(f"min_score must be from 0 to 1, not {min_score}")
