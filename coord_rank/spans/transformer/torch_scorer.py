"""The scorer in PyTorch: for training, and for a model that is stored as adapters."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np
import peft
import torch
from peft.helpers import disable_input_dtype_casting

from coord_rank.spans.scores import WHOLE_TOKENS, Query, Scores
from coord_rank.spans.transformer import windows
from coord_rank.spans.transformer.device import usable_device
from coord_rank.spans.transformer.network import Network
from coord_rank.spans.transformer.pieces import WordPieces
from coord_rank.spans.transformer.pretrained import (
    Pretrained,
    has_fast_bfloat16,
    layer_of,
    load_encoder,
    load_pieces,
)
from coord_rank.spans.transformer.readout import Encoded, SiteOutputs, read_out, with_few_sites
from coord_rank.spans.transformer.settings import EncoderSettings
from repro.errors import InputError
from repro.storage import allowance
from repro.storage.model_file import State
from repro.storage.settings import restore

FOLDER_VARIABLE = "COORD_ENCODER"
_BATCH_PIECES = 768

if hasattr(os, "register_at_fork"):  # a child would wait for ever on its parent's thread pool
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


@contextmanager
def gpu_memory_checked() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise InputError(
            "the GPU is out of memory; set CUDA_VISIBLE_DEVICES to another one, or to -1 for none"
        ) from None


def _make_trainable(encoder: Any, settings: EncoderSettings) -> int:
    """Adds adapters to the upper layers, or frees their own weights. Gives the first of them."""
    modules = dict(encoder.named_modules())
    layers = {name: layer for name in modules if (layer := layer_of(name)) is not None}
    if not layers:
        raise InputError(f"{encoder.name_or_path}: has no numbered layers to train")
    first = min(settings.frozen_layers, max(layers.values()))
    upper = {name: modules[name] for name, layer in layers.items() if layer >= first}
    if not settings.rank:
        for module in upper.values():
            module.requires_grad_(True)
        return first
    linear = [name for name, module in upper.items() if isinstance(module, torch.nn.Linear)]
    config = peft.LoraConfig(r=settings.rank, lora_alpha=2 * settings.rank, target_modules=linear)
    peft.inject_adapter_in_model(config, encoder)
    return first


class TorchScorer:
    gives_syntax = True
    max_tokens = windows.MAX_TOKENS

    def __init__(self, base: Pretrained, pieces: WordPieces, settings: EncoderSettings) -> None:
        self.base, self.pieces, self.settings = base, pieces, settings
        self.whole_tokens = min(WHOLE_TOKENS, pieces.room)
        self.device = usable_device()
        widths = settings.hidden_dim + settings.boundary_dim + settings.rank
        allowance.spend(widths, widths + base.model.config.hidden_size)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            first_trained = _make_trainable(base.model, settings)
            self.network = Network(base.model, settings)
        self.network.in_bfloat16 = has_fast_bfloat16(self.device)
        self.network.cases.requires_grad_(first_trained == 0)
        self.trained = {n: p for n, p in self.network.named_parameters() if p.requires_grad}
        with gpu_memory_checked():
            self.network.to(self.device).eval()

    @classmethod
    def of_encoder(cls, name: str, settings: EncoderSettings) -> "TorchScorer":
        name = os.path.abspath(name) if os.path.isdir(name) else name
        base = load_encoder(name, partial(min, settings.layers))
        return cls(base, load_pieces(name, base.model.config), settings)

    def halve_fixed_weights(self) -> None:
        """Under adapters, saves casting the encoder's own weights for every batch."""
        if self.network.in_bfloat16 and self.settings.rank:
            for weight in self.network.encoder.parameters():
                if not weight.requires_grad:
                    weight.data = weight.data.bfloat16()

    def _merge_adapters(self) -> None:
        """Prediction then costs no more than with the bare encoder."""
        for name, module in list(self.network.named_modules()):
            if isinstance(module, peft.tuners.lora.LoraLayer):
                module.merge()
                self.network.set_submodule(name, module.get_base_layer())

    def outputs(
        self,
        queries: Sequence[Query],
        convention: torch.Tensor | None = None,
        named: torch.Tensor | None = None,
    ) -> tuple[Encoded, SiteOutputs]:
        width = max(self.pieces.size(query.words) for query in queries)
        pieces, cases, present, pooling, sites = (
            torch.as_tensor(array, device=self.device)
            for array in self.pieces.inputs(queries, width)
        )
        with disable_input_dtype_casting(self.network):
            encoded = self.network.encode(pieces, cases, present, pooling, named)
        return encoded, self.network.score_sites(*encoded[:3], sites, convention)

    def score(self, queries: Sequence[Query], syntax: bool = False) -> list[Scores]:
        short = [query for query in queries if len(query.words) <= self.whole_tokens]
        with torch.no_grad(), gpu_memory_checked():
            whole = iter(with_few_sites(partial(self._score, syntax=syntax), short))
            return [
                next(whole)
                if len(query.words) <= self.whole_tokens
                else windows.score_in_windows(self, query).with_syntax_if(syntax)
                for query in queries
            ]

    def encode(self, words: Sequence[str]) -> Encoded:
        encoded, _ = self.outputs([Query(words, [])])
        return Encoded(*(tensor.cpu().numpy() for tensor in encoded))

    def score_sites(self, *inputs: np.ndarray) -> SiteOutputs:
        tensors = (torch.as_tensor(array, device=self.device) for array in inputs)
        return SiteOutputs(*(tensor.cpu().numpy() for tensor in self.network.score_sites(*tensors)))

    def _score(self, queries: Sequence[Query], syntax: bool) -> list[Scores]:
        found: dict[int, Scores] = {}
        for numbers in self.pieces.batches([query.words for query in queries], _BATCH_PIECES):
            batch = [queries[n] for n in numbers]
            encoded, outputs = ([t.cpu().numpy() for t in part] for part in self.outputs(batch))
            scores = read_out(Encoded(*encoded), SiteOutputs(*outputs), batch, syntax)
            found.update(zip(numbers, scores))
        return [found[n] for n in range(len(queries))]

    def weights(self) -> dict[str, np.ndarray]:
        """Those that are trained."""
        return {name: weight.detach().cpu().numpy().copy() for name, weight in self.trained.items()}

    def set_weights(self, weights: dict[str, np.ndarray]) -> None:
        for name, weight in self.trained.items():
            if weights[name].shape != weight.shape:
                raise ValueError(
                    f"{name} has shape {weights[name].shape}, not {tuple(weight.shape)}"
                )
            weight.data.copy_(torch.tensor(weights[name]))

    def description(self) -> State:
        """All of the state but the weights."""
        return {
            "settings": asdict(self.settings),
            "encoder": {key: getattr(self.base, key) for key in ("name", "revision", "checksum")},
            "pieces": {"definition": self.pieces.definition, "positions": self.pieces.positions},
        }

    def state(self) -> State:
        return self.description() | {"scorer": "adapters", "weights": self.weights()}

    @classmethod
    def with_weights(
        cls, state: State, settings: EncoderSettings, weights: dict[str, np.ndarray]
    ) -> "TorchScorer":
        """On a stored model's encoder, ready to be trained further."""
        base = _base_of(state["encoder"], settings.layers)
        scorer = cls(base, WordPieces(**state["pieces"]), settings)
        scorer.set_weights(weights)
        return scorer

    @classmethod
    def restore(cls, state: State) -> "TorchScorer":
        """For prediction."""
        settings = restore(EncoderSettings(), state["settings"])
        scorer = cls.with_weights(state, settings, state["weights"])
        scorer._merge_adapters()
        scorer.halve_fixed_weights()
        return scorer


def _base_of(stored: State, layers: int) -> Pretrained:
    """The encoder that a model was trained on, which is known by its content.

    The folders in FOLDER_VARIABLE are tried before the place that it came from.
    """
    name, revision = stored["name"], stored["revision"]
    folders = filter(None, os.environ.get(FOLDER_VARIABLE, "").split(os.pathsep))
    faults = []
    for place in (*folders, name):
        try:
            base = load_encoder(place, partial(min, layers), revision)
        except InputError as error:
            faults.append(str(error))
            continue
        if base.checksum == stored["checksum"]:
            return replace(base, name=name, revision=revision)
        faults.append(f"{place}: is not the encoder that this model was trained on")
    raise InputError(
        f"{faults[0]}; this model needs {name} from huggingface.co, or a folder with its files "
        f"named in {FOLDER_VARIABLE}"
    )
