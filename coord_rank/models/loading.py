"""A model file's finder and reader, loaded once in a process."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from coord_rank.lists import joiner_names
from coord_rank.lists.coordination import Finder, Findings, Syntax
from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.lists.spelling import shown_words
from coord_rank.lists.tree import ListNode
from coord_rank.models.names import BUILT_IN, DEFAULT_MODEL, KIND, MODEL_FILE
from coord_rank.models.restoring import restore_finder, restore_reader
from coord_rank.readings.reader import Reader, Readings
from coord_rank.spans.finder import SpanFinder
from repro.runtime import forking
from repro.storage import loading, model_file
from repro.storage.model_file import State
from repro.text.view import View


@dataclass(frozen=True)
class LoadedModel:
    """`joiners` are the kinds that it reports. A model that learned no readings has no `reader`."""

    path: Path
    finder: Finder
    split_hyphens: bool
    joiners: tuple[str, ...]
    reader: Reader | None = None

    def with_joiners(self, joiners: str | Iterable[str]) -> "LoadedModel":
        """A model with the same network."""
        names, finder = joiner_names.parse(joiners), self.finder
        if not isinstance(finder, SpanFinder):
            kinds = joiner_names.kinds_named(names, self.joiners, PAPER_JOINERS)
            return replace(self, joiners=kinds)
        kinds = joiner_names.kinds_named(names, self.joiners, finder.learned_joiners)
        return replace(self, finder=finder.with_joiners(kinds), joiners=kinds)

    def find(self, sentences: Sequence[Sequence[str]]) -> list[Findings]:
        with forking.held_off():
            return self.finder.find(sentences)


def _loaded(path: Path, state: State) -> LoadedModel:
    finder, hyphens = restore_finder(state, path), bool(state["split_hyphens"])
    joiners = finder.joiners if isinstance(finder, SpanFinder) else PAPER_JOINERS
    return LoadedModel(path.resolve(), finder, hyphens, joiners, restore_reader(state))


def load_model(name_or_path: str | Path = DEFAULT_MODEL) -> LoadedModel:
    return loading.from_file(model_file.locate(name_or_path, BUILT_IN, MODEL_FILE), KIND, _loaded)


def model_from_bytes(content: bytes) -> LoadedModel:
    return loading.from_bytes(content, Path(MODEL_FILE), KIND, _loaded)


def from_the_default(view: View, lists: Sequence[ListNode]) -> tuple[Syntax, Readings]:
    """The default model's syntax for a sentence, and its readings of any model's lists."""
    model = load_model(BUILT_IN / f"{DEFAULT_MODEL}.model")
    assert isinstance(model.finder, SpanFinder) and model.reader, "the default has no reader"
    if not view.ranges:
        return Syntax((), {}), {}
    hidden, words = shown_words(view)
    with forking.held_off():
        _, syntax, states = model.finder.find([words], parse_all=True)[0].shifted(hidden)
    assert syntax is not None and states is not None
    return syntax, model.reader.read(states, lists)
