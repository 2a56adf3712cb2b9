"""Whether a text is English, by how much of it the word lists know."""

from collections.abc import Iterable

from repro.text.lexicon import lexicon

ENOUGH = 200  # words
_FEWEST_LETTERS = 20
# No other language has these often, so most texts pass without the word lists being loaded.
_PLAINLY_ENGLISH = frozenset("the and or of with that this which from were have you".split())


def is_foreign(words: Iterable[str]) -> bool:
    """Names say nothing of the language, so words with a capital are left out."""
    plain = [word for word in words if word.isalpha() and not word[0].isupper()]
    letters = sum(map(len, plain))
    if letters < _FEWEST_LETTERS or 20 * sum(w in _PLAINLY_ENGLISH for w in plain) >= len(plain):
        return False
    return 2 * sum(len(word) for word in plain if word in lexicon().words) < letters
