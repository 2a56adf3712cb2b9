"""The BiLSTM scorer, against a slow one that scores a pair at a time in NumPy."""

import json

import numpy as np
import pytest
from conftest import QUICK_SPANS, python, refusal

from coord_rank.gold.metrics import corpus_counts
from coord_rank.lists.joiners import PAPER_JOINERS
from coord_rank.models.loading import load_model
from coord_rank.spans.bilstm import features
from coord_rank.spans.bilstm.scorer import BiLSTMScorer
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.spans.scores import Query
from coord_rank.spans.sites import sites
from coord_rank.training.corpora import corpus_parts
from repro.neural.runtime import graph, values
from repro.scores import Counts

SENTENCES = [
    "We sell tea , ( green ) rice , and Salt or pepper".split(),
    "Cats and dogs".split(),
    "It ran but , sadly , fell".split(),
]


class SlowScorer:
    """One sentence. Row w + 1 of the encoder's output is word w."""

    def __init__(self, scorer, words):
        self.weights, self.words = scorer.state()["weights"], words
        with graph():
            encoded = scorer.network.encoder([words])
            self.states, self.inputs = values(encoded.states), values(encoded.inputs)

    def linear(self, name, *parts):
        return self.weights[f"{name}.weight"] @ np.hstack(parts) + self.weights[f"{name}.bias"]

    def mlp(self, name, *parts):
        return self.linear(f"{name}.output", np.maximum(self.linear(f"{name}.hidden", *parts), 0))

    def boundary(self, at):
        return np.hstack([self.states[at], self.states[at + 1]])

    def phrase(self, start, end):
        odds = self.mlp("opening", self.states[start + 1]) @ self.mlp("closing", self.states[end])
        return 2 * np.tanh(odds / 8)

    def side(self, name, site, span, outer, replaced, edge_words):
        own, other = (
            np.hstack(
                [
                    self.linear(f"{name}.context", self.boundary(at)),
                    self.linear(f"{name}.word", self.inputs[word + 1]),
                ]
            )
            for at, word in zip((outer, replaced), edge_words)
        )
        alike = np.equal(*(np.array(features.likenesses(self.words[w])) for w in edge_words))
        holds = np.sum([features.tally(word) for word in self.words[slice(*span)]], axis=0) != 0
        surface = [*alike, *holds, np.log(span[1] - span[0]) / 2, self.phrase(*span)]
        hidden = self.linear(f"{name}.hidden", own, own * other, abs(own - other), surface)
        hidden = np.maximum(hidden + self.linear(f"{name}.site", self.states[site.start + 1]), 0)
        start, end = (self.linear("content", self.boundary(at)) for at in span)
        return (
            end - start,
            self.linear(f"{name}.to_pair", hidden),
            self.linear(f"{name}.score", hidden),
        )

    def odds(self, site, start, end):
        j, k = site.left_end, site.right_start
        u, left, left_score = self.side("left", site, (start, j), start, k, (start, k))
        v, right, right_score = self.side("right", site, (k, end), end, j, (end - 1, j - 1))
        imbalance = abs(np.log((j - start) / (end - k)))
        hidden = self.linear("pair", u * v, abs(u - v), imbalance, self.phrase(start, end))
        pair = self.linear("score", np.maximum(hidden + left + right, 0)) + left_score + right_score
        return pair[0] - self.mlp("site", *self.states[[j, site.start + 1, k + 1]])[0]


def test_the_batched_scorer_equals_the_slow_one_on_every_pair():
    settings = SpanSettings(
        word_dim=6, affix_dim=4, lstm_dim=5, boundary_dim=4, hidden_dim=8, beam=11
    )
    scorer = BiLSTMScorer(settings, features.WordLists.count(SENTENCES * 4, None))
    random = np.random.default_rng(0)
    arrays = scorer.weights.arrays()
    scorer.weights.restore({name: random.normal(0, 0.6, a.shape) for name, a in arrays.items()})
    queries = [Query(words, sites(words, PAPER_JOINERS)) for words in SENTENCES]
    for (words, found), scores in zip(queries, scorer.score(queries), strict=True):
        slow = SlowScorer(scorer, words)
        for site, boundaries, odds in zip(found, scores.boundaries, scores.odds, strict=True):
            fast = {(i, m): x for (i, _, _, m), x in zip(boundaries.tolist(), odds) if x > -1000}
            expected = {
                (i, m): slow.odds(site, i, m)
                for i in range(site.left_end)
                for m in range(site.right_start + 1, len(words) + 1)
            }
            assert fast == pytest.approx(expected, abs=1e-3)


def test_the_saved_model_predicts_as_training_scored_it(span_run):
    gold = corpus_parts("sample", False)["dev"].gold(PAPER_JOINERS)
    found = load_model(span_run[0]).finder.find([s.words for s in gold])
    counts = corpus_counts([f.coordinations for f in found], gold)
    stored = json.loads((span_run[0] / "results.json").read_bytes())
    assert json.loads(json.dumps(counts)) == stored["splits"]["dev"]["systems"]["spans"]
    inner = Counts.total(counts["inner"])
    assert inner.f1 > 50 and sum(size for size, *_ in stored["calibration"]) == inner.predicted


def test_the_same_seed_gives_the_same_model_and_another_needs_leave(span_run, tmp_path):
    arguments = ["coord_rank.train", "--outdir", tmp_path, *QUICK_SPANS]
    python(*arguments, env={"PYTHONHASHSEED": "5"})
    name = "coord_rank.model"
    assert (tmp_path / name).read_bytes() == (span_run[0] / name).read_bytes()
    assert "settings.seed is 1, not 2" in refusal(*arguments, "--seed", 2)
