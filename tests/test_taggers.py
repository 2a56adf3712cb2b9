import numpy as np
import pytest
from conftest import SAMPLE

import bist_conj
from bist_conj import training
from bist_conj.architecture import Tagged
from bist_conj.data import Treebank
from bist_conj.lstm_tagger import LSTMTagger, features
from bist_conj.settings import Settings
from bist_conj.tagger_training import TaggerNetwork, jackknifed
from repro.corpora.conll import read_treebank
from repro.neural.runtime import graph, values
from repro.neural.vectors import Vectors
from repro.text.tagger import Tagger

TREES = read_treebank(SAMPLE / "train.conllu")[:24]


def test_a_words_features():
    assert features("McCoy-2000")[:3] == ("word mccoy-2000", "shape XxXxx-dd", "suffix1 0")


def test_the_bilstm_tagger_scores_the_same_on_numpy_as_on_dynet():
    vectors = Vectors(["the", "zorb"], np.array([[1.0, 2, 3], [4, -5, 6]]))
    network = TaggerNetwork([Tagged(s.words, s.tags) for s in TREES], vectors)
    batch = [TREES[0].words, ["Zorb"], TREES[1].words]
    with graph():
        expected = values(network.scores(batch))
    assert LSTMTagger(network.state()).scores(batch) == pytest.approx(expected, abs=1e-5)


def test_no_sentence_is_tagged_by_a_tagger_that_learned_from_it():
    """Each word has a tag of its own, which only a tagger that has met it can give."""
    sentences, left_out = [Tagged([f"w{c}"] * 2, [c] * 2) for c in "abcdefg"], []

    def train(given):
        left_out.append("".join(s.tags[0] for s in sentences if s not in given))
        return Tagger.train([list(zip(*s)) for s in given], 1).state

    tags = jackknifed(sentences, 3, train)
    assert left_out == ["ab", "cd", "efg"]
    assert [len(found) == 2 and s.tags[0] not in found for s, found in zip(sentences, tags)] == [
        True
    ] * 7


def test_a_parser_is_trained_on_jackknifed_tags(tmp_path, monkeypatch):
    shown, loss = set(), training.hinge_loss

    def watched(network, batch, random):
        shown.update((*example.sentence.words, *example.sentence.tags) for example in batch)
        return loss(network, batch, random)

    monkeypatch.setattr(training, "hinge_loss", watched)
    treebank = Treebank("few", TREES, ".conllu")
    small = {"epochs": 1, "lstm_dim": 4, "hidden_dim": 4, "word_dim": 4, "tagger": "bilstm"}
    with pytest.raises(bist_conj.InputError, match="--jackknife must be from 2 to the 24 trees"):
        training.train(training.Run(tmp_path, Settings(jackknife=1, **small), treebank))
    settings = Settings(jackknife=2, **small)
    training.train(training.Run(tmp_path, settings, treebank, treebank, epoch_prefix=None))
    assert shown - {(*s.words, *s.tags) for s in TREES}
    text = "\n".join(" ".join(s.words) for s in TREES)
    parses = bist_conj.load(tmp_path).predict(text, input="tokens")
    right = [ours == gold for p, s in zip(parses, TREES) for ours, gold in zip(p.tags, s.tags)]
    assert np.mean(right) > 0.7
