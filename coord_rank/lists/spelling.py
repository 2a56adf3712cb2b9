"""A sentence's words as models see them."""

from collections.abc import Sequence

from coord_rank.lists.coordination import is_punctuation
from coord_rank.lists.joiners import PAPER_JOINERS
from repro.documents.plain import marker_length
from repro.text.tokens import plain
from repro.text.view import View


def _is_abbreviation(words: Sequence[str], index: int) -> bool:
    """Whether an `OR` is an odds ratio, or Oregon."""
    earlier, previous, _, following = ["", "", *words, "."][index : index + 4]
    return (
        previous.lower() in ("(", "[", ";", "the", "an")
        or is_punctuation(following)
        or following in ("=", "of")
        or (following[0].isdigit() and not previous[:1].isdigit())
        or (previous == "," and earlier.istitle())
    )


def model_words(tokens: Sequence[str]) -> list[str]:
    """Tokens as a treebank would have them: no shouting, and `and/or` as `or`."""
    shouting = len(tokens) > 2 and "".join(tokens).isupper()
    words = [plain(token.lower() if shouting else token) for token in tokens]
    for index, word in enumerate(words):
        if word.lower() == "and/or":
            words[index] = "or"
        elif word == "OR" and _is_abbreviation(words, index):
            words[index] = "O.R."
        elif index and word.lower() in PAPER_JOINERS:
            words[index] = word.lower()
    return words


def shown_words(view: View) -> tuple[int, list[str]]:
    """How many tokens a model is not shown, and the rest. A bullet or an item's number is no part
    of any conjunct."""
    length = marker_length(view.text)
    hidden = sum(end < length for _, end in view.ranges[:-1]) if length else 0
    return hidden, model_words(view.words[hidden:])
