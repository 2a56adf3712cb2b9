import os
import subprocess
import sys
import zipfile
from pathlib import Path
from string import ascii_lowercase

import pytest

from repro.corpora.download import data_folder
from repro.corpora.penn import parse_trees

REPOSITORY = Path(__file__).parent.parent
SAMPLE = REPOSITORY / "repro" / "corpora" / "sample"
QUICK_RANKER = ["--grammar-cycles", 1, "--classifier-epochs", 2, "--ranker-epochs", 2]
QUICK_SPANS = ["--spans", "--spans-epochs", 8, "--spans-lstm-dim", 32, "--spans-batch-size", 8]
QUICK_PARSER = ["--epochs", 2, "--lstmdims", 16, "--hidden", 16, "--wembedding", 16]


def tree(text):
    (only,) = parse_trees([text], "test")
    return only


def python(module, *arguments, stdin=None, cwd=None, env=None, status=0):
    """Runs one of the commands and checks how it ended."""
    done = subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        input=stdin or "", capture_output=True, encoding="utf-8", cwd=cwd,
        env=os.environ | (env or {}),
    )  # fmt: skip
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def refusal(module, *arguments, status=1, **options):
    """The one line with which a command refuses its input."""
    (line,) = python(module, *arguments, status=status, **options).stderr.splitlines()
    return line


def needs(corpus):
    return pytest.mark.skipif(
        not (data_folder() / corpus).is_dir(),
        reason=f"the {corpus} corpus is not in the data folder; set COORD_DATA",
    )


@pytest.fixture(scope="session")
def ranker_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranker")
    done = python("coord_rank.train", "--outdir", folder, *QUICK_RANKER)
    return folder, done


@pytest.fixture(scope="session")
def span_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spans")
    done = python("coord_rank.train", "--outdir", folder, *QUICK_SPANS)
    return folder, done


@pytest.fixture(scope="session")
def parser_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    done = python("bist_conj.parser", "--train", "--outdir", folder, *QUICK_PARSER)
    return folder, done


def _unpacked(name, folder):
    with zipfile.ZipFile(REPOSITORY / "tests" / "released" / name) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """Tiny models, runs and docs in version 1 of their formats. Copy what you will change."""
    return _unpacked("stored.zip", tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="session")
def released_2(tmp_path_factory):
    """The same in version 2, with models on a tiny encoder, and a teacher's labels."""
    return _unpacked("stored-2.zip", tmp_path_factory.mktemp("released_2"))


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    """A small BERT with random weights, whose pieces are letters and the sample's words."""
    reason = "needs the transformer extra"
    torch, transformers = (pytest.importorskip(n, reason=reason) for n in ("torch", "transformers"))
    folder = tmp_path_factory.mktemp("encoder")
    trees = parse_trees([(SAMPLE / "train.mrg").read_text(encoding="utf-8")], "sample")
    words = sorted({word.lower() for one in trees for word in one.leaves()} | set(ascii_lowercase))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    pieces += [f"##{letter}" for letter in ascii_lowercase]
    (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder
