"""Our own model: a BiLSTM that scores conjunct spans directly, with no parser."""

__all__: list[str] = []
