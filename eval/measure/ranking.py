"""The 2016 paper's experiments."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

from coord_rank.analysis import analysis_of
from coord_rank.gold.metrics import counts_by_type
from coord_rank.gold.splits import Split, Splits
from coord_rank.gold.trees import Annotated, without_marks
from coord_rank.lists.coordination import Coordination
from coord_rank.models.names import KIND, MODEL_FILE
from coord_rank.output.render import as_brackets
from coord_rank.pcfg.settings import GrammarSettings
from coord_rank.ranking.pipeline import Pipeline
from coord_rank.ranking.settings import CandidateSettings, Settings
from coord_rank.ranking.stages import Stages
from coord_rank.training.ranker import train
from eval.measure.parsed_trees import flat_tree, score_tree_file, score_trees
from eval.records import Record
from repro.corpora.genia import read_genia
from repro.corpora.named import source
from repro.errors import InputError
from repro.storage import model_file
from repro.text.sentences import Sentence

BETA_ABSTRACTS = 500


def _train(folder: Path, data: Splits, settings: Settings, split: Split) -> tuple[Record, list]:
    """The run's results, and its coordinations for one split. All jobs share their stages."""
    stages = Stages(data, settings, folder.parent / "stages")
    results = train(data, settings, folder, stages.folder, overwrite=True)
    networks = model_file.read(folder / MODEL_FILE, KIND, Pipeline).networks
    kept = {key: results[key] for key in ("data", "history", "stage_cpu_seconds", "splits")}
    return kept, networks.decide(stages.parsed(split))


def _examples(found: Sequence[Sequence[Coordination]], gold: Sequence[Annotated]) -> dict[str, str]:
    """The first short sentence that is right and the first that is wrong (Figure 4)."""
    examples: dict[str, str] = {}
    for ours, theirs in zip(found, gold):
        if len(ours) == len(theirs.coordinations) == 1 and len(theirs.words) <= 16:
            outcome = "right" if ours[0].inner == theirs.coordinations[0].inner else "wrong"
            pair = Coordination(ours[0].coordinator, ours[0].inner, "")
            examples.setdefault(
                outcome, as_brackets(analysis_of(Sentence.of_tokens(theirs.words), [pair]))
            )
    return examples


def ranker(folder: Path, corpus: str, settings: Settings, test: bool) -> Record:
    data = Splits.of_corpus(corpus, test)
    results, found = _train(folder, data, settings, data.dev)
    return results | ({"examples": _examples(found, data.dev.sentences)} if corpus != "ptb" else {})


def beta_fold(folder: Path, fold: int, folds: int, settings: Settings) -> Record:
    """One fold of Table 3, by abstract. A tenth of the other abstracts choose the best epoch."""
    names = [name for name in source("genia").checksums if name.endswith(".xml")]
    paths = source("genia").fetch(
        sorted(names, key=lambda name: int(Path(name).stem))[:BETA_ABSTRACTS]
    )
    rest = [path for number, path in enumerate(paths) if number % folds != fold]
    parts = [path for path in rest if path not in rest[::10]], rest[::10], paths[fold::folds]
    training, dev, test = (
        Split(f"fold {fold}", [tree for path in part for tree in read_genia(path)])
        for part in parts
    )
    results, found = _train(folder, Splits(training, dev, test), settings, test)
    return results | {"types": counts_by_type(found, test.sentences, "whole", marked_only=True)}


def _other_parser(name: str, corpus: str) -> Record:
    variable = f"{name.upper()}_TREES"
    if variable not in os.environ:
        raise InputError(f"set {variable} to the folder of {name}.{corpus}.{{dev,test}}.trees")
    splits = {}
    for split in ("dev", "test"):
        gold = Split.of_corpus(corpus, split)
        path = Path(os.environ[variable], f"{name}.{corpus}.{split}.trees")
        counts = score_tree_file(path, gold, "utf-8")
        splits[split] = {"checksum": gold.checksum, "systems": {name: counts}}
    return {"splits": splits}


def berkeley(folder: Path, corpus: str = "genia") -> Record:
    return _other_parser("berkeley", corpus)


def zpar(folder: Path, corpus: str = "genia") -> Record:
    return _other_parser("zpar", corpus)


def grammar(folder: Path, settings: GrammarSettings, pruning: float) -> Record:
    """The grammar alone: its brackets and its speed on one core."""
    data = Splits.of_corpus("genia", True)
    stages = Stages(
        data, Settings(settings, CandidateSettings(pruning=pruning)), folder.parent / "stages"
    )
    parser = stages.parser()
    parser.parse(data.train.sentences[0].words)  # compiles the kernels
    splits = {}
    for name, split in data.held_out().items():
        started, trees = time.process_time(), []
        for words in (sentence.words for sentence in split.sentences):
            chart = parser.parse(words)
            trees.append(without_marks(chart.tree()) if chart else flat_tree(words))
        speed = sum(len(s.words) for s in split.sentences) / (time.process_time() - started)
        systems = {"1-best": score_trees(trees, split, "the grammar")}
        splits[name] = {
            "checksum": split.checksum,
            "words_per_second": round(speed),
            "systems": systems,
        }
    seconds = round(stages.grammar()["cpu_seconds"])
    return {"training_cpu_seconds": seconds, "splits": splits}
