"""Ficler & Goldberg 2016: candidates from a chart, two classifiers, and the ranker."""

__all__: list[str] = []
