"""The jobs behind the span models' tables."""

from collections.abc import Iterator
from dataclasses import replace

from coord_rank.gold.marked import contrast_lines
from coord_rank.gold.sources import CONTRASTS, LABELLED, MIXTURES, MORE_CONTRASTS
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.spans.transformer.settings import EncoderSettings
from eval.records import Job, model_hash, pins
from repro.storage.settings import fingerprint

RAW_CORPORA = ("genia", "craft", "masc")
SOURCES = (*MIXTURES["all"], LABELLED, CONTRASTS)
GOLD_ALONE, TEACHER, AVERAGED = "train-gold-alone", "train-english-large", "train-english"
DISTILLED, DISTILLED_AGAIN = "train-distilled-once", "train-distilled-twice"
MADE_BY = {"english": AVERAGED, "english-large": TEACHER}  # the jobs of the built-in models
LABELLED_CHECKSUMS = {
    "train": "485deb87720fe4e5",
    "dev": "88283bd464cf6a3d",
    "test": "14f94e7baa9d41ba",
}
_TABLES = ("spans",)
_TEACHER = EncoderSettings(
    weights="contrasts=1.5,craft=0.35,ewt=0.3,genia=0.4,gum=0.3,masc-full=0.8", long_share=0.6
)
_MINILM = replace(
    _TEACHER,
    layers=6,
    frozen_layers=0,
    rank=0,
    learning_rate=0.0003,
    weights="contrasts=2,craft=0.4,ewt=0.3,genia=0.45,gum=0.3,masc-full=0.8",
)
# The student has met the gold twice already. It now meets half as much, drawn by another seed.
_STUDENT = replace(
    _MINILM,
    epochs=1,
    batch_pieces=1024,
    long_share=1.0,
    weights=(
        "contrasts-more=2,craft=0.25,ewt=0.1,genia=0.3,gum=0.1,labelled=0.5,masc=0.6,masc-full=0.4"
    ),
    hard_share=0.35,
    imitation=4.0,
    seed=2,
)
# A second round, on the sentences that the distilled student still finds hard.
_STUDENT_AGAIN = replace(
    _STUDENT,
    weights=(
        "contrasts-more=1.5,craft=0.2,ewt=0.1,genia=0.2,gum=0.15,labelled=0.6,masc=0.5,"
        "masc-full=0.3"
    ),
    hard_share=0.28,
    learning_rate=0.0002,
    scorer_learning_rate=0.0007,
    seed=3,
)


def labelled_inputs(*splits: str) -> dict[str, str]:
    """The labelled lists have no download, so their jobs know them by these checksums."""
    return {f"labelled {split}": LABELLED_CHECKSUMS[split] for split in splits}


def _training_jobs() -> Iterator[Job]:
    """Each leaves a model in its folder."""
    contrasts = {CONTRASTS: fingerprint(contrast_lines(CONTRASTS))}
    gold = pins(*MIXTURES["all"]) | labelled_inputs("train", "dev") | contrasts
    module = "eval.measure.span_training"
    small = {"name": "sentence-transformers/all-MiniLM-L6-v2", "settings": _MINILM}
    yield Job(GOLD_ALONE, _TABLES, f"{module}:encoder", small, gold, 60, kept=True)
    large = {"name": "FacebookAI/roberta-base", "settings": _TEACHER}
    yield Job(TEACHER, _TABLES, f"{module}:encoder", large, gold, 150, kept=True)
    more = {MORE_CONTRASTS: fingerprint(contrast_lines(MORE_CONTRASTS))}
    student = {"settings": _STUDENT, "words_per_file": 600_000}
    inputs = gold | more | {"teacher": model_hash("english-large")}
    yield Job(DISTILLED, _TABLES, f"{module}:distilled", student, inputs, 90, kept=True)
    again = {"settings": _STUDENT_AGAIN, "words_per_file": 170_000}
    yield Job(DISTILLED_AGAIN, _TABLES, f"{module}:distilled_again", again, inputs, 80, kept=True)
    yield Job(AVERAGED, _TABLES, f"{module}:averaged", {}, inputs, 5, kept=True)


def span_jobs() -> Iterator[Job]:
    raw = pins(*RAW_CORPORA, "mctb")
    yield Job("raw-spacy", _TABLES, "eval.measure.raw_text:spacy_rule", {}, raw, 2)
    for name, minutes in (("english", 2), ("english-large", 6), ("genia", 6)):
        stored = {"model": model_hash(name)}
        function = "eval.measure.raw_text:built_in"
        yield Job(f"raw-{name}", _TABLES, function, {"name": name}, raw | stored, minutes)
    for name, minutes in (("english", 1), ("english-large", 4)):
        stored = {"model": model_hash(name)}
        function, inputs = "eval.measure.lists:scores", labelled_inputs("dev", "test") | stored
        yield Job(f"lists-{name}", _TABLES, function, {"name": name}, inputs, minutes, kept=True)
    inputs = pins("mctb") | labelled_inputs("dev") | {"model": model_hash("english")}
    function = "eval.measure.corrections:before_and_after"
    yield Job(
        "corrections", _TABLES, function, {"genre": "law", "labels": 300}, inputs, 3, kept=True
    )
    on_genia = {
        "corpora": ["genia"],
        "settings": SpanSettings(mend_gold=False),
        "vectors": "word2vec_sample",
    }
    function = "eval.measure.span_training:span_model"
    yield Job("spans-genia", _TABLES, function, on_genia, pins(*MIXTURES["english"]), 20)
    yield from _training_jobs()
