"""One block of a document with markup, built from what a reader of the page would see.

A block's text opens with a gap, which holds a list item's label, indented by its depth. Markdown,
HTML and Word lists all reach `repro.text.itemized` in this way:

    source   </li><li>heat the <b>house</b>
    text     \\n\\n2. heat the house
"""

import re

from repro.documents.passage import Edit, Markup, Passage
from repro.documents.superscripts import superscript

GAP = "\n\n"

_LETTERED = re.compile(r"\(?\w{1,4}\)\s")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*\s+$""")


def item_label(marker: str, depth: int) -> str:
    return f"{' ' * depth}{marker} "


def gap_length(passage: Passage) -> int:
    """The characters at the start of a block's text that stand for the gap and the label."""
    shown = passage.edits[0].shown if passage.edits and passage.edits[0].start == 0 else ""
    return len(shown) if shown.startswith(GAP) else 0


def _stand_in(code: str, opens_sentence: bool) -> str:
    """A plain noun, which agrees with the *a* or *an* that the writer put before the code."""
    noun = "item" if re.match(r"\W*[aeiouAEIOU]", code) else "module"
    return noun.title() if opens_sentence else noun


class Prose:
    """What is `shown`, in order. All else is hidden."""

    def __init__(self) -> None:
        self.shown: list[Edit] = []
        self.markup: list[Markup] = []
        self.tail = ""  # the last characters shown

    def show(self, edit: Edit) -> None:
        if edit.start < edit.end:
            self.shown.append(edit)
            self.tail = (self.tail + edit.shown)[-10:]

    def show_word(self, start: int, code: str) -> None:
        """Code and its like read as one noun, and are written out as typed."""
        opens_sentence = not self.tail.strip() or bool(_SENTENCE_END.search(self.tail))
        self.show(Edit(start, start + len(code), _stand_in(code, opens_sentence), kept=True))

    def show_raised(self, start: int, end: int) -> None:
        """Makes a superscript of what has been shown since `start`."""
        first = len(self.shown)
        while first and self.shown[first - 1].start >= start:
            first -= 1
        typed = "".join(edit.shown for edit in self.shown[first:])
        raised = superscript(typed, self.shown[first - 1].shown if first else "")
        if raised != typed:
            self.shown[first:] = [Edit(start, end, raised)]

    def passage(self, source: str, start: int, label: str, offset: int = 0) -> Passage:
        """`source` is the characters from `start` on, and those before the prose are the gap.
        `offset` is that of the text which the edits index."""
        if _LETTERED.match(self.shown[0].shown):
            label = label[: len(label) - len(label.lstrip())]
        first = min([self.shown[0].start, *(markup.start for markup in self.markup[:1])])
        edits = [Edit(0, first - start, GAP + label)] * (start < first)
        position = first - start
        for edit in (edit.moved(-start) for edit in self.shown):
            if position < edit.start:
                edits.append(Edit(position, edit.start))
            if edit.shown != source[edit.start : edit.end]:
                edits.append(edit)
            position = edit.end
        if position < len(source):
            edits.append(Edit(position, len(source)))
        return Passage(source, offset + start, edits, [m.moved(-start) for m in self.markup])
