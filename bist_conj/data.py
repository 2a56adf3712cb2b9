"""The dependency treebank that a run trains and scores on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from repro.corpora.conll import ConllSentence, read_treebank
from repro.corpora.named import dependency_files
from repro.errors import InputError


def output_suffix(path: str | Path) -> str:
    return ".conllu" if Path(path).suffix.lower() == ".conllu" else ".conll"


@dataclass(frozen=True, eq=False)
class Treebank:
    name: str
    sentences: list[ConllSentence]
    suffix: str

    @cached_property
    def checksum(self) -> str:
        text = "\n".join("\t".join(row) for sentence in self.sentences for row in sentence.rows)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @classmethod
    def of_files(cls, name: str, paths: Sequence[Path], encoding: str = "utf-8") -> "Treebank":
        sentences = [sentence for path in paths for sentence in read_treebank(path, encoding)]
        if not sentences:
            raise InputError(f"{name}: holds no sentences")
        return cls(name, sentences, output_suffix(paths[0]))

    @classmethod
    def of_corpus(cls, corpus: str, split: str) -> "Treebank":
        return cls.of_files(f"{corpus} {split}", dependency_files(corpus, split))
