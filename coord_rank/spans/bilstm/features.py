"""What the BiLSTM knows of a word apart from its context, and the lists it looks words up in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from coord_rank.lists.joiners import PAPER_JOINERS, SEPARATORS
from repro.neural.vectors import Vectors
from repro.neural.vocabulary import Vocabulary
from repro.storage.model_file import State

START, END = "<s>", "</s>"


@lru_cache(50_000)
def shape(word: str) -> str:
    """`McDonald's` is `XxXxx'x`."""
    classes = (
        "X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word
    )
    return re.sub(r"(.)\1+", r"\1\1", "".join(classes))[:8]


def word_key(word: str) -> str:
    """A compound stands as its last part, so that `IL-2-induced` is `-induced`."""
    normalized = re.sub(r"\d+", "0", word.lower())
    _, hyphen, last = normalized.rpartition("-")
    return hyphen + last if len(last) > 2 else normalized


def affixes(word: str) -> list[str]:
    """Two prefixes, three suffixes and the shape, each marked as what it is."""
    lower = word.lower()
    prefixes = [f"<{lower[:2]}", f"<{lower[:4]}"]
    suffixes = [f"{lower[-1:]}>", f"{lower[-2:]}>>", f"{lower[-4:]}>>>"]
    return [*prefixes, *suffixes, f"={shape(word)}"]


def likenesses(word: str) -> tuple[str, str, str]:
    """The ways in which two words can be the same: form, suffix and shape."""
    return word.lower(), word.lower()[-2:], shape(word)


def tally(word: str) -> tuple[int, int, int]:
    """What a word adds to the counts of open parentheses, of separators and of coordinators."""
    depth = (word in ("(", "[")) - (word in (")", "]"))
    return depth, word in SEPARATORS, word.lower() in PAPER_JOINERS


@dataclass(frozen=True)
class WordLists:
    """The words and affixes that have embeddings, and the fixed pretrained vectors."""

    word_counts: list[tuple[str, int]]
    affixes: list[str]
    vectors: Vectors

    @classmethod
    def count(cls, sentences: Sequence[Sequence[str]], vectors: Vectors | None) -> "WordLists":
        words = [word for sentence in sentences for word in (START, *sentence, END)]
        counts = sorted(item for item in Counter(map(word_key, words)).items() if item[1] > 1)
        common_affixes = Vocabulary.count(map(affixes, words), 4).items
        return cls(counts, common_affixes, vectors or Vectors([], np.zeros((0, 0))))

    def state(self) -> State:
        return vars(self) | {"vectors": vars(self.vectors)}

    @classmethod
    def restore(cls, state: State) -> "WordLists":
        return cls(state["word_counts"], state["affixes"], Vectors(**state["vectors"]))
