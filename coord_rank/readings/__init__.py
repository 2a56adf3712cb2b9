"""What a list means: its reading, its denial, and the chance that splitting it is sound."""

__all__: list[str] = []
