"""The built-in parser with `--conjuncts`."""

from collections.abc import Iterator

from bist_conj.given_lists import MIN_SCORE
from eval.records import Record, Records
from eval.tables.cells import NOT_RUN, PUBLISHED, cell, published, table
from eval.tables.claims import gain, single

_SCORES = {"UAS": "uas", "LAS": "las", "Rel F1": "rel", "Rel+Att F1": "rel_att"}
_TALLY = {"Lists kept": "kept", "Doubtful": "doubtful", "Fit no tree": "unfit"}


def _rows(run: Record, split: str) -> Iterator[list[object]]:
    found = run["splits"][split]
    for system in found["systems"]:
        tally = found["lists"].get(system, {})
        title = f"`--min-score {system}`" if tally else "None"
        yield [
            f"EWT {split}",
            title + ", the default" * (system == str(MIN_SCORE)),
            *(cell(run, split, system, measure) for measure in _SCORES.values()),
            *(tally.get(name, "") for name in _TALLY.values()),
        ]


def sections(records: Records) -> Iterator[str]:
    yield "### With the conjuncts given"
    yield (
        "The built-in parser on the treebank's words, with its own tags. With `--conjuncts`, its "
        "trees keep the lists that `coord_rank`'s default model finds. This is ours, and no part "
        "of the paper's tables."
    )
    if not (run := records.get("2017-ewt-conjuncts")):
        yield f"{NOT_RUN.capitalize()}."
        return
    rows = [*_rows(run, "dev"), *_rows(run, "test")]
    yield table(["Split", "Conjuncts", *_SCORES, *_TALLY], rows)
    conj, las = (
        gain(single(run), single(run), ("alone", str(MIN_SCORE)), measure)
        for measure in ("rel_att", "las")
    )
    peers = " and ".join(
        f"{published(score)} for {name}" for name, score in PUBLISHED["ewt"]["LAS"]
    )
    yield (
        f"On test, the lists add {conj} to Rel+Att F1 and {las} to LAS; these intervals cover "
        f"sentences alone. The published LAS on EWT test is {peers}. Those start from raw text "
        "and count punctuation, so they compare only roughly with ours."
    )
