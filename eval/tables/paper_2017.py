"""The tables of Ficler & Goldberg 2017."""

from collections import Counter
from collections.abc import Iterator
from statistics import mode

from eval.records import Record, Records
from eval.tables.cells import (
    CORPUS_NAMES,
    NOT_RUN,
    PRF,
    PUBLISHED,
    as_text,
    cell,
    published,
    table,
)
from eval.tables.claims import gain
from repro.neural.training import best_epoch
from repro.scores import Counts, percent

VARIANTS = {
    "plain": "BIST",
    "sconj": "BIST with S_conj",
    "control": "Control: S_conj, parser features only",
}
_COMMON = 1.0  # the labels shown are on at least this percentage of the arcs
_FEATURES = ("CAP", "one capital", "SUF", "LEM", "SENTIMENT")


def unlike_vectors(runs: list[Record]) -> Iterator[str]:
    """Names the runs whose file of vectors is not that of most."""
    checksums = {run["job"]: run.get("data", {}).get("vectors") for run in runs}
    if len(set(checksums.values())) > 1:
        usual = mode(checksums.values())
        others = ", ".join(f"`{job}`" for job, own in checksums.items() if own != usual)
        yield (
            f"The vectors of {others} were trained apart from those of the other runs, "
            "and are not identical to them."
        )


def _kept_epochs(runs: dict[str, dict[int, Record]]) -> Iterator[str]:
    systems = []
    for variant, found in runs.items():
        histories = [run["history"]["parser"] for run in found.values()]
        if kept := ", ".join(f"{best_epoch(history)}/{len(history)}" for history in histories):
            systems.append(f"{VARIANTS[variant]} ({kept})")
    if systems:
        yield f"The epoch kept, of those run, for each seed: {'; '.join(systems)}."


def _headlines(records: Records, corpus: str) -> Iterator[str]:
    runs = {
        v: records.seeds(f"2017-{corpus}-{v}")
        for v in VARIANTS
        if v != "control" or records.seeds(f"2017-{corpus}-{v}")
    }
    yield f"### Tables 3 and 4: parsing and conj, on {CORPUS_NAMES[corpus]} test"
    columns = [
        ("uas", "recall"),
        ("las", "recall"),
        *((m, f) for m in ("rel", "rel_att") for f in PRF),
    ]
    ours = [
        [
            VARIANTS[variant],
            len(found),
            *(cell(found, "test", "parser", *column) for column in columns),
        ]
        for variant, found in runs.items()
    ]
    theirs = [
        [
            published(f"{VARIANTS[v]}, published, PTB"),
            published(1),
            *map(published, PUBLISHED["2017-3"][v] + PUBLISHED["2017-4"][v]),
        ]
        for v in ("plain", "sconj")
    ]
    conj = [f"{measure} {name}" for measure in ("Rel", "Rel+Att") for name in ("P", "R", "F1")]
    yield table(["System", "Seeds", "UAS", "LAS", *conj], ours + theirs)
    yield from _kept_epochs(runs)
    yield from unlike_vectors([run for found in runs.values() for run in found.values()])
    if "control" in runs:
        difference = gain(runs["control"], runs["sconj"], ("parser", "parser"), "rel_att")
        outcome = f"{difference}, {difference.verdict()}" if difference else NOT_RUN
        yield (
            "The control has S_conj's network without the six features. The features' own gain "
            f"over it in Rel+Att F1: {outcome}."
        )


def _labels(records: Records, corpus: str) -> Iterator[str]:
    yield f"### §1: F1 by label of plain BIST, on {CORPUS_NAMES[corpus]} dev"
    theirs = ", ".join(
        f"{label} {published(f1)}" for label, f1 in PUBLISHED["2017-1"]["labels"].items()
    )
    ours = NOT_RUN
    if run := records.get(f"2017-{corpus}-plain-1"):
        labels = {label: Counts(*row) for label, row in run["splits"]["dev"]["labels"].items()}
        arcs = sum(row.gold for row in labels.values())
        common = sorted(
            (row.f1, label) for label, row in labels.items() if percent(row.gold, arcs) >= _COMMON
        )
        ours = ", ".join(f"{as_text(label)} {f1:.1f}" for f1, label in common)
    yield (
        f"Labels on at least {_COMMON:.0f}% of arcs, worst first: {ours}. Published, on the PTB: "
        f"{theirs}."
    )


