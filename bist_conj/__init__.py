"""The BIST arc-hybrid parser with the conjunction scorer of Ficler & Goldberg 2017."""

from bist_conj.model import Model, Parse, load
from repro import InputError

__all__ = ["InputError", "Model", "Parse", "load"]
