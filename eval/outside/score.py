"""`python -m eval score`: a file of any system's output, against a gold file or a named corpus."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from eval.measure.same_words import check_words
from repro.corpora.user_files import CONLL_SUFFIXES
from repro.errors import InputError
from repro.scores import Counts
from repro.storage.run_folder import read_json, write_json

FORMATS = ("trees", "conll", "jsonl")
RECALL_ONLY = ("alike", "marked")
_SUFFIXES = dict.fromkeys(CONLL_SUFFIXES, "conll") | {".jsonl": "jsonl"}
_SYSTEM = "scored output"


class Scored(NamedTuple):
    """One system on one split: the gold's name and checksum, and each measure's counts by
    sentence."""

    split: str
    checksum: str
    counts: dict[str, list[Counts]]


@dataclass(frozen=True)
class Scorer:
    """The gold is the file `gold`, or else that split of that corpus."""

    gold: Path | None
    corpus: str
    split: str
    form: str | None
    encoding: str

    def _dependencies(self, path: Path) -> Scored:
        from bist_conj.data import Treebank
        from bist_conj.metrics import corpus_counts

        if self.gold:
            gold = Treebank.of_files(str(self.gold), [self.gold], self.encoding)
        else:
            gold = Treebank.of_corpus(self.corpus, self.split)
        found = Treebank.of_files(str(path), [path], self.encoding).sentences
        for ours, theirs in zip(found, gold.sentences):
            check_words(ours.words, theirs.words, ours.place())
        if len(found) != len(gold.sentences):
            raise InputError(
                f"{path}: has {len(found)} sentences, but {gold.name} has {len(gold.sentences)}"
            )
        return Scored(gold.name, gold.checksum, corpus_counts(found, gold.sentences))

    def _coordinations(self, path: Path, form: str | None) -> Scored:
        from coord_rank.gold.splits import Split  # NLTK is slow to import
        from eval.measure.parsed_trees import score_tree_file
        from eval.outside.json_lines import score_json_lines

        if self.gold:
            gold = Split.of_paths([self.gold], self.encoding)
        else:
            gold = Split.of_corpus(self.corpus, self.split)
        score = score_json_lines if form == "jsonl" else score_tree_file
        return Scored(gold.name, gold.checksum, score(path, gold, self.encoding))

    def score(self, path: Path) -> Scored:
        form = self.form or _SUFFIXES.get(path.suffix.lower())
        try:
            return self._dependencies(path) if form == "conll" else self._coordinations(path, form)
        except InputError as error:
            if form or "outside a tree" not in str(error):
                raise
            raise InputError(f"{error}; for CoNLL or JSON Lines, pass --format") from None


def report(scored: Scored) -> Iterator[str]:
    yield f"{'':<10}{'P':>8}{'R':>8}{'F1':>8}{'gold':>8}"
    for measure, rows in scored.counts.items():
        if (c := Counts.total(rows)).gold:
            cells = [f"{value:.2f}" for value in (c.precision, c.recall, c.f1)]
            if measure in RECALL_ONLY:
                cells[0] = cells[2] = "-"
            yield f"{measure:<10}" + "".join(f"{cell:>8}" for cell in (*cells, c.gold))


def save(path: Path, scored: Scored) -> None:
    """In the form of a training run's results. It replaces only a file of its own kind."""
    if path.exists() and read_json(path).get("system") != _SYSTEM:
        raise InputError(f"{path}: not written by this command; choose another --output")
    split = {"checksum": scored.checksum, "systems": {"output": scored.counts}}
    write_json(path, {"system": _SYSTEM, "splits": {scored.split: split}})
