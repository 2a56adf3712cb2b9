"""The settings of a model on a pretrained encoder."""

from dataclasses import dataclass, replace

from coord_rank.gold.sources import WEIGHED
from repro.storage.settings import setting

# These fix the network's shape, so a run that starts from a saved model takes that model's.
ARCHITECTURE = ("layers", "frozen_layers", "rank", "boundary_dim", "hidden_dim")
INHERITED = (*ARCHITECTURE, "learning_rate")


@dataclass(frozen=True)
class EncoderSettings:
    layers: int = setting(9, "the most layers of the encoder that are kept", least=1)
    frozen_layers: int = setting(2, "lowest layers that are not trained; the top one always is")
    rank: int = setting(
        16, "of the low-rank adapters; 0 trains the layers themselves, and stores them in int8"
    )
    boundary_dim: int = setting(128, "size of a boundary's vector", least=1)
    hidden_dim: int = setting(192, "size of the scorer's hidden layers", least=1)
    auxiliary: float = setting(0.3, "weight of the losses for tags and brackets")
    retyping: float = setting(
        0.1, "share of sentences shown in lower case, or with other separators", most=1
    )
    plain_share: float = setting(0.1, "share of sentences with no coordinator in an epoch", most=1)
    long_share: float = setting(0.3, "the same for sentences of over 60 words", most=1)
    weights: str = setting(
        "craft=0.5,ewt=0.6,genia=0.5,gum=0.6,masc=1.3",
        "times an epoch meets a sentence of each corpus, among others",
        weighed=WEIGHED,
    )
    reading: float = setting(1.5, "weight of the losses for readings and denial", formerly=1.5)
    imitation: float = setting(
        0.0, "weight of the loss for matching the teacher's word states", formerly=0.0
    )
    hard_share: float = setting(
        1.0, "share of the unlabelled sentences that is learned from, the hardest first",
        most=1, formerly=1.0,
    )  # fmt: skip
    dropout: bool = setting(False, "train with the encoder's own dropout", formerly=False)
    epochs: int = setting(2, "passes over the training set", least=1)
    batch_pieces: int = setting(576, "word pieces per update", least=1)
    learning_rate: float = setting(0.0006, "of AdamW for the encoder, at its peak")
    scorer_learning_rate: float = setting(0.001, "the same for the layers above it")
    seed: int = setting(1, "seed of the run")


def for_corrections(settings: EncoderSettings) -> EncoderSettings:
    """A few hundred labels need more and smaller steps, which leave the rest of a model be."""
    rates = {
        name: getattr(settings, name) / 4 for name in ("learning_rate", "scorer_learning_rate")
    }
    return replace(settings, epochs=3, batch_pieces=256, **rates)
