"""The interface between a network and all that uses it: sentences and sites in, arrays out.

A *boundary* is a place between two words, numbered as the word after it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from coord_rank.spans.sites import Site

WHOLE_TOKENS = 300  # the most that a network reads at once
HOPELESS = -5.0  # log odds against NONE, below which a pair is not decoded
TYPES = ("NP", "VP", "S", "ADJP", "PP", "ADVP", "SBAR", "QP", "UCP")
CATEGORIES = (*TYPES, "NML", "PRN", "PRT", "WHNP", "WHADVP", "CONJP", "INTJ", "FRAG", "X")
TAGS = tuple(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB , . : `` '' -LRB- -RRB- $ HYPH AFX".split()
)


class Query(NamedTuple):
    words: Sequence[str]
    sites: Sequence[Site]


@dataclass(frozen=True)
class SyntaxScores:
    """For a sentence of n words. Cell (i, j) is about the span from boundary i to boundary j."""

    tags: np.ndarray  # (n,), indices into TAGS
    phrase_odds: np.ndarray  # (n + 1, n + 1), the log odds that the span is a phrase
    categories: np.ndarray  # (n + 1, n + 1), indices into CATEGORIES


@dataclass(frozen=True)
class Scores:
    """The likeliest pairs of conjuncts at each site of one sentence."""

    boundaries: np.ndarray  # (sites, pairs, 4): the left conjunct's start and end, the right one's
    odds: np.ndarray  # (sites, pairs), log odds against NONE; very low where there is no pair
    types: np.ndarray  # (sites, pairs), indices into TYPES; of no use for a hopeless pair
    closing: np.ndarray  # (sites,), the chance that a separator which joins is its list's last
    syntax: SyntaxScores | None = None
    states: np.ndarray | None = None  # (words + 2, state), from an encoder, for the reading head

    def of_sites(self, rows: slice | list[int]) -> "Scores":
        arrays = self.boundaries, self.odds, self.types, self.closing
        boundaries, odds, types, closing = (array[rows] for array in arrays)
        return Scores(boundaries, odds, types, closing, self.syntax, self.states)

    def with_syntax_if(self, wanted: bool) -> "Scores":
        """Without its syntax and states, which are large, unless they are wanted."""
        return self if wanted else Scores(self.boundaries, self.odds, self.types, self.closing)

    def probabilities(self, temperature: float) -> np.ndarray:
        """(sites, pairs). What a site's row lacks to sum to one is the chance of NONE."""
        scaled = self.odds / temperature
        total = np.logaddexp(0, np.logaddexp.reduce(scaled, axis=1, keepdims=True))
        return np.exp(scaled - total)


class Scorer(Protocol):
    max_tokens: int
    gives_syntax: bool

    def score(self, queries: Sequence[Query], syntax: bool = False) -> list[Scores]:
        """Each query has a site, unless the scorer is asked for `syntax` and gives it.
        An encoder's `states` come with its syntax."""
