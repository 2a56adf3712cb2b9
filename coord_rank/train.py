"""Trains the system of Ficler & Goldberg 2016: grammar, tagger, classifiers and ranker.

With no corpus named it trains on the built-in sample. Run it again to resume.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coord_rank.ranking.settings import Settings
from repro import command
from repro.corpora.named import TREE_CORPORA
from repro.scores import Counts, percent
from repro.settings import add_flags, from_flags

__all__: list[str] = []


def _arguments() -> argparse.Namespace:
    parser = command.argument_parser("coord_rank.train", __doc__, "--corpus genia --outdir runs/genia")
    parser.add_argument("--corpus", type=str.lower, choices=TREE_CORPORA)
    for split in ("train", "dev", "test"):
        parser.add_argument(f"--{split}", type=Path, metavar="FILE", help="Penn brackets or Genia XML")
    parser.add_argument("--score-test", action="store_true", help="score the corpus's test split too")
    parser.add_argument("--outdir", type=Path, metavar="DIR", help="[runs/coord_rank-CORPUS]")
    parser.add_argument(
        "--stages", type=Path, metavar="DIR", help="saved stages, which runs may share [OUTDIR/stages]"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace another run in OUTDIR")
    add_flags(parser, Settings())
    arguments = parser.parse_args()
    if arguments.train or arguments.dev or arguments.test:
        if arguments.corpus or not (arguments.train and arguments.dev):
            parser.error("give either --corpus, or both --train and --dev")
    else:
        arguments.corpus = arguments.corpus or "sample"
    return arguments


def _table(name: str, scores: dict[str, Any]) -> Iterator[str]:
    systems = scores["systems"]
    yield f"{name:<26}" + "".join(f"{system:>9}" for system in systems)
    for title, measure, figure in [
        ("inner precision", "inner", "precision"), ("inner recall", "inner", "recall"),
        ("inner F1", "inner", "f1"), ("inner F1, NP", "np", "f1"), ("outer F1", "outer", "f1"),
        ("exact F1", "exact", "f1"), ("whole recall", "whole", "recall"),
        ("recall, one category", "alike", "recall"),
    ]:  # fmt: skip
        cells = (getattr(Counts.total(counts[measure]), figure) for counts in systems.values())
        yield f"  {title:<24}" + "".join(f"{cell:9.2f}" for cell in cells)
    if found := scores.get("candidates"):
        recall, mean = percent(found["found"], found["gold"]), found["total"] / found["coordinators"]
        yield f"  candidates: {mean:.2f} a coordinator, with the gold one for {recall:.2f}%"
        f1 = {name: Counts(*counts).f1 for name, counts in scores["classifiers"].items()}
        yield f"  classifier F1: coordinator {f1['coordinator']:.2f}, NP {f1['np']:.2f}"


def main() -> None:
    arguments = _arguments()
    from coord_rank.data import Split, Splits  # after the flags, so that --help is quick
    from coord_rank.ranking.training import train

    if arguments.corpus:
        data = Splits.of_corpus(arguments.corpus, arguments.score_test)
    else:
        files = (arguments.train, arguments.dev, arguments.test)
        data = Splits(*(Split.of_file(path, arguments.encoding) for path in files if path))
    outdir = arguments.outdir or Path("runs", f"coord_rank-{arguments.corpus or arguments.train.stem}")
    settings = from_flags(arguments, Settings())
    results = train(data, settings, outdir, arguments.stages or outdir / "stages", arguments.overwrite)
    for name, scores in results["splits"].items():
        print("\n".join(_table(name, scores)))
    print(f'\nTo use the model: python -m coord_rank --model {outdir} --text "..."')
    if arguments.corpus == "sample":
        print("The sample only shows the mechanics. For a real corpus:")
        print("  python -m coord_rank.train --corpus genia --outdir runs/genia")


if __name__ == "__main__":
    command.run(main)
