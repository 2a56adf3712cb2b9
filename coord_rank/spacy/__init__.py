"""Results kept in spaCy's `Doc`, and read back from it."""

__all__: list[str] = []
