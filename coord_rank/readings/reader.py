"""A reader: any finder's lists in, and each one's reading, denial and soundness out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from coord_rank.lists.meanings import ASSERTED, READINGS
from coord_rank.lists.tree import ListNode
from coord_rank.readings.head import Chances, Frame, ReadingHead
from coord_rank.readings.soundness import Soundness
from repro.errors import NewerRelease
from repro.storage.model_file import State

_ASSERTED = [READINGS.index(reading) for reading in ASSERTED]


class Reading(NamedTuple):
    """`label` is one of READINGS. `sound` is the chance that the list's conjuncts are right and
    that it holds of each, and `sure` says whether that is enough to split it unasked."""

    label: str
    denied: bool
    sound: float
    sure: bool


Readings = dict[int, Reading]  # by the position of each coordinator


def asserted_chance(chances: Chances) -> np.ndarray:
    return chances.readings[:, _ASSERTED].sum(axis=1)


@dataclass(frozen=True)
class Reader:
    """It reads the word states of the encoder that it was trained with."""

    head: ReadingHead
    soundness: Soundness = Soundness()

    def chances(self, states: np.ndarray, lists: Sequence[ListNode]) -> Chances:
        """A row for each list, which is the mean over its joiners."""
        frames = [Frame.of(link) for node in lists for link in node.links]
        sizes = np.array([len(node.links) for node in lists])
        firsts = np.cumsum(sizes) - sizes
        readings, denied = (np.add.reduceat(a, firsts) for a in self.head.chances(states, frames))
        return Chances(readings / sizes[:, None], denied / sizes)

    def read(self, states: np.ndarray, lists: Sequence[ListNode]) -> Readings:
        if not lists:
            return {}
        chances = self.chances(states, lists)
        scores = np.array([node.score for node in lists])
        sound = self.soundness.chance(scores, asserted_chance(chances)).tolist()
        labels, denied = chances.readings.argmax(axis=1).tolist(), (chances.denied > 0.5).tolist()
        readings: dict[int, Reading] = {}
        for n, node in enumerate(lists):
            sure = sound[n] >= self.soundness.threshold
            reading = Reading(READINGS[labels[n]], denied[n], round(sound[n], 3), sure)
            readings |= {link.coordinator: reading for link in node.links}
        return readings

    def state(self) -> State:
        return {"readings": READINGS, "weights": self.head.weights} | asdict(self.soundness)

    @classmethod
    def restore(cls, state: State) -> "Reader":
        if tuple(state["readings"]) != READINGS:
            raise NewerRelease("has other readings than this release")
        (a, b), (c, d) = (map(float, state[name]) for name in ("conjuncts", "asserted"))
        soundness = Soundness((a, b), (c, d), float(state["threshold"]))
        head = ReadingHead(state["weights"])
        head.check()
        return cls(head, soundness)
