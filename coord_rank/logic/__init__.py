"""Lists and their readings as trees of AND, OR and NOT."""

__all__: list[str] = []
