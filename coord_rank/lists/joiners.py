"""Which words can join conjuncts. Each model stores its own list of these kinds."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from coord_rank.lists.coordination import SENTENCES

# A kind is spelled as its words, in lower case. A model sees `and/or` as `or`.
PAPER_JOINERS = ("and", "or", "but", "nor")
SEPARATORS = (",", ";")  # the last one of a list is its coordinator, if no word is
OTHER_JOINERS = ("as well as", "rather than", "&", "plus", "yet", *SEPARATORS)
JOINERS = (*PAPER_JOINERS, *OTHER_JOINERS)
_BY_FIRST_WORD = {kind.split()[0]: kind for kind in JOINERS}


class Coordinator(NamedTuple):
    """Tokens `start:end`, which may join something."""

    start: int
    end: int
    kind: str


def coordinators(words: Sequence[str], kinds: Collection[str]) -> list[Coordinator]:
    """Every place where the words spell one of `kinds`."""
    found = []
    for start, word in enumerate(words):
        kind = _BY_FIRST_WORD.get(word.lower())
        if kind and kind in kinds:
            end = start + len(kind.split())
            if " ".join(words[start:end]).lower() == kind:
                found.append(Coordinator(start, end, kind))
    return found


def coordinator_positions(words: Sequence[str]) -> list[int]:
    """Where the papers' four words stand."""
    return [index for index, word in enumerate(words) if word.lower() in PAPER_JOINERS]


def can_close(kind: str, conjuncts: int, phrase_type: str) -> bool:
    """With no joining word, commas make a list of three or more, and semicolons join clauses."""
    if kind == ",":
        return conjuncts > 2
    return kind != ";" or phrase_type in SENTENCES


def kind_of(coordinator: int, words: Sequence[str]) -> str:
    """The kind of the joiner that starts at this word."""
    return _BY_FIRST_WORD[words[coordinator].lower()]
