"""The scoring network and its ranking loss (§4.4)."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from coord_rank.ranking.candidates import Candidate, Parsed
from coord_rank.ranking.replacement import Replacement
from coord_rank.ranking.settings import RankerSettings
from coord_rank.ranking.symmetry import Symmetry
from repro.neural.layers import MLP
from repro.neural.runtime import Expression, constant, dy, gather, graph, seed_dynet, values
from repro.neural.vectors import word2vec
from repro.neural.vocabulary import Vocabulary
from repro.neural.weights import Weights
from repro.runtime.batching import map_batches
from repro.storage.model_file import State

_WORDS = 250  # ranked in one graph; more take more memory, and no less time


def _sites(batch: Sequence[Parsed]) -> list[tuple[int, int, slice]]:
    """Each coordinator's sentence, its position, and its candidates' place among the scores."""
    sites = [(n, k, len(cs)) for n, p in enumerate(batch) for k, cs in p.candidates.items()]
    ends = accumulate(size for _, _, size in sites)
    return [(n, k, slice(end - size, end)) for (n, k, size), end in zip(sites, ends)]


class Ranker:
    def __init__(self, settings: RankerSettings, words: Vocabulary, symbols: Vocabulary) -> None:
        """`symbols` are POS tags, phrase labels, L and R."""
        self.settings, self.words, self.symbols = settings, words, symbols
        seed_dynet(settings.seed)
        self.weights = weights = Weights()
        size, dim, used = settings.embedding_dim, settings.lstm_dim, settings.components
        self.symbol_table = weights.add_table("symbols", len(symbols), size)
        if "sym" in used:
            self.sym = Symmetry(weights.part("sym"), size, dim, settings.symmetry == "paths")
        if "rep_w" in used:
            self.word_table = weights.add_table("words", len(words), size)
            self.rep_w = Replacement(weights.part("rep_w"), size, dim)
        if "rep_p" in used:
            self.rep_p = Replacement(weights.part("rep_p"), size, dim)
        widths = {"sym": 1, "rep_w": 4 * dim, "rep_p": 4 * dim, "feats": 3}
        width = sum(widths[name] for name in used)
        self.mlp = MLP(weights.part("mlp"), [width, settings.hidden_dim, 1], "relu")

    @classmethod
    def for_corpus(cls, settings: RankerSettings, training: Sequence[Parsed]) -> "Ranker":
        words = Vocabulary.count((p.words for p in training), settings.min_count)
        paths = {path for p in training for found in p.paths.values() for path in found}
        symbols = Vocabulary.count([*(p.tags for p in training), *map(str.split, paths)])
        return cls(settings, words, symbols)

    def pretrain_tags(self, sentences: Sequence[Sequence[str]]) -> None:
        """Starts the POS embeddings from word2vec run on the training set's tags (§4.1)."""
        vectors = word2vec(sentences, self.settings.embedding_dim, self.settings.seed)
        for tag, vector in zip(vectors.words, vectors.matrix.tolist()):
            if row := self.symbols[tag]:
                self.symbol_table.init_row(row, vector)

    def score(self, batch: Sequence[Parsed]) -> Expression:
        """Score = MLP(Sym ∘ Repl(w) ∘ Repl(p) ∘ Feats), for every candidate in turn."""
        rows = [(n, c) for n, p in enumerate(batch) for cs in p.candidates.values() for c in cs]
        owners, pairs = [n for n, _ in rows], [(c.left, c.right) for _, c in rows]
        used, parts = self.settings.components, []
        if "sym" in used:
            parts.append(self._symmetry(batch, rows))
        if "rep_w" in used:
            words = [self.words.ids(p.words) for p in batch]
            parts.append(self.rep_w(self.word_table, words, owners, pairs))
        if "rep_p" in used:
            tags = [self.symbols.ids(p.tags) for p in batch]
            parts.append(self.rep_p(self.symbol_table, tags, owners, pairs))
        if "feats" in used:
            parts.append(constant(np.array([c.features for _, c in rows])))
        return self.mlp(dy.concatenate(parts))

    def _symmetry(self, batch: Sequence[Parsed], rows: list[tuple[int, Candidate]]) -> Expression:
        """Encodes each distinct span, and each distinct path, only once."""
        units: dict[str, int] = {}
        spans: dict[tuple[int, ...], int] = {}
        numbers = {}
        for n, parsed in enumerate(batch):
            for (start, end), paths in parsed.paths.items():
                names = paths if self.settings.symmetry == "paths" else parsed.tags[start:end]
                key = tuple([units.setdefault(name, len(units)) for name in names])
                numbers[n, (start, end)] = spans.setdefault(key, len(spans))
        return self.sym(
            self.symbol_table,
            [self.symbols.ids(unit.split(" ")) for unit in units],
            list(spans),
            [numbers[n, c.left] for n, c in rows],
            [numbers[n, c.right] for n, c in rows],
        )

    def loss(self, batch: Sequence[Parsed], gold: Sequence[dict[int, int]]) -> Expression | None:
        """max(0, 1 - (gold - best wrong)), summed. `gold` gives each coordinator's right rank."""
        scores = self.score(batch)
        numbers = values(scores).ravel()
        right, wrong = [], []
        for n, position, place in _sites(batch):
            if position in gold[n]:
                others = numbers[place].copy()
                margin = others[gold[n][position]] - 1
                others[gold[n][position]] = -np.inf
                if not others.max() <= margin:
                    right.append(place.start + gold[n][position])
                    wrong.append(place.start + others.argmax())
        return dy.sum_batches(gather(scores, wrong) - gather(scores, right) + 1) if right else None

    def rank(self, sentences: Sequence[Parsed]) -> list[dict[int, np.ndarray]]:
        """The scores of each coordinator's candidates."""

        def run(batch: list[Parsed]) -> list[dict[int, np.ndarray]]:
            results: list[dict[int, np.ndarray]] = [{} for _ in batch]
            if sites := _sites(batch):
                with graph():
                    numbers = values(self.score(batch)).ravel()
                for n, position, place in sites:
                    results[n][position] = numbers[place]
            return results

        return map_batches(run, sentences, lambda p: len(p.words) if p.candidates else 0, _WORDS)

    def state(self) -> State:
        weights = self.weights.arrays()
        return {"words": self.words.items, "symbols": self.symbols.items, "weights": weights}

    @classmethod
    def restore(cls, settings: RankerSettings, state: State) -> "Ranker":
        ranker = cls(settings, Vocabulary(state["words"]), Vocabulary(state["symbols"]))
        ranker.weights.restore(state["weights"])
        return ranker
