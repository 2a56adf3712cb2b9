"""Corpora that spell out what a coordination stands for: BC5CDR and NatResNLI."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from repro.corpora.download import Source
from repro.runtime.files import read_lines
from repro.storage.settings import fingerprint

_RAW = "https://raw.githubusercontent.com"
_URLS = {
    "bc5cdr": f"{_RAW}/openbiocorpora/biocreative-v-cdr/60760fa529e6c8d73969ab14909b31a2d78825dd/",
    "natresnli": f"{_RAW}/ruixiangcui/WikiResNLI_NatResNLI/"
    "b5639d4a5bb1078ca78ed9d935b3624aacfc1ff2/",
}
# Its training set is our dev, and its development set our test.
_BC5CDR = {
    "dev": "original-data/train/CDR_TrainingSet.PubTator.PubTator.txt",
    "test": "original-data/devel/CDR_DevelopmentSet.PubTator.txt",
}


class Mention(NamedTuple):
    """Characters `start:end` of a title or an abstract, and the mentions that they stand for."""

    passage: str
    start: int
    end: int
    parts: list[str]

    @property
    def text(self) -> str:
        return self.passage[self.start : self.end]


class Inference(NamedTuple):
    """`label` is entailment, contradiction or neutral."""

    premise: str
    statement: str
    label: str


def _source(corpus: str) -> Source:
    checksums = Path(__file__).parent / "checksums" / f"{corpus}.sha256"
    lines = checksums.read_text(encoding="utf-8").splitlines()
    return Source(corpus, _URLS[corpus], {name: sha for sha, name in map(str.split, lines)})


def pin(corpus: str) -> str:
    return fingerprint(_source(corpus).checksums)


def composite_mentions(split: str) -> Iterator[Mention]:
    """PubTator's offsets count the title, one space and the abstract."""
    (path,) = _source("bc5cdr").fetch([_BC5CDR[split]])
    title = abstract = ""
    for line in read_lines(path):
        columns = line.rstrip("\r\n").split("\t")
        if len(columns) == 1 and columns[0]:
            _, kind, text = columns[0].split("|", 2)
            title, abstract = (text, "") if kind == "t" else (title, text)
        elif len(columns) > 6 and columns[6]:
            start, end = int(columns[1]), int(columns[2])
            passage, shift = (title, 0) if start < len(title) else (abstract, len(title) + 1)
            yield Mention(passage, start - shift, end - shift, columns[6].split("|"))


def respective_inferences() -> list[Inference]:
    (path,) = _source("natresnli").fetch(["data/NatResNLI/NatResNLI.test.tsv"])
    return [Inference(*line.strip().split("\t")) for line in read_lines(path) if line.strip()]
