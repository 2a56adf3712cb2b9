"""What prediction returns: coordinations tied to the user's own text."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import InitVar, asdict, dataclass, field, replace
from operator import attrgetter
from typing import Any, ClassVar

from coord_rank.lists.coordination import Coordination, Span, Syntax, cuts
from coord_rank.lists.meanings import ASSERTED, NAME, READINGS
from coord_rank.lists.terms import Terms
from coord_rank.logic.formula import Logic
from coord_rank.logic.outline import Outline, outlines_in
from coord_rank.mentions.choice import lists_as_found
from coord_rank.models.loading import from_the_default
from coord_rank.readings.interpreted import Interpreted
from coord_rank.readings.reader import Reading, Readings
from coord_rank.rewriting.options import check_min_score, checked_readings
from coord_rank.rewriting.results import Expansion, SimpleSentence
from coord_rank.rewriting.splitter import Splitter
from repro.text.outline import Position
from repro.text.sentences import Sentence
from repro.text.tokens import Range, ranges_of


@dataclass(frozen=True)
class TextSpan:
    """Tokens `start:end`, which are characters `start_char:end_char` of the sentence's text."""

    start: int
    end: int
    start_char: int
    end_char: int
    text: str


class _OnDemand:
    """A field that is asked of the reader only when it is read, since for a model with no reader
    of its own that runs a second model. A value that the constructor is given holds."""

    def __init__(self, part: Callable[[Reading], Any]) -> None:
        self.part = part

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, phrase: "CoordinatedPhrase", given: Any) -> None:
        vars(phrase)[self.name] = None if given is self else given

    def __get__(self, phrase: "CoordinatedPhrase | None", owner: type) -> Any:
        if phrase is None:
            return self
        given, splitter = vars(phrase)[self.name], _splitter_of(phrase)
        if given is not None or splitter is None:
            return given
        return self.part(splitter.interpreted.reading(phrase.coordinator.start))


def _on_demand(part: str) -> Any:
    return field(default=_OnDemand(attrgetter(part)), compare=False)


@dataclass(frozen=True)
class CoordinatedPhrase:
    """The coordinators of one list share a `group`, counted from 1 in each sentence.

    `reading` is one of `READINGS`, and `denied` says whether the sentence has its conjuncts absent,
    untrue or forbidden. A phrase that no model found has neither, and no `expansions`.
    """

    coordinator: TextSpan
    conjuncts: list[TextSpan]
    type: str
    score: float
    group: int = field(default=0, compare=False)
    reading: str | None = _on_demand("label")
    denied: bool | None = _on_demand("denied")
    _splitter: InitVar[Splitter | None] = None

    def __post_init__(self, _splitter: Splitter | None) -> None:
        vars(self)["_splitter"] = _splitter

    @property
    def expansions(self) -> list[Expansion]:
        """The smallest enclosing phrase, once for each conjunct. A name is given once, whole."""
        splitter = _splitter_of(self)
        return splitter.expansions(self._in_tokens()) if splitter else []

    def _in_tokens(self) -> Coordination:
        conjuncts = tuple((span.start, span.end) for span in self.conjuncts)
        start, end = self.coordinator.start, self.coordinator.end
        return Coordination(start, conjuncts, self.type, self.score, end - start)


@dataclass(frozen=True)
class Analysis:
    """One sentence, which starts `offset` characters into `document`."""

    document: str | int
    offset: int
    text: str
    tokens: list[str]
    coordinations: list[CoordinatedPhrase]
    skipped: str | None = None
    _splitter: InitVar[Splitter | None] = None
    page: int | None = None  # of a PDF

    def __post_init__(self, _splitter: Splitter | None) -> None:
        vars(self)["_splitter"] = _splitter

    def to_dict(self) -> dict[str, Any]:
        """The JSON Lines record, which shares nothing with the analysis."""
        record = asdict(self)
        if self.skipped is None:
            del record["skipped"]
        if self.page is None:
            del record["page"]
        return record

    def split(
        self,
        *,
        everything: bool = False,
        readings: Collection[str] = ASSERTED,
        keep: Iterable[Range | str] = (),
        min_score: float | None = None,
    ) -> list[SimpleSentence]:
        """The simple sentences that this one asserts, or itself if there is nothing to split.

        A coordination is split if it has one of the `readings`, cuts none of the ranges or terms
        in `keep`, and leaves every split a score of `min_score` or more; with no `min_score`, if
        the model is sure of it. `everything` stands for all the readings, even where that changes
        the meaning. No option frees a conjunct from its negation or cuts a number.
        """
        chosen = checked_readings(readings)
        check_min_score(min_score)
        given = [keep] if isinstance(keep, str) else list(keep)
        kept = [self._checked(*span) for span in given if not isinstance(span, str)]
        kept += term_ranges(self, Terms(term for term in given if isinstance(term, str)))
        return self._current_splitter().split(READINGS if everything else chosen, kept, min_score)

    def expand(self, start_char: int, end_char: int) -> list[Expansion]:
        """These characters of the text, once for each conjunct in them, or as they are."""
        return self._current_splitter().expand(*self._checked(start_char, end_char))

    @property
    def logic(self) -> list[Logic]:
        """A tree for each outermost list, and one for the items that this sentence leads in."""
        own = self._current_splitter().interpreted
        outline, number = vars(self).get("_outline") or (None, 0)
        if outline is None or outline.sentences[number] is not own:
            outline, number = Outline([own]), 0
        return list(outline.trees[number])

    def _checked(self, start: int, end: int) -> Range:
        if not 0 <= start < end <= len(self.text):
            raise ValueError(f"{start}:{end} is not a span of {len(self.text)} characters")
        return start, end

    def _current_splitter(self) -> Splitter:
        """The user may have built this analysis, or taken coordinations out of it."""
        found, splitter = [phrase._in_tokens() for phrase in self.coordinations], _splitter_of(self)
        if splitter is None:
            sentence = Sentence(self.text, ranges_of(self.tokens, self.text))
            return Splitter(Interpreted(sentence, found, from_the_default))
        if splitter.interpreted.found != found:
            return Splitter(splitter.interpreted.with_coordinations(found))
        return splitter

    def _repr_html_(self) -> str:
        return Analyses([self])._repr_html_()


