"""Precision, recall and F1, in percent."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Counts(NamedTuple):
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def of(cls, predicted: set, gold: set) -> "Counts":
        return cls(len(predicted & gold), len(predicted), len(gold))

    @classmethod
    def total(cls, parts: Iterable[Sequence[int]]) -> "Counts":
        return cls(*map(sum, zip(*parts)))

    @property
    def precision(self) -> float:
        return percent(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return percent(2 * self.correct, self.predicted + self.gold)


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0
