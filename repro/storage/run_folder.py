"""A training folder belongs to one run, which its `run.json` describes."""

import json
import logging
import platform
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from repro import __version__
from repro.errors import InputError, NewerRelease
from repro.runtime.files import write_text
from repro.storage.settings import continuing, restore

log = logging.getLogger(__name__)

_DESCRIPTION, _LOCK = "run.json", ".run.lock"
_ADVICE = "choose another --outdir, or pass --overwrite"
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


def _refuse_another(folder: Path, stored: Any, wanted: Any) -> None:
    if changed := sorted(_differences(*json.loads(json.dumps([stored, wanted])))):
        raise InputError(f"{folder}: holds another run (its {changed[0]}); {_ADVICE}")


def resumed(folder: Path, system: str, settings: Any, overwrite: bool) -> Any:
    """The settings to train with. A run that began before a setting was added goes on without it,
    so the command that began a run also resumes it after an upgrade."""
    description = folder / _DESCRIPTION
    if overwrite or not description.exists():
        return settings
    run = read_json(description)
    _refuse_another(folder, run, {"system": system})
    try:
        began = asdict(restore(settings, run["settings"]))
        going_on = continuing(settings, run["settings"])
    except NewerRelease as error:
        raise error.at(description) from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{description}: damaged, or not written by this package") from None
    if "epochs" not in run["settings"]:  # such a run can be extended
        began.pop("epochs", None)
    _refuse_another(folder, {"settings": began}, {"settings": asdict(going_on)})
    for change in sorted(_differences(asdict(going_on), asdict(settings))):
        log.info("%s: going on as the run began: %s", folder, change)
    return going_on


def claim(
    folder: Path, run: dict[str, Any], outputs: Sequence[str], overwrite: bool
) -> AbstractContextManager:
    """Takes `folder` for `run`, or finds it already taken by the same run, which then resumes.
    Use it in a `with` block: until that ends, any other training in the folder is refused.

    `outputs` are glob patterns for what the run writes. Only `overwrite` removes such files.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(folder / _LOCK, timeout=0))
        except Timeout:
            raise InputError(
                f"{folder}: another training is running there; stop it, or choose another --outdir"
            ) from None
        description = folder / _DESCRIPTION
        written = [path for pattern in outputs for path in sorted(folder.glob(pattern))]
        if description.exists() and not overwrite:
            _refuse_another(folder, read_json(description), run)
        elif written and not overwrite:
            raise InputError(f"{folder}: already holds {written[0].name}; {_ADVICE}")
        else:
            for path in written:
                path.unlink(missing_ok=True)
            write_json(description, run)
        return held.pop_all()


def library_versions() -> dict[str, str]:
    libraries = ("dynet38", "gensim", "nltk", "numba", "numpy")
    versions = {name: metadata.version(name) for name in libraries}
    return {"conjuncts": __version__, "python": platform.python_version(), **versions}
