"""The one stored format: a zip of `model.json` and NumPy arrays. No pickle.

A state is a JSON value whose leaves may also be arrays. In `model.json` each array is
replaced by `{"$array": name of its .npy member}`.
"""

import io
import json
import math
import traceback
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from repro.errors import InputError, NewerRelease
from repro.runtime import logs
from repro.runtime.files import replacing
from repro.storage import allowance, migration

log = logs.logger(__name__)

# The version in which each kind is written; any other kind is at 1. Every earlier version is
# still read. docs/formats.md says what changed.
VERSIONS = {
    "coordination model": 3,
    "dependency model": 2,
    "checkpoint": 3,
    "stage": 2,
    "teacher's labels": 2,
}
State = dict[str, Any]
T = TypeVar("T")

_UNUSABLE_STATE = (LookupError, ValueError, TypeError, AttributeError, OverflowError)
_BROKEN_ARCHIVE = (*_UNUSABLE_STATE, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
# Real files unpack to a few times their size, and deflated zeros to a thousand times.
_MOST_INFLATION, _SMALL_BYTES = 40, 32 << 20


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

    header = {"format_version": VERSIONS.get(kind, 1), "kind": kind, "state": state}
    text = json.dumps(header, default=set_aside, separators=(",", ":"))
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr(member("model.json", True), text)
        for number, array in enumerate(arrays):
            with archive.open(member(f"arrays/{number}.npy", half), "w") as file:
                np.save(file, array, allow_pickle=False)


class _Archive:
    """Reads members, checking each size that the file claims before memory is set aside for it."""

    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._bytes_left = _SMALL_BYTES + _MOST_INFLATION * len(content)
        self.numbers = 0  # in the arrays read so far

    def _member(self, name: str) -> zipfile.ZipInfo:
        member = self._zip.getinfo(name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} has an unknown compression")
        self._bytes_left -= member.file_size
        if self._bytes_left < 0:
            raise ValueError("it unpacks to far more than its size")
        return member

    def _array(self, name: str) -> np.ndarray:
        member = self._member(name)
        with self._zip.open(member) as file:
            np.lib.format.read_magic(file)
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
            if math.prod(shape) * max(dtype.itemsize, 1) > member.file_size:
                raise ValueError(f"{name} is too short for its shape")
            file.seek(0)
            array = np.lib.format.read_array(file, allow_pickle=False)
        self.numbers += array.size
        return array

    def header(self) -> State:
        def fetch(value: State) -> Any:
            return self._array(value["$array"]) if value.keys() == {"$array"} else value

        member = self._member("model.json")
        with self._zip.open(member) as file:
            return json.loads(file.read(member.file_size), object_hook=fetch)


def _damaged(path: Path, error: Exception) -> InputError:
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
    return InputError(f"{path}: damaged, or not a model file ({cause})")


def _unpack(path: Path, kind: str, content: bytes) -> tuple[State, int]:
    """The state, and how many numbers its arrays hold."""
    try:
        archive = _Archive(content)
        header = archive.header()
        version, newest = header["format_version"], VERSIONS.get(kind, 1)
        if header.get("kind", kind) != kind:
            raise InputError(f"{path}: holds a {header['kind']}, not a {kind}")
        if version > newest:
            raise InputError(
                f"{path}: format version {version} is newer than this release reads ({newest}); "
                "upgrade the package"
            )
        return migration.upgraded(header["state"], kind, version), archive.numbers
    except _BROKEN_ARCHIVE as error:
        raise _damaged(path, error) from error


def _raised_by_an_import(error: Exception) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_code.co_name == "<module>" for frame, _ in frames)


def read(path: Path, kind: str, build: Callable[[State], T], content: bytes | None = None) -> T:
    """`build(state)`. A state that `build` cannot use is reported as damage too, and so is one
    whose settings call for more parameters than it stores. `content` stands in for the file's."""
    state, numbers = _unpack(path, kind, path.read_bytes() if content is None else content)
    try:
        with allowance.limited_to(numbers):
            return build(state)
    except NewerRelease as error:
        raise error.at(path) from None
    except _UNUSABLE_STATE as error:
        if _raised_by_an_import(error):
            raise
        raise _damaged(path, error) from error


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
