"""`python -m eval export`: a corpus as another parser needs it, to be trained and then scored."""

from pathlib import Path

from nltk import Tree

from repro.corpora.named import SPLITS, has_split
from repro.corpora.penn import bracketed, category, is_word
from repro.corpora.trees import corpus_trees
from repro.errors import InputError
from repro.runtime.files import write_text


def _bare(node: Tree) -> Tree:
    """Without function tags or marks, and with words that hold no bracket or space."""
    if not is_word(node):
        return Tree(category(node), [_bare(child) for child in node])
    word = "_".join(node[0].split()).replace("(", "-LRB-").replace(")", "-RRB-")
    return Tree(category(node), [word])


def export(corpus: str, folder: Path) -> list[Path]:
    """Writes `CORPUS.SPLIT.mrg`, a tree a line, and `CORPUS.SPLIT.words`, a sentence a line."""
    contents = {}
    for split in (split for split in SPLITS if has_split(corpus, split)):
        trees = [_bare(tree) for tree in corpus_trees(corpus, split)]
        contents[folder / f"{corpus}.{split}.mrg"] = "".join(map(bracketed, trees))
        sentences = (" ".join(tree.leaves()) + "\n" for tree in trees)
        contents[folder / f"{corpus}.{split}.words"] = "".join(sentences)
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content.encode("utf-8"):
            raise InputError(f"{path}: already holds something else; choose another --outdir")
    for path, content in contents.items():
        write_text(path, content)
    return list(contents)
