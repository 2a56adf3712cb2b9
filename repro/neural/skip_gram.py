"""Trains word vectors for --extrn and --vectors: gensim's skip-gram, on lower-case words.

It reads plain text and the training splits of named corpora, and writes word2vec's text format,
the commonest word first. On one machine, the same input gives the same file.
"""

import argparse
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from repro.corpora.conll import read_treebank
from repro.corpora.named import DEPENDENCY_CORPORA, TREE_CORPORA, dependency_files
from repro.corpora.trees import corpus_trees
from repro.errors import InputError
from repro.runtime import command
from repro.runtime.files import read_lines, replacing
from repro.storage.settings import add_flags, from_flags, setting
from repro.text.tokens import plain, tokenize

__all__: list[str] = []
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class VectorSettings:
    dim: int = setting(100, "size of a vector", least=1)
    window: int = setting(2, "words of context on each side; few suit syntax", least=1)
    min_count: int = setting(3, "occurrences that a word needs for a vector", least=1)
    epochs: int = setting(5, "passes over the text", least=1)
    seed: int = setting(1, "seed of the run", most=2**32 - 1)


def _text_lines(path: Path, encoding: str) -> Iterator[list[str]]:
    """Each line's tokens. A line may hold many sentences, so a word gives up its full stop."""
    for line in read_lines(path, encoding):
        words = []
        for start, end in tokenize(line, split_hyphens=True):
            word = line[start:end]
            words += [word[:-1], "."] if word.endswith(".") and word[:-1].isalpha() else [word]
        yield words


def _training_split(corpus: str) -> list[list[str]]:
    if corpus in TREE_CORPORA:
        return [tree.leaves() for tree in corpus_trees(corpus, "train")]
    return [s.words for path in dependency_files(corpus, "train") for s in read_treebank(path)]


def _write_lines(path: Path, lines: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(map(plain, words)).lower() + "\n" for words in lines if words)


def train_vectors(
    output: Path,
    texts: Sequence[Path],
    corpora: Sequence[str],
    settings: VectorSettings,
    encoding: str = "utf-8",
) -> None:
    """On one thread, since gensim's threads would make each run differ."""
    from gensim.models import Word2Vec
    from gensim.models.word2vec import LineSentence

    model = Word2Vec(
        sg=1,
        vector_size=settings.dim,
        window=settings.window,
        min_count=settings.min_count,
        seed=settings.seed,
        workers=1,
    )
    with TemporaryDirectory() as scratch:
        tokens = Path(scratch, "tokens.txt")
        from_texts = (words for path in texts for words in _text_lines(path, encoding))
        from_corpora = (words for corpus in corpora for words in _training_split(corpus))
        _write_lines(tokens, chain(from_texts, from_corpora))
        lines = LineSentence(str(tokens))
        model.build_vocab(lines)
        if not len(model.wv):
            raise InputError(f"no word occurs {settings.min_count} times; lower --min-count")
        log.info("Training %d vectors on %d words", len(model.wv), model.corpus_total_words)
        model.train(lines, total_examples=model.corpus_count, epochs=settings.epochs)
    with replacing(output) as temporary:
        model.wv.save_word2vec_format(str(temporary))


def _arguments() -> argparse.Namespace:
    example = "--text texts/*.txt --corpus ewt craft genia masc --output vectors.txt"
    parser = command.argument_parser("repro.neural.skip_gram", __doc__, example)
    add = parser.add_argument
    add("--text", nargs="+", default=[], type=Path, metavar="FILE", help="plain text")
    corpora = sorted({*TREE_CORPORA, *DEPENDENCY_CORPORA})
    add("--corpus", nargs="+", default=[], type=str.lower, choices=corpora)
    add("--output", required=True, type=Path, metavar="FILE")
    add_flags(parser, VectorSettings())
    arguments = parser.parse_args()
    if not (arguments.text or arguments.corpus):
        parser.error("name something to read with --text or --corpus")
    if arguments.output.resolve() in map(Path.resolve, arguments.text):
        parser.error("--output is one of the files of --text")
    return arguments


def main() -> None:
    arguments = _arguments()
    settings = from_flags(arguments, VectorSettings())
    train_vectors(arguments.output, arguments.text, arguments.corpus, settings, arguments.encoding)
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    command.run(main)
