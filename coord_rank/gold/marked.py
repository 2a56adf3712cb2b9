"""The project's own labelled sentences, which teach rare kinds of list in contrasting pairs.

`contrasts/README.md` has their notation: `We saw no [E- {mice} *or* {rats}].`
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from coord_rank.gold.labelled import LabelledSentence, labelled_sentence
from coord_rank.lists.joiners import JOINERS, coordinators
from coord_rank.lists.meanings import READINGS

_READING_OF = dict(zip("ERTAXND", READINGS, strict=True))
_MARK = re.compile(r"(\[[ERTAXND]-? |[\]{}]|\*[^*]+\*)")


def record_of(line: str) -> dict[str, Any]:
    """A marked sentence as a labelled record."""
    text, entries = "", []
    open_lists: list[tuple[str, list[dict[str, int]], list[dict[str, int]]]] = []
    for part in filter(None, _MARK.split(line)):
        if part[0] == "[":
            open_lists.append((part, [], []))
        elif part == "{":
            open_lists[-1][1].append({"start_char": len(text)})
        elif part == "}":
            open_lists[-1][1][-1]["end_char"] = len(text)
        elif part[0] == "*":
            open_lists[-1][2].append({"start_char": len(text), "end_char": len(text + part[1:-1])})
            text += part[1:-1]
        elif part == "]":
            mark, conjuncts, joiners = open_lists.pop()
            labels = {"reading": _READING_OF[mark[1]], "denied": "-" in mark}
            entries += [{"coordinator": at, "conjuncts": conjuncts} | labels for at in joiners]
        else:
            text += part
    return {"text": text, "coordinations": entries}


def marked_sentence(line: str) -> LabelledSentence:
    """Every list is marked, so any other joiner joins nothing."""
    sentence = labelled_sentence(record_of(line))
    assert sentence is not None
    joining = {found.coordination.coordinator for found in sentence.lists}
    possible = {found.start for found in coordinators(sentence.words, JOINERS)}
    return replace(sentence, idle=frozenset(possible - joining))


def contrast_lines(corpus: str) -> list[str]:
    files = sorted((Path(__file__).parent / corpus).glob("*.txt"))
    return [line for path in files for line in path.read_text(encoding="utf-8").splitlines()]
