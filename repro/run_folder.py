"""A training folder belongs to one run, which its `run.json` describes."""

import json
import platform
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from repro import __version__
from repro.errors import InputError
from repro.files import write_text

FORMAT_VERSION = 1


def read_json(path: Path) -> dict[str, Any]:
    """A versioned JSON file of a run."""
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        newer = stored["format_version"] > FORMAT_VERSION
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{path}: damaged, or not written by this package") from None
    if newer:
        raise InputError(f"{path}: written by a newer release; upgrade the package")
    return stored


def write_json(path: Path, content: dict[str, Any]) -> None:
    """One top-level key a line: readable, yet compact for long lists of counts."""
    fields = {"format_version": FORMAT_VERSION, **content}
    lines = [f"{json.dumps(k)}: {json.dumps(v, separators=(',', ':'))}" for k, v in fields.items()]
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() & new.keys():
            yield from _differences(old[key], new[key], key if not name else f"{name}.{key}")
    elif old != new:
        yield f"{name} is {old}, not {new}"


def claim(folder: Path, run: dict[str, Any], outputs: Sequence[str], overwrite: bool) -> None:
    """Takes `folder` for `run`, or finds it already taken by the same run, which then resumes.

    `outputs` are glob patterns for what the run writes. Only `overwrite` removes such files.
    """
    description = folder / "run.json"
    written = [path for pattern in outputs for path in sorted(folder.glob(pattern))]
    advice = "choose another --outdir, or pass --overwrite"
    if overwrite:
        for path in written:
            path.unlink(missing_ok=True)
    elif description.exists():
        if changed := sorted(_differences(read_json(description), json.loads(json.dumps(run)))):
            raise InputError(f"{folder}: holds another run (its {changed[0]}); {advice}")
    elif written:
        raise InputError(f"{folder}: already holds {written[0].name}; {advice}")
    write_json(description, run)


def library_versions() -> dict[str, str]:
    libraries = ("dynet38", "gensim", "nltk", "numba", "numpy")
    versions = {name: metadata.version(name) for name in libraries}
    return {"conjuncts": __version__, "python": platform.python_version(), **versions}
