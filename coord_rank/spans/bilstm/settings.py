"""The BiLSTM's settings."""

from dataclasses import dataclass

from coord_rank.gold.sources import WEIGHED
from repro.storage.settings import setting


@dataclass(frozen=True)
class SpanSettings:
    word_dim: int = setting(100, "size of a word's embedding", least=1)
    affix_dim: int = setting(64, "size of the sum of its affixes' and shape's", least=1)
    lstm_dim: int = setting(150, "size of each LSTM", least=1)
    lstm_layers: int = setting(2, "stacked BiLSTMs", least=1)
    boundary_dim: int = setting(64, "size of a span's start, end and content vectors", least=1)
    hidden_dim: int = setting(128, "size of the scorers' hidden layers", least=1)
    beam: int = setting(8, "starts and ends that are paired up for each coordinator", least=1)
    dropout: float = setting(0.33, "on the inputs and outputs of the LSTMs", most=0.9)
    word_dropout: float = setting(1.0, "a word is dropped with chance N / (N + its count)")
    masking: float = setting(0.15, "share of words shown by affixes and shape alone", most=0.9)
    recasing: float = setting(
        0.1, "share of sentences shown in lower case, with no full stop", most=1
    )
    auxiliary: float = setting(0.6, "weight of the losses for tags and other brackets")
    plain_share: float = setting(0.3, "share of sentences with no coordinator in an epoch", most=1)
    # The two large biomedical treebanks must not drown general English.
    weights: str = setting(
        "craft=0.5,genia=0.5,masc=2",
        "times an epoch meets a sentence of each corpus, among others",
        weighed=WEIGHED,
    )
    mend_gold: bool = setting(
        True, "balance gold conjuncts' brackets, and drop their connectives", formerly=False
    )
    averaging: float = setting(0.6, "share of past epochs in the averaged weights", most=0.99)
    epochs: int = setting(12, "passes over the training set", least=1)
    batch_size: int = setting(24, "sentences per update", least=1)
    learning_rate: float = setting(0.003, "of Adam; it falls to a fifth by the last epoch")
    seed: int = setting(1, "seed of the span model")
