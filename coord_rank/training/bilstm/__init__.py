"""Training the BiLSTM span model."""

__all__: list[str] = []
