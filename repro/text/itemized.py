"""Itemized lists, which read as one sentence once their colon and labels are left out.

    The tenant must:
    (a) pay the rent;              The tenant must pay the rent; heat the
    (b) heat the house; and        house; and mow the lawn.
    (c) mow the lawn.

A list is a run of labels in order, with a coordinator before the last. Bullets with no coordinator
between them are no such list.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from repro.documents.lines import MAX_SENTENCE, Breaks
from repro.documents.passage import Edit, Passage, concatenated
from repro.documents.plain import BULLETS
from repro.text.tokens import Range, tokenize

MAX_TOKENS = 2000  # the default model would skip a longer list, so its items stay apart

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()
_NAME = r"(?:[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}|\d{1,2})"
_IN_LINE = rf"\(?{_NAME}\)"
_AT_MARGIN = rf"[{BULLETS}+–]|\d{{1,2}}(?:\.\d{{1,2}}){{1,3}}\.?|{_NAME}\."
LABEL = rf"{_IN_LINE}|{_AT_MARGIN}"
COORDINATOR = r"(?i:(?:and/or|and|or|nor|but)(?:,? (?:then|also|else|finally))?|as well as)"
_LABEL = re.compile(
    rf"(?:(?<![^\r\n])(?P<indent>[ \t]*)(?P<margin>{_AT_MARGIN})|(?<![^\s:;—]){_IN_LINE})\s+(?=\S)"
)
_ANY_LABEL = re.compile(rf"\)(?<=\w\))(?<!\w{{6}}\))\s|[\r\n][ \t]*(?:{_AT_MARGIN})\s")
_ITEM_START = re.compile(
    rf"\s*(?:{COORDINATOR}\s+)?(?:{_IN_LINE}|{_AT_MARGIN})\s|\s*{COORDINATOR}\s*$"
)
_SEPARATOR = re.compile(rf"(?P<mark>[;,]?)\s*(?P<coordinator>(?<!\S){COORDINATOR}[,:]?|)$")
_COLON = re.compile(r"\s?(?::\s?[-–—]?|[–—]|--|(?<=\s)-)$")
_REFERENCE = re.compile(
    r"(?i)(?:\b(?:sub-?)?(?:article|clause|eq|equation|example|fig|figure|item|panel|paragraph|part"
    r"|point|rule|schedule|section|step|table)s?\.?(?:\s+\d[\w.]*)?|\d)$"
)
# The colon stays after words that the items do not continue: *as follows*, *two steps*, *Uses*.
_ANNOUNCES = re.compile(
    r"(?i)\b(?:follow(?:s|ing)|below|(?:these|two|three|four|five|six|several)(?=\s+\w))"
    r"(?:\s+[\w-]+){0,3}$|(?:^|[.!?]\s)\s*\w+$"
)
_FILLER = re.compile(rf"[\s,;]*(?:(?:{COORDINATOR}|to|through|above|below)\b[\s,;]*)*")


class Itemized(NamedTuple):
    """A passage, and the items of each of its lists whose ends are plain, in its text."""

    passage: Passage
    lists: Sequence[Sequence[Range]] = ()


@dataclass(frozen=True)
class _Label:
    """It and the white space around it are `start:end`. The item before it ends at `item_end`."""

    name: str
    start: int
    end: int
    item_end: int
    indent: int
    on_new_line: bool
    mark: str
    coordinator: str

    def follows(self, other: "_Label") -> bool:
        if not (self.mark or self.coordinator or self.on_new_line):
            return False
        repeats = self.name == other.name and (len(self.name) == 1 or self.name == "1.")
        return (repeats and self.indent == other.indent) or self.name in successors(other.name)


def successors(label: str) -> list[str]:
    """`(b)` after `(a)`; `(j)` or `(ii)` after `(i)`; `2.4` after `2.3`."""
    match = re.fullmatch(r"(.*?)(\d+|[a-zA-Z]+)(\W?)", label)
    if not match:
        return []
    before, name, after = match.groups()
    names = [str(int(name) + 1)] if name.isdigit() else [chr(ord(name[0]) + 1)] * (len(name) == 1)
    if name.lower() in _ROMAN[:-1]:
        numeral = _ROMAN[_ROMAN.index(name.lower()) + 1]
        names.append(numeral.upper() if name.isupper() else numeral)
    return [before + name + after for name in names]


def is_first(label: str) -> bool:
    """Whether a list can start with this label, as it can with any bullet."""
    return len(label) == 1 or label.strip("().").lower() in ("a", "i", "1")


def _labels(text: str) -> Iterator[_Label]:
    previous_end = 0
    for match in _LABEL.finditer(text):
        before = text[previous_end : match.start()].rstrip()
        start = previous_end + len(before)
        separator = _SEPARATOR.search(before, max(0, len(before) - 30))
        assert separator
        yield _Label(
            name=match[0].strip(),
            start=start,
            end=match.end(),
            item_end=previous_end + separator.start(),
            indent=len(match["indent"] or ""),
            on_new_line=not start or bool({"\r", "\n"} & set(text[start : match.start()])),
            mark=separator["mark"],
            coordinator=separator["coordinator"],
        )
        previous_end = match.end()


def _may_open(label: _Label, text: str) -> bool:
    """Not the `(a)` of *paragraph (a)*, nor a later label in the middle of a line."""
    opens = label.name.strip("().").lower() in ("a", "i", "x", "1")
    refers = _REFERENCE.search(text, max(0, label.start - 30), label.start)
    return (opens or label.on_new_line) and not refers


class _Run(NamedTuple):
    """Labels in order. Their last item ends by `limit`."""

    labels: list[_Label]
    limit: int

    @property
    def start(self) -> int:
        return self.labels[0].start


def _runs(text: str, breaks: Breaks) -> Iterator[_Run]:
    """Outer before inner. A run stops at the end of its sentence, or of the item around it."""
    labels = list(_labels(text))
    taken: set[int] = set()
    for first, label in enumerate(labels):
        if first in taken or not _may_open(label, text):
            continue
        run, limit = [label], len(text)
        for index in range(first + 1, len(labels)):
            later = labels[index]
            item = text[run[-1].end : later.item_end]
            if index in taken or len(item) > 10 * MAX_TOKENS:
                limit = later.item_end
                break
            if later.follows(run[-1]):
                is_closed = run[1:] and run[-1].coordinator and not later.mark + later.coordinator
                is_sentence = breaks(item) or (item.endswith((".", "!", "?")) and not later.mark)
                if is_closed or is_sentence or _FILLER.fullmatch(item):
                    limit = later.item_end
                    break
                run.append(later)
                taken.add(index)
        if run[1:]:
            yield _Run(run, limit)


def labels_in(sentence: str) -> list[tuple[str, Range]]:
    """The labels that a sentence still has, each with the white space around it: those that open
    a line, and those that stand in order after a colon."""
    if not _ANY_LABEL.search("\n" + sentence):
        return []
    runs = (run for run in _runs(sentence, lambda _: []) if sentence[: run.start].endswith(":"))
    in_order = {label for run in runs for label in run.labels}
    found = (x for x in _labels(sentence) if x.on_new_line or x in in_order)
    return [(label.name, (label.start, label.end)) for label in found]


def _lists(text: str, breaks: Breaks) -> list[_Run]:
    """The runs that have a coordinator, and those inside their items."""
    found: list[_Run] = []
    if _ANY_LABEL.search(text):
        for run in _runs(text, breaks):
            is_inner = any(
                outer.start < run.start < _end(outer, text, breaks) for outer in found[-5:]
            )
            if is_inner or any(label.coordinator for label in run.labels[1:]):
                found.append(run)
    return found


def _end(run: _Run, text: str, breaks: Breaks) -> int:
    """Where the last item ends: with its sentence or, unless a list is inside it, its paragraph."""
    start = run.labels[-1].end
    item = text[start : min(run.limit, start + 10 * MAX_TOKENS)]
    paragraph_ends = (m for m in re.finditer(r"\n\s*\n|\r\s*\r", item))
    ends = [m.start() for m in paragraph_ends if not _ITEM_START.match(item, m.end())]
    return start + len(item[: min([len(item), *ends, *breaks(item)])].rstrip())


def _edits(run: _Run, text: str) -> Iterator[Edit]:
    first, *others = run.labels
    colon = _COLON.search(text, max(0, first.start - 4), first.start)
    start = first.start
    if colon and not _ANNOUNCES.search(text, max(0, colon.start() - 80), colon.start()):
        start = colon.start()
    yield Edit(start, first.end, " " if start else "")
    for label in others:
        if label.mark or label.coordinator:
            if "\n" in (gap := text[label.item_end + len(label.mark) : label.start]):
                at = label.item_end + len(label.mark)
                yield Edit(at, at + len(gap) - len(gap.lstrip()), " ")
            yield Edit(label.start, label.end, " ")
        else:
            yield Edit(label.start, label.end, ", ")


def _is_plain(run: _Run, text: str) -> bool:
    """Whether the layout shows where the last item ends, which it does not in
    *if (a) it rains or (b) it snows, we stay*."""
    first = run.labels[0]
    has_colon = _COLON.search(text, max(0, first.start - 4), first.start)
    return bool(
        run.labels[-1].coordinator and (has_colon or all(x.on_new_line for x in run.labels))
    )


def itemize(passage: Passage, breaks: Breaks) -> Itemized:
    """The passage without the labels of its lists."""
    text = passage.text
    runs = _lists(text, breaks)
    if not runs:
        return Itemized(passage)
    edited = passage.edited(edit for run in runs for edit in _edits(run, text))
    lists = []
    for run in runs:
        if _is_plain(run, text):
            items = [(label.end, following.item_end) for label, following in pairwise(run.labels)]
            items.append((run.labels[-1].end, _end(run, text, breaks)))
            lists.append([edited.from_source(*passage.to_source(*item)) for item in items])
    return Itemized(edited, lists)


def _goes_on(before: Passage, block: Passage) -> bool:
    """Whether a block may be the next item of a list, or the rest of the sentence after one."""
    if before.end != block.offset or before.omitted or block.omitted:
        return False
    is_rest = before.text.rstrip().endswith((",", ";")) and block.text.lstrip()[:1].islower()
    return is_rest or bool(_ITEM_START.match(block.text))


def _introduces(lead: str, item: str) -> bool:
    """Whether text that stands before a list's first item is the start of its sentence."""
    lead = lead.strip()
    if not lead or lead.startswith("#") or lead[-1] in ".!?":
        return False
    return lead[-1] in ":,-–—" or (lead.split()[-1].islower() and item[:1].islower())