class Analyses(list[Analysis]):
    """A text's sentences: a list that draws itself in a notebook."""

    draw: ClassVar[Callable[[Sequence[Analysis]], str]]  # supplied by coord_rank.output.page

    def _repr_html_(self) -> str:
        return Analyses.draw(self)


def _splitter_of(result: CoordinatedPhrase | Analysis) -> Splitter | None:
    """Kept beside the fields, so that `asdict`, `==` and `repr` see plain data only."""
    return vars(result).get("_splitter")


def link_outlines(analyses: Sequence[Analysis]) -> None:
    """Lets the `logic` of a lead-in and that of its items see one another."""
    known = [analysis._current_splitter().interpreted for analysis in analyses]
    for start, end in outlines_in([each.sentence for each in known]):
        outline = Outline(known[start:end])
        for number, analysis in enumerate(analyses[start:end]):
            vars(analysis)["_outline"] = outline, number


def at_position(analysis: Analysis, position: Position) -> Analysis:
    """A copy whose sentence has that place in an outline."""
    known = analysis._current_splitter().interpreted
    sentence = replace(known.sentence, position=position)
    own = known.own_syntax, known.own_readings
    return analysis_of(sentence, known.found, analysis.skipped, *own)


def syntax_of(analysis: Analysis) -> Syntax | None:
    """What its model gave, with which `analysis_of` can make it again."""
    splitter = _splitter_of(analysis)
    return splitter.interpreted.own_syntax if splitter else None


def readings_of(analysis: Analysis) -> Readings:
    """Those that its own model gave, which are none if that has no reader."""
    splitter = _splitter_of(analysis)
    return splitter.interpreted.own_readings if splitter else {}


def term_ranges(analysis: Analysis, terms: Terms) -> list[Range]:
    """Where the terms stand in its text, whatever markup is between their words."""
    if not terms:
        return []
    view = analysis._current_splitter().sentence.view
    return [view.to_source(*span) for span in terms.ranges_in(view.text)]


def cuts_a_range(phrase: CoordinatedPhrase, ranges: Sequence[Range]) -> bool:
    """Whether one of its conjuncts starts or ends inside one of these ranges of the text."""
    return cuts((at for c in phrase.conjuncts for at in (c.start_char, c.end_char)), ranges)


def with_names(analysis: Analysis, names: Sequence[Range]) -> Analysis:
    """The same, but each list that would cut one of these ranges reads `name`."""
    if not any(cuts_a_range(phrase, names) for phrase in analysis.coordinations):
        return analysis
    known, readings = analysis._current_splitter().interpreted, {}
    for phrase in analysis.coordinations:
        reading = known.reading(phrase.coordinator.start)
        is_cut = cuts_a_range(phrase, names)
        readings[phrase.coordinator.start] = reading._replace(label=NAME) if is_cut else reading
    return analysis_of(known.sentence, known.found, analysis.skipped, known.syntax, readings)


def expand_as_found(analysis: Analysis, start_char: int, end_char: int) -> list[Expansion]:
    """`expand`, with the sentence's own lists: for a range that is no recogniser's mention."""
    return analysis._current_splitter().expand(start_char, end_char, lists_as_found)


def analysis_of(
    sentence: Sentence,
    found: Sequence[Coordination],
    skipped: str | None = None,
    syntax: Syntax | None = None,
    readings: Readings | None = None,
) -> Analysis:
    def located(span: Span) -> TextSpan:
        first, last = view.to_source(view.ranges[span[0]][0], view.ranges[span[1] - 1][1])
        return TextSpan(*span, first, last, sentence.text[first:last])

    view = sentence.view
    rounded = [replace(c, score=round(c.score, 3)) for c in found]
    splitter = Splitter(Interpreted(sentence, rounded, from_the_default, syntax, readings))
    groups: dict[tuple[Span, ...], int] = {}
    phrases = [
        CoordinatedPhrase(
            located(c.coordinator_span),
            [located(span) for span in c.conjuncts],
            c.type,
            c.score,
            group=groups.setdefault(c.conjuncts, len(groups) + 1),
            _splitter=splitter,
        )
        for c in rounded
    ]
    return Analysis(
        sentence.document,
        sentence.offset,
        sentence.text,
        sentence.tokens,
        phrases,
        skipped,
        splitter,
        page=sentence.page,
    )
