"""A researcher's own files: two training folders compared, or another system's output scored."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from eval.bootstrap import paired
from repro.errors import InputError
from repro.files import read_lines
from repro.run_folder import read_json
from repro.scores import Counts

FORMATS = ("trees", "conll", "jsonl")
_RECALL_ONLY = ("alike", "marked")


def compare(first: Path, second: Path) -> Iterator[str]:
    a, b = (read_json(folder / "results.json") for folder in (first, second))
    if (a["system"] == "bist") != (b["system"] == "bist"):
        raise InputError(f"{first} and {second} are runs of different tasks")
    shared = [
        name for name, split in a["splits"].items()
        if split["checksum"] == b["splits"].get(name, {}).get("checksum")
    ]  # fmt: skip
    if not shared:
        raise InputError(f"{first} and {second} were not scored on the same sentences")
    yield f"A: {first}\nB: {second}"
    for name in shared:
        yield f"\n{name:<12}{'A':>8}{'B':>8}   B - A [95% interval]"
        before, after = (list(run["splits"][name]["systems"].values())[-1] for run in (a, b))
        for measure, rows in before.items():
            figure = "recall" if measure in _RECALL_ONLY else "f1"
            totals = Counts.total(rows), Counts.total(after[measure])
            if all(total.gold for total in totals):
                gain = paired([np.array(rows)], [np.array(after[measure])], figure)
                verdict = {"holds": "B is better", "reversed": "A is better"}.get(
                    gain.verdict, gain.verdict
                )
                cells = "".join(f"{getattr(total, figure):8.2f}" for total in totals)
                yield f"{measure:<12}{cells}   {gain}  {verdict}"
    yield "\nThe intervals cover the choice of sentences, not of seed, which can matter as much."


def _score_conll(path: Path, corpus: str, split: str, encoding: str) -> dict[str, Any]:
    from bist_conj.data import Treebank
    from bist_conj.metrics import corpus_counts

    gold = Treebank.of_corpus(corpus, split).sentences
    found = Treebank.of_files(str(path), [path], encoding).sentences
    for ours, theirs in zip(found, gold):
        if len(ours) != len(theirs):
            raise InputError(
                f"{ours.place()}: has {len(ours)} words, but the corpus has {len(theirs)}"
            )
    if len(found) != len(gold):
        raise InputError(
            f"{path}: has {len(found)} sentences, but {corpus} {split} has {len(gold)}"
        )
    return corpus_counts(found, gold)


def _score_jsonl(path: Path, corpus: str, split: str, encoding: str) -> dict[str, Any]:
    """One record per sentence of the corpus. The tokens may differ, but not their characters."""
    from coord_rank.coordination import Coordination
    from coord_rank.data import Split
    from coord_rank.metrics import corpus_counts
    from eval.measure.raw_text import gold_in_characters, in_characters
    from repro.text.tokens import plain

    gold = Split.of_corpus(corpus, split).sentences
    lines = [(n, line) for n, line in enumerate(read_lines(path, encoding), 1) if line.strip()]
    if len(lines) != len(gold):
        raise InputError(
            f"{path}: has {len(lines)} records, but {corpus} {split} has {len(gold)} sentences"
        )
    found = []
    for (number, line), sentence in zip(lines, gold):
        try:
            record = json.loads(line)
            tokens = [plain(token) for token in record["tokens"]]
            given = [
                Coordination(
                    c["coordinator"]["start"],
                    tuple((s["start"], s["end"]) for s in c["conjuncts"]),
                    c.get("type", ""),
                )  # fmt: skip
                for c in record["coordinations"]
            ]
            if not all(c.inner[0][1] <= c.coordinator for c in given):
                raise ValueError
            found.append(in_characters(tokens, given))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(
                f"{path}:{number}: not a record with tokens and coordinations"
            ) from None
        if len("".join(tokens)) != len("".join(sentence.words)):
            raise InputError(f"{path}:{number}: is not this sentence of {corpus} {split}")
    return corpus_counts(found, [gold_in_characters(sentence) for sentence in gold])


def score(path: Path, form: str | None, corpus: str, split: str, encoding: str) -> Iterator[str]:
    suffixes = {".conll": "conll", ".conllu": "conll", ".conllx": "conll", ".jsonl": "jsonl"}
    form = form or suffixes.get(path.suffix.lower(), "trees")
    if form == "trees":
        from coord_rank.data import Split
        from eval.measure.ranking import score_trees
        from repro.corpora.trees import read_trees

        counts = score_trees(read_trees(path, encoding), Split.of_corpus(corpus, split), str(path))
    else:
        counts = (_score_conll if form == "conll" else _score_jsonl)(path, corpus, split, encoding)
    yield f"{'':<10}{'P':>8}{'R':>8}{'F1':>8}{'gold':>8}"
    for measure, rows in counts.items():
        if (c := Counts.total(rows)).gold:
            yield f"{measure:<10}{c.precision:8.2f}{c.recall:8.2f}{c.f1:8.2f}{c.gold:8}"