def _facts(records: Records, corpora: list[str]) -> Iterator[str]:
    facts = [records.get(f"2017-{corpus}-facts") for corpus in corpora]
    names, theirs = [CORPUS_NAMES[corpus] for corpus in corpora], PUBLISHED["2017-1"]
    yield (
        "### Table 1: the most common conjunct heads, in the training sets of "
        f"{' and '.join(names)}"
    )
    lists = [
        "; ".join(f"({as_text(pair)}) {count}" for pair, count in found["pairs"])
        if found
        else NOT_RUN
        for found in facts
    ]
    given = published("; ".join(f"({as_text(pair)})" for pair in theirs["pairs"]))
    yield table(
        ["Corpus", "(head, modifier) and count"],
        [*zip(names, lists), (published("PTB, published"), given)],
    )

    def rate(found: Record | None, arcs: str, feature: str) -> str:
        rates = found and found["rates"][arcs]
        return f"{percent(rates.get(feature, 0), rates['arcs']):.1f}" if rates else NOT_RUN

    yield f"### §3: how often each feature holds, in the training sets of {' and '.join(names)}"
    yield (
        "Percent of arcs. SUF is a common suffix of three letters or more; SENTIMENT needs both "
        "words."
    )
    yield table(
        [
            "Feature",
            *(f"{name}, {arcs}" for name in names for arcs in ("conj", "other")),
            "PTB conj, published",
        ],
        (
            [
                feature,
                *(rate(found, arcs, feature) for found in facts for arcs in ("conj", "other")),
                published(theirs["rates"].get(feature)),
            ]
            for feature in _FEATURES
        ),
    )


def _group(features: str) -> str:
    if not features or features in PUBLISHED["2017-5"]:
        return features
    return "Other combinations" if "+" in features else "One feature"


def outcomes_by_seed(records: Records, corpus: str) -> dict[int, tuple[list[str], list[str]]]:
    """S_conj's and BIST's outcome for each conj arc of dev: `+` or `-`, and the arc's features."""
    sconj, plain = (records.seeds(f"2017-{corpus}-{variant}") for variant in ("sconj", "plain"))
    return {
        seed: (sconj[seed]["conj_arcs"].split(), plain[seed]["conj_arcs"].split())
        for seed in sconj
        if seed in plain
    }


def _analysis(records: Records, corpus: str) -> Iterator[str]:
    yield (
        f"### §5: features of the conj arcs that only one parser finds, on {CORPUS_NAMES[corpus]} "
        "dev"
    )
    sconj, plain = (records.get(f"2017-{corpus}-{variant}-1") for variant in ("sconj", "plain"))
    if not (sconj and plain):
        yield NOT_RUN.capitalize() + "."
        return
    outcomes, others = outcomes_by_seed(records, corpus)[1]
    differing = [ours for ours, theirs in zip(outcomes, others, strict=True) if ours != theirs]
    sides = [Counter(_group(arc[1:]) for arc in differing if arc[0] == sign) for sign in "+-"]
    rows = []
    for group in (
        "LEM+CAP+SUF",
        "LEM+SUF",
        "SENTIMENT+SUF",
        "Other combinations",
        "One feature",
        "Total",
    ):
        shares = [
            percent(s.total() - s[""] if group == "Total" else s[group], s.total()) for s in sides
        ]
        theirs = PUBLISHED["2017-5"].get(group, [None, None])
        rows.append([group, *(f"{share:.1f}" for share in shares), *map(published, theirs)])
    titles = [f"Only {name}, % of {side.total()}" for name, side in zip(("S_conj", "BIST"), sides)]
    yield table(
        ["Features, seed 1", *titles, "Only S_conj, published", "Only BIST, published"], rows
    )
    examples = [
        f"**{as_text(modifier)}** to {as_text(right)}, not {as_text(wrong)}"
        for _, number, modifier, right, wrong in plain["sym_examples"]
        if outcomes[number][0] == "+"
    ]
    if examples:
        yield (
            "For SYM, S_conj attaches to the more similar word where BIST does not: "
            f"{'; '.join(examples[:4])}."
        )


def _curve(records: Records) -> Iterator[str]:
    yield "### The base parser's learning curve, on EWT dev"
    run = records.get("2017-ewt-curve")
    scores = (
        ", ".join(f"{epoch['dev']:.2f}" for epoch in run["history"]["parser"]) if run else NOT_RUN
    )
    yield f"LAS after each epoch, with gold tags, no S_conj and no vectors: {scores}."


def sections(records: Records, corpora: list[str]) -> Iterator[str]:
    for part in (_headlines, _labels):
        for corpus in corpora:
            yield from part(records, corpus)
    yield from _facts(records, corpora)
    for corpus in corpora:
        yield from _analysis(records, corpus)
    yield from _curve(records) if "ewt" in corpora else ()
