"""Batches of sentences to parses, in this process or, in the same order, in several."""

from collections.abc import Generator, Iterable
from functools import partial
from pathlib import Path

from bist_conj.given_lists import GivenLists, Selection
from bist_conj.model import Predictor, load_predictor
from repro.corpora.conll import ConllSentence
from repro.runtime.parallel import in_order

Pair = tuple[ConllSentence, ConllSentence]  # a parse, and the sentence as it was given
_Task = tuple[ConllSentence, Selection]

_NO_LISTS = Selection([], 0, 0)


def _pairs(predictor: Predictor, tasks: list[_Task]) -> list[Pair]:
    sentences = [sentence for sentence, _ in tasks]
    return list(zip(predictor.analyse(sentences, (lists for _, lists in tasks)), sentences))


def _in_worker(model: Path, tasks: list[_Task]) -> list[Pair]:
    return _pairs(load_predictor(model), tasks)


def parsed(
    predictor: Predictor,
    batches: Iterable[list[ConllSentence]],
    given: GivenLists | None,
    jobs: int | None,
    is_live: bool,
) -> Generator[list[Pair], None, None]:
    tasks = ([(s, given.select(s) if given else _NO_LISTS) for s in batch] for batch in batches)
    here, in_worker = partial(_pairs, predictor), partial(_in_worker, predictor.path)
    return in_order(here, in_worker, tasks, jobs, is_live)
