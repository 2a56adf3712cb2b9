"""The lists in a mention: a span that a user's own recogniser has marked."""

__all__: list[str] = []
