"""Draws criteria and clauses for a blind judge, and reads back the trees that the judge wrote.

docs/judging.md is the judge's standard. No model has a part in the draw, and the judge sees no
tree of ours, so the labels hold for any model. A leaf is stored as ranges, with no corpus text.
"""

import argparse
import json
import re
from collections.abc import Mapping
from pathlib import Path

from eval.formulas import Formula, operators
from eval.logic_jobs import LABELS_FILE
from eval.measure.logic import SAMPLE_SIZE, candidates, paragraphs
from repro import InputError
from repro.runtime import command
from repro.runtime.files import read_lines, write_text
from repro.storage.run_folder import read_json

GAP = "…"


def _located(leaf: str, text: str) -> str:
    """`red … wine` as `4-7 18-22`. Words that the text has twice are numbered, as in `wine#2`."""
    ranges = []
    for piece in leaf.split(GAP):
        words, _, number = piece.strip().partition("#")
        found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text))
        if not (0 < int(number) <= len(found) if number else len(found) == 1):
            raise ValueError(f"the text has {words!r} {len(found)} times")
        ranges.append("{}-{}".format(*found[int(number or 1) - 1].span()))
    return " ".join(ranges)


def _with_ranges(tree: Formula, text: str) -> Formula:
    match tree:
        case str():
            return _located(tree, text)
        case ["not", _] | ["and" | "or", _, _, *_]:
            return [tree[0], *(_with_ranges(child, text) for child in tree[1:])]
    raise ValueError("an operator is 'not' with one operand, or 'and' or 'or' with two or more")


def read_labels(path: Path, texts: Mapping[str, str]) -> dict[str, Formula]:
    """Each line has a key, and then a tree or `null`."""
    labels = {}
    for number, line in enumerate(read_lines(path), 1):
        key, _, written = line.strip().partition(" ")
        if not key:
            continue
        try:
            if key not in texts:
                raise ValueError(f"no text has the key {key!r}")
            if (tree := json.loads(written)) is not None:
                if operators(tree) < 2:
                    raise ValueError("a tree needs two or more operators")
                tree = _with_ranges(tree, texts[key])
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from None
        labels[key] = tree
    return labels


def _store(stored: dict[str, Formula]) -> None:
    """A label to a line."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    write_text(LABELS_FILE, "{\n" + ",\n".join(lines) + "\n}\n")


def _arguments() -> argparse.Namespace:
    parser = command.argument_parser("eval.judging_logic", __doc__, "draw dev blind.txt")
    commands = parser.add_subparsers(dest="command", required=True)
    draw = commands.add_parser("draw", help=f"write the next {SAMPLE_SIZE} texts with no label")
    draw.add_argument("split", type=str.lower, choices=("dev", "test"))
    draw.add_argument("output", type=Path, help="the file for the judge")
    read = commands.add_parser("read", help="store a judge's trees")
    read.add_argument("labels", type=Path, help="a key and a tree on each line")
    return parser.parse_args()


def main() -> None:
    arguments, stored = _arguments(), read_json(LABELS_FILE)
    if arguments.command == "read":
        _store(stored | read_labels(arguments.labels, paragraphs()))
        return
    texts = candidates(arguments.split)
    pending = [f"{key} {text}\n" for key, text in texts.items() if key not in stored][:SAMPLE_SIZE]
    write_text(arguments.output, "".join(pending))
    trees = sum(bool(stored.get(key)) for key in texts)
    print(f"{arguments.output}: {len(pending)} texts to label; {trees} have a tree already")


if __name__ == "__main__":
    command.run(main)
