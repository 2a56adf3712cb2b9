"""The named corpora: which files make up each split."""

import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from repro.corpora.download import Source, data_folder
from repro.errors import InputError
from repro.storage.settings import fingerprint

SPLITS = ("train", "dev", "test")
TREE_CORPORA = ("genia", "craft", "masc", "masc-full", "mctb", "ptb", "sample")
DEPENDENCY_CORPORA = ("ewt", "gum", "craft", "ptb", "sample")
SCORING_ONLY = ("mctb",)  # its texts' terms are not stated
MCTB_GENRES = ("dialogue", "forum", "law", "literature", "review")

_HERE = Path(__file__).parent
_RAW = "https://raw.githubusercontent.com"
_URLS = {
    "genia": "https://github.com/allenai/genia-dependency-trees/archive/"
    "a155b14b6e852f57cb1c8ef760d3f23a3ea60e6e.tar.gz",
    "craft": f"{_RAW}/UCDenver-ccp/CRAFT/2abe82b8bb8089448b84937d5f61d8c218011322/",
    "ewt": f"{_RAW}/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/",
    "masc": f"{_RAW}/oanc/masc/7a718b01af317f7ed8e330b0edd8db30c162da24/",
    "masc-full": f"{_RAW}/oanc/masc/d0363fe147fab21147c1ab40aa7e20aa3fd14aaa/",
    "gum": f"{_RAW}/amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316/",
    "mctb": f"{_RAW}/RingoS/multi-domain-parsing-analysis/"
    "8c046c331a3ef2cebb629f03d5b7da6670ac62b0/",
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


def _masc_full(split: str) -> list[Path]:
    """Every tenth file by name is dev."""
    names = sorted(source("masc-full").checksums)
    dev = names[9::10]
    return source("masc-full").fetch(dev if split == "dev" else [n for n in names if n not in dev])


def _gum(split: str) -> list[Path]:
    """Of the documents that `splits.md` lists, those that may be adapted, commercially too."""
    gum = source("gum")
    (listing,) = gum.fetch(["splits.md"])
    sections = listing.read_text(encoding="utf-8").split("\n## ")
    (section,) = (text for text in sections if text.split()[0] == split)
    names = (f"dep/{document}.conllu" for document in re.findall(r"GUM_\w+", section))
    return gum.fetch([name for name in names if name in gum.checksums])


def has_split(corpus: str, split: str) -> bool:
    return (corpus, split) != ("masc-full", "test") and not (
        corpus in SCORING_ONLY and split == "train"
    )


def _licensed(name: str) -> list[Path]:
    path = data_folder() / "ptb" / name
    if not path.exists():
        raise InputError(
            f"{path}: not found; the Penn Treebank is licensed by the LDC and is never downloaded "
            "(see docs/corpora.md)"
        )
    return [path]


def tree_files(corpus: str, split: str) -> list[Path]:
    """For `ptb` this is the one file that holds all three splits; for `mctb`, a file a genre."""
    if not has_split(corpus, split):
        raise InputError(f"{corpus} has no {split} split")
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
        case "masc-full":
            return _masc_full(split)
        case "mctb":
            return source(corpus).fetch([f"data/MCTB_en/{g}.cleaned.txt" for g in MCTB_GENRES])
        case "ptb":
            return _licensed("PTB.ext")
        case "sample":
            return [_HERE / "sample" / f"{split}.mrg"]
    raise InputError(f"{corpus} has no phrase-structure trees; these do: {', '.join(TREE_CORPORA)}")


def dependency_files(corpus: str, split: str) -> list[Path]:
    match corpus:
        case "ewt":
            return source(corpus).fetch([f"en_ewt-ud-{split}.conllu"])
        case "gum":
            return _gum(split)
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
