"""What both reproductions stand on: corpora, text, networks and the model file."""

from repro.errors import InputError

__version__ = "0.2.0"
__all__ = ["InputError"]
