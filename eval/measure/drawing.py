"""The sentences whose splits are judged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import coord_rank
from eval.measure.raw_text import detokenize
from repro.corpora.conll import read_conll
from repro.corpora.named import dependency_files
from repro.corpora.penn import tagged, unescaped
from repro.corpora.trees import corpus_trees
from repro.storage.settings import fingerprint

SAMPLE_SIZE = 200
WRITTEN_GENRES = ("academic", "bio", "interview", "news", "textbook", "voyage")
_AND = re.compile(r"\band\b", re.IGNORECASE)


class Outcome(NamedTuple):
    text: str
    splits: list[str]

    @property
    def key(self) -> str:
        return fingerprint(self.text, self.splits)

    @property
    def is_split(self) -> bool:
        return len(self.splits) > 1


def _as_typed(text: str) -> str:
    """MCTB tags a hyphen as a dash, writes a dash as two, and glues marks to some brackets."""
    text = unescaped(text).replace(" - -", " --")
    return re.sub(r"(?<=\w) - (?=\w)", "-", text).replace(" )", ")").replace("( ", "(")


def _texts(split: str) -> set[str]:
    texts = [_as_typed(detokenize(*zip(*tagged(tree)))) for tree in corpus_trees("mctb", split)]
    for path in dependency_files("gum", split):
        if path.name.split("_")[1] in WRITTEN_GENRES:
            comments = (line for sentence in read_conll(path) for _, line in sentence.others)
            texts += [line[9:] for line in comments if line.startswith("# text = ")]
    return {" ".join(text.split()) for text in texts}


def prose(split: str) -> list[str]:
    """The sentences of MCTB and of GUM's written genres, in a fixed random order.

    MCTB repeats some, and one that is in dev is left out of test.
    """
    seen = _texts("dev") if split == "test" else set()
    return sorted(_texts(split) - seen, key=fingerprint)


def analysed(texts: Iterable[str]) -> Iterator[list[coord_rank.Analysis]]:
    return coord_rank.load().pipe(texts, input="lines")


def outcome(
    text: str, analyses: Iterable[coord_rank.Analysis], min_score: float | None = None
) -> Outcome:
    return Outcome(text, [s.text for a in analyses for s in a.split(min_score=min_score)])


def share(outcomes: Iterable[Outcome]) -> list[int]:
    """How many of the sentences with an *and* split, and how many there are."""
    found = [each.is_split for each in outcomes if _AND.search(each.text)]
    return [sum(found), len(found)]


class Sample(NamedTuple):
    """The first sentences that split, as they do by default and at the minimum score."""

    share: list[int]
    drawn: list[Outcome]
    sure: list[Outcome]


def sample(texts: Sequence[str], min_score: float) -> Sample:
    outcomes, sure = [], []
    drawn: list[Outcome] = []
    for text, analyses in zip(texts, analysed(texts)):
        outcomes.append(outcome(text, analyses))
        if outcomes[-1].is_split and len(drawn) < SAMPLE_SIZE:
            drawn.append(outcomes[-1])
            sure.append(outcome(text, analyses, min_score))
    return Sample(share(outcomes), drawn, [each for each in sure if each.is_split])
