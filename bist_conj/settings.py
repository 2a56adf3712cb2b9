"""The defaults are those of Kiperwasser & Goldberg 2016 and Ficler & Goldberg 2017.

A setting that BIST has keeps BIST's flag.
"""

from dataclasses import dataclass

from bist_conj.conj_features import FEATURE_NAMES
from repro.storage.settings import setting

_SMALLEST_BATCH = 4


@dataclass(frozen=True)
class Settings:
    word_dim: int = setting(100, "size of a word embedding", least=1, flag="--wembedding")
    tag_dim: int = setting(25, "size of a POS embedding; 0 for none", flag="--pembedding")
    lstm_dim: int = setting(125, "size of each LSTM", least=1, flag="--lstmdims")
    lstm_layers: int = setting(2, "stacked BiLSTMs", flag="--lstmlayers")
    hidden_dim: int = setting(100, "size of the MLPs' hidden layer", least=1, flag="--hidden")
    hidden2_dim: int = setting(0, "size of a second hidden layer; 0 for none", flag="--hidden2")
    activation: str = setting("tanh", "of the MLPs", choices=("tanh", "sigmoid", "relu", "tanh3"))
    stack_items: int = setting(3, "stack items among the features", flag="--k")
    use_head: bool = setting(True, "each item's own vector", flag="--usehead")
    use_descendants: bool = setting(True, "its outermost descendants", flag="--userl")
    use_children: bool = setting(False, "its outermost children", flag="--userlmost")
    exploration: float = setting(0.1, "chance of a wrong move that is within the margin", most=1)
    explore: bool = setting(True, "follow wrong transitions in training")
    word_dropout: float = setting(0.25, "a word is dropped with chance N / (N + its count)")
    sconj: bool = setting(True, "add S_conj to RIGHT(conj); without it this is plain BIST")
    conj_features: tuple[str, ...] = setting(
        FEATURE_NAMES, "S_conj's own features, or none", choices=FEATURE_NAMES
    )
    conj_hidden_dim: int = setting(100, "size of S_conj's hidden layer", least=1)
    unknown_alike: bool = setting(
        False, "let SYM compare words that lack a vector, so that any two score 1", formerly=True
    )
    tagger: str = setting(
        "perceptron",
        "fills in missing tags; bilstm is better, and uses --extrn",
        choices=("perceptron", "bilstm"),
        formerly="perceptron",
    )
    jackknife: int = setting(
        0, "train on tags that are predicted in N folds; 0 for the treebank's own", formerly=0
    )
    averaging: float = setting(
        0.0, "share of past epochs in the weights that are kept", most=0.99, formerly=0.0
    )
    extrn_limit: int = setting(100_000, "words read from the top of the vector file", least=1)
    epochs: int = setting(10, "passes over the training set", least=1)
    batch_size: int = setting(32, "sentences per update", least=1)
    min_updates: int = setting(
        300,
        "unless --batch-size is given, shrink batches, down to 4, for N updates an epoch",
        formerly=0,
    )
    learning_rate: float = setting(0.002, "of Adam")
    seed: int = setting(1, "seed of the run", flag="--dynet-seed")

    def batch_size_for(self, sentences: int) -> int:
        """A small treebank barely learns from the few updates that full batches would give it."""
        if not self.min_updates:
            return self.batch_size
        return min(self.batch_size, max(_SMALLEST_BATCH, sentences // self.min_updates))
