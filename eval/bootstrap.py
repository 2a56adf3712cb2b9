"""The gain of one system over another, with an interval that covers sentences and seeds.

A run's score is taken to be the sum of its system's true score and three errors: from the sentences
drawn, from its seed, and from how that seed happens to do on those sentences. A paired bootstrap
over sentences measures the first and the last, and the spread between seeds the last two.
Resampling the seeds as well would not do: three of them understate their own spread.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import nctdtr, stdtrit

SAMPLES = 2000
_MANY = 1e6  # degrees of freedom at which Student's t is the normal distribution


@dataclass(frozen=True)
class Difference:
    """A gain in points, its standard error, and that error's degrees of freedom."""

    gain: float
    error: float
    freedom: float = _MANY

    @property
    def _quantile(self) -> float:
        return float(stdtrit(self.freedom, 0.975))

    @property
    def low(self) -> float:
        return self.gain - self._quantile * self.error

    @property
    def high(self) -> float:
        return self.gain + self._quantile * self.error

    def verdict(self, published: float | None = None) -> str:
        if self.high < 0:
            return "reversed"
        if published is not None and self.high < published:
            return "smaller than published"
        return "holds" if self.low > 0 else "inconclusive"

    def rules_out(self, true_gain: float) -> bool:
        return not self.low <= true_gain <= self.high

    def power(self, true_gain: float) -> float:
        """The chance that an interval like this one would lie above zero, given that gain."""
        if not self.error:
            return 1.0
        return 1 - float(nctdtr(self.freedom, true_gain / self.error, self._quantile))

    def __str__(self) -> str:
        return f"{self.gain:+.2f} [{self.low:+.2f}, {self.high:+.2f}]"


def _figure(totals: np.ndarray, figure: str) -> np.ndarray:
    correct, predicted, gold = np.moveaxis(totals, -1, 0)
    whole = {"precision": predicted, "recall": gold, "f1": (predicted + gold) / 2}[figure]
    return 100 * correct / np.maximum(whole, 1e-9)


def _resampled_scores(runs: Sequence[np.ndarray], figure: str, samples: int) -> np.ndarray:
    """(1 + samples, runs): each run's score on the sentences, and then on each resample."""
    size = len(runs[0])
    counts = np.concatenate(runs, axis=1, dtype=np.float64)
    random = np.random.RandomState(0)  # NumPy keeps this generator's stream the same for good
    totals = [counts.sum(axis=0)]
    for _ in range(samples):
        totals.append(np.bincount(random.randint(size, size=size), minlength=size) @ counts)
    return _figure(np.array(totals).reshape(len(totals), -1, 3), figure)


def _seed_variances(scores: np.ndarray) -> tuple[float, float]:
    """For one system's columns of `_resampled_scores`: the variance between its seeds, and the
    part of that which comes from the sentences."""
    noise = scores[1:] - scores[0]
    return scores[0].var(ddof=1), noise.var(axis=1, ddof=1).mean()


def paired(
    before: Sequence[np.ndarray],
    after: Sequence[np.ndarray],
    figure: str = "f1",
    samples: int = SAMPLES,
) -> Difference:
    """Each array is one seed's run, with a row of (correct, predicted, gold) for each sentence.

    A system with one run is taken to vary with its seed as much as the other does. If both have
    one, the interval covers the sentences alone. The degrees of freedom are Satterthwaite's.
    """
    scores = _resampled_scores([*before, *after], figure, samples)
    sides = np.split(scores, [len(before)], axis=1)
    gains = sides[1].mean(axis=1) - sides[0].mean(axis=1)
    variance, uncertainty = gains[1:].var(), 0.0
    single = min(len(before), len(after)) == 1
    for side in sides:
        if (seeds := side.shape[1]) > 1:
            between, from_sentences = _seed_variances(side)
            share = 1 / seeds + single
            variance += share * max(between - from_sentences, 0)
            uncertainty += (share * between) ** 2 / (seeds - 1)
    freedom = min(variance**2 / uncertainty, _MANY) if uncertainty else _MANY
    return Difference(float(gains[0]), math.sqrt(variance), float(max(freedom, 1)))


def across_folds(folds: Sequence[tuple[np.ndarray, np.ndarray]], figure: str) -> Difference:
    """The gain over all the folds' sentences, given each fold's runs before and after. Each fold
    has its own sentences and its own training, so the spread between folds covers both."""
    totals = np.array([[run.sum(axis=0) for run in fold] for fold in folds])
    gains = np.diff(_figure(totals, figure)).ravel()
    before, after = _figure(totals.sum(axis=0), figure)
    error = gains.std(ddof=1) / math.sqrt(len(folds))
    return Difference(float(after - before), float(error), len(folds) - 1)
