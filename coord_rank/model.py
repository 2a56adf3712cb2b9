"""A loaded model: text in, analyses out."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from coord_rank.analysis import Analyses, Analysis, analysis_of
from coord_rank.coordination import COORDINATORS, Finder, is_punctuation
from repro import model_file
from repro.batching import chunks
from repro.errors import InputError
from repro.model_file import State
from repro.text.sentences import INPUT_FORMS, Sentence, marker_length, read_sentences, text_lines
from repro.text.tokens import plain

log = logging.getLogger(__name__)

KIND = "coordination model"
MODEL_FILE, RESULTS_FILE = "coord_rank.model", "results.json"
DEFAULT_MODEL = "english"
BUILT_IN = Path(__file__).parent / "models"
BATCH = 256  # sentences


def _is_abbreviation(words: Sequence[str], index: int) -> bool:
    """Whether an `OR` is an odds ratio, or Oregon."""
    earlier, previous, _, following = ["", "", *words, "."][index : index + 4]
    return (
        previous.lower() in ("(", "[", ";", "the", "an")
        or is_punctuation(following)
        or following in ("=", "of")
        or (following[0].isdigit() and not previous[:1].isdigit())
        or (previous == "," and earlier.istitle())
    )


def _marker_tokens(sentence: Sentence) -> int:
    """A bullet or an item's number is no part of any conjunct, so a model does not see it."""
    length = marker_length(sentence.text)
    return sum(end < length for _, end in sentence.ranges[:-1])


def _model_words(tokens: Sequence[str]) -> list[str]:
    """Tokens as a treebank would have them: no shouting, and `and/or` as `or`."""
    shouting = len(tokens) > 2 and "".join(tokens).isupper()
    words = [plain(token.lower() if shouting else token) for token in tokens]
    for index, word in enumerate(words):
        if word.lower() == "and/or":
            words[index] = "or"
        elif word == "OR" and _is_abbreviation(words, index):
            words[index] = "O.R."
        elif index and word.lower() in COORDINATORS:
            words[index] = word.lower()
    return words


def _finder(state: State, path: Path) -> Finder:
    """Each system is imported only when a model needs it."""
    if state["system"] == "ranker":
        from coord_rank.ranking.pipeline import Pipeline

        return Pipeline(state)
    if state["system"] == "spans":
        from coord_rank.spans.finder import SpanFinder

        return SpanFinder.restore(state)
    raise InputError(f"{path}: holds a system that this release lacks; upgrade the package")


class Model:
    """Made by `load`. It can be shared between threads and sent to another process."""

    def __init__(self, path: Path, state: State) -> None:
        self._path = path.resolve()
        self._finder = _finder(state, path)
        self._split_hyphens = bool(state["split_hyphens"])

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self._path,)

    def predict(self, text: str, *, input: str = "text") -> list[Analysis]:
        """One analysis per sentence. `input` is one of the command's `--input` forms."""
        return next(self.pipe([text], input=input))

    def pipe(self, texts: Iterable[str], *, input: str = "text") -> Iterator[list[Analysis]]:
        """`predict` for each text, lazily and in batches. A text's `document` is its number."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, use predict")
        if input not in INPUT_FORMS:
            raise ValueError(f"input must be one of {', '.join(INPUT_FORMS)}, not {input!r}")
        for group in chunks(enumerate(texts), BATCH // 4):
            split = [list(self._read(text_lines(text), number, input)) for number, text in group]
            analyses = self._stream(sentence for sentences in split for sentence in sentences)
            for sentences in split:
                yield Analyses(next(analyses) for _ in sentences)

    def _read(self, lines: Iterable[str], document: str | int, form: str) -> Iterator[Sentence]:
        return read_sentences(lines, document, form, self._split_hyphens)

    def _stream(self, sentences: Iterable[Sentence]) -> Iterator[Analysis]:
        for batch in chunks(sentences, BATCH):
            yield from self._analyse(batch)

    def _analyse(self, batch: Sequence[Sentence]) -> list[Analysis]:
        limit = self._finder.max_tokens
        short = [s.tokens[_marker_tokens(s) :] for s in batch if len(s.ranges) <= limit]
        found = iter(self._finder.find([_model_words(tokens) for tokens in short]))
        analyses = []
        for sentence in batch:
            if len(sentence.ranges) <= limit:
                hidden = _marker_tokens(sentence)
                analyses.append(analysis_of(sentence, [c.shifted(hidden) for c in next(found)]))
            else:
                reason = f"{len(sentence.ranges)} tokens, over the limit of {limit}"
                log.warning(
                    "warning: %s: skipped the sentence at offset %d: %s",
                    sentence.document, sentence.offset, reason,
                )  # fmt: skip
                analyses.append(analysis_of(sentence, [], reason))
        return analyses


def load(name_or_path: str | Path = DEFAULT_MODEL) -> Model:
    """A built-in model by name, a model file, or a training folder."""
    path = model_file.locate(name_or_path, BUILT_IN, MODEL_FILE)
    return model_file.read(path, KIND, lambda state: Model(path, state))
