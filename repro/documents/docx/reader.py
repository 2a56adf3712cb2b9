"""A Word file's body, footnotes and endnotes. Offsets index the extracted text, in which each
paragraph has its list's label and follows a blank line."""

import posixpath
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from defusedxml.ElementTree import fromstring

from repro.documents.document import Document, skipped_part
from repro.documents.docx.numbering import BULLET, Numbering
from repro.documents.docx.paragraphs import Paragraph, TooLarge, paragraphs_in
from repro.documents.passage import Edit, Passage
from repro.documents.prose import GAP, item_label
from repro.errors import InputError

MAX_TEXT_PART = 100  # megabytes of XML, unpacked
MAX_OTHER_PART = 10  # for styles and numbering, which are held whole

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_USUAL_LABEL = re.compile(r"\(?\w{1,5}\)|\w{1,5}\.|\d+(?:\.\d+)+\.?")
_DAMAGE = (BadZipFile, ParseError, zlib.error, EOFError, LookupError, ValueError, RuntimeError)


def _opened(archive: ZipFile, name: str, megabytes: int) -> IO[bytes]:
    """A part yields no more than the size that it declares."""
    entry = archive.getinfo(name)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile
    if entry.file_size > megabytes << 20:
        raise TooLarge(f"a part unpacks to over {megabytes} MB")
    return archive.open(entry)


def _tree(archive: ZipFile, name: str | None) -> Element:
    if name not in archive.namelist():
        return Element("absent")
    with _opened(archive, str(name), MAX_OTHER_PART) as part:
        return fromstring(part.read(), forbid_dtd=True)


def _related(archive: ZipFile, name: str) -> dict[str, str]:
    """The parts that this one refers to, by their kind."""
    folder, base = posixpath.split(name)
    return {
        posixpath.basename(link.get("Type", "")): posixpath.normpath(
            posixpath.join(folder, link.get("Target", ""))
        ).lstrip("/")
        for link in _tree(archive, posixpath.join(folder, "_rels", f"{base}.rels"))
    }


def _blocks(paragraphs: Iterable[Paragraph], numbering: Numbering) -> Iterator[Passage]:
    """A block takes in the gap after the block before, so that a list can run through both. One
    that stands alone has a line end on either side that belongs to no block."""
    offset, follows_lone_block = 0, False
    for paragraph in paragraphs:
        style, list_id, level = (
            paragraph.properties.get(name, "") for name in ("pStyle", "numId", "ilvl")
        )
        label = numbering.label(style, list_id, level)
        if not (text := paragraph.text.strip()):
            continue
        typed = shown = ""
        if label:
            typed = item_label(*label)
            shown = typed if _USUAL_LABEL.fullmatch(label.text) else item_label(BULLET, label.depth)
        opens_list = paragraph.in_cell and text.endswith(":")
        stands_alone = not label and (paragraph.in_cell or numbering.is_heading(style))
        if offset and (stands_alone or follows_lone_block):
            offset, typed = offset + 1, "\n" + typed
        elif offset:
            typed = GAP + typed
        yield Passage(typed + text, offset, [Edit(0, len(typed), GAP + shown)] * bool(typed))
        offset, follows_lone_block = offset + len(typed + text), stands_alone and not opens_list


def _passages(path: str, unread: list[str]) -> Iterator[Passage]:
    with open(path, "rb") as file:
        if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
            raise InputError(
                f"{path}: encrypted, or in Word's old format; save it as DOCX with no password"
            )
        try:
            with ZipFile(file) as archive:
                yield from _archive_passages(archive, unread)
        except TooLarge as error:
            raise InputError(f"{path}: too large, since {error}") from None
        except (*_DAMAGE, OSError):
            raise InputError(f"{path}: damaged, or not a DOCX file") from None


def _archive_passages(archive: ZipFile, unread: list[str]) -> Iterator[Passage]:
    body = _related(archive, "")["officeDocument"]
    if not posixpath.basename(body).startswith(("document", "main")):
        raise BadZipFile  # a spreadsheet or slides
    parts = _related(archive, body)
    numbering = Numbering(*(_tree(archive, parts.get(kind)) for kind in ("styles", "numbering")))

    def paragraphs() -> Iterator[Paragraph]:
        for name in filter(None, (body, parts.get("footnotes"), parts.get("endnotes"))):
            with _opened(archive, name, MAX_TEXT_PART) as part:
                yield from paragraphs_in(part, unread)

    return _blocks(paragraphs(), numbering)


def docx_documents(path: str) -> Iterator[Document]:
    unread: list[str] = []
    yield Document(path, _passages(path, unread))
    for reason in unread:
        yield skipped_part(path, reason)
