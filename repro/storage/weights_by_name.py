"""Weights by name as one setting, such as `craft=0.5,masc=2`. A name left out has the weight 1."""

import math
from collections.abc import Mapping


def parsed(text: str) -> dict[str, float]:
    pairs = (item.partition("=") for item in text.lower().replace(",", " ").split())
    weights = {name: float(number) for name, _, number in pairs}
    if not all(0 <= weight < math.inf for weight in weights.values()):
        raise ValueError("a weight must be at least 0")
    return weights


def written(weights: Mapping[str, float]) -> str:
    """Equal weights are written alike."""
    return ",".join(f"{name}={weights[name]:g}" for name in sorted(weights) if weights[name] != 1)
