"""The input forms, the file names that suggest them, and the reader of each."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from repro.documents.conll import conll_sentences
from repro.documents.document import Document, ReadOptions
from repro.documents.json_lines import json_records
from repro.documents.lines import Breaks, line_passages, without_mark
from repro.documents.markdown import markdown_blocks
from repro.documents.plain import plain_blocks

INPUT_FORMS = ("text", "markdown", "lines", "tokens", "conll", "jsonl")
_SUFFIXES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".conll": "conll",
    ".conllu": "conll",
    ".conllx": "conll",
}


def form_of(name: str | Path) -> str:
    """The input form that a file's name suggests."""
    return _SUFFIXES.get(Path(name).suffix.lower(), "text")


def text_documents(
    pieces: Iterable[str], name: str | int, breaks: Breaks, options: ReadOptions, offset: int = 0
) -> Iterator[Document]:
    """`pieces` are lines, or parts of long ones, of which the first is at `offset`."""
    form = options.form or "text"
    mark, pieces = without_mark(pieces)
    offset += mark
    if form == "text":
        yield Document(name, plain_blocks(pieces, breaks, offset))
    elif form == "markdown":
        yield Document(name, markdown_blocks(pieces, breaks, offset))
    elif form == "jsonl":
        yield from json_records(pieces, name, breaks, options)
    elif form == "conll":
        yield Document(name, conll_sentences(pieces, str(name)), "tokens")
    elif form == "tokens":
        yield Document(name, line_passages(pieces, offset), "tokens")
    else:
        yield Document(name, line_passages(pieces, offset), "sentence")
