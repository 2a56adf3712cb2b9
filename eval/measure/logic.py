"""Trees of logic with the default model, from raw text."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import coord_rank
from coord_rank.output.formats import Output
from eval import formulas
from eval.formulas import Formula, are_equivalent, formula_of
from eval.logic_jobs import LABELS_FILE
from eval.measure import drawing
from eval.measure.splitting import case_file
from eval.records import Record
from repro.corpora.download import data_folder
from repro.errors import InputError
from repro.runtime.files import read_lines
from repro.storage.run_folder import read_json
from repro.storage.settings import fingerprint

SAMPLE_SIZE = 100
TEXTS = ("technical/criteria.txt", "technical/contracts.txt", "policies.txt")
MOST_WORDS = 60
_JOINER = re.compile(r"\b(?:and/or|and|or|nor|but)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:no|not|cannot|never|neither|without)\b", re.IGNORECASE)


def is_solved(case: dict[str, Any], model: coord_rank.Model) -> bool:
    analyses = model.predict(case["text"], input=case.get("input", "text"))
    found = [formula_of(tree) for analysis in analyses for tree in analysis.logic]
    return len(found) == len(case["logic"]) and all(map(are_equivalent, found, case["logic"]))


def cases(folder: Path) -> Record:
    model = coord_rank.load()
    solved = [is_solved(json.loads(line), model) for line in read_lines(case_file("logic"))]
    return {"solved": [sum(solved), len(solved)]}


def _derived_lines(name: str) -> Iterator[str]:
    if not (path := data_folder() / name).is_file():
        raise InputError(f"{path}: not found; it is a derived file, which has no download")
    return (" ".join(line.split()) for line in read_lines(path) if line.strip())


def paragraphs() -> dict[str, str]:
    """Those of the criteria, contracts and policies, by their hashes and in that order."""
    lines = (line for name in TEXTS for line in _derived_lines(f"text/{name}"))
    return dict(sorted((fingerprint(line), line) for line in lines))


def _may_have_two_operators(text: str) -> bool:
    joiners = len(_JOINER.findall(text))
    return joiners + bool(_NEGATION.search(text)) > 1 and len(text.split()) <= MOST_WORDS


def _split_of(key: str) -> str:
    return "test" if int(key, 16) % 3 else "dev"


def candidates(split: str) -> dict[str, str]:
    """The paragraphs to label, which hold no sentence that a model was given labels for."""
    records = (x for name in ("train", "dev") for x in _derived_lines(f"labelled/{name}.jsonl"))
    seen = [json.loads(record)["text"] for record in records]
    own = {k: text for k, text in paragraphs().items() if _split_of(k) == split}
    drawn = {key: text for key, text in own.items() if _may_have_two_operators(text)}
    return {key: text for key, text in drawn.items() if not any(s in text for s in seen)}


def _with_words(label: Formula, text: str) -> Formula:
    def words(leaf: str) -> formulas.Words:
        ranges = re.findall(r"(\d+)-(\d+)", leaf)
        return formulas.words_in(text, [(int(start), int(end)) for start, end in ranges])

    return formulas.with_leaves(label, {leaf: words(leaf) for leaf in formulas.leaves(label)})


def outcomes(split: str) -> dict[str, str]:
    """By key, for the first paragraphs whose label is a tree."""
    texts, labels = paragraphs(), read_json(LABELS_FILE)
    keys = [key for key in texts if labels.get(key) and _split_of(key) == split][:SAMPLE_SIZE]
    found = {}
    for key, analyses in zip(keys, coord_rank.load().pipe(texts[key] for key in keys)):
        trees = [formulas.placed(t, texts[key], a.offset) for a in analyses for t in a.logic]
        found[key] = formulas.outcome(_with_words(labels[key], texts[key]), trees)
    return found


def judged(folder: Path, split: str) -> Record:
    counts = Counter(outcomes(split).values())
    return {"outcomes": {name: counts[name] for name in formulas.OUTCOMES}}


def _seconds(texts: Sequence[str], outputs: Sequence[Output]) -> Iterator[float]:
    """To analyse the texts and write them. Each output starts from fresh analyses, and is charged
    the mean time of making those, so that chance in that time does not hide a small difference."""
    analysing, writing = [], []
    for output in outputs:
        started = time.process_time()
        analyses = [analysis for found in drawing.analysed(texts) for analysis in found]
        analysed = time.process_time()
        output.write(analyses)
        analysing.append(analysed - started)
        writing.append(time.process_time() - analysed)
    return (round(sum(analysing) / len(outputs) + own, 3) for own in writing)


def added_time(folder: Path) -> Record:
    """CPU seconds for the dev sentences, as JSON Lines."""
    texts, split = drawing.prose("dev"), ("each", "respectively")
    outputs = {
        "split": Output("jsonl", split),
        "logic": Output("jsonl", logic=True),
        "both": Output("jsonl", split, logic=True),
    }
    list(_seconds(texts[:100], [outputs["both"]]))  # loads the model
    seconds = dict(zip(outputs, _seconds(texts, list(outputs.values()))))
    return {"sentences": len(texts), "seconds": seconds}
