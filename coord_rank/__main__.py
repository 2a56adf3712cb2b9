"""Finds what and, or, but and nor join, in files, in --text or in standard input."""

import argparse
import sys
from collections.abc import Iterator

from tqdm import tqdm

from coord_rank.model import DEFAULT_MODEL, Model, load
from coord_rank.render import as_brackets, as_json
from repro import command
from repro.files import STDIN, read_lines
from repro.text.sentences import INPUT_FORMS, Sentence, text_lines

_FORMATS = {"brackets": as_brackets, "jsonl": as_json}


def _arguments() -> argparse.Namespace:
    parser = command.argument_parser("coord_rank", __doc__, '--text "We sell tea, rice and fruit."')
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE")
    add("--text", help="text to read in place of files")
    add("--model", default=DEFAULT_MODEL, help=f"a name, file or training folder [{DEFAULT_MODEL}]")
    add(
        "--input", type=str.lower, choices=INPUT_FORMS, default="text",
        help="running text [the default], a sentence a line, the same with spaces between tokens, "
        'CoNLL, or a JSON object a line with "id" and "text"',
    )  # fmt: skip
    add("--format", type=str.lower, choices=_FORMATS, default="brackets", help="[brackets]")
    arguments = parser.parse_intermixed_args()
    if arguments.files and arguments.text is not None:
        parser.error("give either files or --text")
    return arguments


def _sentences(arguments: argparse.Namespace, model: Model) -> Iterator[Sentence]:
    if arguments.text is not None:
        yield from model._read(text_lines(arguments.text), "text", arguments.input)
        return
    for name in arguments.files or [STDIN]:
        yield from model._read(read_lines(name, arguments.encoding), name, arguments.input)


def main() -> None:
    arguments = _arguments()
    model = load(arguments.model)
    analyses = model._stream(_sentences(arguments, model))
    quiet = sys.stdout.isatty() or None
    for analysis in tqdm(analyses, unit=" sentences", leave=False, delay=2, disable=quiet):
        print(_FORMATS[arguments.format](analysis))


if __name__ == "__main__":
    command.run(main)