def _merged(blocks: Sequence[Passage], breaks: Breaks) -> Iterator[Passage]:
    """Blocks that one list runs through become one."""
    text = "".join(block.text for block in blocks)
    starts = [0, *accumulate(len(block.text) for block in blocks[:-1])]
    joins_previous: set[int] = set()
    for run in _lists(text, breaks):
        first = bisect_right(starts, run.labels[0].end) - 1
        last = bisect_right(starts, _end(run, text, breaks) - 1) - 1
        opens_block = run.start <= starts[first]
        if first and opens_block and _introduces(blocks[first - 1].text, text[run.labels[0].end]):
            first -= 1
        if last + 1 < len(blocks) and not _ITEM_START.match(blocks[last + 1].text):
            last += 1
        stop = starts[last] + len(blocks[last].text)
        opening = max([0, *breaks(text[starts[first] : run.start])]) + starts[first]
        if len(tokenize(text[opening:stop], True)) - 3 * len(run.labels) <= MAX_TOKENS:
            joins_previous.update(range(first + 1, last + 1))
    cuts = [index for index in range(len(blocks) + 1) if index not in joins_previous]
    for start, end in pairwise(cuts):
        yield concatenated(blocks[start:end])


def joined(blocks: Iterable[Passage], breaks: Breaks) -> Iterator[Passage]:
    """The blocks, with each itemized list and the words that introduce it made one."""
    held: list[Passage] = []
    for block in blocks:
        if held and not (_goes_on(held[-1], block) and block.end - held[0].offset < MAX_SENTENCE):
            yield from _merged(held, breaks) if held[1:] else held
            held = []
        held.append(block)
    yield from _merged(held, breaks) if held[1:] else held
