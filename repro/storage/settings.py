"""Settings are frozen dataclasses, possibly nested, and every setting is a flag."""

import argparse
import dataclasses
import hashlib
import json
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from repro.errors import NewerRelease
from repro.storage import migration, weights_by_name

S = TypeVar("S")


def setting(
    default: S,
    help: str,
    *,
    choices: Sequence[str] = (),
    weighed: Sequence[str] = (),
    least: float = 0,
    most: float = math.inf,
    flag: str | None = None,
    formerly: S | None = None,
) -> S:
    """A dataclass field. `choices` limits a string or a tuple; `least` and `most` a number.
    A string with `weighed` names gives weights to some of them.

    A setting that is added to a released class gives `formerly`, even if that is its default: the
    value that does what the code did without it. Models, run folders and records that lack the
    setting had that value, and with that value stages keep their names.
    """
    about = {"help": help, "choices": choices, "least": least, "most": most, "flag": flag}
    return dataclasses.field(
        default=default, metadata=about | {"weighed": weighed, "formerly": formerly}
    )


def bounded(kind: type, least: float, most: float = math.inf) -> Callable[[str], Any]:
    """An argparse type for a number within bounds."""

    def number(text: str) -> Any:
        value = kind(text)
        if not (least <= value <= most and math.isfinite(value)):
            limit = f"at least {least}" if most == math.inf else f"from {least} to {most}"
            raise argparse.ArgumentTypeError(f"must be {limit}, not {text}")
        return value

    return number


def subset(choices: Sequence[str]) -> Callable[[str], tuple[str, ...]]:
    """An argparse type for some of `choices`, with commas between them."""

    def names(text: str) -> tuple[str, ...]:
        given = set(text.lower().replace(",", " ").split()) - {"none"}
        if unknown := given - set(choices):
            raise argparse.ArgumentTypeError(f"{min(unknown)} is not among {', '.join(choices)}")
        return tuple(choice for choice in choices if choice in given)

    return names


def reweighing(default: str, names: Sequence[str]) -> Callable[[str], str]:
    """An argparse type for weights that take the place of the default's."""

    def weights(text: str) -> str:
        given = weights_by_name.parsed(text)
        if unknown := set(given) - set(names):
            raise argparse.ArgumentTypeError(f"{min(unknown)} is not among {', '.join(names)}")
        return weights_by_name.written(weights_by_name.parsed(default) | given)

    return weights


def add_flags(parser: argparse.ArgumentParser, defaults: Any, prefix: str = "") -> None:
    """One flag per setting: `ranker.hidden_dim` becomes `--ranker-hidden-dim`."""
    group = parser.add_argument_group(f"{prefix.rstrip('_')} settings".strip())
    for field in dataclasses.fields(defaults):
        default, name, about = getattr(defaults, field.name), prefix + field.name, field.metadata
        if dataclasses.is_dataclass(default):
            add_flags(parser, default, f"{name}_")
            continue
        options: dict[str, Any]
        shown = default
        if isinstance(default, bool):
            options = {"action": argparse.BooleanOptionalAction}
        elif isinstance(default, tuple):
            options = {"type": subset(about["choices"]), "metavar": "A,B"}
            shown = ",".join(default)
        elif about["weighed"]:
            options = {"type": reweighing(default, about["weighed"]), "metavar": "NAME=N,..."}
        elif isinstance(default, str):
            options = {"type": str.lower, "choices": about["choices"]}
        else:
            options = {"type": bounded(type(default), about["least"], about["most"])}
            options["metavar"] = "N"
        flag = about["flag"] or "--" + name.replace("_", "-")
        group.add_argument(flag, dest=name, help=f"{about['help']} [{shown}]", **options)


def from_flags(arguments: argparse.Namespace, defaults: Any, prefix: str = "") -> Any:
    """`defaults`, changed by those flags of `add_flags` that were given."""
    changes = {}
    for field in dataclasses.fields(defaults):
        default = getattr(defaults, field.name)
        if dataclasses.is_dataclass(default):
            changes[field.name] = from_flags(arguments, default, f"{prefix}{field.name}_")
        elif (value := getattr(arguments, prefix + field.name)) is not None:
            changes[field.name] = value
    return dataclasses.replace(defaults, **changes)


def _former(field: dataclasses.Field) -> Any:
    former = field.metadata.get("formerly")
    return field.default if former is None else former


def _stored_value(field: dataclasses.Field, value: Any) -> Any:
    value = tuple(value) if isinstance(value, list) else value
    if not isinstance(value, (int, float) if type(field.default) is float else type(field.default)):
        raise TypeError(f"the setting {field.name} is a {type(value).__name__}")
    if choices := field.metadata.get("choices"):
        for choice in value if isinstance(value, tuple) else [value]:
            if choice not in choices:
                raise NewerRelease(f"its {field.name} has the unknown value {choice!r:.40}")
    return value


def restore(defaults: Any, stored: dict[str, Any]) -> Any:
    """Undoes `asdict` and JSON. A setting that `stored` lacks gets the value it formerly had."""
    stored = migration.settings(stored)
    fields = {field.name: field for field in dataclasses.fields(defaults)}
    if unknown := set(stored) - set(fields):
        raise NewerRelease(f"has the unknown setting {min(unknown)!r:.40}")
    values = {}
    for name, field in fields.items():
        if dataclasses.is_dataclass(group := getattr(defaults, name)):
            values[name] = restore(group, dict(stored.get(name, {})))
        else:
            values[name] = _stored_value(field, stored[name]) if name in stored else _former(field)
    return dataclasses.replace(defaults, **values)


def continuing(settings: Any, stored: dict[str, Any]) -> Any:
    """`settings` for going on with a stored run: one that was added since, and is left at its
    default, gets the value it formerly had."""
    stored, changes = migration.settings(stored), {}
    for field in dataclasses.fields(settings):
        value = getattr(settings, field.name)
        if dataclasses.is_dataclass(value):
            changes[field.name] = continuing(value, stored.get(field.name, {}))
        elif field.name not in stored and value == field.default:
            changes[field.name] = _former(field)
    return dataclasses.replace(settings, **changes)


def _identity(settings: Any) -> dict[str, Any]:
    """`asdict`, less the added settings that have their former values."""
    kept = {}
    for field in dataclasses.fields(settings):
        value = getattr(settings, field.name)
        if dataclasses.is_dataclass(value):
            if group := _identity(value):
                kept[field.name] = group
        elif field.metadata.get("formerly") is None or value != _former(field):
            kept[field.name] = value
    return kept


def fingerprint(*parts: Any) -> str:
    """A short hash of settings and other JSON values, which adding a setting does not change."""
    text = json.dumps(parts, sort_keys=True, default=_identity)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
