"""Finds what and, or, but and nor join, in files, folders, --text or standard input."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from coord_rank.lists import joiner_names
from coord_rank.lists.meanings import ASSERTED, READINGS
from coord_rank.lists.terms import Terms
from coord_rank.models.loading import load_model
from coord_rank.models.names import DEFAULT_MODEL
from coord_rank.output.formats import FORMATS, SIGNATURES, SUFFIXES, Output, Written
from coord_rank.prediction.predictor import BATCH, Predictor
from coord_rank.prediction.workers import rendered
from repro.documents.forms import RECORD_FORMS
from repro.documents.lines import text_lines
from repro.errors import InputError
from repro.inputs import Inputs, add_reading_flags, batches_from, read_options
from repro.runtime import command, destination
from repro.runtime.capacity import MOST_WORKERS
from repro.runtime.files import STDIN, is_live, read_lines
from repro.sources import text_sentences
from repro.storage.settings import bounded, subset
from repro.text.sentences import Sentence, in_whole_outlines


def _joiners(text: str) -> tuple[str, ...]:
    try:
        return joiner_names.parse(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _parser() -> argparse.ArgumentParser:
    parser = command.argument_parser("coord_rank", __doc__, "docs --split --output docs.csv")
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a file, or a folder of them")
    add("--text", help="text to read in place of files")
    add("--model", default=DEFAULT_MODEL, help=f"a name, file or training folder [{DEFAULT_MODEL}]")
    add(
        "--joiners",
        type=_joiners,
        default=joiner_names.DEFAULT,
        metavar="A,B",
        help=f"what may join conjuncts, among {', '.join(joiner_names.NAMES)} [default]",
    )
    add_reading_flags(parser, "text")
    destination.add_output_flag(parser, "write this file, in UTF-8 [standard output]")
    add("--format", type=str.lower, choices=FORMATS, help="[by --output's suffix, or brackets]")
    add("--split", action="store_true", help="give the simple sentences that each sentence asserts")
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--split-all",
        action="store_true",
        help="split every reading, even where that changes the meaning",
    )
    which.add_argument(
        "--split-readings",
        type=subset(READINGS),
        metavar="A,B",
        help=f"split these, among {', '.join(READINGS)} [{','.join(ASSERTED)}]",
    )
    add("--expand", action="store_true", help="give each coordination's phrase, once a conjunct")
    add("--logic", action="store_true", help="give each list as a tree of AND, OR and NOT")
    add(
        "--min-score",
        type=bounded(float, 0, 1),
        metavar="P",
        help="give nothing that would score less [split where the model is sure]",
    )
    add("--keep", metavar="FILE", help="terms that must stay whole, one a line")
    jobs = bounded(int, 1, MOST_WORKERS)
    add("--jobs", type=jobs, metavar="N", help="processes [all the cores, for a large input]")
    return parser


def _readings(arguments: argparse.Namespace) -> tuple[str, ...] | None:
    if arguments.split_readings is not None:
        return arguments.split_readings
    if arguments.split_all:
        return READINGS
    return ASSERTED if arguments.split else None


def _inputs(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> Inputs:
    inputs = Inputs(read_options(arguments))
    named = [] if arguments.text is not None else arguments.files or [STDIN]
    destination.refuse_to_replace(arguments.output, named)
    for name in named:
        if os.path.isdir(name):
            if not inputs.add_folder(name):
                parser.error(f"{name} has no *.txt or other known form; name its files")
        elif " " in name and not os.path.exists(name):
            parser.error(f"{name}: no such file; to give the text itself, use --text")
        else:
            inputs.add_file(name)
    inputs.paths = _but_earlier_output(inputs.paths, arguments.output)
    return inputs


def _format_of(parser: argparse.ArgumentParser, output: Path | None) -> str:
    if output is None or not output.suffix:
        return "brackets"
    if output.suffix.lower() not in SUFFIXES:
        parser.error(f"--output must end in one of {', '.join(SUFFIXES)}, or go with --format")
    return SUFFIXES[output.suffix.lower()]


def _but_earlier_output(files: Iterable[str], output: Path | None) -> list[str]:
    """A folder may hold what the same command wrote last time, which is no input."""
    if output and output.is_file() and destination.starts_with(output, SIGNATURES):
        return [name for name in files if not destination.is_same_file(output, name)]
    return list(files)


def _arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    arguments = parser.parse_intermixed_args()
    if arguments.files and arguments.text is not None:
        parser.error("give either files or --text")
    is_scored = _readings(arguments) is not None or arguments.expand or arguments.logic
    if arguments.min_score is not None and not is_scored:
        parser.error("--min-score goes with --split, --expand or --logic")
    arguments.format = arguments.format or _format_of(parser, arguments.output)
    return arguments


def _output(arguments: argparse.Namespace) -> Output:
    terminal = arguments.output is None and sys.stdout.isatty()
    return Output(
        arguments.format,
        _readings(arguments),
        arguments.expand,
        arguments.min_score,
        terminal,
        colour=terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        titled=arguments.files not in ([], [STDIN]) or arguments.input in RECORD_FORMS,
        keep=Terms(read_lines(arguments.keep, arguments.encoding) if arguments.keep else ()),
        logic=arguments.logic,
    )


def _sentences(text: str | None, inputs: Inputs, split_hyphens: bool) -> Iterator[Sentence]:
    if text is None:
        return inputs.sentences(split_hyphens)
    return text_sentences(text_lines(text), "text", split_hyphens, inputs.options)


def _counted(batches: Iterable[list[Written]], quiet: bool) -> Iterator[list[Written]]:
    with tqdm(unit=" sentences", leave=False, delay=2, disable=quiet or None) as progress:
        for batch in batches:
            yield batch
            progress.update(len(batch))


def main() -> None:
    parser = _parser()
    arguments = _arguments(parser)
    inputs, output = _inputs(parser, arguments), _output(arguments)
    predictor = Predictor(load_model(arguments.model).with_joiners(arguments.joiners))
    read = [*inputs.paths, arguments.abbreviations, arguments.keep, predictor.model.path]
    destination.refuse_to_replace(arguments.output, read)
    sentences = _sentences(arguments.text, inputs, predictor.model.split_hyphens)
    batches = in_whole_outlines(batches_from(inputs.paths, sentences, BATCH))
    live = any(map(is_live, inputs.paths))
    results = rendered(predictor, output, batches, arguments.jobs, live)
    with destination.writing(arguments.output) as file, closing(results):
        for text in output.whole(_counted(results, output.terminal)):
            print(text, end="", file=file, flush=True)
    inputs.finish()


if __name__ == "__main__":
    command.run(main)
