"""Splits and expansions with the default model, from raw text."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import coord_rank
from eval.measure import drawing
from eval.records import Record
from eval.splitting_jobs import LABELS_FILE
from repro.corpora.download import data_folder
from repro.corpora.expansions import (
    Mention,
    composite_mentions,
    criteria_mentions,
    joined_mentions,
    respective_inferences,
)
from repro.errors import InputError
from repro.runtime.files import read_lines
from repro.storage.run_folder import read_json

CASE_FILES = ("failures", "meaning", "reported")
_COORDINATOR = re.compile(r"\b(and|or)\b")
_NEIGHBOURS = re.compile(r"((?:[^\s,]+, )*[^\s,]+),? (?:and/or|and|or) (\S+)")


def faithfulness(folder: Path, split: str, min_score: float) -> Record:
    ours, stored = drawing.sample(drawing.prose(split), min_score), read_json(LABELS_FILE)
    rows = {
        "default": [each.key for each in ours.drawn],
        "sure": [each.key for each in ours.sure],
    }
    if missing := {key for keys in rows.values() for key in keys} - set(stored["labels"]):
        raise InputError(f"{LABELS_FILE}: lacks {len(missing)} labels; see docs/evaluation.md")
    counts = {name: Counter(stored["labels"][key] for key in keys) for name, keys in rows.items()}
    return {"labels": counts, "share": {"default": ours.share}}


def by_pattern(text: str) -> list[str]:
    """The baseline: the conjuncts are the single words around the coordinator and the commas."""
    match = _NEIGHBOURS.search(text)
    if not match:
        return []
    words = [*match[1].split(", "), match[2]]
    return [text[: match.start()] + word + text[match.end() :] for word in words]


def expanded(mention: Mention, analyses: Iterable[coord_rank.Analysis]) -> list[str]:
    """Nothing, if a sentence break was put inside the mention."""
    for analysis in analyses:
        start, end = mention.start - analysis.offset, mention.end - analysis.offset
        if start >= 0 and end <= len(analysis.text):
            return [expansion.text for expansion in analysis.expand(start, end)]
    return []


def keeps_every_word(mention: Mention) -> bool:
    """Whether each word of its span but the joiners is in one of its parts."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"\w+", text.lower()))

    return words(mention.text) - {"and", "or"} <= words(" ".join(mention.parts))


def mentions(folder: Path, corpus: str, split: str) -> Record:
    if corpus == "chia":
        listed = criteria_mentions(split)
    elif corpus == "joined":
        listed = joined_mentions(split)
    else:
        listed = [m for m in composite_mentions(split) if _COORDINATOR.search(m.text)]
    passages = list(dict.fromkeys(mention.passage for mention in listed))
    analyses = dict(zip(passages, coord_rank.load().pipe(passages)))
    return {
        "mentions": len(listed),
        "keep_every_word": sum(map(keeps_every_word, listed)),
        "expand": sum(sorted(expanded(m, analyses[m.passage])) == sorted(m.parts) for m in listed),
        "pattern": sum(sorted(by_pattern(m.text)) == sorted(m.parts) for m in listed),
    }


def respectively(folder: Path) -> Record:
    """For each label: the statements that a split gives word for word, and all the statements."""
    inferences = respective_inferences()
    premises = list(dict.fromkeys(inference.premise for inference in inferences))
    made = {
        text: {tuple(split.split()) for split in drawing.outcome(text, analyses).splits}
        for text, analyses in zip(premises, drawing.analysed(premises))
    }
    found: dict[str, list[int]] = {}
    for premise, statement, label in inferences:
        counts = found.setdefault(label, [0, 0])
        counts[0] += tuple(statement.split()) in made[premise]
        counts[1] += 1
    return {"premises": len(premises), "produced": found}


def case_file(name: str) -> Path:
    return data_folder().parent / "cases" / f"{name}.jsonl"


def is_solved(case: dict[str, Any], model: coord_rank.Model) -> bool:
    """Whether the answers are as the case gives them, where it does."""

    def spaced(texts: Iterable[str]) -> list[str]:
        return [" ".join(text.split()) for text in texts]

    analyses = model.predict(case["text"], input=case.get("input", "text"))
    phrases = [(a.offset, phrase) for a in analyses for phrase in a.coordinations]
    conjuncts = {(offset, span) for offset, phrase in phrases for span in phrase.conjuncts}
    groups = {(offset, phrase.group): phrase for offset, phrase in phrases}
    splits = spaced(split.text for analysis in analyses for split in analysis.split())
    if case.get("or_whole") and splits == spaced([case["text"]]):
        return True
    unordered = {
        "conjuncts": spaced(span.text for _, span in conjuncts),
        "expansions": spaced(each.text for phrase in groups.values() for each in phrase.expansions),
    }
    exact = {"splits": splits, "lists": len(groups), "sentences": len(analyses)}
    return all(case.get(name, found) == found for name, found in exact.items()) and all(
        sorted(case.get(name, found)) == sorted(found) for name, found in unordered.items()
    )


def cases(folder: Path) -> Record:
    model, found = coord_rank.load(), {}
    for name in CASE_FILES:
        solved = [is_solved(json.loads(line), model) for line in read_lines(case_file(name))]
        found[name] = [sum(solved), len(solved)]
    return {"solved": found}


def added_time(folder: Path) -> Record:
    """CPU seconds to analyse the dev sentences, and then to split and expand them."""
    texts = drawing.prose("dev")
    list(drawing.analysed(texts[:100]))  # loads the model
    started = time.process_time()
    analyses = [analysis for found in drawing.analysed(texts) for analysis in found]
    analysed = time.process_time()
    results = [(a.split(), [c.expansions for c in a.coordinations]) for a in analyses]
    seconds = {"analyse": analysed - started, "split": time.process_time() - analysed}
    return {"sentences": len(results), "seconds": {k: round(s, 3) for k, s in seconds.items()}}
