"""Scores JSON Lines with `tokens` and `coordinations`, whose tokens may differ from the gold."""

import json
from dataclasses import replace
from pathlib import Path

from coord_rank.gold.metrics import corpus_counts
from coord_rank.gold.splits import Split
from coord_rank.lists.coordination import Coordination
from eval.measure.parsed_trees import read_off
from eval.measure.raw_text import gold_in_characters, in_characters
from eval.measure.same_words import respelled
from repro.errors import InputError
from repro.runtime.files import read_lines
from repro.scores import Counts


def _read(line: str, place: str) -> tuple[list[str], list[Coordination]]:
    """A record's respelled tokens, and its coordinations in their characters."""
    try:
        record = json.loads(line)
        tokens = list(map(respelled, record["tokens"]))
        given = [
            Coordination(
                c["coordinator"]["start"],
                tuple((span["start"], span["end"]) for span in c["conjuncts"]),
                c.get("type", ""),
            )
            for c in record["coordinations"]
        ]
        if not all(c.inner[0][1] <= c.coordinator for c in given):
            raise ValueError
        return tokens, in_characters(tokens, given)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{place}: not a record with tokens and coordinations") from None


def score_json_lines(path: Path, gold: Split, encoding: str) -> dict[str, list[Counts]]:
    """One record for each gold sentence."""
    _, sentences = read_off(gold.trees)
    lines = [(n, line) for n, line in enumerate(read_lines(path, encoding), 1) if line.strip()]
    if len(lines) != len(sentences):
        raise InputError(
            f"{path}: has {len(lines)} records, but {gold.name} has {len(sentences)} sentences"
        )
    found, expected = [], []
    for (number, line), sentence in zip(lines, sentences):
        tokens, coordinations = _read(line, f"{path}:{number}")
        words = list(map(respelled, sentence.words))
        if "".join(tokens) != "".join(words):
            start = " ".join(sentence.words)[:40]
            raise InputError(f"{path}:{number}: is not this sentence of {gold.name}: {start!r}")
        found.append(coordinations)
        expected.append(gold_in_characters(replace(sentence, words=words)))
    counts = corpus_counts(found, expected)
    if not any(c.type for sentence in found for c in sentence):
        del counts["np"]
    return counts
