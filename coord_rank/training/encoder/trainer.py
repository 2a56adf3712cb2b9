"""Fine-tuning: AdamW with warm-up and linear decay, which resumes from the middle of an epoch."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from coord_rank.spans.transformer.torch_scorer import gpu_memory_checked
from coord_rank.training.augmentation import retyped
from coord_rank.training.encoder.objective import Objective
from coord_rank.training.examples import Example
from repro.errors import InputError
from repro.storage import model_file
from repro.storage.model_file import State

log = logging.getLogger(__name__)
_CHECKPOINT_SECONDS = 180
_WARM_UP = 0.04  # of all the updates
_LONG = 60  # words
_POOL = 3000  # sentences that are sorted by length together


def drawn(chances: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """One epoch's examples by number, each as often as its chance says, shuffled."""
    copies = (chances + random.random(len(chances))).astype(int)
    return random.permutation(np.repeat(np.arange(len(chances)), copies))


def rate_share(progress: float) -> float:
    """Of the peak learning rate, when this share of the updates is done."""
    return min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))


def _own_weights(objective: Objective) -> dict[str, torch.nn.Parameter]:
    return {f"objective.{name}": weight for name, weight in objective.named_parameters()}


def learned_weights(objective: Objective) -> dict[str, torch.nn.Parameter]:
    """By their names in a checkpoint."""
    return objective.scorer.trained | _own_weights(objective)


def last_weights(checkpoint: Path) -> dict[str, np.ndarray]:
    """As training left them, before any rounding."""
    weights: dict[str, np.ndarray] = model_file.read(checkpoint, "checkpoint", dict)["last"]
    return weights


class Trainer:
    def __init__(self, objective: Objective, checkpoint: Path) -> None:
        self.objective, self.checkpoint = objective, checkpoint
        self.scorer, self.settings = objective.scorer, objective.settings
        self.scorer.halve_fixed_weights()
        self.trained = learned_weights(objective)
        below = ("encoder", "cases")
        lower = [p for name, p in self.trained.items() if name.startswith(below)]
        upper = [p for name, p in self.trained.items() if not name.startswith(below)]
        self.peaks = self.settings.learning_rate, self.settings.scorer_learning_rate
        groups = [{"params": lower}, {"params": upper}]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.history: list[State] = []

    def update(self, batch: Sequence[Example], progress: float) -> float:
        """One step, and the batch's loss before it. Dropout is drawn anew for each `progress`."""
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.settings.seed + int(progress * 2**32))
            self.scorer.network.train(self.settings.dropout)
            loss = self.objective(batch)
            self.scorer.network.eval()
        if not torch.isfinite(loss):
            raise InputError("training diverged; lower the learning rate")
        self.optimizer.zero_grad()
        (loss / self.settings.batch_pieces).backward()
        torch.nn.utils.clip_grad_norm_(self.trained.values(), 1.0, foreach=True)
        for group, peak in zip(self.optimizer.param_groups, self.peaks):
            group["lr"] = peak * rate_share(progress)
        self.optimizer.step()
        return loss.item()

    def save(self) -> None:
        moments = {
            name: {key: value.cpu().numpy() for key, value in self.optimizer.state[weight].items()}
            for name, weight in self.trained.items()
        }
        weights = {name: weight.detach().cpu().numpy() for name, weight in self.trained.items()}
        state = {"history": self.history, "moments": moments, "last": weights}
        model_file.write(self.checkpoint, "checkpoint", state)

    def resume(self, state: State) -> None:
        """The objective's own weights start afresh if the checkpoint has none."""
        self.history = state["history"]
        self.scorer.set_weights(state["last"])
        for name, weight in _own_weights(self.objective).items():
            if name in state["last"]:
                weight.data.copy_(torch.tensor(state["last"][name]))
        for name, moments in state["moments"].items():
            weight = self.trained[name]
            self.optimizer.state[weight] = {
                key: torch.tensor(value, device=weight.device) for key, value in moments.items()
            }
        log.info(
            "Resuming epoch %d after %d sentences", len(self.history), self.history[-1]["sentences"]
        )

    def resumed_to_the_end(self) -> bool:
        """Takes up the checkpoint, if there is one, and says whether its training is over."""
        if self.checkpoint.exists():
            model_file.read(self.checkpoint, "checkpoint", self.resume)
        return sum("dev" in epoch for epoch in self.history) == self.settings.epochs

    def fit(
        self,
        example: Callable[[int], Example],
        lengths: np.ndarray,
        chances: np.ndarray,
        dev_score: Callable[[], float],
    ) -> list[State]:
        """Keeps the last weights, since the rate has fallen to nothing by then.

        `lengths` and `chances` are by the examples' numbers. Returns each epoch's
        loss, sentences, words, CPU time and dev score.
        """
        settings = self.settings
        chances = chances * np.where(lengths > _LONG, settings.long_share, 1)
        chances = chances * (lengths <= self.scorer.whole_tokens)
        for number in range(settings.epochs):
            if number == len(self.history):
                self.history.append(dict.fromkeys(("loss", "sentences", "words", "cpu_seconds"), 0))
            if "dev" not in self.history[number]:
                order = drawn(chances, np.random.default_rng([settings.seed, number]))
                with gpu_memory_checked():
                    self._finish_epoch(example, order)
                self.save()
                self.history[number]["dev"] = score = dev_score()
                self.save()
                log.info("Epoch %d/%d: dev %.2f", number + 1, settings.epochs, score)
        return self.history

    def _batches(
        self, example: Callable[[int], Example], order: np.ndarray, done: int
    ) -> Iterator[list[Example]]:
        """The current epoch's batches, past its first `done` sentences.

        Only one pool of examples is held at a time.
        """
        settings = self.settings
        for first in range(done - done % _POOL, len(order), _POOL):
            random = np.random.default_rng([settings.seed, len(self.history), first])
            numbers = order[first : first + _POOL]
            pool = [retyped(example(n), settings.retyping, random) for n in numbers]
            batches = self.scorer.pieces.batches([e.words for e in pool], settings.batch_pieces)
            position = first
            for batch in (batches[n] for n in random.permutation(len(batches))):
                if position >= done:
                    yield [pool[n] for n in batch]
                position += len(batch)

    def _finish_epoch(self, example: Callable[[int], Example], order: np.ndarray) -> None:
        epoch, number = self.history[-1], len(self.history)
        title, saved_at = f"Epoch {number}/{self.settings.epochs}", time.monotonic()
        with tqdm(
            desc=title, total=len(order), initial=epoch["sentences"], leave=False, disable=None
        ) as bar:
            for batch in self._batches(example, order, epoch["sentences"]):
                started = time.process_time()
                share = (epoch["sentences"] + len(batch) / 2) / len(order)
                epoch["loss"] += self.update(batch, (number - 1 + share) / self.settings.epochs)
                epoch["sentences"] += len(batch)
                epoch["words"] += sum(len(example.words) for example in batch)
                epoch["cpu_seconds"] += time.process_time() - started
                bar.update(len(batch))
                if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    self.save()
                    saved_at = time.monotonic()
                    loss, speed = (
                        epoch["loss"] / epoch["words"],
                        epoch["words"] / epoch["cpu_seconds"],
                    )
                    log.info(
                        "%s: %.0f%%, loss %.3f a word, %.0f words/s",
                        title,
                        100 * share,
                        loss,
                        speed,
                    )
