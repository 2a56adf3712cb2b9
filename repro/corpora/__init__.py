"""Named corpora, their splits and pinned downloads; readers for Penn, Genia and CoNLL files."""

__all__: list[str] = []
