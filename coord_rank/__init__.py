"""Finds what *and*, *or*, *but* and *nor* join."""

from coord_rank.analysis import Analysis, CoordinatedPhrase, TextSpan
from coord_rank.lists.meanings import READINGS
from coord_rank.logic.formula import Logic
from coord_rank.model import Model, load
from coord_rank.output import page as _page  # noqa: F401 (lets analyses draw themselves)
from coord_rank.rewriting.results import Expansion, SimpleSentence
from repro import InputError

__all__ = [
    "READINGS",
    "Analysis",
    "CoordinatedPhrase",
    "Expansion",
    "InputError",
    "Logic",
    "Model",
    "SimpleSentence",
    "TextSpan",
    "load",
]
