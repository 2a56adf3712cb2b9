"""A loaded model: text in, dependency trees out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bist_conj.conj_features import FEATURE_NAMES
from repro import model_file
from repro.batching import chunks
from repro.corpora.conll import BLANK, ConllSentence, parse_conll
from repro.errors import InputError
from repro.model_file import State
from repro.text.sentences import read_sentences, text_lines

KIND = "dependency model"
MODEL_FILE, RESULTS_FILE = "bist_conj.model", "results.json"
DEFAULT_MODEL = "english"
BUILT_IN = Path(__file__).parent / "models"
INPUT_FORMS = ("text", "lines", "tokens", "conll")


@dataclass(frozen=True)
class Parse:
    """One sentence. `heads` are as in CoNLL: 1-based, with 0 for the root."""

    tokens: list[str]
    tags: list[str]
    heads: list[int]
    labels: list[str]
    conll: str = field(repr=False)


class Model:
    """Made by `load`. It can be shared between threads and sent to another process."""

    def __init__(self, path: Path, state: State) -> None:
        from bist_conj.annotator import Annotator  # starts DyNet, which --help can do without

        if unknown := set(state["settings"]["conj_features"]) - set(FEATURE_NAMES):
            raise InputError(f"{path}: needs the feature {min(unknown)}, which this code lacks")
        self._path = path.resolve()
        self._annotator = Annotator.restore(state)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self._path,)

    def predict(self, text: str, *, input: str = "text") -> list[Parse]:
        """One parse per sentence. `input` is `text`, `lines`, `tokens` or `conll`."""
        return next(self.pipe([text], input=input))

    def pipe(self, texts: Iterable[str], *, input: str = "text") -> Iterator[list[Parse]]:
        """`predict` for each text, lazily and in batches."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, use predict")
        if input not in INPUT_FORMS:
            raise ValueError(f"input must be one of {', '.join(INPUT_FORMS)}, not {input!r}")
        column = self._annotator.tag_column
        for group in chunks(texts, 64):
            split = [[s for s in self._read(text_lines(t), "text", input) if s.rows] for t in group]
            parses = (
                Parse(s.words, s.column(column), s.heads, s.labels, str(s))
                for s in self._stream(sentence for sentences in split for sentence in sentences)
            )
            for sentences in split:
                yield [next(parses) for _ in sentences]

    def _stream(self, sentences: Iterable[ConllSentence]) -> Iterator[ConllSentence]:
        return self._annotator.annotate(sentences)

    def _read(self, lines: Iterable[str], source: str, form: str) -> Iterator[ConllSentence]:
        if form == "conll":
            yield from parse_conll(lines, source)
            return
        sentences = read_sentences(lines, source, form, self._annotator.split_hyphens)
        for number, sentence in enumerate(sentences, 1):
            starts = {start for start, _ in sentence.ranges}
            rows = [
                [
                    str(n),
                    sentence.text[start:end],
                    *[BLANK] * 7,
                    "SpaceAfter=No" if end in starts else BLANK,
                ]
                for n, (start, end) in enumerate(sentence.ranges, 1)
            ]
            comments = [f"# sent_id = {number}", f"# text = {' '.join(sentence.text.split())}"]
            place = f"{source}, offset {sentence.offset}"
            yield ConllSentence(rows, [(0, comment) for comment in comments], place, None)


def load(name_or_path: str | Path = DEFAULT_MODEL) -> Model:
    """A built-in model by name, a model file, or a training folder, for its best epoch."""
    path = model_file.locate(name_or_path, BUILT_IN, MODEL_FILE)
    return model_file.read(path, KIND, lambda state: Model(path, state))
