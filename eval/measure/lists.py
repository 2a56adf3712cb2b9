"""The product against the labelled lists: conjuncts, readings, denial and what it splits."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import coord_rank
from coord_rank import Analysis, CoordinatedPhrase, SimpleSentence
from coord_rank.gold.labelled import labelled_sentence
from coord_rank.gold.list_metrics import Match, matches
from coord_rank.lists.coordination import Coordination
from coord_rank.spans.calibration import reliability
from coord_rank.training.corpora import labelled_file
from eval.records import Record
from eval.span_jobs import LABELLED_CHECKSUMS
from repro.errors import InputError
from repro.runtime.files import checksum, read_lines

MIN_SCORES = (0.0, 0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.96)


def pinned_file(split: str) -> Path:
    path = labelled_file(split)
    if checksum(path) != LABELLED_CHECKSUMS[split]:
        raise InputError(f"{path}: is not the file that the recorded runs read")
    return path


class Judged(NamedTuple):
    """A sentence, and each labelled joiner's match with the product's phrase for it, if any."""

    analysis: Analysis
    joiners: list[tuple[Match, CoordinatedPhrase | None]]

    def taken_by(self, splits: Sequence[SimpleSentence]) -> list[Match]:
        """The joiners whose lists these statements have split."""
        taken = {conjunct for split in splits for conjunct in split.conjuncts}
        return [
            match
            for match, phrase in self.joiners
            if phrase and any((c.start_char, c.end_char) in taken for c in phrase.conjuncts)
        ]


def judged(model: coord_rank.Model, path: Path) -> Iterator[Judged]:
    records = [json.loads(line) for line in read_lines(path)]
    for record, (analysis,) in zip(
        records, model.pipe((r["text"] for r in records), input="lines")
    ):
        labels = labelled_sentence(record)
        assert labels is not None
        hidden = len(analysis.tokens) - len(labels.words)
        phrases = {phrase.coordinator.start - hidden: phrase for phrase in analysis.coordinations}
        found = [
            Coordination(at, tuple((c.start - hidden, c.end - hidden) for c in p.conjuncts), p.type)
            for at, p in phrases.items()
        ]
        yield Judged(analysis, [(m, phrases.get(m.coordinator)) for m in matches(labels, found)])


def _counts(sentences: Sequence[Judged]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for match, phrase in (joiner for sentence in sentences for joiner in sentence.joiners):
        label = match.label
        said, meant = bool(phrase and phrase.denied), bool(label and label.denied)
        counts["lists"] += 1
        counts["conjuncts"] += match.has_right_conjuncts
        counts["readings"] += (phrase and phrase.reading) == (label and label.reading)
        counts["splittable"] += match.can_be_split
        counts["denied right"] += said and meant
        counts["denied found"] += said
        counts["denied"] += meant
    return counts


def _sound_and_split(sentences: Sequence[Judged], min_score: float | None) -> list[int]:
    split = [m for s in sentences for m in s.taken_by(s.analysis.split(min_score=min_score))]
    return [sum(match.is_sound for match in split), len(split)]


def _outcomes(sentences: Sequence[Judged]) -> np.ndarray:
    """For each sentence's first statement: its score, and whether all that it split was sound."""
    firsts = ((s, s.analysis.split(min_score=0)[0]) for s in sentences)
    taken = ((first.score, sentence.taken_by([first])) for sentence, first in firsts)
    return np.array([(score, all(m.is_sound for m in lists)) for score, lists in taken if lists])


def split_scores(model: coord_rank.Model, path: Path) -> Record:
    sentences = list(judged(model, path))
    return dict(_counts(sentences)) | {
        "default": _sound_and_split(sentences, None),
        "curve": [_sound_and_split(sentences, least) for least in MIN_SCORES],
        "calibration": reliability(_outcomes(sentences).reshape(-1, 2)),
    }


def scores(folder: Path, name: str) -> Record:
    model = coord_rank.load(name)
    return {split: split_scores(model, pinned_file(split)) for split in ("dev", "test")}
