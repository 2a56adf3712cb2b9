"""The flags of `coord_rank.train --spans`, and the run that they ask for."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from coord_rank.gold.sources import LABELLED_SETS
from coord_rank.models.extra import transformer_extra
from coord_rank.models.names import BUILT_IN, DEFAULT_MODEL, MODEL_FILE
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.spans.transformer.settings import EncoderSettings, for_corrections
from repro.errors import InputError
from repro.runtime.files import is_live
from repro.storage.model_file import State, locate
from repro.storage.settings import add_flags, from_flags

if TYPE_CHECKING:
    from coord_rank.training.corpora import Corpora


def add_span_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("with --spans")
    group.add_argument(
        "--encoder", metavar="NAME", help="fine-tune this Hugging Face encoder, or its folder"
    )
    group.add_argument(
        "--start-from", metavar="MODEL", help="go on training english, english-large or your own"
    )
    group.add_argument(
        "--teacher",
        metavar="NAME",
        help="with --unlabelled, the span model that labels it; "
        "otherwise a Hugging Face encoder whose states the BiLSTM imitates",
    )
    group.add_argument(
        "--unlabelled",
        nargs="+",
        metavar="PATH",
        help=f"files and folders of text to learn from; the student starts from {DEFAULT_MODEL} "
        "unless --encoder or --start-from is given",
    )
    group.add_argument(
        "--labelled",
        nargs="+",
        type=Path,
        metavar="FILE",
        help=f"JSON Lines of lists to learn, such as corrected output; {DEFAULT_MODEL} is the "
        "start here too, and --dev may name more of them",
    )
    group.add_argument(
        "--vectors",
        metavar="FILE",
        help="for the BiLSTM: word2vec or GloVe, or NLTK's word2vec_sample",
    )
    add_flags(parser, SpanSettings(), "spans_")
    add_flags(parser, EncoderSettings(), "encoder_")


def _given(arguments: argparse.Namespace, prefix: str) -> bool:
    return any(name.startswith(prefix) and v is not None for name, v in vars(arguments).items())


def uses_encoder(arguments: argparse.Namespace) -> bool:
    return any(map(vars(arguments).get, ("encoder", "start_from", "labelled", "unlabelled")))


def _is_span_model(name: str) -> bool:
    places = BUILT_IN / f"{name}.model", Path(name), Path(name, MODEL_FILE)
    return any(place.is_file() for place in places)


def flag_faults(arguments: argparse.Namespace) -> Iterator[str]:
    """Flags that contradict each other, or that would be ignored."""
    for_bilstm = arguments.vectors or _given(arguments, "spans_")
    if not arguments.spans:
        if for_bilstm or arguments.teacher:
            yield "--vectors, --teacher and --spans-* need --spans"
        if uses_encoder(arguments) or _given(arguments, "encoder_"):
            yield "--encoder, --encoder-*, --start-from, --labelled and --unlabelled need --spans"
        return
    if arguments.stages and not arguments.teacher:
        yield "--spans saves no --stages unless it has a --teacher"
    if arguments.encoder and arguments.start_from:
        yield "give either --encoder or --start-from"
    if arguments.unlabelled and not arguments.teacher:
        yield "--unlabelled needs a --teacher to label it, such as english-large"
    teaches_labels = arguments.teacher and (
        uses_encoder(arguments) or _is_span_model(arguments.teacher)
    )
    if teaches_labels and not arguments.unlabelled:
        yield "this --teacher needs --unlabelled text to label"
    if uses_encoder(arguments) and for_bilstm:
        yield "--vectors and --spans-* are for the BiLSTM; an encoder takes --encoder-*"
    if _given(arguments, "encoder_") and not uses_encoder(arguments):
        yield "--encoder-* need --encoder, --start-from, --labelled or --unlabelled"
    for name in LABELLED_SETS:
        if name in (arguments.corpus or []) and not uses_encoder(arguments):
            yield f"--corpus {name} needs --encoder or --start-from"


def _texts(names: list[str]) -> list[Path]:
    from repro.inputs import documents_in

    found = []
    for name in names:
        inside = documents_in(name) if Path(name).is_dir() else [name]
        if not inside:
            raise InputError(f"{name}: holds no text file")
        if pipe := next(filter(is_live, inside), None):
            raise InputError(f"{pipe}: unlabelled text is read twice, so it must be in a file")
        found += inside
    return list(map(Path, found))


def _model_file(name: str, outdir: Path) -> Path:
    path = locate(name, BUILT_IN, MODEL_FILE)
    if path.resolve() == (outdir / MODEL_FILE).resolve():
        raise InputError(
            f"{path}: this run reads it, and would replace it; choose another --outdir"
        )
    return path


def _train_encoder(
    arguments: argparse.Namespace, corpora: "Corpora", seed: int, outdir: Path, stages: Path
) -> State:
    with transformer_extra("training with an encoder"):
        from coord_rank.training.encoder.training import (
            Distillation,
            FromEncoder,
            FromModel,
            train,
        )

    start: FromEncoder | FromModel
    if arguments.encoder:
        start = FromEncoder(arguments.encoder)
    else:
        start = FromModel(_model_file(arguments.start_from or DEFAULT_MODEL, outdir))
    defaults = replace(start.defaults, seed=seed)
    if arguments.labelled and not arguments.encoder:
        defaults = for_corrections(defaults)
    settings = from_flags(arguments, defaults, "encoder_")
    distillation = None
    if arguments.unlabelled:
        teacher, texts = _model_file(arguments.teacher, outdir), _texts(arguments.unlabelled)
        distillation = Distillation(teacher, texts, arguments.encoding, stages)
    return train(corpora, settings, outdir, start, distillation, arguments.overwrite)


def _train_bilstm(
    arguments: argparse.Namespace, corpora: "Corpora", seed: int, outdir: Path, stages: Path
) -> State:
    from coord_rank.training.bilstm.training import train

    teacher = None
    if arguments.teacher:
        with transformer_extra("a teacher"):
            from coord_rank.training.bilstm.imitation import ImitatedEncoder

        teacher = ImitatedEncoder(arguments.teacher, stages)
    settings = from_flags(arguments, SpanSettings(seed=seed), "spans_")
    return train(corpora, settings, outdir, arguments.vectors, arguments.overwrite, teacher)


def train_spans(
    arguments: argparse.Namespace, corpora: "Corpora", seed: int, outdir: Path, stages: Path
) -> State:
    if not any("train" in parts for parts in corpora.values()):
        raise InputError(
            f"{', '.join(corpora)}: is only for scoring; name a corpus to train on too"
        )
    if not any("dev" in parts for parts in corpora.values()):
        raise InputError(f"{', '.join(corpora)}: has no dev set; name a corpus with one too")
    train = _train_encoder if uses_encoder(arguments) else _train_bilstm
    return train(arguments, corpora, seed, outdir, stages)
