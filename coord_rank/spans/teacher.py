"""A pretrained transformer, whose reading of each training word the span model learns to imitate.

It is never trained, sees no label, and is not needed at prediction.
"""

import logging
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock
from tqdm import tqdm

from repro import model_file
from repro.errors import InputError
from repro.settings import fingerprint

log = logging.getLogger(__name__)
Sentences = Sequence[Sequence[str]]
LESSON_DIM = 192
_KIND = "teacher's states"
_STAGE = 2000
_BATCH = 16


class Teacher:
    """`name` is a Hugging Face encoder such as BERT, or its folder."""

    def __init__(self, name: str, stages: Path) -> None:
        try:
            import torch
            import transformers
        except ImportError:
            raise InputError("a teacher needs: pip install 'conjuncts[teacher]'") from None
        self.name, self.stages = name, stages
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        quick = torch.cpu.get_capabilities().get("avx512_bf16")  # over four times as fast
        dtype = torch.bfloat16 if quick else torch.float32
        try:
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            # Syntax is clearest in the middle layers.
            config.num_hidden_layers = max(config.num_hidden_layers * 2 // 3, 1)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, add_prefix_space=True, trust_remote_code=False
            )
            self.model, report = transformers.AutoModel.from_pretrained(
                name, config=config, dtype=dtype, trust_remote_code=False, output_loading_info=True
            )
            self.model.requires_grad_(False)
            probe = self.states([["salt"], ["wine"]])
        except Exception as error:  # each architecture and weights format raises its own kind
            cause = " ".join(str(error).split())[:160]
            raise InputError(f"{name}: cannot be loaded as a text encoder ({cause})") from None
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise InputError(f"{name}: lacks weights, such as {missing[0]}")
        if np.array_equal(*probe):
            raise InputError(f"{name}: reads all words alike; are its tokenizer's files there?")
        self.signature = fingerprint(probe.tolist())

    def states(self, sentences: Sentences) -> np.ndarray:
        """A row a word: the mean state of its pieces, or zero past the length that fits."""
        found = [np.empty(0)] * len(sentences)
        positions = self.model.config.max_position_embeddings - 2  # RoBERTa's start at 2
        longest = min(self.tokenizer.model_max_length, positions)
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
        self.stages.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                model_file.write(path, _KIND, {"states": self.states(sentences)})
        return model_file.read(path, _KIND, lambda state: state["states"])

    def lessons(self, corpora: Iterable[Sentences]) -> list[np.ndarray]:
        """For each sentence, the first principal components of its words' standardized states."""
        parts = [c[at : at + _STAGE] for c in corpora for at in range(0, len(c), _STAGE)]
        log.info("%s: reading the training text", self.name)
        progress = tqdm(parts, "teacher", leave=False, disable=None)
        step = 11 if sum(map(len, parts)) > _STAGE else 1  # a large text is only sampled
        sample = np.vstack([self._saved_states(p)[::step].astype(np.float32) for p in progress])
        mean, deviation = sample.mean(axis=0), sample.std(axis=0) + 1e-6
        variances, axes = np.linalg.eigh(np.cov((sample - mean) / deviation, rowvar=False))
        axes = axes[:, -LESSON_DIM:] / deviation[:, None] / variances[-LESSON_DIM:].mean() ** 0.5
        lessons = []
        for part in parts:
            reduced = ((self._saved_states(part) - mean) @ axes).astype(np.float16)
            lessons += np.split(reduced, np.cumsum(list(map(len, part)))[:-1])
        return lessons
