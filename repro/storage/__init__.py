"""Model files, stages, run folders and settings."""

__all__: list[str] = []
