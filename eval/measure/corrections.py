"""What a few hundred labels of one genre buy, by the command that a user would run."""

import json
import subprocess
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import coord_rank
from coord_rank.gold.labelled import labelled_sentence
from coord_rank.gold.repairs import repaired
from coord_rank.gold.splits import Split
from coord_rank.gold.trees import Annotated
from eval.measure import lists, raw_text
from eval.records import Record
from repro.corpora.trees import mctb_genres
from repro.runtime.files import write_text


def record_of(sentence: Annotated) -> dict[str, Any]:
    """As a user would have corrected it, with no readings."""
    text = raw_text.detokenize(sentence.words, sentence.tags)
    shown = [at for at, character in enumerate(text) if character != " "]

    def span(start: int, end: int) -> dict[str, int]:
        return {"start_char": shown[start], "end_char": shown[end - 1] + 1}

    found = [c for c in repaired(sentence).coordinations if c.has_both_sides]
    entries = [
        {
            "coordinator": span(placed.coordinator, placed.coordinator + len(word)),
            "conjuncts": [span(*conjunct) for conjunct in placed.conjuncts],
        }
        for word, placed in zip(
            (sentence.words[c.coordinator] for c in found),
            raw_text.in_characters(sentence.words, found),
        )
    ]
    return {"text": text, "coordinations": entries}


def _records(sentences: Sequence[Annotated]) -> Iterator[dict[str, Any]]:
    """Without those whose conjuncts end inside one of our tokens."""
    for record in map(record_of, sentences):
        try:
            labelled_sentence(record)
        except ValueError:
            continue
        yield record


def before_and_after(folder: Path, genre: str, labels: int) -> Record:
    """Learns from one MCTB genre's first lists. Scores its others, and the labelled dev set."""
    trees = [*mctb_genres("dev")[genre], *mctb_genres("test")[genre]]
    so_far = accumulate(len(sentence.coordinations) for sentence in Split(genre, trees).sentences)
    cut = bisect_left(list(so_far), labels) + 1
    records = list(_records(raw_text.with_coordinator(Split(genre, trees[:cut]))))
    test = Split(genre, trees[cut:])
    file, tuned = folder / "labels.jsonl", folder / "tuned"
    folder.mkdir(parents=True, exist_ok=True)
    write_text(file, "".join(json.dumps(record) + "\n" for record in records))
    flags = "--spans", "--labelled", str(file), "--outdir", str(tuned)
    subprocess.run([sys.executable, "-m", "coord_rank.train", *flags], check=True)
    models: dict[str, str | Path] = {"before": "english", "after": tuned}
    return {
        "labels": sum(len(record["coordinations"]) for record in records),
        "splits": {
            name: raw_text.score_split(raw_text.ours(model), test) for name, model in models.items()
        },
        "lists": {
            name: lists.split_scores(coord_rank.load(model), lists.pinned_file("dev"))
            for name, model in models.items()
        },
    }
