"""Each paper's claims, with the gain that we measure and a verdict derived from its interval."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from eval.bootstrap import Difference, paired
from eval.experiments import PILOT_SEEDS, PLANNED_JOBS, PLANNED_SEEDS
from eval.records import Record, Records, by_sentence
from eval.tables.cells import CORPUS_NAMES, NOT_RUN, PUBLISHED, counts, published, table

Runs = Mapping[int, Record]
# Each 2017 measure's title, and its table and column in the paper.
_PARSER_MEASURES = {
    "rel_att": ("conj Rel+Att", "2017-4", 5),
    "rel": ("conj Rel", "2017-4", 2),
    "las": ("LAS", "2017-3", 1),
    "uas": ("UAS", "2017-3", 0),
}


class Claim(NamedTuple):
    """`seeds` are those of the system that is claimed to be better. An `interim` claim lacks some
    of its planned runs."""

    title: str
    published: float | None
    seeds: int
    difference: Difference | None
    main: bool = False
    interim: bool = False


def gain(
    before: Runs, after: Runs, systems: tuple[str, str], measure: str, split: str = "test"
) -> Difference | None:
    first, second = (
        [by_sentence(counts(run, split, system, measure)) for run in runs.values()]
        for runs, system in zip((before, after), systems)
    )
    return paired(first, second) if first and second else None


def single(record: Record | None) -> Runs:
    return {1: record} if record else {}


def baselines(records: Records, corpus: str) -> Iterator[tuple[str, str, Runs]]:
    """Each baseline's title, system and run. All the rankers share one grammar, and so one 1-best.
    On the Penn Treebank, the other parsers' trees are for the licence holder to add."""
    for title in ("Berkeley", "Zpar"):
        record = records.get(f"2016-{corpus}-{title.lower()}")
        if record or corpus != "ptb":
            yield title, title.lower(), single(record)
    rankers = records.seeds(f"2016-{corpus}-ranker")
    yield "our 1-best", "1-best", single(next(iter(rankers.values()), None))


def _ranker_claims(records: Records, corpus: str) -> Iterator[Claim]:
    rankers = records.seeds(f"2016-{corpus}-ranker")
    for source, measure, kind in (("2016-1", "inner", "all"), ("2016-2", "np", "NP")):
        for title, system, runs in baselines(records, corpus):
            peer = title if system != "1-best" else "Berkeley"
            yield Claim(
                f"2016, {CORPUS_NAMES[corpus]}, {kind} coordinations: ranker over {title}",
                PUBLISHED[source]["Ranker"][-1] - PUBLISHED[source][peer][-1],
                len(rankers),
                gain(runs, rankers, (system, "ranker"), measure),
                main=system != "1-best",
            )


def parser_claim(records: Records, corpus: str, measure: str) -> Claim:
    plain, sconj = (records.seeds(f"2017-{corpus}-{variant}") for variant in ("plain", "sconj"))
    title, source, column = _PARSER_MEASURES[measure]
    return Claim(
        f"2017, {CORPUS_NAMES[corpus]}, {title}: S_conj over BIST",
        PUBLISHED[source]["sconj"][column] - PUBLISHED[source]["plain"][column],
        len(sconj),
        gain(plain, sconj, ("parser", "parser"), measure),
        main=measure == "rel_att",
        interim=corpus == "craft" and min(len(plain), len(sconj)) < PLANNED_SEEDS,
    )


def claims(records: Records, trees: str, dependencies: list[str]) -> Iterator[Claim]:
    yield from _ranker_claims(records, trees)
    for corpus in dependencies:
        yield from (parser_claim(records, corpus, measure) for measure in _PARSER_MEASURES)


def _row(claim: Claim) -> list[object]:
    theirs = published(claim.published and f"{claim.published:+.2f}")
    if not claim.difference:
        return [claim.title, theirs, NOT_RUN, 0, NOT_RUN]
    verdict = claim.difference.verdict(claim.published) + " (interim)" * claim.interim
    return [claim.title, theirs, claim.difference, claim.seeds, verdict]


def claims_table(found: Iterable[Claim]) -> str:
    header = ["Claim", "Published gain", "Our gain [95% interval]", "Seeds", "Verdict"]
    return table(header, map(_row, found))


def _ruled_out(difference: Difference, published_gain: float) -> str:
    return {
        (True, True): "both zero and the published gain",
        (True, False): "zero, but not the published gain",
        (False, True): "the published gain, but not zero",
        (False, False): "neither zero nor the published gain",
    }[difference.rules_out(0), difference.rules_out(published_gain)]


def planned_verdict(records: Records) -> Iterator[str]:
    """The one comparison that decides the 2017 claim, or how far it has come."""
    claim = parser_claim(records, "craft", "rel_att")
    plan = f"[The plan](docs/evaluation.md#the-plan-for-the-2017-claim) has {PLANNED_SEEDS} seeds"
    plan += " of each system on CRAFT"
    outcome = ""
    if claim.difference and claim.published:
        outcome = (
            f" S_conj's gain in conj Rel+Att F1 is {claim.difference}, which rules out "
            f"{_ruled_out(claim.difference, claim.published)}."
        )
    if not claim.interim:
        yield f"**The verdict on the 2017 claim.** {plan}, all run.{outcome}"
        return
    missing = records.missing(lambda job: job.name in PLANNED_JOBS)
    yield (
        f"**The 2017 claim has no final verdict yet.** {plan}, and "
        f"{len(missing)} of those {len(PLANNED_JOBS)} runs have no record. Until all have one, "
        f"this page uses no seed beyond the first {PILOT_SEEDS}.{outcome}"
    )


def power(records: Records, corpora: Iterable[str]) -> Iterator[str]:
    """How likely each corpus was to show the published gain in Rel+Att, were it real."""
    sentences = []
    for corpus in corpora:
        claim = parser_claim(records, corpus, "rel_att")
        if claim.difference and claim.published:
            run = next(iter(records.seeds(f"2017-{corpus}-sconj").values()))
            arcs = counts(run, "test", "parser", "rel_att")["total"][2]
            chance = claim.difference.power(claim.published)
            sentences.append(f"{chance:.0%} on {CORPUS_NAMES[corpus]}, with {arcs:,} conj arcs")
    if sentences:
        yield (
            "Were the published gain in Rel+Att real, these runs would show it with a chance "
            f"(power) of about {', and '.join(sentences)}."
        )
