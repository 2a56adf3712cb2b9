"""Speed, peak memory and start-up time of whole commands. Needs a Unix, for `os.wait4`."""

import logging
import os
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from nltk import Tree

from bist_conj.data import Treebank
from eval.measure.raw_text import detokenize
from eval.records import Record
from repro.corpora.conll import ConllSentence, write_conll
from repro.corpora.named import dependency_files
from repro.corpora.penn import bracketed, tagged
from repro.corpora.trees import corpus_trees
from repro.errors import InputError
from repro.runtime.files import write_text

log = logging.getLogger(__name__)

# A child's peak memory starts from its parent's, so a small process stands between.
_TIMER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""
# spaCy imports PyTorch wherever it is installed, which would add to its memory and start-up.
_SPACY = """
import sys
sys.modules["torch"] = None
from eval.spacy_baseline import coordinations, load_spacy
for doc in load_spacy().pipe(open(sys.argv[1], encoding="utf-8"), batch_size=64):
    print(coordinations(doc))
"""
PEER, LARGE = "spaCy with the rule", "coord_rank english-large"
_ONE_JOB = ["-m", "coord_rank", "--jobs", "1"]
PREDICTORS = {
    "coord_rank english": [*_ONE_JOB, "--model", "english"],
    "coord_rank english --split --expand": [*_ONE_JOB, "--split", "--expand"],
    PEER: ["-c", _SPACY],
    LARGE: [*_ONE_JOB, "--model", "english-large"],
    "coord_rank genia": [*_ONE_JOB, "--model", "genia"],
}


def measure(*arguments: object, words: int = 0, one_core: bool = True) -> Record:
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} if one_core else {}
    command = [sys.executable, "-c", _TIMER, sys.executable, *map(str, arguments)]
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | threads)
    if done.returncode:
        raise InputError(f"a benchmarked command failed: {done.stderr.strip().splitlines()[-1:]}")
    cpu, peak = map(float, done.stdout.split())
    return {
        "words": words,
        "seconds": round(time.perf_counter() - started, 2),
        "cpu_seconds": round(cpu, 2),
        "megabytes": round(peak / (2**20 if sys.platform == "darwin" else 2**10)),
    }


def _running_text(folder: Path, words: int) -> tuple[Path, int]:
    """Paragraphs of five sentences from Genia, CRAFT and EWT dev in turn, repeated as needed."""
    sources = [
        [list(zip(*tagged(t))) for t in corpus_trees(name, "dev")] for name in ("genia", "craft")
    ]
    sources.append(
        [[tuple(s.words), tuple(s.tags)] for s in Treebank.of_corpus("ewt", "dev").sentences]
    )
    paragraphs, total = [], 0
    for stream in cycle([cycle(source) for source in sources]):
        sentences = [next(stream) for _ in range(5)]
        paragraphs.append(" ".join(detokenize(*sentence) for sentence in sentences))
        total += sum(len(sentence[0]) for sentence in sentences)
        if total >= words:
            break
    write_text(folder / f"{words}.txt", "\n\n".join(paragraphs) + "\n")
    return folder / f"{words}.txt", total


def predict(folder: Path) -> Record:
    """Each system on one sentence, on a usual input and on ten times that. `english-large` is
    slow, so it is spared the last, and it is left out where its extra or its encoder is missing."""
    write_text(folder / "one.txt", "We sell tea, rice and dried fruit.\n")
    texts = [(folder / "one.txt", 9), *(_running_text(folder, size) for size in (10_000, 100_000))]
    rows = {}
    for name, command in PREDICTORS.items():
        try:
            measure(*command, texts[0][0])  # fills the caches of the disk, Numba and the hub
        except InputError as error:
            if name != LARGE:
                raise
            log.warning("warning: leaving out %s: %s", name, error)
            continue
        inputs = texts[:2] if name == LARGE else texts
        rows[name] = [measure(*command, path, words=words) for path, words in inputs]
    sentences = Treebank.of_corpus("ewt", "train").sentences
    rows["bist_conj english"] = []
    for part in (sentences[:1], sentences[::20], sentences[::2]):
        write_conll(folder / "in.conllu", part)
        arguments = ["-m", "bist_conj.parser", "--predict", "--test", folder / "in.conllu"]
        words = sum(map(len, part))
        rows["bist_conj english"].append(measure(*arguments, "--jobs", 1, words=words))
    return {"rows": rows}


def scale(folder: Path) -> Record:
    """Long inputs, with one worker and with two. Both cores must be idle."""
    (short, few), (long, many) = (_running_text(folder, size) for size in (100_000, 1_000_000))
    rows = {
        "one job": [
            measure(*_ONE_JOB, short, words=few),
            measure(*_ONE_JOB, long, words=many),
        ],
        "two jobs": [measure("-m", "coord_rank", "--jobs", 2, long, words=many)],
    }
    return {"rows": rows}


def _train_parser(folder: Path, sentences: list[ConllSentence]) -> Record:
    write_conll(folder / "train.conllu", sentences)
    (dev,) = dependency_files("sample", "dev")
    command = ["-m", "bist_conj.parser", "--train", folder / "train.conllu", "--dev", dev]
    options = ["--epochs", 1, "--outdir", folder / "run", "--overwrite"]
    return measure(*command, *options, words=sum(map(len, sentences)))


def _train_on_trees(
    folder: Path, training: list[Tree], dev: list[Tree], *options: object
) -> Record:
    command: list[object] = ["-m", "coord_rank.train", "--outdir", folder / "run", "--overwrite"]
    for name, trees in (("train", training), ("dev", dev)):
        write_text(folder / f"{name}.mrg", "".join(map(bracketed, trees)))
        command += [f"--{name}", folder / f"{name}.mrg"]
    return measure(*command, *options, words=sum(len(tree.leaves()) for tree in training))


def train(folder: Path) -> Record:
    """Whole training commands of one epoch, on a usual input and on ten times that."""
    rows: dict[str, list[Record]] = {"bist_conj": [], "coord_rank --spans": [], "coord_rank": []}
    sentences, trees = Treebank.of_corpus("ewt", "train").sentences, corpus_trees("genia", "train")
    for times in (1, 10):
        rows["bist_conj"].append(_train_parser(folder, sentences[:: 20 // times]))
        data = folder, trees[: 150 * times], trees[-50:]
        rows["coord_rank --spans"].append(_train_on_trees(*data, "--spans", "--spans-epochs", 1))
        with TemporaryDirectory() as stages:
            options = ["--ranker-epochs", 1, "--classifier-epochs", 1, "--stages", stages]
            rows["coord_rank"].append(_train_on_trees(*data, *options))
    return {"rows": rows}
