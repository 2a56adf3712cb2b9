"""A loaded model: text in, dependency trees out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

from bist_conj.annotator import Annotator
from bist_conj.conj_features import FEATURE_NAMES
from bist_conj.given_lists import MIN_SCORE, GivenLists, Selection, TextSentence
from repro import sources
from repro.corpora.conll import BLANK, ConllSentence, parse_conll
from repro.documents.document import ReadOptions
from repro.documents.forms import TEXT_FORMS, form_of
from repro.documents.lines import text_lines
from repro.errors import InputError
from repro.given_texts import GivenText
from repro.runtime import forking
from repro.runtime.files import read_lines
from repro.storage import loading, model_file
from repro.storage.model_file import State
from repro.text.sentences import Sentence
from repro.text_model import TextModel

KIND = "dependency model"
MODEL_FILE, RESULTS_FILE = "bist_conj.model", "results.json"
DEFAULT_MODEL = "english"
BUILT_IN = Path(__file__).parent / "models"
BATCH = 1000  # sentences


@dataclass(frozen=True)
class Parse:
    """One sentence. `heads` are as in CoNLL: 1-based, with 0 for the root. `passed_over` counts
    the given lists that the tree was not made to keep."""

    tokens: list[str]
    tags: list[str]
    heads: list[int]
    labels: list[str]
    conll: str = field(repr=False)
    passed_over: int = field(default=0, repr=False)


def _newdoc(document: object) -> str:
    return " ".join(f"# newdoc id = {document}".split())


def _opening(sentence: ConllSentence, document: object) -> ConllSentence:
    """The sentence as the first of a document, unless it already opens one."""
    if any(line.startswith("# newdoc") for _, line in sentence.others):
        return sentence
    return replace(sentence, others=[(0, _newdoc(document)), *sentence.others])


def _blank_trees(
    sentences: Iterable[Sentence], source: str, id_prefix: str = ""
) -> Iterator[ConllSentence]:
    """In CoNLL-U, characters are composed (NFC), and `text` is the forms with their spaces, so it
    holds no markup. A record or a table's row opens a document, unless it has no words."""
    document: str | int = source
    for number, sentence in enumerate((s for s in sentences if s.ranges), 1):
        view = sentence.view
        starts = {start for start, _ in view.ranges}
        forms = [normalize("NFC", form) for form in view.spellings]
        spaces = ["" if end in starts else " " for _, end in view.ranges]
        rows = [
            [str(n), form, *[BLANK] * 7, BLANK if space else "SpaceAfter=No"]
            for n, (form, space) in enumerate(zip(forms, spaces), 1)
        ]
        text = "".join(form + space for form, space in zip(forms, spaces)).rstrip()
        comments = [f"# sent_id = {id_prefix}{number}", f"# text = {text}"]
        if sentence.document != document:
            document = sentence.document
            comments.insert(0, _newdoc(document))
        if sentence.page:
            comments.append(f"# page = {sentence.page}")
        if sentence.skipped:
            comments.append(f"# skipped = {sentence.skipped}")
        place = f"{document}, offset {sentence.offset}"
        yield TextSentence(rows, [(0, comment) for comment in comments], place, None, sentence)


class Predictor:
    """The two operations behind the command and `Model`: read, and analyse."""

    def __init__(self, path: Path, state: State) -> None:
        if unknown := set(state["settings"]["conj_features"]) - set(FEATURE_NAMES):
            raise InputError(f"{path}: needs the feature {min(unknown)}, which this code lacks")
        self.path = path.resolve()
        self.annotator = Annotator.restore(state)

    def read(
        self, lines: Iterable[str], source: str, options: ReadOptions, id_prefix: str = ""
    ) -> Iterator[ConllSentence]:
        if options.form == "conll":
            return parse_conll(lines, source)
        sentences = sources.text_sentences(lines, source, self.annotator.split_hyphens, options)
        return _blank_trees(sentences, source, id_prefix)

    def read_file(self, path: str, options: ReadOptions) -> Iterator[ConllSentence]:
        """`read` for a file of any form, or a pipe."""
        if (options.form or form_of(path)) == "conll":
            return parse_conll(read_lines(path, options.encoding), path)
        sentences = sources.file_sentences(path, self.annotator.split_hyphens, options)
        return _blank_trees(sentences, path)

    def analyse(
        self, batch: Sequence[ConllSentence], given: Iterable[Selection] = ()
    ) -> list[ConllSentence]:
        """`given`, unless it is empty, has each sentence's lists."""
        with forking.held_off():
            return list(self.annotator.annotate(batch, (one.kept for one in given)))


class Model(TextModel[ConllSentence, Parse]):
    """Made by `load`. It can be shared between threads and sent to another process."""

    _forms = TEXT_FORMS

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self._predictor.path,)

    def _read(
        self, given: GivenText, form: str, abbreviations: Sequence[str]
    ) -> Iterator[ConllSentence]:
        id_prefix = f"{given.number}-" if given.number else ""  # `sent_id`s differ across `pipe`
        options = ReadOptions(form, abbreviations=abbreviations)
        read = self._predictor.read(text_lines(given.text), "text", options, id_prefix)
        for number, sentence in enumerate(sentence for sentence in read if sentence.rows):
            yield sentence if number or given.id is None else _opening(sentence, given.id)

    def _read_file(self, path: str, options: ReadOptions) -> Iterator[ConllSentence]:
        return (sentence for sentence in self._predictor.read_file(path, options) if sentence.rows)

    def predict(
        self,
        text: str,
        *,
        input: str = "text",
        abbreviations: Iterable[str] = (),
        conjuncts: str | Path | Iterable[Any] | None = None,
        min_score: float = MIN_SCORE,
    ) -> list[Parse]:
        """One parse per sentence. `input` is one of the command's `--input` forms, and no
        sentence ends at one of the `abbreviations`.

        `conjuncts` is what `coord_rank` found in the same text: its analyses, their records, or a
        file of those. The trees keep each list that scores `min_score` or more and fits one.
        """
        if conjuncts is None:
            return super().predict(text, input=input, abbreviations=abbreviations)
        (sentences,) = self._documents([GivenText(text)], input, abbreviations)
        lists = GivenLists(conjuncts, min_score)
        given = list(map(lists.select, sentences))
        lists.finish()
        return [
            replace(parse, passed_over=one.doubtful + one.unfit)
            for parse, one in zip(self._analyse(sentences, given), given)
        ]

    def _analyse(
        self, sentences: list[ConllSentence], given: Iterable[Selection] = ()
    ) -> Iterator[Parse]:
        column = self._predictor.annotator.tag_column
        for tree in self._predictor.analyse(sentences, given):
            yield Parse(tree.words, tree.column(column), tree.heads, tree.labels, str(tree))


def load_predictor(name_or_path: str | Path = DEFAULT_MODEL) -> Predictor:
    path = model_file.locate(name_or_path, BUILT_IN, MODEL_FILE)
    return loading.from_file(path, KIND, Predictor)


def load(name_or_path: str | Path = DEFAULT_MODEL) -> Model:
    """A built-in model by name, a model file, or a training folder, for its best epoch. A file is
    read once in a process, and again if it changes."""
    return Model(load_predictor(name_or_path))
