"""Settings are frozen dataclasses, possibly nested, and every setting is a flag."""

import argparse
import dataclasses
import hashlib
import json
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

S = TypeVar("S")


def setting(
    default: S, help: str, *, choices: Sequence[str] = (), least: float = 0,
    most: float = math.inf, flag: str | None = None,
) -> S:  # fmt: skip
    """A dataclass field. `choices` limits a string or a tuple; `least` and `most` a number."""
    metadata = {"help": help, "choices": choices, "least": least, "most": most, "flag": flag}
    return dataclasses.field(default=default, metadata=metadata)


def bounded(kind: type, least: float, most: float = math.inf) -> Callable[[str], Any]:
    """An argparse type for a number within bounds."""

    def number(text: str) -> Any:
        value = kind(text)
        if not (least <= value <= most and math.isfinite(value)):
            limit = f"at least {least}" if most == math.inf else f"from {least} to {most}"
            raise argparse.ArgumentTypeError(f"must be {limit}, not {text}")
        return value

    return number


def _subset(choices: Sequence[str]) -> Callable[[str], tuple[str, ...]]:
    def names(text: str) -> tuple[str, ...]:
        given = set(text.lower().replace(",", " ").split()) - {"none"}
        if unknown := given - set(choices):
            raise argparse.ArgumentTypeError(f"{min(unknown)} is not among {', '.join(choices)}")
        return tuple(choice for choice in choices if choice in given)

    return names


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
            options = {"type": _subset(about["choices"]), "metavar": "A,B"}
            shown = ",".join(default)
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


def restore(defaults: Any, stored: dict[str, Any]) -> Any:
    """Undoes `asdict` and JSON. A setting that `stored` lacks keeps its default."""
    changes = {}
    for name, value in stored.items():
        if isinstance(value, dict):
            value = restore(vars(defaults)[name], value)
        changes[name] = tuple(value) if isinstance(value, list) else value
    return dataclasses.replace(defaults, **changes)


def fingerprint(*parts: Any) -> str:
    """A short hash of settings and other JSON values."""
    text = json.dumps(parts, sort_keys=True, default=dataclasses.asdict)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
