"""A trained span model labels plain text, and a student learns from its distributions."""

import logging
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from coord_rank.readings.head import Frame
from coord_rank.readings.reader import Reader
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.scores import CATEGORIES, TAGS, TYPES, Query, Scores, SyntaxScores
from coord_rank.spans.sites import sites
from coord_rank.spans.syntax import likely_phrases, without_crossing
from coord_rank.training.examples import Answer, Bracket, Example, Meaning, Target
from repro.errors import InputError
from repro.runtime.batching import chunks
from repro.storage.model_file import State
from repro.storage.settings import fingerprint
from repro.storage.stages import cached

log = logging.getLogger(__name__)

MAX_WORDS = 120  # in a sentence that is labelled
_KIND = "teacher's labels"
_STAGE = 2000  # sentences
_SAMPLE = 50  # one word in so many shows the spread of the teacher's states
_BEST_ANSWERS = 4
_LEAST_PROBABILITY = 0.01
_COMMAS_ALONE = 6  # one in so many of the sentences whose only sites are commas is labelled
_GLUE = "\x1f"  # between a sentence's words; being white space, it is in no word

# A stage's tables. Each has a row for each item, and a count of rows for each sentence.
_COLUMNS = {
    "sites": 2,  # start, and the chance of closing a list
    "answers": 7,  # the site's start, four boundaries, type and probability
    "tags": 1,
    "brackets": 3,  # start, end and category
    "lists": 15,  # a frame's joiner and its three spans, each reading's chance, and denial's
}
_SCALE = 255  # every number is a byte, and this stands for a probability of one


class Teacher(NamedTuple):
    """`checksum` is its file's. One without a `reader` teaches no readings."""

    finder: SpanFinder
    reader: Reader | None
    checksum: str


def worth_labelling(sentences: Iterable[Sequence[str]], teacher: SpanFinder) -> Iterator[str]:
    """Those with a site, each as one string. Commas alone seldom join anything."""
    passed_over = 0
    for words in sentences:
        if len(words) > min(MAX_WORDS, teacher.max_tokens):
            continue
        kinds = {site.kind for site in sites(words, teacher.learned_joiners)}
        passed_over += kinds == {","}
        if kinds - {","} or (kinds and passed_over % _COMMAS_ALONE == 0):
            yield _GLUE.join(words)


def _answer_rows(query: Query, scores: Scores, temperature: float) -> Iterator[list[int]]:
    """Each site's best few pairs, which share out the chance of all of its pairs."""
    for n, probabilities in enumerate(scores.probabilities(temperature)):
        best = np.argsort(-probabilities, kind="stable")[:_BEST_ANSWERS]
        has_words = (scores.boundaries[n, best, ::2] < scores.boundaries[n, best, 1::2]).all(axis=1)
        best = best[has_words & (probabilities[best] >= _LEAST_PROBABILITY)]
        for pair in best:
            share = probabilities[pair] * probabilities.sum() / probabilities[best].sum()
            boundaries, kind = scores.boundaries[n, pair], scores.types[n, pair]
            yield [query.sites[n].start, *boundaries, kind, int(share * _SCALE)]


def _bracket_rows(syntax: SyntaxScores) -> list[list[int]]:
    spans = sorted(without_crossing(likely_phrases(syntax)), key=lambda span: span[1] - span[0])
    return [[*span, syntax.categories[span]] for span in spans]


def _list_rows(query: Query, scores: Scores, teacher: Teacher) -> list[list[int]]:
    if not teacher.reader or scores.states is None:
        return []
    found = teacher.finder.decode(query, scores.with_syntax_if(False)).coordinations
    if not (frames := list(map(Frame.of, found))):
        return []
    chances = np.column_stack(teacher.reader.head.chances(scores.states, frames))
    rows = (chances * _SCALE).round().tolist()
    return [[f.joiner, *f.left, *f.right, *f.whole, *row] for f, row in zip(frames, rows)]


def _rows(query: Query, scores: Scores, teacher: Teacher) -> dict[str, list]:
    syntax = scores.syntax
    return {
        "sites": [[s.start, round(c * _SCALE)] for s, c in zip(query.sites, scores.closing)],
        "answers": list(_answer_rows(query, scores, teacher.finder.temperature)),
        "tags": [[tag] for tag in syntax.tags] if syntax else [],
        "brackets": _bracket_rows(syntax) if syntax else [],
        "lists": _list_rows(query, scores, teacher),
    }


def words_of(sentence: str) -> list[str]:
    return sentence.split(_GLUE)


