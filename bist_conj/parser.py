"""The BIST arc-hybrid parser with S_conj. It takes BIST's own flags.

With no corpus named, --train uses the built-in sample. Run it again to resume.
"""

import argparse
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from tqdm import tqdm

from bist_conj.data import Treebank, output_suffix
from bist_conj.given_lists import MIN_SCORE, GivenLists
from bist_conj.metrics import MEASURES, sentence_counts, summary
from bist_conj.model import BATCH, DEFAULT_MODEL, load_predictor
from bist_conj.settings import Settings
from bist_conj.workers import Pair, parsed
from repro import InputError, inputs
from repro.corpora.conll import ConllSentence, check_tree
from repro.corpora.named import DEPENDENCY_CORPORA
from repro.corpora.user_files import CONLL_SUFFIXES, treebank_files
from repro.documents.forms import form_of
from repro.documents.lines import text_lines
from repro.runtime import command, destination
from repro.runtime.capacity import MOST_WORKERS
from repro.runtime.files import STDIN, is_live
from repro.scores import Counts
from repro.storage.settings import add_flags, bounded, from_flags

__all__: list[str] = []
log = logging.getLogger(__name__)

_IGNORED = {
    "params": "a model file holds its own settings",
    "rembedding": "labels have no embeddings",
    "lr": "Adam's rate is --learning-rate",
}


def _megabytes(text: str) -> str:
    if not re.fullmatch(r"[1-9]\d*(,[1-9]\d*){0,3}", text) or text.count(",") == 1:
        raise argparse.ArgumentTypeError(f"expected megabytes, not {text}")
    sizes = text.split(",")
    return str(max(4, int(text))) if len(sizes) == 1 else ",".join((sizes + ["16"])[:4])


def _arguments() -> argparse.Namespace:
    example = '--predict --text "We sell tea and rice."'
    parser = command.argument_parser("bist_conj.parser", __doc__, example)
    add = parser.add_argument
    add("--train", nargs="*", metavar="PATH", help="train, on CoNLL files and folders, or --corpus")
    add("--predict", action="store_true", help="parse --test, --text or standard input")
    add("--corpus", type=str.lower, choices=DEPENDENCY_CORPORA)
    add("--dev", metavar="FILE", help="gold trees that choose the best epoch")
    add("--test", metavar="FILE", help="the file to parse, after training or with --predict")
    add("--score-test", action="store_true", help="score the corpus's test split after training")
    add("--text", help="raw text to parse")
    inputs.add_reading_flags(parser, "conll; text for --text")
    add("--conjuncts", metavar="FILE", help="keep the lists in this JSON Lines from coord_rank")
    add("--min-score", type=bounded(float, 0, 1), metavar="P", help=f"of such a list [{MIN_SCORE}]")
    destination.add_output_flag(parser, "with --predict, write this CoNLL file, in UTF-8")
    jobs = bounded(int, 1, MOST_WORKERS)
    add("--jobs", type=jobs, metavar="N", help="that parse [all the cores, for a large input]")
    add("--outdir", type=Path, metavar="DIR", help="[runs/bist_conj-CORPUS, or standard output]")
    add(
        "--model",
        help=f"the model to use [{DEFAULT_MODEL}], or epoch files' prefix [barchybrid.model]",
    )
    add("--extrn", metavar="FILE", help="word2vec or GloVe vectors")
    add("--overwrite", action="store_true", help="replace another run in OUTDIR")
    add("--disableoracle", action="store_true", help="the same as --no-explore")
    add("--disableblstm", action="store_true", help="the same as --lstmlayers 0")
    add("--bibi-lstm", action="store_true", help="stack the BiLSTMs, as is the default")
    add("--dynet-mem", type=_megabytes, metavar="MB", help="DyNet's first allocation; it grows")
    for name, reason in _IGNORED.items():
        add(f"--{name}", metavar="X", help=f"ignored: {reason}")
    add_flags(parser, Settings())
    arguments = parser.parse_args()
    if arguments.corpus and (arguments.train or arguments.dev or arguments.predict):
        parser.error("--corpus is for training, in place of the files of --train and --dev")
    if arguments.text is not None and (arguments.test or not arguments.predict):
        parser.error("--text goes with --predict, in place of --test")
    if arguments.output and (arguments.outdir or not arguments.predict):
        parser.error("--output goes with --predict, in place of --outdir")
    if arguments.output and arguments.output.suffix.lower() not in ("", ".txt", *CONLL_SUFFIXES):
        parser.error("the parser writes CoNLL, so --output must end in .conllu or .conll")
    if arguments.conjuncts is not None and not arguments.predict:
        parser.error("--conjuncts goes with --predict")
    if arguments.min_score is not None and arguments.conjuncts is None:
        parser.error("--min-score goes with --conjuncts")
    if arguments.conjuncts == STDIN == (arguments.test or STDIN) and arguments.text is None:
        parser.error("--conjuncts and the text cannot both be standard input")
    if (
        not arguments.predict
        and not arguments.train
        and (arguments.dev or arguments.test)
        and not arguments.corpus
    ):
        parser.error("name a training file with --train, or pass --predict")
    return arguments


