"""The one stored format: a zip of `model.json` and NumPy arrays. No pickle.

A state is a JSON value whose leaves may also be arrays. In `model.json` each array is
replaced by `{"$array": name of its .npy member}`.
"""

import io
import json
import logging
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from repro.errors import InputError
from repro.files import replacing

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
State = dict[str, Any]
T = TypeVar("T")

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError,
           RuntimeError)  # fmt: skip


def write(path: Path, kind: str, state: State, *, half: bool = False) -> None:
    """Writes atomically; equal states give equal bytes. `half` stores floats as float16."""
    arrays: list[np.ndarray] = []

    def set_aside(array: np.ndarray) -> State:
        arrays.append(array.astype(np.float16) if half and array.dtype.kind == "f" else array)
        return {"$array": f"arrays/{len(arrays) - 1}.npy"}

    def member(name: str, compress: bool) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name)
        info.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        return info

    header = {"format_version": FORMAT_VERSION, "kind": kind, "state": state}
    text = json.dumps(header, default=set_aside, separators=(",", ":"))
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr(member("model.json", True), text)
        for number, array in enumerate(arrays):
            with archive.open(member(f"arrays/{number}.npy", half), "w") as file:
                np.save(file, array, allow_pickle=False)


def read(path: Path, kind: str, build: Callable[[State], T]) -> T:
    """`build(state)`. A state that `build` cannot use is reported as damage too."""
    content = io.BytesIO(path.read_bytes())
    try:
        with zipfile.ZipFile(content) as archive:

            def fetch(value: State) -> Any:
                if value.keys() != {"$array"}:
                    return value
                with archive.open(value["$array"]) as file:
                    return np.lib.format.read_array(file, allow_pickle=False)

            header = json.loads(archive.read("model.json"), object_hook=fetch)
        if header["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{path}: format version {header['format_version']} is newer than this release "
                f"reads ({FORMAT_VERSION}); upgrade the package"
            )
        if header["kind"] != kind:
            raise InputError(f"{path}: holds a {header['kind']}, not a {kind}")
        return build(header["state"])
    except _DAMAGE as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
        raise InputError(f"{path}: damaged, or not a model file ({cause})") from error


def locate(name_or_path: str | Path, built_in: Path, in_folder: str) -> Path:
    """The file meant by a built-in model's name, a training folder or a path."""
    names = {path.stem: path for path in sorted(built_in.glob("*.model"))}
    if isinstance(name_or_path, str) and name_or_path in names:
        if Path(name_or_path, in_folder).is_file():
            log.warning(
                "warning: using the built-in %s; for the folder, say ./%s", *[name_or_path] * 2
            )
        return names[name_or_path]
    path = Path(name_or_path).expanduser()
    if path.is_dir():
        path /= in_folder
    if not path.is_file():
        raise InputError(f"{path}: no such model; the built-in ones are: {', '.join(names)}")
    return path