def label(sentences: Sequence[str], teacher: Teacher, with_states: bool = False) -> State:
    """A stage. It holds none of the text. `with_states` adds a row of float16 for each word."""
    split, joiners = map(words_of, sentences), teacher.finder.learned_joiners
    queries = [Query(words, sites(words, joiners)) for words in split]
    scores = teacher.finder.scorer.score(queries, syntax=True)
    found = [_rows(*scored, teacher) for scored in zip(queries, scores)]
    stage: State = {
        name: {
            "rows": np.array([r for rows in found for r in rows[name]], np.uint8).reshape(
                -1, width
            ),
            "counts": np.array([len(rows[name]) for rows in found], np.uint16),
        }
        for name, width in _COLUMNS.items()
    }
    if with_states:
        states = [own.states[1:-1] for own in scores if own.states is not None]
        if not states:
            raise InputError("this teacher gives no word states to imitate")
        stage["states"] = np.concatenate(states, dtype=np.float16)
    return stage


def _meaning(row: Sequence[int]) -> Meaning:
    joiner, i, j, k, m, start, end, *chances = row
    *readings, denied = (chance / _SCALE for chance in chances)
    return Meaning(Frame(joiner, (i, j), (k, m), (start, end)), readings, denied)


class _Stage:
    def __init__(self, sentences: Sequence[str], state: State) -> None:
        self.sentences, self.tables = sentences, state
        self.firsts = {name: np.cumsum([0, *state[name]["counts"].tolist()]) for name in _COLUMNS}

    def _rows(self, name: str, number: int) -> list[list[int]]:
        first, last = self.firsts[name][number : number + 2]
        return self.tables[name]["rows"][first:last].tolist()

    def example(self, number: int) -> Example:
        answers: dict[int, list[Answer]] = {}
        for site, i, j, k, m, kind, share in self._rows("answers", number):
            answers.setdefault(site, []).append(Answer((i, j), (k, m), TYPES[kind], share / _SCALE))
        targets = {
            start: Target(tuple(answers.get(start, ())), closing / _SCALE)
            for start, closing in self._rows("sites", number)
        }
        words = words_of(self.sentences[number])
        tags = [TAGS[tag] for (tag,) in self._rows("tags", number)] or [""] * len(words)
        brackets = [Bracket(s, e, CATEGORIES[c]) for s, e, c in self._rows("brackets", number)]
        meanings = tuple(map(_meaning, self._rows("lists", number)))
        first, last = self.firsts["tags"][number : number + 2]
        states = self.tables["states"][first:last] if "states" in self.tables else None
        return Example(words, tags, targets, brackets, states, meanings)


class Labelled:
    """Sentences with a teacher's labels, kept packed. An example is made when it is asked for."""

    def __init__(self, stages: Sequence[_Stage] = ()) -> None:
        self._stages = stages
        self._firsts = [0, *accumulate(len(stage.sentences) for stage in stages)]
        self.lengths = [s.count(_GLUE) + 1 for stage in stages for s in stage.sentences]
        self.has_readings = any(stage.tables["lists"]["counts"].any() for stage in stages)
        states = [stage.tables["states"][::_SAMPLE] for stage in stages if "states" in stage.tables]
        self.state_dim = states[0].shape[1] if states else 0
        if states:
            sample = np.concatenate(states, dtype=np.float32)
            self._mean, self._spread = sample.mean(axis=0), sample.std(axis=0) + 1e-3

    def example(self, number: int) -> Example:
        """Its teacher's states are standardized, since a few dimensions would outweigh the rest."""
        stage = bisect_right(self._firsts, number) - 1
        example = self._stages[stage].example(number - self._firsts[stage])
        if example.teacher_states is None:
            return example
        return replace(example, teacher_states=(example.teacher_states - self._mean) / self._spread)


def in_parts(texts: Iterable[Iterable[Sequence[str]]], teacher: SpanFinder) -> list[list[str]]:
    """The sentences of each stage. `texts` are files of tokenized sentences."""
    return [part for text in texts for part in chunks(worth_labelling(text, teacher), _STAGE)]


def labelled(
    parts: Sequence[Sequence[str]], teacher: Teacher, folder: Path, with_states: bool = False
) -> Labelled:
    """A run that is cut off loses only its current part."""
    log.info("The teacher labels %d sentences", sum(map(len, parts)))
    stages, stem = [], "labels-and-states" if with_states else "labels"
    for part in tqdm(parts, "Labelling", leave=False, disable=None):
        path = folder / f"{stem}-{fingerprint(teacher.checksum, part)}.stage"
        stages.append(_Stage(part, cached(path, partial(label, part, teacher, with_states), _KIND)))
    return Labelled(stages)
