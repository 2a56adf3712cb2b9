"""Experiments, run records, significance, tables and benchmarks. Used through `python -m eval`."""

__all__: list[str] = []
