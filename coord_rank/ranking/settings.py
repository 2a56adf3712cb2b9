"""The defaults are the paper's values (§6.3) wherever it gives one."""

from dataclasses import dataclass

from coord_rank.pcfg.settings import GrammarSettings
from repro.storage.settings import setting

COMPONENTS = ("sym", "rep_w", "rep_p", "feats")


@dataclass(frozen=True)
class CandidateSettings:
    mode: str = setting("pair", "two nearest conjuncts, or whole lists", choices=("pair", "list"))
    pruning: float = setting(8.0, "drop chart items with a posterior below e^-N", most=30)
    span_score: str = setting(
        "posterior",
        "a span's posterior, or its summed inside times its summed outside score",
        choices=("posterior", "product"),
    )
    in_best: str = setting(
        "spans",
        "the 1-best flag: both spans are in that tree, or are the coordinator's siblings there",
        choices=("spans", "siblings"),
        formerly="siblings",
    )
    limit: int = setting(100, "most candidates kept for a coordinator", least=1)
    gold_tags: bool = setting(False, "train and score with the treebank's POS tags")
    folds: int = setting(3, "parse training trees with grammars from N folds; 1 for none", least=1)


@dataclass(frozen=True)
class ClassifierSettings:
    embedding_dim: int = setting(50, "size of a word embedding", least=1)
    lstm_dim: int = setting(50, "size of each LSTM", least=1)
    epochs: int = setting(10, "passes over the training set", least=1)
    batch_size: int = setting(4, "examples per update", least=1)
    learning_rate: float = setting(0.1, "of SGD")
    seed: int = setting(1, "seed of both classifiers")
    only_cc: bool = setting(True, "a word must be tagged CC to be a coordinator", formerly=False)


@dataclass(frozen=True)
class RankerSettings:
    components: tuple[str, ...] = setting(COMPONENTS, "the MLP's inputs", choices=COMPONENTS)
    symmetry: str = setting("paths", "what Sym compares", choices=("paths", "pos"))
    embedding_dim: int = setting(100, "size of word, POS and label embeddings", least=1)
    lstm_dim: int = setting(50, "size of each LSTM", least=1)
    hidden_dim: int = setting(200, "size of the MLP's hidden layer", least=1)
    min_count: int = setting(2, "rarer words share one embedding", least=1)
    epochs: int = setting(20, "passes over the training set", least=1)
    batch_size: int = setting(16, "sentences per update", least=1)
    learning_rate: float = setting(0.001, "of Adam")
    seed: int = setting(1, "seed of the ranker", flag="--seed")


@dataclass(frozen=True)
class Settings:
    grammar: GrammarSettings = GrammarSettings()
    candidates: CandidateSettings = CandidateSettings()
    classifier: ClassifierSettings = ClassifierSettings()
    ranker: RankerSettings = RankerSettings()
