"""The documents in a folder."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from repro.documents.forms import SUFFIXES

_OWN_FORMATS = frozenset({"csv", "tsv", "html", "docx", "pdf"})
_INSTALLED = frozenset({"node_modules", "bower_components", "site-packages", "__pycache__"})
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_HIDDEN = (".", "~$")  # the second is the lock on a file that Word has open


@dataclass
class Listing:
    """`unlisted` are the errors of folders that could not be read."""

    documents: list[str] = field(default_factory=list)
    other_kinds: int = 0
    unlisted: list[OSError] = field(default_factory=list)


def _is_installed(folder: Path) -> bool:
    marks = (folder / mark for mark in _ENVIRONMENT_MARKS)
    return folder.name in _INSTALLED or any(map(os.path.exists, marks))


def _is_document(name: str, form: str | None) -> bool:
    """A `form` that the user chose is not forced on a table, a web page, or a DOCX or PDF file,
    and where it is one of those, only such files are read."""
    suggested = SUFFIXES.get(Path(name).suffix.lower())
    if suggested is None or form is None:
        return suggested is not None
    return suggested == form or not {suggested, form} & _OWN_FORMATS


def list_folder(
    folder: str, written: Collection[os.stat_result] = (), form: str | None = None
) -> Listing:
    """At any depth, by name. It leaves out what is hidden, installed packages, and the files and
    folders that are being `written`."""

    def is_left_out(path: Path) -> bool:
        with suppress(OSError):
            if any(os.path.samestat(path.stat(), other) for other in written):
                return True
        return path.name.startswith(_HIDDEN)

    listing = Listing()
    for parent, folders, names in os.walk(folder, onerror=listing.unlisted.append):
        inside = (Path(parent, name) for name in folders)
        folders[:] = [x.name for x in inside if not (is_left_out(x) or _is_installed(x))]
        for name in names:
            if is_left_out(Path(parent, name)):
                continue
            if _is_document(name, form):
                listing.documents.append(os.path.join(parent, name))
            else:
                listing.other_kinds += 1
    listing.documents.sort()
    return listing
