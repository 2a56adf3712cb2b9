"""Kinds of joiner as users name them, in a flag, an argument or a spaCy config."""

import re
from collections.abc import Iterable, Sequence

from coord_rank.lists.joiners import JOINERS
from repro.errors import InputError

DEFAULT, ALL = "default", "all"  # the kinds that a model has on, and those that it learned
_MARKS = {",": "comma", ";": "semicolon", "&": "ampersand"}


def name_of(kind: str) -> str:
    """One that a shell needs no quotes for."""
    return _MARKS.get(kind, kind.replace(" ", "-"))


_KINDS = {name_of(kind): kind for kind in JOINERS}
NAMES = (*_KINDS, DEFAULT, ALL)


def _name(typed: str) -> str:
    name = name_of(re.sub(r"[\s_]+", " ", typed.strip().lower()))
    if name.removesuffix("s") in _MARKS.values():
        name = name.removesuffix("s")
    if name not in NAMES:
        raise InputError(f"a joiner is one of {', '.join(NAMES)}, not {typed!r}")
    return name


def parse(joiners: str | Iterable[str]) -> tuple[str, ...]:
    """Names from `NAMES`. A string lists them with commas, and a kind may stand for its name."""
    if isinstance(joiners, str):
        joiners = [joiners] if joiners == "," else joiners.split(",")
    if not (names := tuple(map(_name, joiners))):
        raise InputError("name at least one joiner")
    return names


def kinds_named(names: Iterable[str], on: Sequence[str], learned: Sequence[str]) -> tuple[str, ...]:
    """The kinds that `names` mean to a model, in its own order."""
    groups = {DEFAULT: on, ALL: learned}
    kinds = {kind for name in names for kind in groups.get(name) or [_KINDS[name]]}
    if unknown := kinds.difference(learned):
        known = ", ".join(map(name_of, learned))
        raise InputError(
            f"this model has not learned the joiner {name_of(min(unknown))}; it knows {known}"
        )
    return tuple(kind for kind in learned if kind in kinds)
