"""A log-linear choice of the lists in a mention."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from math import log
from pathlib import Path

import numpy as np

from coord_rank.lists.coordination import Coordination, Span, cuts
from coord_rank.lists.joiners import SEPARATORS
from coord_rank.lists.meanings import NAME
from coord_rank.mentions.candidates import Mention
from coord_rank.mentions.features import features
from coord_rank.readings.interpreted import Interpreted
from coord_rank.spans.chains import lists_of_chains
from coord_rank.spans.decoder import Option, decode
from coord_rank.spans.pairs import Pair
from coord_rank.spans.sites import Site
from repro.storage.run_folder import read_json, write_json

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # from `python -m eval.mention_weights`
LONGEST = 50  # tokens. A longer span is a passage, and has the lists that its sentence has.
_LEAST = 1e-4  # the chance of a list, below which its joiner is better left with none

Weights = Mapping[str, float]
Chooser = Callable[[Interpreted, Span], list[Coordination]]


def write_weights(weights: Weights, path: Path) -> None:
    write_json(path, {"weights": weights})


@cache
def _built_in_weights() -> Weights:
    return read_json(WEIGHTS_FILE)["weights"]


def _options(
    mention: Mention, joiner: Site, names: Sequence[Span], weights: Weights
) -> list[Option]:
    """The joiner's candidates that cut no name, with their chances, best first."""
    candidates = [c for c in mention.candidates(joiner) if not cuts(chain(*c.conjuncts), names)]
    if not candidates:
        return []
    rows = (features(mention, candidate) for candidate in candidates)
    scores = np.array([sum(weight * row[name] for name, weight in weights.items()) for row in rows])
    chances = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
    options = []
    for candidate, chance in zip(candidates, chances):
        if chance > _LEAST:
            *_, left, right = candidate.conjuncts
            kind, odds = mention.in_sentence.types.get((left, right), "NP"), log(chance / _LEAST)
            options.append(Option(candidate.conjuncts, odds, Pair(left, right, odds, chance, kind)))
    return sorted(options, key=lambda option: -option.odds)


def _links(options: Mapping[Site, Sequence[Option]]) -> list[Coordination]:
    """Each joiner's list, in the likeliest set of them that nest, chain or are disjoint."""
    return [
        Coordination(start, best.conjuncts, best.pair.type, best.pair.probability, end - start)
        for (start, end, *_), best in zip(options, decode(list(options.values())))
        if best
    ]


def _names_among(links: Sequence[Coordination], sentence: Interpreted) -> list[Span]:
    """The reader is asked again only about lists that the sentence does not have."""
    own = {(link.coordinator, link.conjuncts): link for link in sentence.found}
    asked = [own.get((link.coordinator, link.conjuncts), link) for link in links]
    reread = sentence.with_coordinations(asked)
    return [link.whole for link in asked if _is_name(reread, link)]


def _chosen(mention: Mention, names: Sequence[Span], weights: Weights) -> list[Coordination]:
    """A link that reads as a name is kept whole, and the others are chosen again around it:
    *[lung] and [head and neck] cancer*."""
    options = {joiner: _options(mention, joiner, names, weights) for joiner in mention.joiners}
    links = _links(options)
    if more := _names_among(links, mention.sentence):
        return _chosen(mention, [*names, *more], weights)
    kinds = {joiner.start: joiner.kind for joiner in options}
    pairs = {joiner.start: [option.pair for option in own] for joiner, own in options.items()}
    return lists_of_chains(links, kinds, pairs)


def _is_name(sentence: Interpreted, link: Coordination) -> bool:
    return sentence.reading(link.coordinator).label == NAME


def _inside(sentence: Interpreted, span: Span) -> list[Coordination]:
    return [c for c in sentence.found if span[0] <= c.whole[0] and c.whole[1] <= span[1]]


def lists_as_found(sentence: Interpreted, span: Span) -> list[Coordination]:
    """The sentence's own lists in these tokens, other than names."""
    return [link for link in _inside(sentence, span) if not _is_name(sentence, link)]


def _without_gaps(link: Coordination, sites: Sequence[Site]) -> Coordination:
    """Its conjuncts take in the words between them and their sites: *and [in turn B]*."""
    conjuncts = list(link.conjuncts)
    for n, ((_, end), (start, _)) in enumerate(pairwise(link.conjuncts)):
        between = [site for site in sites if end <= site.start < start]
        if site := min(between, key=lambda site: site.kind in SEPARATORS, default=None):
            conjuncts[n] = conjuncts[n][0], max(end, site.left_end)
            conjuncts[n + 1] = min(start, site.right_start), conjuncts[n + 1][1]
    return replace(link, conjuncts=tuple(conjuncts))


def lists_in(
    sentence: Interpreted, span: Span, weights: Weights | None = None
) -> list[Coordination]:
    """The lists in these tokens, given that they are one mention, other than names."""
    mention, found = Mention(sentence, span), lists_as_found(sentence, span)
    if span[1] - span[0] > LONGEST:
        return [_without_gaps(link, mention.sites) for link in found]
    names = [link.whole for link in _inside(sentence, span) if link not in found]
    chosen = _chosen(mention, names, _built_in_weights() if weights is None else weights)
    taken = {at for joiner in mention.joiners for at in range(joiner.start, joiner.end)}
    return chosen + [link for link in found if link.coordinator not in taken]
