"""The chance that splitting a list is sound: its conjuncts are right, and it holds of each."""

from dataclasses import dataclass, replace

import numpy as np

# On dev, of the lists that are split by default. The aim is 90% on new text, and a threshold
# flatters the set that it was chosen on.
PRECISION = 0.91
_SUREST = 0.998
_PRIOR = 1.0  # how strongly a fit is drawn to the model's own probabilities


def _scaled(chances: np.ndarray, slope: float, shift: float) -> np.ndarray:
    """Platt scaling: a line in log odds."""
    chances = np.clip(chances, 1 - _SUREST, _SUREST)
    return np.exp(-np.logaddexp(0, -slope * np.log(chances / (1 - chances)) - shift))


@dataclass(frozen=True)
class Soundness:
    """Each of the two chances has its own slope and shift. A list is split by default if their
    product reaches `threshold`."""

    conjuncts: tuple[float, float] = (1.0, 0.0)
    asserted: tuple[float, float] = (1.0, 0.0)
    threshold: float = 0.7

    def chance(self, conjuncts: np.ndarray, asserted: np.ndarray) -> np.ndarray:
        """From the model's chances that the conjuncts are right, and that it holds of each."""
        return _scaled(conjuncts, *self.conjuncts) * _scaled(asserted, *self.asserted)


def threshold_for(chances: np.ndarray, sound: np.ndarray, precision: float = PRECISION) -> float:
    """The lowest chance from which on that share of the lists is sound; 1 if there is none."""
    order = np.argsort(-chances, kind="stable")
    precise = np.cumsum(sound[order]) >= precision * np.arange(1, len(order) + 1)
    ends_a_tie = np.append(np.diff(chances[order]) < 0, True)
    return float(chances[order][precise & ends_a_tie].min(initial=1.0))


def fitted(conjuncts: np.ndarray, asserted: np.ndarray, sound: np.ndarray) -> Soundness:
    """By maximum likelihood. Each array has an entry for each list that reads as asserted."""
    from scipy.optimize import minimize

    start = np.array([*Soundness().conjuncts, *Soundness().asserted])

    def of(parameters: np.ndarray) -> Soundness:
        a, b, c, d = parameters.tolist()
        return Soundness((a, b), (c, d))

    def loss(parameters: np.ndarray) -> float:
        chances = of(parameters).chance(conjuncts, asserted)
        likelihood = np.log(np.where(sound, chances, 1 - chances) + 1e-9).sum()
        return _PRIOR * np.square(parameters - start).sum() - likelihood

    best = of(minimize(loss, start).x.round(3))
    return replace(best, threshold=threshold_for(best.chance(conjuncts, asserted), sound))
