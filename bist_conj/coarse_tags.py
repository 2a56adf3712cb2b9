"""UPOS, read off a word's fine tag, its label and its form.

A fine tag nearly decides the coarse one, and the parse settles the rest: IN is SCONJ as `mark` and
ADP as `case`, and VBZ is AUX as `aux`. So a small table does the work of a second tagger.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from repro.corpora.conll import BLANK, UPOS, ConllSentence
from repro.text.tokens import plain

Table = dict[str, str]
_LEVELS = 5


def _keys(sentence: ConllSentence) -> Iterator[list[str]]:
    """Each word's key at every level, the most general first."""
    for word, tag, label in zip(sentence.words, sentence.tags, sentence.labels):
        form = plain(word).lower()
        yield ["", tag, f"{tag}\t{label}", f"{tag}\t\t{form}", f"{tag}\t{label}\t{form}"]


def _look_up(table: Table, keys: list[str]) -> str:
    return next((table[key] for key in reversed(keys) if key in table), BLANK)


def learn(sentences: Iterable[ConllSentence]) -> Table:
    """Each key's commonest UPOS, kept only if the more general keys could give another."""
    words = [
        (keys, coarse)
        for sentence in sentences
        for keys, coarse in zip(_keys(sentence), sentence.column(UPOS))
        if coarse != BLANK
    ]
    table: Table = {}
    for level in range(_LEVELS):
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for keys, coarse in words:
            counts[keys[level]][coarse] += 1
        commonest = {key: found.most_common(1)[0][0] for key, found in counts.items()}
        for keys, _ in words:
            if _look_up(table, keys) != commonest[keys[level]]:
                table[keys[level]] = commonest[keys[level]]
    return table


def fill(table: Table, sentence: ConllSentence) -> ConllSentence:
    """The parsed sentence, with a UPOS wherever it had none."""
    given = sentence.column(UPOS)
    if not table or BLANK not in given:
        return sentence
    found = (_look_up(table, keys) for keys in _keys(sentence))
    coarse = [new if old == BLANK else old for old, new in zip(given, found)]
    return sentence.with_columns({UPOS: coarse})
