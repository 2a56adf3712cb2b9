"""Word's files: a zip of XML parts (ECMA-376), read as a stream."""

__all__: list[str] = []
