"""The input forms, the file names that suggest them, and the reader of each.

A reader that stands on a library is imported only when a file needs it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from repro.documents.conll import conll_sentences
from repro.documents.document import Document, ReadOptions
from repro.documents.extracted import extracted_path, written_to
from repro.documents.json_lines import json_records
from repro.documents.lines import Breaks, line_passages, without_mark
from repro.documents.plain import plain_blocks
from repro.errors import InputError
from repro.runtime.files import STDIN, is_live

TEXT_FORMS = ("text", "markdown", "html", "lines", "tokens", "conll", "jsonl", "csv", "tsv")
BINARY_FORMS = ("docx", "pdf")
INPUT_FORMS = TEXT_FORMS + BINARY_FORMS
RECORD_FORMS = ("jsonl", "csv", "tsv")  # these hold many documents


def _each(suffixes: str, value: str) -> dict[str, str]:
    return {f".{suffix}": value for suffix in suffixes.split()}


SUFFIXES = {
    **_each("txt", "text"),
    **_each("md markdown", "markdown"),
    **_each("html htm xhtml", "html"),
    **_each("conll conllu conllx", "conll"),
    **_each("jsonl ndjson", "jsonl"),
    **{f".{form}": form for form in ("csv", "tsv", *BINARY_FORMS)},
}
_ADVICE = {
    **_each("json", "write one object a line, and pass --input jsonl"),
    **_each("rtf doc odt pages epub", "save it as DOCX"),
    **_each("xls xlsx ods numbers parquet", "save it as CSV"),
    **_each("ppt pptx odp", "save it as PDF"),
    **_each("xml ipynb", "save its prose as text, or pass --input text to read it as it is"),
    **_each("zip gz bz2 xz", "unpack it first"),
}


def form_of(name: str | Path) -> str:
    """The input form that a file's name suggests. A format that has no reader is refused."""
    suffix = Path(name).suffix.lower()
    if suffix in _ADVICE:
        raise InputError(f"{name}: {suffix} files are not read; {_ADVICE[suffix]}")
    return SUFFIXES.get(suffix, "text")


def binary_documents(path: str, breaks: Breaks, options: ReadOptions) -> Iterator[Document]:
    if path == STDIN or is_live(path):
        raise InputError(f"{path}: {options.form} cannot be read from a pipe; name a file")
    if options.form == "pdf":
        from repro.documents.pdf.reader import pdf_documents

        documents = pdf_documents(path, breaks)
    else:
        from repro.documents.docx.reader import docx_documents

        documents = docx_documents(path)
    for document in documents:
        if options.extracted_text and not document.skipped:
            copy = extracted_path(options.extracted_text, path)
            document = replace(document, passages=written_to(copy, document.passages))
        yield document


def text_documents(
    pieces: Iterable[str], name: str | int, breaks: Breaks, options: ReadOptions, offset: int = 0
) -> Iterator[Document]:
    """`pieces` are lines, or parts of long ones, of which the first is at `offset`."""
    form = options.form or "text"
    if form not in TEXT_FORMS:
        raise InputError(f"{form} is read from a file, not from text")
    mark, pieces = without_mark(pieces)
    offset += mark
    if form == "text":
        yield Document(name, plain_blocks(pieces, breaks, offset))
    elif form == "markdown":
        from repro.documents.markdown import markdown_blocks

        yield Document(name, markdown_blocks(pieces, breaks, offset))
    elif form == "html":
        from repro.documents.html import html_blocks

        yield Document(name, html_blocks(pieces, offset))
    elif form in ("csv", "tsv"):
        from repro.documents.table import table_rows

        yield from table_rows(pieces, name, breaks, options)
    elif form == "jsonl":
        yield from json_records(pieces, name, breaks, options)
    elif form == "conll":
        yield Document(name, conll_sentences(pieces, str(name)), "tokens")
    elif form == "tokens":
        yield Document(name, line_passages(pieces, offset), "tokens")
    else:
        yield Document(name, line_passages(pieces, offset), "sentence")
