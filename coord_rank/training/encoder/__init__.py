"""Fine-tuning a pretrained encoder, with its span head and its reading head."""

__all__: list[str] = []
