"""CoNLL-X and CoNLL-U. Whatever is not predicted passes through unchanged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from repro.errors import InputError
from repro.runtime.files import read_lines, replacing

FORM, UPOS, XPOS, HEAD, DEPREL, DEPS = 1, 3, 4, 6, 7, 8
BLANK = "_"
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")
_EMPTY_NODE = re.compile(r"\d+\.\d+\t")


@dataclass(frozen=True)
class ConllSentence:
    """`rows` are the words' columns. `others` are comments, multiword tokens and empty nodes,
    each with the number of words before it."""

    rows: list[list[str]]
    others: list[tuple[int, str]]
    source: str = ""
    line: int | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    @property
    def words(self) -> list[str]:
        return self.column(FORM)

    @property
    def tags(self) -> list[str]:
        """The fine-grained tags."""
        return self.column(XPOS)

    @property
    def heads(self) -> list[int]:
        """1-based, with 0 for the root. For sentences that passed `check_tree`."""
        return [int(head) for head in self.column(HEAD)]

    @property
    def labels(self) -> list[str]:
        return self.column(DEPREL)

    def place(self, word: int = 0) -> str:
        """The file and line of a 0-based word."""
        if self.line is None:
            return self.source
        return f"{self.source}:{self.line + word + sum(n <= word for n, _ in self.others)}"

    def with_columns(self, columns: dict[int, Sequence[str]]) -> "ConllSentence":
        rows = [list(row) for row in self.rows]
        for index, values in columns.items():
            for row, value in zip(rows, values, strict=True):
                row[index] = value
        return ConllSentence(rows, self.others, self.source, self.line)

    def with_tree(self, heads: Sequence[int], labels: Sequence[str]) -> "ConllSentence":
        """Drops the enhanced graph, DEPS and the empty nodes, which rested on the old tree."""
        columns = {HEAD: list(map(str, heads)), DEPREL: labels, DEPS: [BLANK] * len(self)}
        others = [(before, line) for before, line in self.others if not _EMPTY_NODE.match(line)]
        return replace(self.with_columns(columns), others=others)

    def __str__(self) -> str:
        lines = ["\t".join(row) for row in self.rows]
        for before, line in reversed(self.others):
            lines.insert(before, line)
        return "\n".join(lines) + "\n\n"


def parse_conll(lines: Iterable[str], source: str) -> Iterator[ConllSentence]:
    """Sentences, lazily. A block of comments alone is a sentence of no words."""
    rows: list[list[str]] = []
    others: list[tuple[int, str]] = []
    first = 1
    for number, raw in enumerate(lines, 1):
        raw = raw.removeprefix("\ufeff")  # a string may still have its file's mark
        line = raw.strip()
        if not line:
            if rows or others:
                yield ConllSentence(rows, others, source, first)
            rows, others, first = [], [], number + 1
            continue
        if line.startswith("#"):
            others.append((len(rows), raw.rstrip("\r\n")))
            continue
        row = line.split("\t") if "\t" in line else line.split()
        if len(row) != 10:
            hint = "" if rows or row[0] == "1" else "; to predict on raw text, pass --input text"
            raise InputError(
                f"{source}:{number}: expected 10 tab-separated columns, not {len(row)}{hint}"
            )
        if row[0] == str(len(rows) + 1):
            rows.append([cell or BLANK for cell in row] if "" in row else row)
        elif _NOT_A_WORD.fullmatch(row[0]):
            others.append((len(rows), "\t".join(row)))
        else:
            hint = "; is the blank line between sentences missing?" if row[0] == "1" else ""
            raise InputError(f"{source}:{number}: expected word number {len(rows) + 1}{hint}")
    if rows or others:
        yield ConllSentence(rows, others, source, first)


def read_conll(path: str | Path, encoding: str = "utf-8") -> Iterator[ConllSentence]:
    return parse_conll(read_lines(path, encoding), str(path))


def check_tree(sentence: ConllSentence) -> ConllSentence:
    """Refuses a sentence whose heads are missing, out of range or cyclic."""
    for word, head in enumerate(sentence.column(HEAD)):
        if not (head.isdecimal() and len(head) < 10 and int(head) <= len(sentence)):
            raise InputError(
                f"{sentence.place(word)}: the head must be a number from 0 to {len(sentence)}, "
                f"not {head[:20]}"
            )
    heads = [0, *sentence.heads]
    rooted = {0}
    for word in range(1, len(heads)):
        path = set()
        while word not in rooted:
            if word in path:
                raise InputError(f"{sentence.place(word - 1)}: the heads form a cycle")
            path.add(word)
            word = heads[word]
        rooted |= path
    return sentence


def read_treebank(path: str | Path, encoding: str = "utf-8") -> list[ConllSentence]:
    """A file of gold trees."""
    return [check_tree(sentence) for sentence in read_conll(path, encoding) if sentence.rows]


def write_conll(path: Path, sentences: Iterable[ConllSentence]) -> None:
    """Atomically, so `path` may be the file that the sentences are being read from."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        file.writelines(map(str, sentences))
