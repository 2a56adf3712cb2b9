"""What reading a long table and a long PDF costs, beside analysing them."""

import csv
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

from eval.measure.bench import measure
from eval.measure.raw_text import detokenize
from eval.measure.typesetting import pdf_of, two_columns
from eval.records import Record
from repro.corpora.penn import tagged
from repro.corpora.trees import corpus_trees
from repro.runtime.files import write_text

_READER = """
import sys
from repro.documents.document import ReadOptions
from repro.runtime.command import set_up
from repro.sources import file_sentences
set_up()
for sentence in file_sentences(sys.argv[1], True, ReadOptions()):
    pass
"""


def _table(path: Path, sentences: Iterator[str], rows: int) -> int:
    """A sentence a row. Gives the number of words."""
    words = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        for number, sentence in zip(range(rows), sentences):
            writer.writerow([number, sentence])
            words += len(sentence.split())
    return words


def _pdf(path: Path, sentences: Iterator[str], pages: int) -> int:
    """Five sentences a paragraph. Gives the number of words."""
    typeset = list(two_columns(map(" ".join, zip(*[sentences] * 5)), pages))
    path.write_bytes(pdf_of(typeset))
    return sum(len(line.text.split()) for page in typeset for line in page)


# Each form's writer and unit, and the sizes of the sample that is analysed and of the whole.
FORMS: dict[str, tuple[Callable[[Path, Iterator[str], int], int], str, int, int]] = {
    "csv": (_table, "rows", 500, 100_000),
    "pdf": (_pdf, "pages", 15, 500),
}


def documents(folder: Path) -> Record:
    """Each file is read in full, and at a tenth of its length. Only its opening is analysed."""
    sentences = [detokenize(*zip(*tagged(tree))) for tree in corpus_trees("genia", "dev")]
    command = ["-m", "coord_rank", "--jobs", 1]
    write_text(folder / "one.txt", "We sell tea, rice and dried fruit.\n")
    measure(*command, folder / "one.txt")  # fills the disk's cache
    forms = {}
    for form, (write, unit, sample, whole) in FORMS.items():
        path, runs = folder / f"long.{form}", []
        for size, arguments in (
            (sample, command),
            (whole // 10, ["-c", _READER]),
            (whole, ["-c", _READER]),
        ):
            words = write(path, cycle(sentences), size)
            runs.append(measure(*arguments, path, words=words) | {"size": size})
        forms[form] = {"unit": unit, "analysed": runs[0], "read": runs[1:]}
    return {"start_up": measure(*command, folder / "one.txt"), "forms": forms}
