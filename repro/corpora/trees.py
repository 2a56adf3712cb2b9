"""Phrase-structure trees from a named corpus or a user's file."""

from itertools import islice
from pathlib import Path

from nltk import Tree

from repro.corpora.genia import read_genia
from repro.corpora.named import MCTB_GENRES, tree_files
from repro.corpora.penn import has_mark, parse_trees, read_penn
from repro.errors import InputError
from repro.runtime.files import read_lines

# The 0-based lines of sections 2-21, 22 and 23 in the extended Penn Treebank.
PTB_LINES = {"train": (3914, 43746), "dev": (43746, 45446), "test": (45446, 47862)}
_MCTB_PARTS = {"dev": slice(300), "test": slice(300, None)}
# The later part of MASC has spellings of its own for apostrophes, brackets and a quote's tag.
_MASC_SPELLINGS = {
    "RSQUO": "'",
    "(CODE -LRB-)": "(-LRB- -LRB-)",
    "(CODE -RRB-)": "(-RRB- -RRB-)",
    '(" ': "('' ",
}


def read_trees(path: str | Path, encoding: str = "utf-8") -> list[Tree]:
    """Genia XML if the name ends in .xml, and Penn brackets otherwise."""
    is_xml = Path(path).suffix.lower() == ".xml"
    return read_genia(path) if is_xml else read_penn(path, encoding)


def _respelled(line: str) -> str:
    for theirs, usual in _MASC_SPELLINGS.items():
        line = line.replace(theirs, usual)
    return line


def mctb_genres(split: str) -> dict[str, list[Tree]]:
    paths = zip(MCTB_GENRES, tree_files("mctb", split))
    return {genre: read_penn(path)[_MCTB_PARTS[split]] for genre, path in paths}


def corpus_trees(corpus: str, split: str) -> list[Tree]:
    paths = tree_files(corpus, split)
    if corpus == "mctb":
        return [tree for trees in mctb_genres(split).values() for tree in trees]
    if corpus == "masc-full":
        files = (parse_trees(map(_respelled, read_lines(path)), str(path)) for path in paths)
        return [tree for trees in files for tree in trees]
    if corpus != "ptb":
        return [tree for path in paths for tree in read_trees(path)]
    start, end = PTB_LINES[split]
    lines = islice(read_lines(paths[0]), end)
    section = (line if number >= start else "" for number, line in enumerate(lines))
    trees = list(parse_trees(section, str(paths[0])))
    if len(trees) != end - start:
        raise InputError(
            f"{paths[0]}: lines {start + 1} to {end} should hold the {end - start} trees of the "
            f"{split} split, one a line, but hold {len(trees)}"
        )
    if not any(has_mark(node, "CCP") for tree in trees for node in tree.subtrees()):
        raise InputError(
            f"{paths[0]}: its {split} split has no coordination marks (-CCP), so it is not the "
            "extended Penn Treebank (see docs/corpora.md)"
        )
    return trees
