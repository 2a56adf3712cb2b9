"""Split-merge EM (Petrov et al. 2006)."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from nltk import Tree
from tqdm import tqdm

from coord_rank.pcfg.forest import expect
from coord_rank.pcfg.grammar import Grammar
from coord_rank.pcfg.settings import GrammarSettings
from coord_rank.pcfg.treebank import Treebank, prepare
from coord_rank.pcfg.weights import maximize

THREADS = 2  # fixed, so that the sums, and so the grammar, do not depend on the machine's cores
_NO_SHARES = np.zeros(0)


def em_step(
    grammar: Grammar, treebank: Treebank, settings: GrammarSettings, smooth: bool = False,
    shares: np.ndarray = _NO_SHARES,
) -> tuple[Grammar, float, np.ndarray]:  # fmt: skip
    """The next grammar, this one's log likelihood (less the words' own), and merge losses."""
    rules, _ = maximize(grammar, settings, smooth)
    cuts = np.linspace(0, len(treebank.bounds) - 1, THREADS + 1).astype(int)
    shards = [treebank.bounds[start : end + 1] for start, end in zip(cuts, cuts[1:])]
    with ThreadPoolExecutor(THREADS) as pool:
        parts = pool.map(lambda bounds: expect(treebank.forest, bounds, rules, shares), shards)
        likelihood, counts, losses = map(sum, zip(*parts))
    return Grammar(grammar.layout, np.asarray(counts)), likelihood, np.asarray(losses)


def merge(grammar: Grammar, treebank: Treebank, settings: GrammarSettings) -> Grammar:
    """Undoes the share of the last splits whose loss in likelihood is smallest."""
    codes, counts = grammar.layout.codes.copy(), grammar.state_counts + 1e-30
    seconds = np.flatnonzero(codes & 1)
    shares = np.ones(len(codes))
    shares[seconds] = counts[seconds] / (counts[seconds - 1] + counts[seconds])
    shares[seconds - 1] = 1 - shares[seconds]
    losses = em_step(grammar, treebank, settings, shares=shares)[2][seconds - 1]
    codes[
        seconds[np.argsort(losses, kind="stable")[: int(settings.merge_share * len(seconds))]]
    ] -= 1
    return grammar.recoded(codes)[0]


def estimate(trees: Iterable[Tree], settings: GrammarSettings) -> Grammar:
    treebank = prepare(trees, settings.branching)
    grammar, random = treebank.xbar, np.random.default_rng(settings.seed)
    merge_at = settings.split_iterations
    smooth_from = merge_at + settings.merge_iterations
    for cycle in range(1, settings.cycles + 1):
        grammar = grammar.split(settings.noise, random)
        steps = range(1, smooth_from + settings.smooth_iterations + 1)
        for step in tqdm(steps, f"grammar {cycle}/{settings.cycles}", leave=False, disable=None):
            grammar = em_step(grammar, treebank, settings, smooth=step > smooth_from)[0]
            if step == merge_at:
                grammar = merge(grammar, treebank, settings)
    return grammar
