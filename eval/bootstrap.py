"""The paired bootstrap over sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

SAMPLES = 2000


class Difference(NamedTuple):
    """A gain in points, with its 95% interval."""

    gain: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        if self.low > 0:
            return "holds"
        return "reversed" if self.high < 0 else "not distinguishable from zero"

    def __str__(self) -> str:
        return f"{self.gain:+.2f} [{self.low:+.2f}, {self.high:+.2f}]"


def _figure(totals: np.ndarray, figure: str) -> np.ndarray:
    correct, predicted, gold = np.moveaxis(totals, -1, 0)
    whole = {"precision": predicted, "recall": gold, "f1": (predicted + gold) / 2}[figure]
    return 100 * correct / np.maximum(whole, 1e-9)


def paired(
    before: Sequence[np.ndarray], after: Sequence[np.ndarray], figure: str = "f1"
) -> Difference:
    """Each array is one run, with a row of (correct, predicted, gold) for each sentence.

    Every run is scored on the same resampled sentences, and a system's runs are averaged. So the
    interval covers the choice of sentences; the spread between seeds is reported beside it.
    """
    runs = np.stack([*before, *after]).astype(np.float64)
    size = runs.shape[1]
    random = np.random.RandomState(0)  # NumPy keeps this generator's stream the same for good
    flat = runs.transpose(1, 0, 2).reshape(size, -1)
    totals = [flat.sum(axis=0)]
    totals += [
        np.bincount(random.randint(size, size=size), minlength=size) @ flat for _ in range(SAMPLES)
    ]
    scores = _figure(np.array(totals).reshape(len(totals), -1, 3), figure)
    gains = scores[:, len(before) :].mean(axis=1) - scores[:, : len(before)].mean(axis=1)
    return Difference(float(gains[0]), *map(float, np.percentile(gains[1:], [2.5, 97.5])))
