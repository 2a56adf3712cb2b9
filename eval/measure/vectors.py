"""The word vectors of the experiments, as a stage that all jobs share."""

from pathlib import Path

import pooch
from filelock import FileLock

from repro.corpora.download import data_folder
from repro.corpora.named import pin
from repro.errors import InputError
from repro.neural.skip_gram import VectorSettings, train_vectors
from repro.neural.vectors import vectors_checksum
from repro.storage.settings import fingerprint

SKIP_GRAM = "skip-gram"
CORPORA = ("ewt", "craft", "genia", "masc")


def stage_path(work: Path, texts: list[Path]) -> Path:
    contents = [pooch.file_hash(str(path)) for path in texts]
    return (
        work / "vectors" / f"{fingerprint(contents, list(map(pin, CORPORA)), VectorSettings())}.txt"
    )


def vectors_for(folder: Path, vectors: str) -> str:
    """What a job in `folder` passes as --extrn. `skip-gram` is trained when it is first needed."""
    if vectors != SKIP_GRAM:
        return vectors
    texts = sorted((data_folder() / "text").glob("*.txt"))
    if not texts:
        raise InputError(
            f"{data_folder() / 'text'}: holds no .txt file to train the vectors on "
            "(see docs/corpora.md)"
        )
    path = stage_path(folder.parent, texts)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            train_vectors(path, texts, CORPORA, VectorSettings())
    return str(path)


def require_vectors(folder: Path, vectors: str, recorded: set[str]) -> None:
    """Refuses vectors unlike those of the records that a job's own would be pooled with."""
    file = vectors_for(folder, vectors)
    if recorded != {checksum := vectors_checksum(file)}:
        raise InputError(
            f"{file}: has the checksum {checksum}, but the runs that this one would be pooled with "
            f"used {' and '.join(sorted(recorded))}; put their vectors in its place (see "
            "docs/corpora.md), or run all the seeds anew with --fresh --outdir DIR"
        )
