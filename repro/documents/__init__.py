"""A file of some format to passages of text, each with its place in the file."""

__all__: list[str] = []
