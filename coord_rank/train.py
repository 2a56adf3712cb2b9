"""Trains the system of Ficler & Goldberg 2016 or, with --spans, a span model of ours.

With no corpus named it trains on the built-in sample. Run it again to resume.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coord_rank.gold.sources import LABELLED_SETS, MIXTURES, OWN_LABELS
from coord_rank.ranking.settings import RankerSettings, Settings
from coord_rank.training.span_flags import add_span_flags, flag_faults, train_spans
from repro.corpora.named import TREE_CORPORA
from repro.runtime import command
from repro.scores import Counts, percent
from repro.storage.settings import add_flags, from_flags

__all__: list[str] = []


_SPANS_ONLY = ("ewt", "gum", "mctb", *LABELLED_SETS)
_NAMES = tuple(dict.fromkeys([*TREE_CORPORA, *_SPANS_ONLY]))


def _corpora(text: str) -> list[str]:
    given = text.lower().replace(",", " ").split()
    names = [name for one in given for name in MIXTURES.get(one, [one])]
    if not names or set(names) - set(_NAMES):
        raise argparse.ArgumentTypeError(f"choose from {', '.join([*_NAMES, *MIXTURES])}")
    return list(dict.fromkeys(names))


def _corpus_help() -> str:
    with_trees = ", ".join(name for name in _NAMES if name not in _SPANS_ONLY)
    mixtures = ", or ".join(f"{name} for {','.join(names)}" for name, names in MIXTURES.items())
    return (
        f"{with_trees}; with --spans also {', '.join(_SPANS_ONLY)}, several with commas, {mixtures}"
    )


def _arguments() -> argparse.Namespace:
    parser = command.argument_parser(
        "coord_rank.train", __doc__, "--corpus genia --outdir runs/genia"
    )
    parser.add_argument("--corpus", type=_corpora, metavar="NAME", help=_corpus_help())
    parser.add_argument("--spans", action="store_true", help="train a span model")
    parser.add_argument(
        "--train", nargs="+", type=Path, metavar="PATH",
        help="files and folders of Penn brackets or Genia XML",
    )  # fmt: skip
    for split in ("dev", "test"):
        parser.add_argument(f"--{split}", type=Path, metavar="PATH", help="one file or folder")
    parser.add_argument(
        "--score-test", action="store_true", help="score the corpus's test split too"
    )
    parser.add_argument("--outdir", type=Path, metavar="DIR", help="[runs/coord_rank-CORPUS]")
    parser.add_argument(
        "--stages",
        type=Path,
        metavar="DIR",
        help="saved stages, which runs may share [OUTDIR/stages]",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace another run in OUTDIR")
    add_flags(parser, Settings())
    add_span_flags(parser)
    arguments = parser.parse_args()
    arguments.labelled_dev = None
    if arguments.labelled and not arguments.train:
        arguments.labelled_dev, arguments.dev = arguments.dev, None
    if arguments.train or arguments.dev or arguments.test:
        if arguments.corpus or not (arguments.train and arguments.dev):
            parser.error("give either --corpus, or both --train and --dev")
    else:
        arguments.corpus = arguments.corpus or ["sample"]
    if arguments.spans:
        paper = from_flags(arguments, Settings())
        if paper != Settings(ranker=RankerSettings(seed=paper.ranker.seed)):
            parser.error("--spans takes only --seed, and the --spans-* or --encoder-* settings")
    elif len(arguments.corpus or []) > 1 or set(arguments.corpus or []) & set(_SPANS_ONLY):
        parser.error(f"{', '.join(_SPANS_ONLY)} and several corpora need --spans")
    for fault in flag_faults(arguments):
        parser.error(fault)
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
        recall, mean = (
            percent(found["found"], found["gold"]),
            found["total"] / found["coordinators"],
        )
        yield f"  candidates: {mean:.2f} a coordinator, with the gold one for {recall:.2f}%"
        f1 = {name: Counts(*counts).f1 for name, counts in scores["classifiers"].items()}
        yield f"  classifier F1: coordinator {f1['coordinator']:.2f}, NP {f1['np']:.2f}"


def _train(arguments: argparse.Namespace, outdir: Path) -> dict[str, Any]:
    from coord_rank.gold.splits import Split, Splits  # after the flags, so that --help is quick

    def data() -> Splits:
        if arguments.corpus:
            return Splits.of_corpus(arguments.corpus[0], arguments.score_test)
        held_out = [path for path in (arguments.dev, arguments.test) if path]
        training = Split.of_paths(arguments.train, arguments.encoding, [*held_out, outdir])
        return Splits(training, *(Split.of_paths([p], arguments.encoding) for p in held_out))

    stages = arguments.stages or outdir / "stages"
    if not arguments.spans:
        from coord_rank.training.ranker import train

        return train(data(), from_flags(arguments, Settings()), outdir, stages, arguments.overwrite)

    from coord_rank.training.corpora import LabelledPart, corpus_parts, file_parts

    files = {
        "train": arguments.labelled,
        "dev": arguments.labelled_dev and [arguments.labelled_dev],
    }
    own = {split: LabelledPart.of_files(p, arguments.encoding) for split, p in files.items() if p}
    corpora = {name: corpus_parts(name, arguments.score_test) for name in arguments.corpus or []}
    corpora = corpora or {arguments.train[0].name: file_parts(data())}
    corpora |= {OWN_LABELS: dict(own)} if own else {}
    seed = from_flags(arguments, Settings()).ranker.seed
    return train_spans(arguments, corpora, seed, outdir, stages)


def main() -> None:
    arguments = _arguments()
    source = "-".join(arguments.corpus or [Path(os.path.abspath(arguments.train[0])).stem])
    outdir = arguments.outdir or Path(
        "runs", f"{'spans' if arguments.spans else 'coord_rank'}-{source}"
    )
    results = _train(arguments, outdir)
    for name, scores in results["splits"].items():
        print("\n".join(_table(name, scores)))
    model = os.path.join(os.curdir, outdir)  # a bare name could be a built-in model's
    print(f'\nTo use the model: python -m coord_rank --model {model} --text "..."')
    if arguments.corpus == ["sample"] and not (arguments.labelled or arguments.unlabelled):
        print("The sample only shows the mechanics. For a real corpus:")
        real = "--spans --corpus english" if arguments.spans else "--corpus genia"
        print(f"  python -m coord_rank.train {real}")


if __name__ == "__main__":
    command.run(main)