def _settings(arguments: argparse.Namespace) -> Settings:
    defaults = Settings()
    if arguments.use_head or arguments.use_descendants or arguments.use_children:
        defaults = replace(defaults, use_head=False, use_descendants=False)
    if arguments.batch_size:
        defaults = replace(defaults, min_updates=0)
    settings = from_flags(arguments, defaults)
    if not (settings.use_head or settings.use_descendants or settings.use_children):
        raise InputError("the parser needs one of --usehead, --userl and --userlmost")
    return replace(
        settings,
        explore=settings.explore and not arguments.disableoracle,
        lstm_layers=0 if arguments.disableblstm else settings.lstm_layers,
    )


def _train(arguments: argparse.Namespace) -> None:
    from bist_conj.training import Run, train  # starts DyNet, so it follows --dynet-mem

    corpus = None if arguments.train else arguments.corpus or "sample"
    source = corpus or Path(os.path.abspath(arguments.train[0])).stem
    outdir = arguments.outdir or Path("runs", f"bist_conj-{source}")

    def treebank(split: str, paths: list[str]) -> Treebank:
        if not paths:
            return Treebank.of_corpus(str(corpus), split)
        files = treebank_files(paths, CONLL_SUFFIXES, [arguments.dev, arguments.test, outdir])
        return Treebank.of_files(", ".join(paths), files, arguments.encoding)

    training = treebank("train", arguments.train)
    dev = test = None
    if corpus or arguments.dev:
        dev = treebank("dev", [arguments.dev] if arguments.dev else [])
    if arguments.test:
        open(arguments.test, "rb").close()  # a wrong name should not come to light after training
    elif corpus and arguments.score_test:
        test = treebank("test", [])
    prefix = Path(arguments.model or "barchybrid.model").name
    run = Run(outdir, _settings(arguments), training, dev, test, arguments.extrn, prefix)
    for name, scores in train(run, arguments.overwrite)["splits"].items():
        print(f"{name}: {summary(scores['systems']['parser'])}")
    if arguments.test:
        arguments.model = arguments.outdir = outdir
        _predict(arguments)
    model = os.path.join(os.curdir, outdir)  # a bare name could be a built-in model's
    print(f'To use the model: python -m bist_conj.parser --predict --model {model} --text "..."')
    if corpus == "sample":
        print("The sample only shows the mechanics. For a real corpus:")
        print("  python -m bist_conj.parser --train --corpus ewt --outdir runs/ewt")


def _scored(pairs: Iterable[Pair]) -> Iterator[ConllSentence]:
    """Passes the parses on, and at the end reports their scores if all the input had gold trees."""
    totals: dict[str, list[Counts]] | None = {name: [] for name in MEASURES}
    for ours, gold in pairs:
        yield ours
        if totals:
            try:
                counts = sentence_counts(ours, check_tree(gold))
                totals = {name: [Counts.total([*totals[name], counts[name]])] for name in totals}
            except InputError:
                totals = None
    if totals and totals["las"]:
        log.info("%s", summary(totals))


def _pairs(results: Iterable[list[Pair]], given: GivenLists | None, file: TextIO) -> Iterator[Pair]:
    for pairs in results:
        yield from pairs
        file.flush()  # whoever writes the input may be waiting for these
    if given:
        given.finish()
        log.info("%s", given.tally)


def _given_lists(arguments: argparse.Namespace) -> GivenLists | None:
    if arguments.conjuncts is None:
        return None
    min_score = MIN_SCORE if arguments.min_score is None else arguments.min_score
    return GivenLists(arguments.conjuncts, min_score)


def _form_of(name: str) -> str:
    """BIST reads CoNLL, whatever a file is called, so `.txt` does not mean running text here."""
    form = form_of(name)
    return "conll" if form == "text" else form


def _predict(arguments: argparse.Namespace) -> None:
    predictor = load_predictor(arguments.model or DEFAULT_MODEL)
    source, options = arguments.test or STDIN, inputs.read_options(arguments)
    form = options.form or (_form_of(source) if arguments.text is None else "text")
    options = replace(options, form=form)
    if arguments.text is None:
        sentences = predictor.read_file(source, options)
    else:
        sentences = predictor.read(text_lines(arguments.text), "text", options)
    paths = [source] if arguments.text is None else []
    output, given = arguments.output, _given_lists(arguments)
    others = [arguments.conjuncts, arguments.abbreviations, predictor.path]
    destination.refuse_to_replace(output, [*paths, *others])
    if arguments.outdir:
        suffix = output_suffix(source) if form == "conll" else ".conllu"
        output = arguments.outdir / f"test_pred{suffix}"
    batches = inputs.batches_from(paths, sentences, BATCH)
    live = any(map(is_live, filter(None, [*paths, arguments.conjuncts])))
    results = parsed(predictor, batches, given, arguments.jobs, live)
    quiet = True if sys.stdout.isatty() and not output else None
    with destination.writing(output) as file, closing(results):
        trees = _scored(_pairs(results, given, file))
        progress = tqdm(trees, unit=" sentences", leave=False, delay=2, disable=quiet)
        file.writelines(map(str, progress))


def main() -> None:
    arguments = _arguments()
    for name, reason in _IGNORED.items():
        if getattr(arguments, name) is not None:
            log.info("Notice: --%s is ignored: %s", name, reason)
    if arguments.dynet_mem:
        os.environ["DYNET_MEM"] = arguments.dynet_mem
    (_predict if arguments.predict else _train)(arguments)


if __name__ == "__main__":
    command.run(main)
