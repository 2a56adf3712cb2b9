"""RESULTS.md."""

from collections.abc import Iterator

from eval.bootstrap import SAMPLES
from eval.experiments import paper_jobs
from eval.records import Records
from eval.tables import lesser_claims, paper_2016, paper_2017, span_model, speed
from eval.tables.cells import PUBLISHED
from eval.tables.claims import claims, claims_table

_NOT_REPRODUCED = """\
- Zpar's and Hara et al.'s rows: we do not run those systems.
- Genia Beta and Hara et al.'s folds, which we do not have; Table 3 uses a stand-in.
- The 2016 grid's five seeds for each size: we run one seed for each.
- The vectors of Dyer et al. 2015: we use NLTK's `word2vec_sample`, reduced to 100 dimensions.
- The 2017 paper's footnote on a character-LSTM baseline, for which it gives no figures."""


def _penn_treebank(records: Records) -> Iterator[str]:
    yield "## On the Penn Treebank"
    if not any(records.get(job.name) for job in paper_jobs(ptb=True)):
        yield (
            "`python -m eval run --corpus ptb` rebuilds the papers' own tables for a holder of "
            "the licence ([how](docs/corpora.md)). It is tested on fixtures only, and **has not "
            "been run on the real corpus**."
        )
        return
    yield claims_table(list(claims(records, "ptb", ["ptb"])))
    yield from paper_2016.sections(records, "ptb")
    yield from paper_2017.sections(records, ["ptb"])


def _blocks(records: Records) -> Iterator[str]:
    yield "# Results"
    yield (
        "`python -m eval` builds this page from the run records in `eval/records`; do not edit it. "
        "*Figures in italics are published*, mostly on the licensed Penn Treebank. All others are "
        "measured here, on the corpus named."
    )
    yield "## Which claims hold on open data"
    yield claims_table(list(claims(records, "genia", ["ewt", "craft"])))
    yield (
        "Gains are in points on the test set, as the mean over the seeds shown. The interval is "
        f"a paired bootstrap over sentences ({SAMPLES:,} samples). It does not cover the choice "
        "of seed, whose standard deviation follows each ± below. A claim holds if its interval "
        "lies above zero."
    )
    yield (
        "The published 2016 gains are its tables' differences from the Berkeley parser; on NP "
        "coordinations Zpar was a little closer. Our 1-best comes from the ranker's own grammar, "
        "which is trained with conjunct marks and Berkeley's is not, so the gain over it is that "
        "of ranking alone."
    )
    yield from lesser_claims.sections(records)
    jobs = paper_jobs()
    if missing := records.missing(lambda job: job in jobs):
        yield (
            f"**{len(missing)} of the {len(jobs)} jobs have not been run**, about "
            f"{sum(job.minutes for job in missing) / 60:.1f} CPU hours. Verdicts on fewer than "
            "all the seeds are provisional. `python -m eval run --dry-run` lists what is missing."
        )
    yield "![The gains and their intervals](docs/claims.png)"
    yield "## 2016: the coordination ranker"
    yield "Tags are predicted, and epochs are chosen on dev. Seeds differ in the ranker only."
    yield from paper_2016.sections(records, "genia")
    yield "## 2017: the parser with S_conj"
    yield (
        "Gold tags, pretrained vectors, and the best of ten epochs by dev LAS. Words tagged "
        "as punctuation are not scored; CRAFT's symbols, such as `+` and `/`, are."
    )
    yield from paper_2017.sections(records, ["ewt", "craft"])
    yield "## Beyond the papers: the span model"
    yield from span_model.sections(records)
    yield "## Speed and memory"
    yield "![Accuracy against speed](docs/accuracy-speed.png)"
    yield from speed.sections(records)
    yield from _penn_treebank(records)
    yield "## What the papers report and we do not reproduce"
    yield _NOT_REPRODUCED
    yield "## Sources"
    sources = "; ".join(entry["source"] for entry in PUBLISHED.values())
    yield (
        "The figures that we did not measure are in `eval/published.json`. They come from: "
        f"{sources}. Words quoted from the corpora are credited in "
        "[docs/corpora.md](docs/corpora.md)."
    )


def markdown(records: Records) -> str:
    return "\n\n".join(_blocks(records)) + "\n"
