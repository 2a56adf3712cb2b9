"""Which conjunct a treebank makes the head of a list's third: the first, as Universal and Stanford
Dependencies do, or the one before, as CRAFT does."""

from collections.abc import Iterable, Sequence

from bist_conj.architecture import CONJ

# For asking a model that was stored without the answer.
PLAIN_LISTS = (
    "We sell tea , rice , milk , sugar and salt .",
    "They studied mice , rats , dogs , cats and horses .",
    "It was found in the liver , heart , lung , kidney and brain .",
    "The flags are red , white , green or blue .",
)


def is_chained(trees: Iterable[tuple[Sequence[int], Sequence[str]]]) -> bool:
    """Whether more conjuncts hang from a conjunct than share their head with an earlier one. Each
    tree is its heads, as in CoNLL, and its labels."""
    chained = shared = 0
    for heads, labels in trees:
        arcs = enumerate(zip(heads, labels), 1)
        partners = {word: head for word, (head, label) in arcs if label.lower() == CONJ}
        chained += sum(head in partners for head in partners.values())
        shared += len(partners) - len(set(partners.values()))
    return chained > shared
