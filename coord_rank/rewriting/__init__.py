"""Simple sentences from coordinated ones: the paper's replacement principle, applied."""

__all__: list[str] = []
