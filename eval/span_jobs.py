"""The jobs behind the span models' tables."""

from collections.abc import Iterator
from dataclasses import replace

from coord_rank.gold.sources import CONTRASTS, LABELLED, MIXTURES
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.spans.transformer.settings import EncoderSettings
from eval.records import Job, model_hash, pins

RAW_CORPORA = ("genia", "craft", "masc")
_TABLES = ("spans",)
SOURCES = (*MIXTURES["all"], LABELLED, CONTRASTS)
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


def _training_jobs() -> Iterator[Job]:
    yield from ()


def span_jobs() -> Iterator[Job]:
    raw = pins(*RAW_CORPORA, "mctb")
    yield Job("raw-spacy", _TABLES, "eval.measure.raw_text:spacy_rule", {}, raw, 2)
    for name, minutes in (("english", 2), ("english-large", 6), ("genia", 6)):
        stored = {"model": model_hash(name)}
        function = "eval.measure.raw_text:built_in"
        yield Job(f"raw-{name}", _TABLES, function, {"name": name}, raw | stored, minutes)
    on_genia = {
        "corpora": ["genia"],
        "settings": SpanSettings(mend_gold=False),
        "vectors": "word2vec_sample",
    }
    function = "eval.measure.span_training:span_model"
    yield Job("spans-genia", _TABLES, function, on_genia, pins(*MIXTURES["english"]), 20)
    yield from _training_jobs()
