"""A pretrained transformer, whose state for each training word the BiLSTM learns to imitate.

It is never trained, sees no label, and is not needed at prediction.
"""

import logging
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from coord_rank.spans.transformer.pretrained import (
    has_fast_bfloat16,
    load_encoder,
    load_tokenizer,
    most_pieces,
)
from repro.neural.vectors import principal_components
from repro.storage.settings import fingerprint
from repro.storage.stages import cached

log = logging.getLogger(__name__)
Sentences = Sequence[Sequence[str]]
STATE_DIM = 192
_KIND = "teacher's states"
_STAGE = 2000
_BATCH = 16


class ImitatedEncoder:
    """`name` is a Hugging Face encoder such as BERT, or its folder."""

    def __init__(self, name: str, stages: Path) -> None:
        self.name, self.stages = name, stages
        # Syntax is clearest in the middle layers.
        self.model = load_encoder(name, lambda layers: max(layers * 2 // 3, 1)).model
        if has_fast_bfloat16(torch.device("cpu")):
            self.model.bfloat16()
        self.tokenizer = load_tokenizer(name, add_prefix_space=True)
        self.signature = fingerprint(self.states([["salt"], ["wine"]]).tolist())

    def states(self, sentences: Sentences) -> np.ndarray:
        """A row a word: the mean state of its pieces, or zero past the length that fits."""
        found = [np.empty(0)] * len(sentences)
        longest = most_pieces(self.tokenizer, self.model.config)
        split = partial(
            self.tokenizer, is_split_into_words=True, truncation=True, max_length=longest
        )
        order = np.argsort(list(map(len, split(sentences)["input_ids"])), kind="stable")
        for at in range(0, len(order), _BATCH):
            batch = order[at : at + _BATCH]
            pieces = split([sentences[n] for n in batch], padding=True, return_tensors="pt")
            states = self.model(**pieces).last_hidden_state.float().numpy()
            for row, n in enumerate(batch):
                own = np.arange(len(sentences[n]))[:, None] == np.array(pieces.word_ids(row))
                found[n] = own @ states[row] / np.maximum(own.sum(axis=1, keepdims=True), 1)
        return np.vstack(found, dtype=np.float16)

    def _saved_states(self, sentences: Sentences) -> np.ndarray:
        path = self.stages / f"teacher-{fingerprint(self.signature, sentences)}.stage"
        return cached(path, lambda: {"states": self.states(sentences)}, _KIND)["states"]

    def reduced_states(self, corpora: Iterable[Sentences]) -> list[np.ndarray]:
        """For each sentence, the first principal components of its words' standardized states."""
        parts = [c[at : at + _STAGE] for c in corpora for at in range(0, len(c), _STAGE)]
        log.info("%s: reading the training text", self.name)
        progress = tqdm(parts, "teacher", leave=False, disable=None)
        step = 11 if sum(map(len, parts)) > _STAGE else 1  # a large text is only sampled
        sample = np.vstack([self._saved_states(p)[::step].astype(np.float32) for p in progress])
        mean, deviation = sample.mean(axis=0), sample.std(axis=0) + 1e-6
        axes, variances = principal_components((sample - mean) / deviation, STATE_DIM)
        projection = axes[:, ::-1] / deviation[:, None] / variances.mean() ** 0.5
        found = []
        for part in parts:
            reduced = ((self._saved_states(part) - mean) @ projection).astype(np.float16)
            found += np.split(reduced, np.cumsum(list(map(len, part)))[:-1])
        return found
