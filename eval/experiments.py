"""Every job behind RESULTS.md, the most telling first. Minutes are of one core, and rough."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import product
from typing import Any

import bist_conj.model
import coord_rank.models.names
from bist_conj.given_lists import MIN_SCORE
from bist_conj.settings import Settings as ParserSettings
from coord_rank.pcfg.settings import GrammarSettings
from coord_rank.ranking.settings import COMPONENTS, CandidateSettings, RankerSettings, Settings
from eval.logic_jobs import logic_jobs
from eval.records import MOST_SEEDS, Job, file_hash, model_hash, pins
from eval.span_jobs import span_jobs
from eval.splitting_jobs import splitting_jobs
from repro.text import lexicon

RANKER_SEEDS = 3
# The plan of docs/evaluation.md. CRAFT has ten times as many conj arcs as EWT, so it decides.
PILOT_SEEDS, PLANNED_SEEDS = 5, 12
PLANNED_JOBS = tuple(
    f"2017-craft-{variant}-{seed}"
    for variant in ("plain", "sconj")
    for seed in range(1, PLANNED_SEEDS + 1)
)
PARSER_SEEDS = {
    "ewt": {"sconj": 3, "plain": 3},
    "craft": {"sconj": PLANNED_SEEDS, "plain": PLANNED_SEEDS, "control": PILOT_SEEDS},
    "ptb": {"sconj": 3, "plain": 3, "control": 3},
}
AVERAGED_PARSER, JACKKNIFED_PARSER = "2017-ewt-averaged", "2017-ewt-jackknifed"
BUILT_IN_PARSER = AVERAGED_PARSER  # the job whose model is bist_conj/models/english.model
# Six passes over CRAFT are about as many updates as the default ten over EWT.
CRAFT_EPOCHS = 6
# The built-in parser, and then one whole comparison after another, so that a run that is cut short
# still settles some verdicts. Other jobs come last.
_FIRST = (BUILT_IN_PARSER, "2016-genia-*", "2017-craft-*", "2017-ewt-*", "2016-beta-*")
VECTORS = "skip-gram"
FOLDS = 5
SIZES = list(product((100, 200, 400), (100, 300)))  # hidden, embedding
TABLES = (
    "2016-1", "2016-2", "2016-3", "2016-4", "2016-5", "2016-grid",
    "2017-1", "2017-3", "2017-4", "2017-5", "2017-ours", "spans", "splitting", "logic",
)  # fmt: skip


def size_job(corpus: str, hidden: int, embedding: int) -> str:
    default = (hidden, embedding) == (RankerSettings().hidden_dim, RankerSettings().embedding_dim)
    return f"2016-{corpus}-ranker-1" if default else f"2016-{corpus}-size-{hidden}x{embedding}"


def _ranker(name: str, tables: tuple[str, ...], corpus: str, minutes: float, **changes: Any) -> Job:
    """Only the headline runs see the test set."""
    arguments = {
        "corpus": corpus, "settings": Settings(ranker=RankerSettings(**changes)),
        "test": "2016-1" in tables,
    }  # fmt: skip
    return Job(name, tables, "eval.measure.ranking:ranker", arguments, pins(corpus), minutes)


def _vector_limit(corpus: str) -> int:
    """An EWT run is the built-in parser, whose file must stay small."""
    return 32_000 if corpus == "ewt" else ParserSettings().extrn_limit


def _pool(corpus: str) -> str | None:
    return "2017-craft" if corpus == "craft" else None


def _parser(corpus: str, variant: str, seed: int) -> Job:
    settings = ParserSettings(
        seed=seed, sconj=variant != "plain", extrn_limit=_vector_limit(corpus)
    )
    if variant == "control":
        settings = replace(settings, conj_features=())
    if corpus == "craft":
        settings = replace(settings, epochs=CRAFT_EPOCHS)
    arguments = {"corpus": corpus, "settings": settings, "vectors": VECTORS}
    tables = (
        "2017-3",
        "2017-4",
        *(("2017-1", "2017-5") if seed == 1 and variant != "control" else ()),
    )
    minutes = {"ewt": 13, "craft": 18}.get(corpus, 45)
    name = f"2017-{corpus}-{variant}-{seed}"
    job = Job(name, tables, "eval.measure.parsing:parser", arguments, pins(corpus), minutes)
    after_pilot = name in PLANNED_JOBS and seed > PILOT_SEEDS
    return replace(job, pool=_pool(corpus), awaits=PLANNED_JOBS if after_pilot else ())


def _headlines(trees: str, dependencies: list[str], seed: int) -> Iterator[Job]:
    tables = ("2016-1", "2016-2", *(("2016-4", "2016-5", "2016-grid") if seed == 1 else ()))
    if seed <= RANKER_SEEDS:
        minutes = 20 if seed == 1 else 10
        yield _ranker(f"2016-{trees}-ranker-{seed}", tables, trees, minutes, seed=seed)
    for corpus in dependencies:
        for variant, seeds in PARSER_SEEDS[corpus].items():
            if seed <= seeds:
                yield _parser(corpus, variant, seed)


def _other_parsers(corpus: str) -> Iterator[Job]:
    arguments = {} if corpus == "genia" else {"corpus": corpus}
    for name in ("berkeley", "zpar"):
        function, tables = f"eval.measure.ranking:{name}", ("2016-1", "2016-2", "2016-5")
        yield Job(
            f"2016-{corpus}-{name}", tables, function, arguments, pins(corpus), 0.2, kept=True
        )


def _analyses(trees: str, dependencies: list[str]) -> Iterator[Job]:
    yield from _other_parsers(trees)
    for corpus in dependencies:
        arguments = {"corpus": corpus, "vectors": VECTORS, "limit": _vector_limit(corpus)}
        name, function = f"2017-{corpus}-coverage", "eval.measure.parsing:coverage"
        yield Job(name, ("2017-3",), function, arguments, pins(corpus), 0.2, pool=_pool(corpus))
        function = "eval.measure.parsing:corpus_facts"
        yield Job(
            f"2017-{corpus}-facts", ("2017-1",), function, {"corpus": corpus}, pins(corpus), 0.5
        )
    for name in COMPONENTS:
        yield _ranker(f"2016-{trees}-{name}", ("2016-4",), trees, 3, components=(name,))
    yield _ranker(
        f"2016-{trees}-sym-pos", ("2016-4",), trees, 2, components=("sym",), symmetry="pos"
    )
    yield _ranker(f"2016-{trees}-joint-pos", ("2016-4",), trees, 5, symmetry="pos")
    for hidden, embedding in SIZES:
        if "size" in (name := size_job(trees, hidden, embedding)):
            yield _ranker(
                name, ("2016-grid",), trees, 10, hidden_dim=hidden, embedding_dim=embedding
            )


def _beyond_the_2017_paper() -> Iterator[Job]:
    better_tagger = ParserSettings(extrn_limit=_vector_limit("ewt"), tagger="bilstm")
    for name, settings in (
        (AVERAGED_PARSER, replace(better_tagger, averaging=0.75, epochs=12)),
        (JACKKNIFED_PARSER, replace(better_tagger, jackknife=FOLDS)),
    ):
        for_raw_text = {"corpus": "ewt", "settings": settings, "vectors": VECTORS}
        yield Job(
            name, ("2017-ours",), "eval.measure.parsing:parser", for_raw_text, pins("ewt"), 15
        )
    models = {
        "parser": file_hash(bist_conj.model.BUILT_IN / f"{bist_conj.model.DEFAULT_MODEL}.model"),
        "model": model_hash(coord_rank.models.names.DEFAULT_MODEL),
    }
    function, arguments = "eval.measure.given_conjuncts:built_in", {"min_score": MIN_SCORE}
    yield Job("2017-ewt-conjuncts", ("2017-ours",), function, arguments, pins("ewt") | models, 1.5)


def _open_data_only() -> Iterator[Job]:
    genia, measure = pins("genia"), "eval.measure.ranking"
    unmarked = {"settings": GrammarSettings(marks=False), "pruning": CandidateSettings().pruning}
    yield Job("2016-genia-grammar", ("2016-5",), f"{measure}:grammar", unmarked, genia, 4)
    lists = Settings(
        candidates=CandidateSettings(mode="list", gold_tags=True),
        ranker=RankerSettings(symmetry="pos"),
    )
    for fold in range(FOLDS):
        arguments = {"fold": fold, "folds": FOLDS, "settings": lists}
        yield Job(f"2016-beta-{fold}", ("2016-3",), f"{measure}:beta_fold", arguments, genia, 6)
    # Neither of the last two settings bears on a parser without S_conj on a treebank this large.
    longer = ParserSettings(sconj=False, epochs=15, unknown_alike=True, min_updates=0)
    curve = {"corpus": "ewt", "settings": longer, "vectors": None}
    yield Job("2017-ewt-curve", ("2017-3",), "eval.measure.parsing:parser", curve, pins("ewt"), 13)

    yield from _beyond_the_2017_paper()
    yield from span_jobs()
    yield from splitting_jobs()
    yield from logic_jobs()
    function = "eval.measure.sentence_breaks:compare"
    model = model_hash(coord_rank.models.names.DEFAULT_MODEL)
    files = {"word lists": file_hash(lexicon.PATH), "model": model}
    read = pins("craft", "masc", "gum") | files
    yield Job("sentence-breaks", ("sentence-breaks",), function, {}, read, 4, kept=True)


def _turn(job: Job) -> int:
    return next((n for n, names in enumerate(_FIRST) if fnmatchcase(job.name, names)), len(_FIRST))


def paper_jobs(ptb: bool = False) -> list[Job]:
    trees, dependencies = ("ptb", ["ptb"]) if ptb else ("genia", ["ewt", "craft"])
    jobs = [*_headlines(trees, dependencies, 1), *_analyses(trees, dependencies)]
    jobs += [] if ptb else _open_data_only()
    for seed in range(2, MOST_SEEDS + 1):
        jobs += _headlines(trees, dependencies, seed)
    return sorted(jobs, key=_turn)


def bench_jobs() -> list[Job]:
    paths = [
        *coord_rank.models.names.BUILT_IN.glob("*.model"),
        *bist_conj.model.BUILT_IN.glob("*.model"),
    ]
    models = {f"{path.parents[1].name} {path.stem}": file_hash(path) for path in paths}
    return [
        Job(f"bench-{name}", (name,), f"eval.measure.{module}:{name}", {}, inputs, minutes)
        for name, module, inputs, minutes in (
            ("predict", "bench", models, 6),
            ("scale", "bench", models, 2),
            ("documents", "documents", models, 2),
            ("train", "bench", {}, 5),
        )
    ]


def all_jobs() -> list[Job]:
    return [*paper_jobs(), *paper_jobs(ptb=True), *bench_jobs()]
