"""Words to word pieces, and a batch of queries to the network's input arrays."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from coord_rank.spans.scores import Query

CASES = 3  # lower case, capitalized, and with more capitals: an uncased encoder is told which
_MAX_PIECES = 12  # of one word
_SIZE_STEP = 4
_MAX_CHARACTERS = 100  # of one word
_NO_SPACE_BEFORE = {*".,;:!?%)]}", "'s", "'m", "'d", "'re", "'ve", "'ll"}
_NO_SPACE_AFTER = set("([{$")


class Inputs(NamedTuple):
    """B sentences of at most P pieces and N words, which have S sites in all."""

    pieces: np.ndarray  # (B, P)
    cases: np.ndarray  # (B, P)
    present: np.ndarray  # (B, P), 0 for padding
    pooling: np.ndarray  # (B, N + 2, P): each word's mean, between a start and an end mark
    sites: np.ndarray  # (S, 6): sentence, its length, start, end, left end, right start


def site_rows(queries: Sequence[Query]) -> np.ndarray:
    """The `sites` of `Inputs`."""
    rows = [
        (n, len(query.words), site.start, site.end, site.left_end, site.right_start)
        for n, query in enumerate(queries)
        for site in query.sites
    ]
    return np.array(rows, np.int64).reshape(-1, 6)


def _case(word: str) -> int:
    return 2 if word[1:] != word[1:].lower() else int(word[:1].isupper())


def _most_per_word(sizes: Sequence[int], room: int) -> int:
    """The most pieces that a word may keep, if the sentence is to fit."""
    most = _MAX_PIECES
    while most > 1 and sum(min(size, most) for size in sizes) > room:
        most -= 1
    return most


class WordPieces:
    """`definition` is a tokenizer as JSON. Its encoder takes at most `positions` pieces."""

    def __init__(self, definition: str, positions: int) -> None:
        self.definition, self.positions = definition, positions
        try:
            self.tokenizer = Tokenizer.from_str(definition)
        except Exception as error:  # the library raises nothing more particular
            raise ValueError(f"not a tokenizer: {error}") from None
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        probe = self.tokenizer.encode("a")
        own = [at for at, word in enumerate(probe.word_ids) if word is not None]
        self.opening, self.closing = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        self.stand_in = probe.ids[own[0]]
        self.room = positions - len(self.opening) - len(self.closing)
        self._encode = lru_cache(50_000)(self._encode_anew)

    def _encode_anew(self, text: str) -> list[int]:
        """Never empty, though a tokenizer may drop all of a word's characters."""
        encodable = text.encode(errors="replace").decode()
        return self.tokenizer.encode(encodable, add_special_tokens=False).ids or [self.stand_in]

    def of_words(self, words: Sequence[str]) -> list[list[int]]:
        """Each word's pieces, spaced as in typed text. If there are too many, the longest words
        lose their middles."""
        found = []
        for previous, word in zip(["(", *words], words):
            space = "" if word in _NO_SPACE_BEFORE or previous in _NO_SPACE_AFTER else " "
            found.append(self._encode(space + word[:_MAX_CHARACTERS]))
        most = _most_per_word(list(map(len, found)), self.room)
        return [ids if len(ids) <= most else ids[: most - 1] + ids[-1:] for ids in found]

    def size(self, words: Sequence[str]) -> int:
        """A sentence's pieces with its padding. PyTorch compiles its fast kernels anew for each
        shape of batch, so sizes are kept few."""
        count = sum(map(len, self.of_words(words))) + self.positions - self.room
        return min(math.ceil(count / _SIZE_STEP) * _SIZE_STEP, self.positions)

    def batches(self, sentences: Sequence[Sequence[str]], budget: int) -> list[list[int]]:
        """The sentences' numbers, longest first, in batches of up to `budget` padded pieces."""
        sizes = list(map(self.size, sentences))
        waiting = sorted(range(len(sizes)), key=lambda n: -sizes[n])
        batches, first = [], 0
        while first < len(waiting):
            batches.append(waiting[first : first + max(budget // sizes[waiting[first]], 1)])
            first += len(batches[-1])
        return batches

    def inputs(self, queries: Sequence[Query], width: int = 0) -> Inputs:
        """Padded to the longest sentence, or to `width` pieces."""
        split = [self.of_words(query.words) for query in queries]
        rows = [
            [*self.opening, *(p for ids in words for p in ids), *self.closing] for words in split
        ]
        shape = len(rows), max(width, *map(len, rows))
        pieces, cases, present = (np.zeros(shape, np.int64) for _ in range(3))
        pooling = np.zeros((shape[0], max(map(len, split)) + 2, shape[1]), np.float32)
        for n, (query, words, row) in enumerate(zip(queries, split, rows)):
            sizes = np.array(list(map(len, words)))
            owners = np.repeat(np.arange(len(words)), sizes)
            places = len(self.opening) + np.arange(len(owners))
            pieces[n, : len(row)], present[n, : len(row)] = row, 1
            cases[n, places] = np.array(list(map(_case, query.words)))[owners]
            pooling[n, owners + 1, places] = 1 / sizes[owners]
            pooling[n, 0, 0] = pooling[n, len(words) + 1, len(row) - 1] = 1
        return Inputs(pieces, cases, present, pooling, site_rows(queries))
