"""The defaults are the Berkeley parser's, apart from the number of cycles."""

from dataclasses import dataclass

from repro.storage.settings import setting


@dataclass(frozen=True)
class GrammarSettings:
    cycles: int = setting(4, "split-merge cycles", most=6)
    split_iterations: int = setting(50, "EM iterations after a split", least=1)
    merge_iterations: int = setting(20, "EM iterations after a merge")
    smooth_iterations: int = setting(10, "EM iterations with smoothing")
    noise: float = setting(0.01, "noise that breaks a split's symmetry", most=0.99)
    merge_share: float = setting(0.5, "share of splits undone", most=1)
    rule_smoothing: float = setting(0.01, "pull of a rule toward its parent's mean", most=1)
    word_smoothing: float = setting(0.1, "the same, in the lexicon", most=1)
    rare: int = setting(20, "words seen this often or less lean on their signature")
    branching: str = setting("left", "direction of binarization", choices=("right", "left"))
    marks: bool = setting(True, "mark conjuncts in the symbols; the ranker needs this")
    seed: int = setting(1, "seed of the grammar's noise and of the tagger")
