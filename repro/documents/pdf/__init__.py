"""A PDF's text layer: words, then lines, less running heads, in columns, then paragraphs."""

__all__: list[str] = []
