"""Our own questions about the 2017 parser: predicted tags, vectors, and why S_conj gains little."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from eval.experiments import AVERAGED_PARSER, BUILT_IN_PARSER, JACKKNIFED_PARSER
from eval.records import Records
from eval.tables.cells import CORPUS_NAMES, NOT_RUN, cell, table
from eval.tables.paper_2017 import VARIANTS
from repro.scores import percent

_SCORES = {"UAS": "uas", "LAS": "las", "Rel F1": "rel", "Rel+Att F1": "rel_att"}


def built_in(records: Records) -> Iterator[str]:
    yield "### The built-in parser"
    yield (
        f"`english` of `bist_conj` is the model of `{BUILT_IN_PARSER}`. `{AVERAGED_PARSER}` has a "
        f"BiLSTM tagger and averaged weights. `{JACKKNIFED_PARSER}` has that tagger, and is "
        "trained on its jackknifed tags, with no averaging. The paper's system, "
        "`2017-ewt-sconj-1`, has a perceptron. The words are the treebank's. UPOS and XPOS are "
        "accuracies over all words."
    )
    rows = []
    jobs = AVERAGED_PARSER, JACKKNIFED_PARSER, "2017-ewt-sconj-1"
    for job, split in product(jobs, ("dev", "test")):
        run, titles = records.get(job), (f"`{job}`", f"EWT {split}")
        gold = [cell(run, split, "parser", measure) for measure in _SCORES.values()]
        own = [cell(run, split, "predicted tags", m) for m in (*_SCORES.values(), "upos", "xpos")]
        rows += [[*titles, "gold", *gold, "", ""], [*titles, "predicted", *own]]
    yield table(["Run", "Split", "Tags", *_SCORES, "UPOS", "XPOS"], rows)


def _predicted_tags(records: Records, corpora: list[str]) -> Iterator[str]:
    """A corpus is shown when it has both parsers."""
    rows = [
        [
            CORPUS_NAMES[corpus],
            title,
            len(runs),
            *(cell(runs, "test", "predicted tags", measure) for measure in _SCORES.values()),
        ]
        for corpus in corpora
        if records.seeds(f"2017-{corpus}-plain") and records.seeds(f"2017-{corpus}-sconj")
        for variant, title in VARIANTS.items()
        if (runs := records.seeds(f"2017-{corpus}-{variant}"))
    ]
    if rows:
        yield "### With predicted tags, on the test sets"
        yield "The models of Tables 3 and 4, trained on gold tags, each with its own tagger."
        yield table(["Corpus", "System", "Seeds", *_SCORES], rows)


def _coverage(records: Records, corpora: list[str]) -> Iterator[str]:
    yield "### Coverage of our word vectors, on the dev sets"
    yield "In percent. SYM is 0 unless both words of an arc have a vector."
    rows = []
    for corpus in corpora:
        cells = [NOT_RUN] * 5
        if run := records.get(f"2017-{corpus}-coverage"):
            found: Counter[str] = Counter(run["coverage"])
            arcs = [found[kind] for kind in ("both", "one", "neither")]
            shares = [
                percent(found["known"], found["words"]),
                *(percent(n, sum(arcs)) for n in arcs),
            ]
            cells = [f"{run['vocabulary']:,}", *(f"{share:.1f}" for share in shares)]
        rows.append([CORPUS_NAMES[corpus], *cells])
    header = ["Corpus", "Vectors used", "Words with one", "conj arcs with both", "One", "Neither"]
    yield table(header, rows)


def _probe(records: Records, corpora: list[str]) -> Iterator[str]:
    yield "### Why S_conj gains little"
    columns = {}
    for corpus in corpora:
        if runs := records.seeds(f"2017-{corpus}-sconj"):
            seeds = f"{len(runs)} seeds, summed" if len(runs) > 1 else "one seed"
            found: Counter[str] = sum((Counter(run["probe"]) for run in runs.values()), Counter())
            columns[f"{CORPUS_NAMES[corpus]} dev, {seeds}"] = found
    if not columns:
        yield f"{NOT_RUN.capitalize()}."
        return
    rows = [
        ("Arcs that change when the six features' weights are zeroed", "changed", "arcs"),
        ("Gold conj arcs that are labelled conj, with the wrong head", "wrong head", "conj"),
        ("Of those, S_conj ever scored the gold pair", "wrong head, asked", "wrong head"),
        ("Gold conj arcs that get another label", "other label", "conj"),
        ("Of those, S_conj ever scored the gold pair", "other label, asked", "other label"),
    ]
    yield table(
        ["", *columns],
        (
            [title, *(f"{found[part]:,} of {found[whole]:,}" for found in columns.values())]
            for title, part, whole in rows
        ),
    )
    yield (
        "S_conj scores s1 as the head of s0. In arc-hybrid, the word beneath s0 is fixed when s0 "
        "is shifted, by transitions that S_conj did not score for that word. So it is asked about "
        "one head for each modifier: it can accept or reject that head, and never compares two."
    )


def sections(records: Records, corpora: list[str]) -> Iterator[str]:
    for part in (_predicted_tags, _coverage, _probe):
        yield from part(records, corpora)
