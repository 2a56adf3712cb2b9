"""Finds what *and*, *or*, *but* and *nor* join."""

from coord_rank.analysis import Analysis, CoordinatedPhrase, TextSpan
from coord_rank.model import Model, load
from coord_rank.splitting.sentences import SimpleSentence
from repro import InputError

__all__ = [
    "Analysis",
    "CoordinatedPhrase",
    "InputError",
    "Model",
    "SimpleSentence",
    "TextSpan",
    "load",
]
