"""The jobs behind the span models' tables."""

from collections.abc import Iterator
from dataclasses import replace

from coord_rank.gold.sources import MIXTURES
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.spans.transformer.settings import EncoderSettings
from eval.records import Job, model_hash, pins

RAW_CORPORA = ("genia", "craft", "masc")
GOLD_ALONE = "train-gold-alone"
ROUNDS = ("train-english", "train-english-more")  # of distillation
MADE_BY = {"english": ROUNDS[-1], "english-large": "train-english-large"}
_TABLES = ("spans",)
_MINILM = EncoderSettings(layers=6, frozen_layers=0, rank=0, learning_rate=0.0003)
# The student has met the gold twice already. It now meets half as much, drawn by another seed.
_STUDENT = replace(
    _MINILM,
    epochs=1,
    batch_pieces=1024,
    long_share=1.0,
    genia_weight=0.3,
    craft_weight=0.25,
    ewt_weight=0.2,
    gum_weight=0.2,
    masc_weight=0.7,
    masc_full_weight=0.5,
    seed=2,
)


def _training_jobs() -> Iterator[Job]:
    """Each leaves a model in its folder. `MADE_BY` names those of the built-in ones."""
    gold, module = pins(*MIXTURES["all"]), "eval.measure.span_training"
    small = {"name": "sentence-transformers/all-MiniLM-L6-v2", "settings": _MINILM, "test": True}
    yield Job(GOLD_ALONE, _TABLES, f"{module}:encoder", small, gold, 40)
    large = {"name": "FacebookAI/roberta-base", "settings": EncoderSettings(), "test": False}
    yield Job(MADE_BY["english-large"], _TABLES, f"{module}:encoder", large, gold, 90)
    student = {"start": GOLD_ALONE, "settings": _STUDENT, "words_per_file": 130_000}
    teacher = {"teacher": model_hash("english-large")}
    function = f"{module}:distilled"
    yield Job(ROUNDS[0], _TABLES, function, student, gold | teacher, 120, kept=True)
    more = {
        "start": ROUNDS[0],
        "settings": replace(_STUDENT, seed=3),
        "first_word": student["words_per_file"],
        "words_per_file": 420_000,
    }
    yield Job(ROUNDS[1], _TABLES, function, more, gold | teacher, 170, kept=True)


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
