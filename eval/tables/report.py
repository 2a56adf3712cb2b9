"""RESULTS.md."""

from collections.abc import Iterator

from eval.bootstrap import SAMPLES
from eval.experiments import paper_jobs
from eval.records import Records
from eval.tables import (
    conj_probe,
    given_conjuncts,
    lesser_claims,
    lists,
    logic,
    paper_2016,
    paper_2017,
    sentence_breaks,
    span_model,
    speed,
    splitting,
)
from eval.tables.cells import PUBLISHED, table
from eval.tables.claims import Claim, claims, claims_table, planned_verdict, power

_NOT_REPRODUCED = """\
- Hara et al.'s rows: we do not run that system.
- Genia Beta and Hara et al.'s folds, which we do not have; Table 3 uses a stand-in.
- The 2016 grid's five seeds for each size: we run one seed for each.
- The vectors of Dyer et al. 2015: we [train our own](docs/corpora.md#word-vectors).
- The 2017 paper's footnote on a character-LSTM baseline, for which it gives no figures."""
_VERDICTS = [
    ("reversed", "lies below zero"),
    ("smaller than published", "lies below the published gain, and not below zero"),
    ("holds", "lies above zero, and reaches the published gain"),
    ("inconclusive", "takes in both zero and the published gain, if there is one"),
]
_OPEN_DEPENDENCIES = ["ewt", "craft"]


def _penn_treebank(records: Records) -> Iterator[str]:
    yield "## On the Penn Treebank"
    if not any(records.get(job.name) for job in paper_jobs(ptb=True)):
        yield (
            "`python -m eval run --corpus ptb` rebuilds the papers' own tables for a holder of "
            "the licence ([how](docs/corpora.md#the-penn-treebank)). It is tested on fixtures "
            "only, and **has not been run on the real corpus**."
        )
        return
    yield claims_table(list(claims(records, "ptb", ["ptb"])))
    yield from paper_2016.sections(records, "ptb")
    yield from paper_2017.sections(records, ["ptb"])
    yield from conj_probe.sections(records, ["ptb"])


def _first_screen(records: Records, found: list[Claim]) -> Iterator[str]:
    yield "# Results"
    yield (
        "*Figures in italics are published*, mostly on the licensed Penn Treebank. All others are "
        "measured here. `python -m eval` builds this page from `eval/records`; do not edit it."
    )
    yield "## The papers' main claims, on open data"
    yield claims_table(claim for claim in found if claim.main)
    yield from planned_verdict(records)
    yield from power(records, _OPEN_DEPENDENCIES)
    yield "## The default model"
    yield from span_model.headline(records)


def _method(records: Records) -> Iterator[str]:
    yield "## How the verdicts are reached"
    yield (
        "A gain is in points of F1 on the test set, between the systems' means over their seeds. "
        f"Its interval covers the choice of sentences, by a paired bootstrap ({SAMPLES:,} "
        "samples), and of seeds, by their spread ([method](docs/evaluation.md#intervals)). A "
        "standard deviation over seeds follows each ± below. No interval is corrected for the "
        "number of claims."
    )
    yield table(["Verdict", "The interval"], _VERDICTS)
    jobs = paper_jobs()
    if missing := records.missing(lambda job: job in jobs):
        yield (
            f"{len(missing)} of the {len(jobs)} jobs remain to be run, about "
            f"{sum(job.minutes for job in missing) / 60:.1f} CPU hours. `python -m eval run` runs "
            "them, the most telling first, and resumes if it is cut off. `--dry-run` lists them."
        )


def _other_claims(records: Records, found: list[Claim]) -> Iterator[str]:
    yield "## The other claims"
    yield claims_table(claim for claim in found if not claim.main)
    yield (
        "Our 1-best comes from the ranker's own grammar, which has conjunct marks, so the gain "
        "over it is that of ranking alone. The published gain beside it is that over Berkeley."
    )
    yield "![The gains and their intervals](docs/claims.png)"
    yield from lesser_claims.sections(records)


def _blocks(records: Records) -> Iterator[str]:
    found = list(claims(records, "genia", _OPEN_DEPENDENCIES))
    yield from _first_screen(records, found)
    yield from _method(records)
    yield from _other_claims(records, found)
    yield "## 2016: the coordination ranker"
    yield (
        "Tags are predicted, and epochs are chosen on dev. Seeds differ in the ranker only: the "
        "grammar, Berkeley and Zpar were each trained once."
    )
    yield from paper_2016.sections(records, "genia")
    yield "## 2017: the parser with S_conj"
    yield (
        "Gold tags, pretrained vectors, and each run's best epoch by dev LAS. Words tagged "
        "as punctuation are not scored; CRAFT's symbols, such as `+` and `/`, are."
    )
    yield from paper_2017.sections(records, _OPEN_DEPENDENCIES)
    yield "## 2017: beyond the paper's tables"
    yield from conj_probe.built_in(records)
    yield from given_conjuncts.sections(records)
    yield from conj_probe.sections(records, _OPEN_DEPENDENCIES)
    yield "## Beyond the papers: the span models"
    yield from span_model.sections(records)
    yield from lists.sections(records)
    yield from splitting.sections(records)
    yield from logic.sections(records)
    yield "## Sentence breaks"
    yield from sentence_breaks.sections(records)
    yield "## Speed and memory"
    yield "![Accuracy against speed](docs/accuracy-speed.png)"
    yield from speed.sections(records)
    yield from _penn_treebank(records)
    yield "## What the papers report and we do not reproduce"
    yield _NOT_REPRODUCED
    yield "## Sources"
    sources = "; ".join(entry["source"] for entry in PUBLISHED.values())
    yield (
        "The published figures are in `eval/published.json`. They come from: "
        f"{sources}. Words quoted from the corpora are credited in "
        "[CREDITS.md](CREDITS.md)."
    )


def markdown(records: Records) -> str:
    return "\n\n".join(_blocks(records)) + "\n"
