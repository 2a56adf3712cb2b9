"""A Hugging Face encoder, from the hub or from a folder."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub import utils as hub

from coord_rank.spans.transformer.pieces import WordPieces
from repro.errors import InputError
from repro.runtime import logs

log = logs.logger(__name__)

_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
_LAYER_NUMBER = re.compile(r"\.(\d+)\.")


@dataclass(frozen=True)
class Pretrained:
    """`revision` is its commit on the hub. `checksum` is of the weights that are kept."""

    name: str
    revision: str | None
    model: Any
    checksum: str


def layer_of(name: str) -> int | None:
    """The layer that a module or weight belongs to; None for the embeddings and the pooler."""
    number = _LAYER_NUMBER.search(f".{name}.")
    return int(number[1]) if number else None


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _checksum(model: Any) -> str:
    digest = hashlib.sha256()
    for name, weight in sorted(model.named_parameters()):
        if "pooler" not in name:
            digest.update(weight.detach().contiguous().numpy())
    return digest.hexdigest()[:16]


def _cached_revision(name: str) -> str | None:
    """The hub's cache keeps a model's files in a folder that is named after their commit."""
    path = None if Path(name).is_dir() else try_to_load_from_cache(name, "config.json")
    return Path(path).parent.name if isinstance(path, str) else None


def _refusal(name: str, error: Exception) -> InputError:
    cause = " ".join(str(error).split())[:160]
    return InputError(f"{name}: cannot be loaded as a text encoder ({cause})")


def _announce_download(name: str, revision: str | None) -> None:
    """Of the weights, unless they are at hand. A fault is left for the loading to report."""
    cached = (try_to_load_from_cache(name, file, revision=revision) for file in _WEIGHT_FILES)
    if Path(name).is_dir() or any(isinstance(path, str) for path in cached):
        return
    for file in _WEIGHT_FILES:
        with suppress(OSError):
            size = hf_hub_download(name, file, revision=revision, dry_run=True).file_size
            log.warning(
                "Downloading %s (%.0f MB) from %s into %s",
                *(name, size / 1e6, constants.ENDPOINT, constants.HF_HUB_CACHE),
            )
            return


def _show_bars(of_transformers: bool, of_downloads: bool) -> None:
    library = transformers.logging
    (library.enable_progress_bar if of_transformers else library.disable_progress_bar)()
    (hub.enable_progress_bars if of_downloads else hub.disable_progress_bars)()


@contextmanager
def _quietly() -> Iterator[None]:
    """Leaving layers out draws a long report. Only a download shows its progress, and the host
    program's settings are put back."""
    library = transformers.logging
    verbosity, had_bars = library.get_verbosity(), library.is_progress_bar_enabled()
    shows_downloads = not hub.are_progress_bars_disabled()
    library.set_verbosity_error()
    _show_bars(False, shows_downloads)
    try:
        yield
    finally:
        library.set_verbosity(verbosity)
        _show_bars(had_bars, shows_downloads)


@_quietly()
def load_encoder(
    name: str, layers_kept: Callable[[int], int], revision: str | None = None
) -> Pretrained:
    """Its lowest layers, as many as `layers_kept` gives for its depth. Nothing is set to train.

    Once a `revision` is in the cache, loading it asks nothing of the hub.
    """
    try:
        config = transformers.AutoConfig.from_pretrained(
            name, revision=revision, trust_remote_code=False
        )
        _announce_download(name, revision)
        config.num_hidden_layers = layers_kept(config.num_hidden_layers)
        model, report = transformers.AutoModel.from_pretrained(
            name,
            config=config,
            revision=revision,
            dtype=torch.float32,
            attn_implementation="eager",  # on a CPU, faster than the fused kernel for sentences
            trust_remote_code=False,
            output_loading_info=True,
        )
    except Exception as error:  # each architecture and weights format raises its own kind
        raise _refusal(name, error) from None
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise InputError(f"{name}: lacks weights, such as {missing[0]}")
    if config.is_encoder_decoder:
        raise InputError(f"{name}: has a decoder; name a model that is an encoder alone")
    return Pretrained(
        name, revision or _cached_revision(name), model.requires_grad_(False), _checksum(model)
    )


@_quietly()
def load_tokenizer(name: str, **options: Any) -> Any:
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, trust_remote_code=False, **options
        )
    except Exception as error:
        raise _refusal(name, error) from None
    if tokenizer.encode("salt") == tokenizer.encode("wine"):
        raise InputError(f"{name}: reads all words alike; are its tokenizer's files there?")
    return tokenizer


def most_pieces(tokenizer: Any, config: Any) -> int:
    positions = getattr(config, "max_position_embeddings", 512) - 2  # RoBERTa's start at 2
    return min(tokenizer.model_max_length, positions)


def load_pieces(name: str, config: Any) -> WordPieces:
    tokenizer = load_tokenizer(name)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise InputError(f"{name}: its tokenizer is not one of the `tokenizers` library")
    return WordPieces(tokenizer.backend_tokenizer.to_str(), most_pieces(tokenizer, config))
