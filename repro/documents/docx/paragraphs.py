"""The paragraphs of one XML part, as they stand once its tracked changes are accepted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse

from repro.documents.docx.numbering import attribute, local_name
from repro.documents.superscripts import superscript

MAX_PARAGRAPH = 1_000_000  # characters
_MAX_DEPTH = 500

# Deleted text, former properties, a second copy of a drawing, and a guide to pronunciation.
_UNREAD = frozenset({"del", "moveFrom", "pPrChange", "rPrChange", "Fallback", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")


class TooLarge(Exception):
    """The message says what is."""


@dataclass
class Paragraph:
    """`properties` has the values of `pStyle`, `numId` and `ilvl` that it sets itself."""

    in_cell: bool = False
    text: str = ""
    properties: dict[str, str] = field(default_factory=dict)
    is_mark_deleted: bool = False
    is_run_hidden: bool = False
    is_run_raised: bool = False

    def add(self, text: str) -> None:
        if len(self.text) + len(text) > MAX_PARAGRAPH:
            raise TooLarge(f"a paragraph has over {MAX_PARAGRAPH:,} characters")
        if not self.is_run_hidden:
            self.text += superscript(text, self.text) if self.is_run_raised else text

    def take(self, element: Element, path: list[str]) -> None:
        """`path` names the element's ancestors, and then itself."""
        *_, grandparent, parent, name = path
        if name == "t":
            self.add(element.text or "")
        elif name in _CHARACTERS and parent == "r":
            self.add(_CHARACTERS[name])
        elif name == "r":
            self.is_run_hidden = self.is_run_raised = False
        elif name == "vanish" and grandparent == "r":
            self.is_run_hidden = attribute(element) not in _OFF
        elif name == "vertAlign" and grandparent == "r":
            self.is_run_raised = attribute(element) == "superscript"
        elif name in ("del", "moveFrom") and grandparent == "pPr":
            self.is_mark_deleted = True
        elif name in ("pStyle", "numId", "ilvl"):
            self.properties[name] = attribute(element)


def _events(part: IO[bytes]) -> Iterator[tuple[str, Element, list[str]]]:
    """Each start and end outside what is not read, with its path. No tree is kept."""
    elements: list[Element] = []
    path, unread = ["", ""], 0
    for event, element in iterparse(part, ("start", "end"), forbid_dtd=True):
        if event == "start":
            elements.append(element)
            path.append(local_name(element.tag))
            if len(path) > _MAX_DEPTH:
                raise TooLarge(f"its XML nests over {_MAX_DEPTH} deep")
            if not unread:
                yield event, element, path
            unread += path[-1] in _UNREAD
        else:
            unread -= path[-1] in _UNREAD
            if not unread:
                yield event, element, path
            path.pop()
            elements.pop()
            if elements:
                elements[-1].remove(element)


def paragraphs_in(part: IO[bytes], unread: list[str]) -> Iterator[Paragraph]:
    """A text box's come before the paragraph that holds it. `unread` gains what was left out."""
    begun: list[Paragraph] = []
    carried = ""  # from a paragraph whose end was deleted
    for event, element, path in _events(part):
        if path[-1] == "p" and event == "start":
            begun.append(Paragraph("tc" in path, carried))
            carried = ""
        elif path[-1] == "p":
            paragraph = begun.pop()
            if paragraph.is_mark_deleted:
                carried = paragraph.text
            else:
                yield paragraph
        elif event == "end" and path[-1] == "altChunk" and not unread:
            unread.append("a part in another format; save the file again in Word")
        elif event == "end" and begun:
            begun[-1].take(element, path)
    if carried:
        yield Paragraph(text=carried)
