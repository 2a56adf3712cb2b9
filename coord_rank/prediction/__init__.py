"""Sentences to analyses, in this process or in workers."""

__all__: list[str] = []
