"""Pretrained word vectors from word2vec (text or binary) and GloVe files."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from repro.errors import InputError
from repro.runtime.files import checksum

SAMPLE = "word2vec_sample"
SAMPLE_DIM = 100


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    matrix: np.ndarray

    def reduced(self, dim: int) -> "Vectors":
        centred = self.matrix.astype(np.float64) - self.matrix.mean(axis=0)
        axes, _ = principal_components(centred, dim)
        return Vectors(self.words, (centred @ axes).astype(np.float32))


def principal_components(rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """PCA: the axes, as the columns of a (dim, count) matrix, and the variance along each, largest
    first. Each axis is signed so that its largest loading is positive."""
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(rows, rowvar=False)))
    variances, axes = variances[::-1][:count], axes[:, ::-1][:, :count]
    largest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    return axes * np.sign(largest), variances


def vector_file(name_or_path: str) -> Path:
    if name_or_path != SAMPLE:
        return Path(name_or_path)
    import nltk

    try:
        return Path(str(nltk.data.find(f"models/{SAMPLE}/pruned.word2vec.txt")))
    except LookupError:
        raise InputError(f"{SAMPLE}: not found; run python -m nltk.downloader {SAMPLE}") from None


def vectors_checksum(name_or_path: str) -> str:
    return checksum(vector_file(name_or_path))


def read_vectors(name_or_path: str, limit: int) -> Vectors:
    """The file's first `limit` words. `word2vec_sample` is NLTK's, reduced to 100 dimensions."""
    from gensim import utils
    from gensim.models import KeyedVectors

    path = vector_file(name_or_path)
    try:
        with utils.open(str(path), "rb") as file, TemporaryDirectory() as scratch:
            lines = (line.removeprefix(BOM_UTF8) for line in file if line.strip())
            first, *rows = islice(lines, 2)
            has_header = len(first.split()) == 2 and all(map(bytes.isdigit, first.split()))
            binary = has_header and not _is_row(rows[0].split(), int(first.split()[1]))
            source = path if binary else Path(scratch, "vectors")
            if not binary:  # gensim stops at a byte-order mark, a blank line or a tab
                kept = islice(chain([first], rows, lines), limit + has_header)
                with source.open("wb") as tidy:
                    tidy.writelines(b" ".join(line.split()) + b"\n" for line in kept)
            keyed = KeyedVectors.load_word2vec_format(
                str(source), binary=binary, no_header=not has_header, limit=limit,
                unicode_errors="replace",
            )  # fmt: skip
        if not (keyed.vectors.size and np.isfinite(keyed.vectors).all()):
            raise ValueError("no vectors, or values that are not finite")
    except (ValueError, EOFError, IndexError) as error:
        raise InputError(f"{path}: not a word2vec or GloVe file ({str(error)[:80]})") from None
    words = [word for word in keyed.index_to_key if word is not None]  # None stands for a repeat
    vectors = Vectors(words, keyed.vectors[: len(words)])
    return vectors.reduced(SAMPLE_DIM) if name_or_path == SAMPLE else vectors


def _is_row(fields: list[bytes], dim: int) -> bool:
    return len(fields) == dim + 1 and not b"".join(fields[1:]).strip(b"0123456789.eE+-")


def word2vec(sentences: Sequence[Sequence[str]], dim: int, seed: int, **options: int) -> Vectors:
    """gensim's word2vec, on one thread so that a seed gives the same vectors."""
    from gensim.models import Word2Vec  # slow to import, and prediction does not need it

    model = Word2Vec(
        sentences, vector_size=dim, min_count=1, workers=1, seed=seed % 2**32, **options
    )
    return Vectors(model.wv.index_to_key, model.wv.vectors)
