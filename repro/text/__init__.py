"""Passages to sentences and tokens with offsets, and the POS tagger."""

__all__: list[str] = []
