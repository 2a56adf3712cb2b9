"""Sentence breaks on running text that is rebuilt from treebanks, beside other libraries'."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path

import coord_rank
from eval import spacy_baseline
from eval.measure.raw_text import detokenize
from eval.records import Record
from repro.corpora.conll import read_conll
from repro.corpora.download import data_folder
from repro.corpora.named import dependency_files, tree_files
from repro.corpora.penn import read_penn, tagged
from repro.errors import InputError
from repro.text.breaks import sentence_starts

CORPORA = ("craft", "masc", "gum")
WRITTEN_GENRES = ("academic", "bio", "news", "textbook", "voyage")

Paragraph = list[str]
Splitter = Callable[[str], Iterable[int]]  # where the sentences of a paragraph start

_END_MARK = re.compile(r"""[.!?…]["'”’)\]]*(?: ?\[[\d, –-]+\])*$""")


def paragraphs_of(sentences: Iterable[str]) -> Iterator[Paragraph]:
    """A sentence with no end mark, such as a heading, ends its paragraph: only layout shows it."""
    paragraph: Paragraph = []
    for sentence in sentences:
        paragraph.append(sentence)
        if not _END_MARK.search(sentence):
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph


def _gum_documents(split: str) -> Iterator[list[str]]:
    for path in dependency_files("gum", split):
        if path.name.split("_")[1] in WRITTEN_GENRES:
            comments = (line for sentence in read_conll(path) for _, line in sentence.others)
            yield [line.removeprefix("# text = ") for line in comments if line[:9] == "# text = "]


def _documents(corpus: str, split: str) -> Iterator[list[str]]:
    if corpus == "gum":
        yield from _gum_documents(split)
        return
    for path in tree_files(corpus, split):
        yield [detokenize(*zip(*tagged(tree))) for tree in read_penn(path)]


def running_text(corpus: str, split: str) -> list[Paragraph]:
    return [p for document in _documents(corpus, split) for p in paragraphs_of(document)]


def errors(splitter: Splitter, paragraphs: Sequence[Paragraph]) -> dict[str, int]:
    """A break is placed at the first character after it that is not a space."""
    false = missed = 0
    for paragraph in paragraphs:
        text = " ".join(paragraph)
        gold = set(accumulate(len(sentence) + 1 for sentence in paragraph[:-1]))
        found = {start + text.startswith(" ", start) for start in splitter(text)}
        found -= {0, len(text)}
        false, missed = false + len(found - gold), missed + len(gold - found)
    return {"false": false, "missed": missed}


def _sentencex() -> Splitter:
    import sentencex

    return lambda text: [b["start_index"] for b in sentencex.get_sentence_boundaries("en", text)]


def _punkt() -> Splitter:
    """Trained on the text that our own word lists were counted from."""
    from nltk.tokenize.punkt import PunktSentenceTokenizer, PunktTrainer

    paths = sorted((data_folder() / "text").glob("*.txt"))
    if not paths:
        raise InputError(f"{data_folder() / 'text'}: no .txt files to train Punkt on")
    trainer = PunktTrainer()
    trainer.INCLUDE_ALL_COLLOCS = True
    for path in paths:
        trainer.train(path.read_text(encoding="utf-8"), finalize=False)
    tokenizer = PunktSentenceTokenizer(trainer.get_params())
    return lambda text: [start for start, _ in tokenizer.span_tokenize(text)]


def _pysbd() -> Splitter:
    import pysbd

    segmenter = pysbd.Segmenter(char_span=True)
    return lambda text: [sentence.start for sentence in segmenter.segment(text)]


def _syntok() -> Splitter:
    from syntok import segmenter

    return lambda text: [s[0].offset for paragraph in segmenter.analyze(text) for s in paragraph]


def _spacy() -> Splitter:
    """The small model's trained sentence recognizer."""
    nlp = spacy_baseline.load_spacy()
    nlp.enable_pipe("senter")
    nlp.select_pipes(enable=["senter"])
    return lambda text: [sentence.start_char for sentence in nlp(text).sents]


SPLITTERS: dict[str, Callable[[], Splitter]] = {
    "ours": lambda: sentence_starts,
    "sentencex": _sentencex,
    "punkt": _punkt,
    "pysbd": _pysbd,
    "syntok": _syntok,
    "spacy": _spacy,
}


def _measured(splitter: Splitter, texts: dict[str, list[Paragraph]]) -> Record:
    splitter("It warms up. Then it starts.")
    counts, seconds = {}, 0.0
    for part, paragraphs in texts.items():
        start = time.process_time()
        counts[part] = errors(splitter, paragraphs)
        if part.endswith("dev"):
            seconds += time.process_time() - start
    return {"errors": counts, "seconds": round(seconds, 4)}


def compare(folder: Path) -> Record:
    """Times are for the dev text, and prediction is with the default model."""
    texts = {
        f"{corpus} {split}": running_text(corpus, split)
        for split in ("dev", "test")
        for corpus in CORPORA
    }
    dev = [paragraph for corpus in CORPORA for paragraph in texts[f"{corpus} dev"]]
    systems = {name: _measured(make(), texts) for name, make in SPLITTERS.items()}
    model = coord_rank.load()
    model.predict("It warms up and starts.")
    start = time.process_time()
    model.predict("\n\n".join(map(" ".join, dev)))
    return {
        "libraries": {name: version(name) for name in ("pysbd", "sentencex", "spacy", "syntok")},
        "breaks": {part: sum(len(p) - 1 for p in paragraphs) for part, paragraphs in texts.items()},
        "systems": systems,
        "prediction_seconds": round(time.process_time() - start, 2),
    }
