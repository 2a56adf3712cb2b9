"""The marks of a quotation that runs over several sentences."""

from collections.abc import Iterable

from repro.text.tokens import plain
from repro.text.view import View


def paired_and_stray(view: View, quotes: Iterable[int]) -> tuple[list[int], list[int]]:
    """Those of these tokens that pair up, and those whose partners are in another sentence. Inches
    and apostrophes, as in *a 3" nail*, *the '90s* and *nothin'*, are neither."""
    paired: list[int] = []
    strays: list[int] = []
    unclosed: dict[str, list[int]] = {}
    for at in quotes:
        start, end = view.ranges[at]
        mark = view.text[start:end]
        before, after = view.text[start - 1 : start], view.text[end : end + 1]
        opened = unclosed.setdefault(plain(mark), [])
        starts_a_word = after.isalnum() and not before.isalnum()
        opens = starts_a_word or (before in " ([—" and not opened)
        if mark in ("“", "‘", "``") or (mark in ('"', "'", "''") and opens):
            opened += [] if plain(mark) == "'" and after.isdigit() else [at]
        elif opened:
            paired += [opened.pop(), at]
        elif not (before.isdigit() or (plain(mark) == "'" and before not in ",.!?")):
            strays.append(at)
    return paired, strays + [at for opened in unclosed.values() for at in opened]
