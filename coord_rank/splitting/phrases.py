"""A sentence's coordinated phrases, as a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from coord_rank.coordination import Coordination, Span

_MARKERS = (("both",), ("either",), ("neither",), ("not", "only"), ("not", "just"))
_PAIRS = {("(", ")"), ("[", "]"), ('"', '"'), ("'", "'")}


@dataclass(eq=False)
class Phrase:
    """`start` includes a marker such as *both*. A phrase that another crosses is `tangled`."""

    conjuncts: tuple[Span, ...]
    type: str
    start: int
    coordinators: list[int] = field(default_factory=list)
    inner: list["Phrase"] = field(default_factory=list)
    tangled: bool = False

    @property
    def end(self) -> int:
        return self.conjuncts[-1][1]

    def descendants(self) -> Iterator["Phrase"]:
        for phrase in self.inner:
            yield phrase
            yield from phrase.descendants()


def _with_its_marks(words: Sequence[str], conjunct: Span) -> Span:
    """Quotation marks or brackets around one conjunct go with it."""
    start, end = conjunct
    enclosed = start > 0 and (words[start - 1], *words[end : end + 1]) in _PAIRS
    return (start - 1, end + 1) if enclosed else conjunct


def phrase_tree(words: Sequence[str], found: Sequence[Coordination]) -> Phrase:
    """The sentence, as a phrase with one conjunct. `words` are in lower case."""
    phrases: dict[tuple[Span, ...], Phrase] = {}
    for c in found:
        conjuncts = tuple(_with_its_marks(words, conjunct) for conjunct in c.conjuncts)
        phrase = phrases.setdefault(conjuncts, Phrase(conjuncts, c.type, conjuncts[0][0]))
        phrase.coordinators.append(c.coordinator)
    root = Phrase(((0, len(words)),), "", 0)
    for phrase in sorted(phrases.values(), key=lambda p: (p.start, -p.end)):
        parent, first = root, 0
        while parent.inner and phrase.start < parent.inner[-1].end:
            parent = parent.inner[-1]
            homes = [s for s, e in parent.conjuncts if s <= phrase.start and phrase.end <= e]
            if not homes:
                parent.tangled = True
                break
            first = homes[0]
        else:
            first = max(first, parent.inner[-1].end if parent.inner else 0)
            for marker in _MARKERS:
                if tuple(words[first : phrase.start][-len(marker) :]) == marker:
                    phrase.start -= len(marker)
                    break
            parent.inner.append(phrase)
    return root
