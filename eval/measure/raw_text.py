"""Scoring from raw text, where each system finds its own tokens.

Positions are counted in characters that are not spaces, so any tokenization can be compared.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import coord_rank
from coord_rank.gold.metrics import corpus_counts, counts_by_type, trimmed
from coord_rank.gold.repairs import repaired
from coord_rank.gold.splits import Split
from coord_rank.gold.trees import Annotated
from coord_rank.lists.coordination import Coordination
from coord_rank.lists.joiners import PAPER_JOINERS, coordinator_positions
from coord_rank.spans.calibration import outcomes, reliability
from eval import spacy_baseline
from eval.records import Record
from eval.span_jobs import RAW_CORPORA
from repro.corpora.penn import unescaped
from repro.corpora.trees import mctb_genres

System = Callable[[list[str]], Iterable[list[Coordination]]]
_CLOSING = {*".,;:!?%)]}", ").", "),", "n't", "'s", "'m", "'d", "'re", "'ve", "'ll", "...", "'S"}
_OPENING = {*"([{$#", '("'}


def detokenize(words: Sequence[str], tags: Sequence[str]) -> str:
    """The sentence as it was most likely typed."""
    text, glue = "", True
    for index, (word, tag) in enumerate(zip(words, tags)):
        joint = tag == "HYPH" or word == "/"
        text += ("" if glue or joint or word in _CLOSING or tag in ("''", "POS") else " ") + word
        suspended = words[index + 1 : index + 2] in (["and"], ["or"], ["but"])
        glue = (joint and not suspended) or word in _OPENING or tag == "``"
    return " ".join(text.split())


def _boundaries(tokens: Iterable[str]) -> list[int]:
    return [0, *accumulate(len("".join(token.split())) for token in tokens)]


def in_characters(tokens: Iterable[str], found: Iterable[Coordination]) -> list[Coordination]:
    at = _boundaries(tokens)
    return [
        replace(
            c,
            coordinator=at[c.coordinator],
            conjuncts=tuple((at[a], at[b]) for a, b in c.conjuncts),
        )
        for c in found
    ]


def gold_in_characters(gold: Annotated) -> Annotated:
    """Its words are then single characters, and its tags no longer line up with them."""
    at = _boundaries(gold.words)
    return replace(
        gold, words=list("".join("".join(gold.words).split())),
        coordinations=in_characters(gold.words, gold.coordinations),
        alike={at[k] for k in gold.alike}, marked={at[k] for k in gold.marked},
    )  # fmt: skip


def _found(analysis: coord_rank.Analysis, text: str) -> Iterator[Coordination]:
    """The papers' four coordinators only, as in the gold trees: not `and/or`."""
    at = _boundaries(text)[analysis.offset :]
    for phrase in analysis.coordinations:
        if phrase.coordinator.text.lower() in PAPER_JOINERS:
            conjuncts = tuple((at[c.start_char], at[c.end_char]) for c in phrase.conjuncts)
            coordinator = at[phrase.coordinator.start_char]
            yield Coordination(coordinator, conjuncts, phrase.type, phrase.score)


def ours(name_or_path: str | Path) -> System:
    model = coord_rank.load(name_or_path)

    def system(texts: list[str]) -> Iterable[list[Coordination]]:
        for text, (analysis,) in zip(texts, model.pipe(texts, input="lines")):
            yield list(_found(analysis, text))

    return system


def _lenient(sentence: Annotated, found: Sequence[Coordination]) -> Annotated:
    """The gold in characters. It is repaired, but where a system has found it as it is given."""
    given, answers = gold_in_characters(sentence), {(c.coordinator, c.inner) for c in found}
    changed = gold_in_characters(repaired(sentence)).coordinations
    chosen = [
        old if (old.coordinator, old.inner) in answers else new
        for old, new in zip(given.coordinations, changed, strict=True)
    ]
    return replace(given, coordinations=chosen)


def _answers(
    system: System, sentences: Sequence[Annotated]
) -> tuple[list[list[Coordination]], list[Annotated]]:
    """What it finds, and the gold, in characters."""
    found = list(system([detokenize(sentence.words, sentence.tags) for sentence in sentences]))
    return found, list(map(_lenient, sentences, found))


def with_coordinator(split: Split) -> list[Annotated]:
    """With their brackets as they were typed."""
    kept = (sentence for sentence in split.sentences if coordinator_positions(sentence.words))
    return [replace(sentence, words=list(map(unescaped, sentence.words))) for sentence in kept]


def score_split(system: System, split: Split) -> Record:
    """`alike` ignores the punctuation at a conjunct's edges, and the other measures do not."""
    sentences = with_coordinator(split)
    found, gold = _answers(system, sentences)
    loosely = corpus_counts(
        [trimmed(own, s.words) for own, s in zip(found, gold)],
        [replace(s, coordinations=trimmed(s.coordinations, s.words)) for s in gold],
    )
    strictly = corpus_counts(found, list(map(gold_in_characters, sentences)))
    others = {"alike": loosely["alike"], "inner unmended": strictly["inner"]}
    return {
        "checksum": split.checksum,
        "systems": {"raw": corpus_counts(found, gold) | others},
        "types": counts_by_type(found, gold, "inner"),
    }


def _test_splits(system: System) -> Record:
    splits = {corpus: Split.of_corpus(corpus, "test") for corpus in RAW_CORPORA}
    splits |= {genre: Split(genre, trees) for genre, trees in mctb_genres("test").items()}
    return {f"{name} raw": score_split(system, split) for name, split in splits.items()}


def scores_of(name_or_path: str | Path) -> Record:
    system = ours(name_or_path)
    on_dev = outcomes(zip(*_answers(system, with_coordinator(Split.of_corpus("mctb", "dev")))))
    return {"calibration": reliability(on_dev), "splits": _test_splits(system)}


def built_in(folder: Path, name: str) -> Record:
    return scores_of(name)


def spacy_rule(folder: Path) -> Record:
    nlp = spacy_baseline.load_spacy()

    def system(texts: list[str]) -> Iterable[list[Coordination]]:
        for doc in nlp.pipe(texts):
            yield in_characters((token.text for token in doc), spacy_baseline.coordinations(doc))

    return {"spacy_model": nlp.meta["version"], "splits": _test_splits(system)}
