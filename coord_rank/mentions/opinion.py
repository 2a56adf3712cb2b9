"""What a span model makes of a mention, in its sentence and read alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from coord_rank.lists.coordination import Coordination, Span
from coord_rank.readings.interpreted import Interpreted
from repro.text.sentences import Sentence

# Read between these words, a mention has to be one noun phrase, as its recogniser took it to be.
_FRAME = ("See", "the"), (".",)
_OPENING_A_NOMINAL = ("NN", "JJ", "CD", "VBN", "VBG", "AFX", "FW")
_TENSED = frozenset({"VBZ", "VBP", "VBD", "MD"})


class Opinion:
    """The chance that a conjunct starts or ends at a token, by the site that it stands beside.

    A conjunct that runs past the mention is cut to it. `tags` are those of the mention's words.
    """

    def __init__(self, mention: Span, tags: Sequence[str], pairs: Iterable[Coordination]) -> None:
        self.tags = dict(enumerate(tags, mention[0]))
        self.starts: dict[int, dict[int, float]] = defaultdict(dict)  # of left conjuncts
        self.ends: dict[int, dict[int, float]] = defaultdict(dict)  # of right ones
        self.types: dict[tuple[Span, Span], str] = {}
        for pair in {(pair.coordinator, pair.inner): pair for pair in pairs}.values():
            left, right = pair.inner
            if mention[0] < left[1] and right[0] < mention[1]:
                start, end = max(left[0], mention[0]), min(right[1], mention[1])
                starts, ends = self.starts[pair.coordinator], self.ends[pair.coordinator]
                starts[start] = starts.get(start, 0.0) + pair.score
                ends[end] = ends.get(end, 0.0) + pair.score
                self.types[left, right] = pair.type

    def joining(self, site: int) -> float:
        """The chance that the site joins any two conjuncts."""
        return min(sum(self.starts[site].values()), 1.0)


def _at_separators(found: Coordination) -> list[Coordination]:
    earlier = [span for span in found.conjuncts if span[1] <= found.coordinator]
    return [Coordination(a[1], (a, b), found.type, found.start_score) for a, b in pairwise(earlier)]


def in_its_sentence(sentence: Interpreted, mention: Span) -> Opinion:
    """The lists that were found count too, since a model of another kind may have found them."""
    earlier = (pair for found in sentence.found for pair in _at_separators(found))
    pairs = [*earlier, *sentence.found, *sentence.syntax.alternatives]
    return Opinion(mention, sentence.syntax.tags[slice(*mention)], pairs)


def read_alone(sentence: Interpreted, mention: Span) -> Opinion:
    """Out of its sentence: in the frame if it could stand there, and else with no other words."""
    words = sentence.sentence.view.words[slice(*mention)]
    tags = sentence.syntax.tags[slice(*mention)]
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    if tags[0].startswith(_OPENING_A_NOMINAL) and _TENSED.isdisjoint(tags):
        before, after = _FRAME
        if mention[0] == 0 and words[0].istitle():
            words[0] = words[0].lower()
    syntax, _ = sentence.lender(Sentence.of_tokens([*before, *words, *after]).view, [])
    pairs = [pair.shifted(mention[0] - len(before)) for pair in syntax.alternatives]
    return Opinion(mention, syntax.tags[len(before) :][: len(words)], pairs)
