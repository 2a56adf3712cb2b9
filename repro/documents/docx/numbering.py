"""The labels of Word's lists, which a file does not hold: Word counts them as it draws them."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from repro.documents.numerals import numeral

BULLET = "•"
_LEVELS = 9
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def local_name(name: str) -> str:
    """Without its namespace, which differs between the two editions of the format."""
    return name.rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str:
    pairs = element.items() if element is not None else ()
    return next((value for key, value in pairs if local_name(key) == name), "")


def _value(element: Element, path: str) -> str:
    return attribute(element.find("/".join(f"{{*}}{step}" for step in path.split("/"))))


def _by(name: str, parent: Element, tag: str) -> dict[str, Element]:
    return {attribute(child, name): child for child in parent.findall(f"{{*}}{tag}")}


class Label(NamedTuple):
    text: str
    depth: int


class Numbering:
    """Made from the `styles` and `numbering` parts. Ask it about each paragraph once, in order."""

    def __init__(self, styles: Element, numbering: Element) -> None:
        self.styles = _by("styleId", styles, "style")
        self.definitions = _by("abstractNumId", numbering, "abstractNum")
        self.lists = _by("numId", numbering, "num")
        self.counts: dict[str, dict[int, int]] = {}  # by definition, then by depth
        self.begun: set[tuple[str, int]] = set()

    def _lineage(self, style: str) -> Iterator[Element]:
        seen = set()
        while style in self.styles and style not in seen:
            seen.add(style)
            yield self.styles[style]
            style = _value(self.styles[style], "basedOn")

    def _inherited(self, style: str, path: str) -> str:
        return next(filter(None, (_value(one, path) for one in self._lineage(style))), "")

    def is_heading(self, style: str) -> bool:
        name = self._inherited(style, "name").lower()
        return name.startswith("heading") or name in ("title", "subtitle", "caption")

    def _definition(self, list_id: str) -> str:
        """A list's definition may only point to a style, whose list has the real one."""
        name = _value(self.lists[list_id], "abstractNumId")
        if name in self.definitions and (link := _value(self.definitions[name], "numStyleLink")):
            linked = self.lists.get(self._inherited(link, "pPr/numPr/numId"))
            return name if linked is None else _value(linked, "abstractNumId")
        return name

    def label(self, style: str, list_id: str, level: str) -> Label | None:
        """From a paragraph's own properties, each of which may be empty."""
        list_id = list_id or self._inherited(style, "pPr/numPr/numId")
        if list_id not in self.lists or (name := self._definition(list_id)) not in self.definitions:
            return None
        overrides = _by("ilvl", self.lists[list_id], "lvlOverride")
        levels = _by("ilvl", self.definitions[name], "lvl")
        for override in overrides.values():
            levels |= _by("ilvl", override, "lvl")
        of_style = (key for key, one in levels.items() if style and _value(one, "pStyle") == style)
        level = level or next(of_style, "") or self._inherited(style, "pPr/numPr/ilvl") or "0"
        if level not in levels or not 0 <= (depth := int(level)) < _LEVELS:
            return None
        counts = self.counts.setdefault(name, {})
        restart = _value(overrides[level], "startOverride") if level in overrides else ""
        if restart and (list_id, depth) not in self.begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[level])
        self.begun.add((list_id, depth))
        for deeper in range(depth + 1, _LEVELS):
            counts.pop(deeper, None)
        text = _written(levels[level], levels, counts)
        return Label(text, depth) if text else None


def _start(level: Element) -> int:
    return int(_value(level, "start") or 0)


def _written(level: Element, levels: dict[str, Element], counts: dict[int, int]) -> str:
    """A level's pattern, such as `%1.%2` or `(%3)`, with the numbers filled in."""

    def number(field: re.Match[str]) -> str:
        depth = int(field[1]) - 1
        named = levels.get(str(depth), level)
        is_legal = level.find("{*}isLgl") is not None
        style = "1" if is_legal else _STYLES.get(_value(named, "numFmt"), "1")
        return numeral(counts.get(depth, _start(named)), style)

    pattern = _value(level, "lvlText")[:100].strip()
    if _value(level, "numFmt") == "bullet":
        return pattern and BULLET
    return re.sub(r"%([1-9])", number, pattern)
