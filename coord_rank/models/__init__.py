"""The built-in model files, and the loading of any model."""

__all__: list[str] = []
