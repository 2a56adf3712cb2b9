"""Corpora that spell out what a coordination stands for: BC5CDR, Chia and NatResNLI."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pooch

from repro.corpora.download import Source, derived_file
from repro.errors import InputError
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
    """Characters `start:end` of a passage, and the mentions that they stand for."""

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


def _checksums(corpus: str) -> dict[str, str]:
    checksums = Path(__file__).parent / "checksums" / f"{corpus}.sha256"
    lines = checksums.read_text(encoding="utf-8").splitlines()
    return {name: sha for sha, name in map(str.split, lines)}


def _source(corpus: str) -> Source:
    return Source(corpus, _URLS[corpus], _checksums(corpus))


def pin(corpus: str) -> str:
    return fingerprint(_checksums(corpus))


def _abstracts_mentions(split: str) -> Iterator[Mention]:
    """All of BC5CDR's. PubTator's offsets count the title, one space and the abstract."""
    (path,) = _source("bc5cdr").fetch([_BC5CDR[split]])
    title = abstract = ""
    for line in read_lines(path):
        columns = line.rstrip("\r\n").split("\t")
        if len(columns) == 1 and columns[0]:
            _, kind, text = columns[0].split("|", 2)
            title, abstract = (text, "") if kind == "t" else (title, text)
        elif len(columns) > 5:
            start, end = int(columns[1]), int(columns[2])
            passage, shift = (title, 0) if start < len(title) else (abstract, len(title) + 1)
            parts = columns[6].split("|") if len(columns) > 6 and columns[6] else []
            yield Mention(passage, start - shift, end - shift, parts)


def composite_mentions(split: str) -> list[Mention]:
    """Those of BC5CDR's that list their parts."""
    return [mention for mention in _abstracts_mentions(split) if mention.parts]


def joined_mentions(split: str) -> list[Mention]:
    """Two of BC5CDR's simple mentions with a joiner between them, as one span that shares nothing:
    *nausea and liver failure*. Two single words are left out, since they have no word to share."""
    found = {}
    for left, right in pairwise(_abstracts_mentions(split)):
        is_joined = left.passage[left.end : right.start] in (" and ", " or ", " and/or ")
        if is_joined and left.passage == right.passage and not (left.parts or right.parts):
            both = Mention(left.passage, left.start, right.end, [left.text, right.text])
            if any(" " in part for part in both.parts):
                found[both.text.lower()] = both
    return list(found.values())


def criteria_mentions(split: str) -> list[Mention]:
    """Chia's, each in its line of a trial's criteria. Some parts leave out words of the span."""
    path = derived_file("chia", f"{split}.jsonl")
    if pooch.file_hash(str(path)) != _checksums("chia")[path.name]:
        raise InputError(f"{path}: differs from the pinned version of chia")
    records = map(json.loads, read_lines(path))
    return [Mention(r["text"], r["start_char"], r["end_char"], r["parts"]) for r in records]


def respective_inferences() -> list[Inference]:
    (path,) = _source("natresnli").fetch(["data/NatResNLI/NatResNLI.test.tsv"])
    return [Inference(*line.strip().split("\t")) for line in read_lines(path) if line.strip()]
