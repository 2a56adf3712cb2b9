"""Analyses from sentences that are marked up by hand, so that no model is involved.

`{VP sell {NP [tea] and [rice]}}`: braces hold a phrase, and the square brackets directly inside it
hold its conjuncts. A word's tag is guessed from its spelling, unless it is written `word^TAG`.
A list reads `each`, unless its phrase has another letter of `LETTERS`, as in `{NP:T `. A `-` after
the letter denies it.
"""

import re

from coord_rank.analysis import analysis_of
from coord_rank.lists.coordination import Coordination, Syntax
from coord_rank.lists.joiners import JOINERS, coordinators
from coord_rank.lists.meanings import READINGS
from coord_rank.lists.spelling import model_words
from coord_rank.readings.reader import Reading
from repro.text.sentences import Sentence
from repro.text.tokens import tokenize

LETTERS = dict(zip("ERTAXND", READINGS, strict=True))
SURE = 0.7
_WORDS = {
    "CC": "and or but nor and/or & both either neither",
    "DT": "a an the no all these those each some any",
    "IN": "of in on at for with by from between without if as than before after that like",
    "TO": "to",
    "PRP": "i we you he she it they me him them",
    "PRP$": "its their his her my",
    "RB": "not n't never only also then together possibly respectively rather well too so",
    "MD": "will can may",
    "VBZ": "is has 's does denies",
    "VBP": "are 're have 've do sell grow like use",
    "VBD": "was were had saw met got left took",
    "JJ": "red white black cheap old similar small first second",
    "WP": "who",
    "WDT": "which",
    "EX": "there",
}
_TAGS = {word: tag for tag, words in _WORDS.items() for word in words.split()}
_GUESSES = {r"\W+": ".", r"[\d.]+": "CD", "[A-Z].*": "NNP", ".*ed": "VBD", ".*s": "NNS", ".*": "NN"}
_MARK = re.compile(r"\{[A-Z]+(?::[A-Z]-?)? |[\[\]}]|\^[A-Z$]+")


def _tag(word):
    guess = next(tag for pattern, tag in _GUESSES.items() if re.fullmatch(pattern, word))
    return "," if word == "," else _TAGS.get(word.lower(), guess)


def analysis(marked, scores=(), alternatives=()):
    """`scores` go to the coordinators from left to right, and are their readings' `sound` too."""
    text = _MARK.sub("", marked)
    sentence = Sentence(text, tokenize(text, False))
    words = model_words(sentence.tokens)
    tags, phrases, links = list(map(_tag, words)), {(0, len(words)): "S"}, []
    opened, removed, letters = [], 0, {}
    for mark in _MARK.finditer(marked):
        at = sum(start < mark.start() - removed for start, _ in sentence.ranges)
        removed += len(mark[0])
        if mark[0][0] == "^":
            tags[at - 1] = mark[0][1:]
        elif mark[0][0] in "{[":
            opened.append((at, mark[0][1:-1] or opened[-1][1], []))
        else:
            start, label, conjuncts = opened.pop()
            label, _, letter = label.partition(":")
            phrases.setdefault((start, at), label)
            if mark[0] == "]":
                opened[-1][2].append((start, at))
            elif conjuncts:
                phrases[conjuncts[0][0], conjuncts[-1][1]] = label
                gap = range(conjuncts[-2][1], conjuncts[-1][0])
                joiners = [c for c in coordinators(words, JOINERS) if c.start in gap]
                first, last, _ = min(joiners, key=lambda joiner: joiner.kind == ",")
                kind = "NP" if label == "NML" else label
                links.append((first, tuple(conjuncts), kind, last - first))
                letters[first] = letter or "E"
    found = [
        Coordination(at, conjuncts, kind, score, width)
        for (at, conjuncts, kind, width), score in zip(
            sorted(links), [*scores, *[1.0] * len(links)]
        )
    ]
    readings = {}
    for c in found:
        letter = letters[c.coordinator]
        readings[c.coordinator] = Reading(
            LETTERS[letter[0]], "-" in letter, c.score, c.score >= SURE
        )
    syntax = Syntax(tuple(tags), phrases, tuple(alternatives))
    return analysis_of(sentence, found, None, syntax, readings)
