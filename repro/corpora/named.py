"""The named corpora: which files make up each split."""

from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from repro.corpora.download import Source, data_folder
from repro.errors import InputError
from repro.settings import fingerprint

SPLITS = ("train", "dev", "test")
TREE_CORPORA = ("genia", "craft", "masc", "ptb", "sample")
DEPENDENCY_CORPORA = ("ewt", "craft", "ptb", "sample")

_HERE = Path(__file__).parent
_RAW = "https://raw.githubusercontent.com"
_URLS = {
    "genia": "https://github.com/allenai/genia-dependency-trees/archive/"
    "a155b14b6e852f57cb1c8ef760d3f23a3ea60e6e.tar.gz",
    "craft": f"{_RAW}/UCDenver-ccp/CRAFT/2abe82b8bb8089448b84937d5f61d8c218011322/",
    "ewt": f"{_RAW}/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/",
    "masc": f"{_RAW}/oanc/masc/7a718b01af317f7ed8e330b0edd8db30c162da24/",
}
_MASC_HELD_OUT = {
    "dev": ("ch5", "lw1", "118*"),
    "test": ("HistoryJerusalem", "chapter-10", "ReidSandra", "Article247_*", "2000*"),
}


@cache
def source(corpus: str) -> Source:
    lines = (_HERE / "checksums" / f"{corpus}.sha256").read_text(encoding="utf-8").splitlines()
    return Source(corpus, _URLS[corpus], {name: sha for sha, name in map(str.split, lines)})


def _listed(corpus: str, id_list: str, pattern: str) -> list[Path]:
    (path,) = source(corpus).fetch([id_list])
    ids = path.read_text(encoding="utf-8").split()
    return source(corpus).fetch([pattern.format(int(number)) for number in ids])


def _craft(split: str, pattern: str) -> list[Path]:
    return _listed(
        "craft", f"articles/ids/craft-ids-{split}.txt", f"structural-annotation/{pattern}"
    )


def _masc_split(name: str) -> str:
    for split, patterns in _MASC_HELD_OUT.items():
        if any(fnmatchcase(Path(name).stem, pattern) for pattern in patterns):
            return split
    return "train"


def _licensed(name: str) -> list[Path]:
    path = data_folder() / "ptb" / name
    if not path.exists():
        raise InputError(
            f"{path}: not found; the Penn Treebank is licensed by the LDC and is never downloaded "
            "(see docs/corpora.md)"
        )
    return [path]


def tree_files(corpus: str, split: str) -> list[Path]:
    """For `ptb` this is the one file that holds all three splits."""
    match corpus:
        case "genia":
            return _listed(
                corpus, f"mclosky/{split}.pmids", "original_data/GENIA_treebank_v1/{}.xml"
            )
        case "craft":
            return _craft(split, "treebank/penn/{}.tree")
        case "masc":
            masc = source(corpus)
            return masc.fetch([name for name in masc.checksums if _masc_split(name) == split])
        case "ptb":
            return _licensed("PTB.ext")
        case "sample":
            return [_HERE / "sample" / f"{split}.mrg"]
    raise InputError(f"{corpus} has no phrase-structure trees; these do: {', '.join(TREE_CORPORA)}")


def dependency_files(corpus: str, split: str) -> list[Path]:
    match corpus:
        case "ewt":
            return source(corpus).fetch([f"en_ewt-ud-{split}.conllu"])
        case "craft":
            return _craft(split, "dependency/conllx/{}.conll")
        case "ptb":
            return _licensed(f"{split}.conll")
        case "sample":
            return [_HERE / "sample" / f"{split}.conllu"]
    raise InputError(f"{corpus} has no dependency trees; these do: {', '.join(DEPENDENCY_CORPORA)}")


def pin(corpus: str) -> str:
    """Identifies a corpus's pinned content without reading it."""
    return fingerprint(source(corpus).checksums) if corpus in _URLS else "not pinned"
