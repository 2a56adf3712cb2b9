"""What to install when the `transformer` extra is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from repro.errors import InputError

# The package is on no index, so the advice names these and not the extra.
_EXTRA = {"onnx": "1.17", "onnxscript": "0.5", "peft": "0.18", "torch": "2.13", "transformers": "5"}


@contextmanager
def transformer_extra(who: str) -> Iterator[None]:
    """For imports that need the extra."""
    try:
        yield
    except ImportError as error:
        if error.name not in _EXTRA:
            raise
        wanted = " ".join(f'"{name}>={version}"' for name, version in _EXTRA.items())
        raise InputError(f"{who} needs the transformer extra: pip install {wanted}") from None
