"""The BiLSTM's imitation of a frozen encoder's states."""

import json
import shutil

import numpy as np
import pytest
from conftest import QUICK_SPANS, python, refusal

import coord_rank
from coord_rank.gold.splits import Split
from coord_rank.spans.bilstm.settings import SpanSettings
from coord_rank.training.augmentation import typed_in_haste
from coord_rank.training.bilstm import training
from coord_rank.training.bilstm.losses import imitation_loss
from coord_rank.training.corpora import corpus_parts
from coord_rank.training.examples import Example
from repro.errors import InputError
from repro.neural.runtime import constant, graph

pytest.importorskip("transformers", reason="needs the transformer extra")

from coord_rank.training.bilstm.imitation import ImitatedEncoder

OFFLINE = {"HF_HUB_OFFLINE": "1"}


class Speller(ImitatedEncoder):
    """Reads a word as its length, twice over, and its first letter."""

    def __init__(self, stages):
        self.name = self.signature = "speller"
        self.stages, self.read = stages, 0

    def states(self, sentences):
        self.read += len(sentences)
        return np.array([(len(w), 2 * len(w), ord(w[0])) for s in sentences for w in s], np.float16)


def test_reduced_states_line_up_with_words_and_each_corpus_is_read_once(tmp_path):
    sentences = [s.words for s in Split.of_corpus("sample", "train").sentences]
    teacher = Speller(tmp_path)
    reduced = teacher.reduced_states([sentences[:50], sentences[50:]])
    assert list(map(len, reduced)) == list(map(len, sentences))
    words, rows = [w for s in sentences for w in s], np.vstack(reduced).astype(float)
    assert len({(len(w), w[0], *row) for w, row in zip(words, rows)}) == len(
        {(len(w), w[0]) for w in words}
    )
    assert rows[:, 0].std() < 0.01 < rows[:, 1].std()  # two of the three features are one
    assert (rows**2).mean() == pytest.approx(1, abs=0.25)
    teacher.reduced_states([sentences[50:]])
    assert teacher.read == len(sentences)


def test_imitation_costs_each_word_its_distance_from_its_teacher_state():
    words = [["Tea", "or", "milk", "."], ["No"]]
    states = [np.array([[1, 1], [2, 0], [0, 0], [3, 1]], np.float16), np.ones((1, 2), np.float16)]
    examples = [Example(w, w, {}, [], own) for w, own in zip(words, states)]

    def loss(guesses, batch, firsts):
        with graph():
            return imitation_loss(constant(np.array(guesses, float)), batch, firsts).scalar_value()

    mark, zeros = [9, 9], np.zeros((9, 2))
    assert loss([mark, *states[0], mark, mark, *states[1], mark], examples, [1, 7]) == 0
    assert loss(zeros, examples, [1, 7]) == pytest.approx(1 + 2 + 5 + 1)
    without_full_stop = list(map(typed_in_haste, examples))
    assert loss(zeros, without_full_stop, [1, 6]) == pytest.approx(1 + 2 + 1)


def test_training_comes_nearer_its_teacher_and_shows_it_the_training_text_alone(
    tmp_path, monkeypatch
):
    distances = []

    def spied(guesses, batch, firsts):
        loss = imitation_loss(guesses, batch, firsts)
        distances.append(loss.scalar_value() / sum(len(example.words) for example in batch))
        return loss

    monkeypatch.setattr("coord_rank.training.bilstm.losses.imitation_loss", spied)
    corpora, teacher = {"sample": corpus_parts("sample", False)}, Speller(tmp_path)
    settings = SpanSettings(lstm_dim=8, epochs=4, batch_size=8, plain_share=1, learning_rate=0.01)
    training.train(corpora, settings, tmp_path / "run", teacher=teacher)
    assert np.mean(distances[-5:]) < 0.6 * np.mean(distances[:5])
    assert teacher.read == len(corpora["sample"]["train"].source.trees)


def test_a_broken_teacher_is_refused(encoder_folder, tmp_path):
    folder = shutil.copytree(encoder_folder, tmp_path / "copy")
    config = json.loads((folder / "config.json").read_bytes())
    for name, content, cause in [
        ("vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]", "reads all words alike"),
        ("config.json", json.dumps(config | {"num_hidden_layers": 9}), "lacks weights"),
        ("model.safetensors", "cut short", "cannot be loaded"),
    ]:
        (folder / name).write_text(content, encoding="utf-8")
        with pytest.raises(InputError, match=cause):
            ImitatedEncoder(str(folder), tmp_path)


def test_stages_follow_what_a_teacher_does_and_not_its_name(encoder_folder, tmp_path):
    folder = shutil.copytree(encoder_folder, tmp_path / "copy")

    def stages_after(teacher):
        ImitatedEncoder(str(teacher), tmp_path).reduced_states([[["tea", "or", "milk"]]])
        return len(list(tmp_path.glob("*.stage")))

    assert (stages_after(encoder_folder), stages_after(folder)) == (1, 1)
    pieces = (folder / "vocab.txt").read_text(encoding="utf-8").split()
    (folder / "vocab.txt").write_text("\n".join(pieces[:5] + pieces[:4:-1]), encoding="utf-8")
    assert stages_after(folder) == 2


def test_a_word_is_the_mean_of_its_pieces_in_the_middle_layer(encoder_folder, tmp_path):
    import transformers

    whole = transformers.BertModel.from_pretrained(encoder_folder).requires_grad_(False)
    pieces = transformers.BertTokenizer.from_pretrained(encoder_folder)("zq c", return_tensors="pt")
    layer = whole(**pieces, output_hidden_states=True).hidden_states[2][0].numpy()
    states = ImitatedEncoder(str(encoder_folder), tmp_path).states([["zzz"] * 30, ["zq", "c"]])
    assert states[30:] == pytest.approx(np.array([layer[1:3].mean(axis=0), layer[3]]), abs=0.05)
    assert states[19].any() and not states[20:30].any()


def test_a_taught_model_predicts_without_its_teacher(encoder_folder, tmp_path):
    arguments = ["coord_rank.train", "--outdir", tmp_path, *QUICK_SPANS]
    missing = refusal(*arguments, "--teacher", tmp_path / "none", env=OFFLINE)
    assert "cannot be loaded as a text encoder" in missing
    python(*arguments, "--teacher", encoder_folder, env=OFFLINE)
    assert "taught by" in json.loads((tmp_path / "run.json").read_bytes())["trained_on"]
    assert "holds another run" in refusal(*arguments)
    (analysis,) = coord_rank.load(tmp_path).predict("They sell bread and cheese.")
    assert analysis.coordinations
