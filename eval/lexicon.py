"""Counts the reader's word lists from plain text, and writes them into the package."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from repro.runtime import command
from repro.runtime.files import read_lines
from repro.text.lexicon import PATH, Lexicon, write_lexicon

# A word that a full stop follows may be an abbreviation, so it is not counted.
_WORD = re.compile(r"(?<![\w.'’-])[A-Za-z][a-z]*(?:-[a-z]+)?(?![\w.-])")
_INSIDE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]*(?![\w.-])")
_OPENING = re.compile(r"(?:^|(?<=[a-z]{5}[.?!] ))[A-Z][a-z]*(?![\w.-])")
_MIN_COUNT = 2
_MIN_OPENINGS = 5
_MAX_CAPITALS = 10  # for each use in lower case; a word with more is a name alone


def count_lexicon(lines: Iterable[str]) -> Lexicon:
    anywhere: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    opening: Counter[str] = Counter()
    for line in lines:
        anywhere.update(_WORD.findall(line))
        inside.update(_INSIDE.findall(line))
        opening.update(_OPENING.findall(line))
    lower = [
        word
        for word, count in anywhere.items()
        if word.islower() and count >= max(_MIN_COUNT, inside[word.title()] / _MAX_CAPITALS)
    ]
    return Lexicon(
        words=frozenset(word for word in lower if "-" not in word),
        names=frozenset(word.lower() for word, count in inside.items() if count >= _MIN_COUNT),
        openers=frozenset(
            word.lower()
            for word, count in opening.items()
            if count >= max(_MIN_OPENINGS, inside[word]) and word.lower() in anywhere
        ),
        compounds=frozenset(
            word
            for word in lower
            if "-" in word and anywhere[word] > anywhere[word.replace("-", "")]
        ),
    )


def main() -> None:
    parser = command.argument_parser("eval.lexicon", __doc__, "texts/*.txt")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a paragraph a line")
    arguments = parser.parse_args()
    lines = chain.from_iterable(read_lines(name, arguments.encoding) for name in arguments.files)
    write_lexicon(count_lexicon(lines), PATH)


if __name__ == "__main__":
    command.run(main)
