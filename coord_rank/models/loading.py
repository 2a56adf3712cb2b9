"""A model file's system, loaded once in a process."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from coord_rank.lists import joiner_names
from coord_rank.lists.coordination import Finder, Findings
from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.models.names import BUILT_IN, DEFAULT_MODEL, KIND, MODEL_FILE
from coord_rank.models.restoring import restore_finder
from coord_rank.spans.finder import SpanFinder
from repro.runtime import forking
from repro.storage import loading, model_file
from repro.storage.model_file import State


@dataclass(frozen=True)
class System:
    """`joiners` are the kinds that it reports."""

    path: Path
    finder: Finder
    split_hyphens: bool
    joiners: tuple[str, ...]

    def with_joiners(self, joiners: str | Iterable[str]) -> "System":
        """A system with the same network."""
        names, finder = joiner_names.parse(joiners), self.finder
        if not isinstance(finder, SpanFinder):
            kinds = joiner_names.kinds_named(names, self.joiners, PAPER_JOINERS)
            return replace(self, joiners=kinds)
        kinds = joiner_names.kinds_named(names, self.joiners, finder.learned_joiners)
        return replace(self, finder=finder.with_joiners(kinds), joiners=kinds)

    def find(self, sentences: Sequence[Sequence[str]]) -> list[Findings]:
        with forking.held_off():
            return self.finder.find(sentences)


def _system(path: Path, state: State) -> System:
    finder = restore_finder(state, path)
    joiners = finder.joiners if isinstance(finder, SpanFinder) else PAPER_JOINERS
    return System(path.resolve(), finder, bool(state["split_hyphens"]), joiners)


def load_system(name_or_path: str | Path = DEFAULT_MODEL) -> System:
    return loading.from_file(model_file.locate(name_or_path, BUILT_IN, MODEL_FILE), KIND, _system)


def system_from_bytes(content: bytes) -> System:
    return loading.from_bytes(content, Path(MODEL_FILE), KIND, _system)


def default_findings(words: Sequence[str]) -> Findings:
    """The default model's answer, with its syntax even where nothing could be joined."""
    finder = load_system(BUILT_IN / f"{DEFAULT_MODEL}.model").finder
    assert isinstance(finder, SpanFinder)
    with forking.held_off():
        return finder.find([words], parse_all=True)[0]
