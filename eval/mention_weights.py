"""Fits the weights by which `Analysis.expand` chooses conjuncts, and writes them into the package.

They are fitted to the default model, on Chia's train, BC5CDR's dev and the labelled lists' dev.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from coord_rank.gold.labelled import read_labelled
from coord_rank.lists.coordination import Span
from coord_rank.lists.meanings import NAME
from coord_rank.mentions.candidates import Mention
from coord_rank.mentions.choice import LONGEST, WEIGHTS_FILE, write_weights
from coord_rank.mentions.features import features
from coord_rank.models.loading import from_the_default
from coord_rank.readings.interpreted import Interpreted
from coord_rank.training.corpora import labelled_file
from repro.corpora import expansions
from repro.runtime import command
from repro.storage.settings import bounded
from repro.text.sentences import Sentence, read_sentences

UNSHARED = 0.35
_L2 = 1.0
_LONGEST_CUT = 12  # tokens of a mention that is cut from a labelled sentence
_IN_NOUN_PHRASE = ("NN", "JJ")  # how the tags start of a base noun phrase's words


class Example(NamedTuple):
    """A mention with one joiner. A candidate is right if its conjuncts pass `is_right`."""

    mention: Mention
    is_right: Callable[[Sequence[Span]], bool]


class Choice(NamedTuple):
    features: list[dict[str, float]]  # of each candidate
    right: list[bool]


def _spelling(mention: Mention, parts: Iterable[str]) -> Callable[[Sequence[Span]], bool]:
    """Parts that drop a word of the mention are spelled by no candidate, and so teach nothing."""
    words, (start, end) = mention.sentence.sentence.tokens, mention.span
    wanted = sorted("".join(part.split()) for part in parts)

    def is_right(conjuncts: Sequence[Span]) -> bool:
        before, after = words[start : conjuncts[0][0]], words[conjuncts[-1][1] : end]
        return wanted == sorted("".join(before + words[slice(*c)] + after) for c in conjuncts)

    return is_right


def from_parts(listed: Iterable[expansions.Mention]) -> Iterator[Example]:
    for passage, start, end, parts in listed:
        for sentence in read_sentences([passage], "", "text", False):
            first, last = start - sentence.offset, end - sentence.offset
            inside = [n for n, (a, b) in enumerate(sentence.ranges) if a < last and first < b]
            if inside and first >= 0 and last <= len(sentence.text):
                span = inside[0], inside[-1] + 1
                mention = Mention(Interpreted(sentence, [], from_the_default), span)
                yield Example(mention, _spelling(mention, parts))


def noun_phrase_around(span: Span, tags: Sequence[str]) -> Span | None:
    """The span with the nouns and adjectives beside it, if these make a short noun phrase."""
    start, end = span
    while start > 0 and tags[start - 1].startswith(_IN_NOUN_PHRASE):
        start -= 1
    while end < len(tags) and tags[end].startswith(_IN_NOUN_PHRASE):
        end += 1
    is_nominal = tags[start].startswith(_IN_NOUN_PHRASE) and tags[end - 1].startswith("NN")
    return (start, end) if is_nominal and end - start <= _LONGEST_CUT else None


def from_labelled() -> Iterator[Example]:
    """The corpora of mentions have only lists that share words, but most of these share none.

    They are from dev, since the model is surer of its own training sentences than of new ones.
    """
    for labelled in read_labelled(labelled_file("dev")):
        sentence = Interpreted(Sentence.of_tokens(labelled.words), [], from_the_default)
        for found, reading, _, doubtful in labelled.lists:
            if doubtful or reading == NAME or found.whole[1] - found.whole[0] > _LONGEST_CUT:
                continue
            if span := noun_phrase_around(found.whole, sentence.syntax.tags):
                yield Example(Mention(sentence, span), found.conjuncts.__eq__)


def choices(examples: Iterable[Example]) -> Iterator[Choice]:
    for mention, is_right in examples:
        if len(mention.joiners) == 1 and mention.span[1] - mention.span[0] <= LONGEST:
            candidates = mention.candidates(mention.joiners[0])
            if any(right := [is_right(candidate.conjuncts) for candidate in candidates]):
                yield Choice([features(mention, candidate) for candidate in candidates], right)


def training_choices() -> list[Choice]:
    listed = [
        *expansions.criteria_mentions("train"),
        *expansions.composite_mentions("dev"),
        *expansions.joined_mentions("dev"),
    ]
    return [*choices(from_labelled()), *choices(from_parts(listed))]


def fit(chosen: Sequence[Choice], unshared: float) -> dict[str, float]:
    """The weights that make the right candidates likeliest, under a Gaussian prior.

    The corpora do not show how often a user's span shares no words. Those that share none are
    weighted so as to make up the share `unshared` of the whole.
    """
    names = list(chosen[0].features[0])
    table = np.array([[row[name] for name in names] for c in chosen for row in c.features], float)
    right = np.concatenate([c.right for c in chosen])
    sizes = np.array([len(c.right) for c in chosen])
    firsts, owners = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(chosen)), sizes)
    is_unshared = np.add.reduceat(right * table[:, names.index("shares nothing")], firsts) > 0
    seen = is_unshared.mean()
    counts = np.where(is_unshared, unshared / seen, (1 - unshared) / (1 - seen))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        right_scores = np.where(right, scores, -np.inf)
        total, of_right = (np.logaddexp.reduceat(each, firsts) for each in (scores, right_scores))
        excess = np.exp(scores - total[owners]) - np.exp(right_scores - of_right[owners])
        value = counts @ (total - of_right) + _L2 * weights @ weights / 2
        return value, (counts[owners] * excess) @ table + _L2 * weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return {name: round(weight, 3) for name, weight in zip(names, best.x.tolist())}


def main() -> None:
    parser = command.argument_parser("eval.mention_weights", __doc__, "--unshared 0.5")
    parser.add_argument(
        "--unshared",
        type=bounded(float, 0.01, 0.99),
        default=UNSHARED,
        metavar="SHARE",
        help=f"of users' spans, those whose conjuncts share no words [{UNSHARED}]",
    )
    unshared = parser.parse_args().unshared
    chosen = training_choices()
    write_weights(fit(chosen, unshared), WEIGHTS_FILE)
    print(f"Wrote {WEIGHTS_FILE}, from {len(chosen)} mentions")


if __name__ == "__main__":
    command.run(main)
