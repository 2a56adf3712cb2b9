import json

import numpy as np
import pytest
from conftest import QUICK_SPANS, python, refusal

import coord_rank
from coord_rank.data import Split
from coord_rank.spans.encoder import Lexicon
from coord_rank.spans.examples import tree_examples
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.losses import Losses
from coord_rank.spans.settings import SpanSettings
from coord_rank.spans.sites import Example
from coord_rank.spans.teacher import Teacher
from repro.neural.runtime import graph

OFFLINE = {"HF_HUB_OFFLINE": "1"}
LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Speller(Teacher):
    """Reads a word as its length, twice over, and its first letter."""

    def __init__(self, stages):
        self.name, self.stages, self.read = "speller", stages, 0

    def states(self, sentences):
        self.read += len(sentences)
        return np.array([(len(w), 2 * len(w), ord(w[0])) for s in sentences for w in s], np.float16)


@pytest.fixture(scope="module")
def encoder_folder(tmp_path_factory):
    """A small BERT with random weights, whose pieces are letters."""
    reason = "needs the teacher extra"
    torch, transformers = (pytest.importorskip(n, reason=reason) for n in ("torch", "transformers"))
    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS, *(f"##{c}" for c in LETTERS)]
    (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=16, num_hidden_layers=3, num_attention_heads=2,
        intermediate_size=16, max_position_embeddings=40,
    )  # fmt: skip
    transformers.BertModel(config).save_pretrained(folder)
    return folder


def test_lessons_line_up_with_words_and_each_corpus_is_read_once(tmp_path):
    sentences = [e.words for e in tree_examples(Split.of_corpus("sample", "train").trees)]
    teacher = Speller(tmp_path)
    lessons = teacher.lessons([sentences[:50], sentences[50:]])
    assert list(map(len, lessons)) == list(map(len, sentences))
    words, rows = [w for s in sentences for w in s], np.vstack(lessons).astype(float)
    assert len({(len(w), w[0], *row) for w, row in zip(words, rows)}) == len(
        {(len(w), w[0]) for w in words}
    )
    assert rows[:, 0].std() < 0.01 < rows[:, 1].std()  # two of the three features are one
    assert (rows**2).mean() == pytest.approx(1, abs=0.25)
    teacher.lessons([sentences[50:]])
    assert teacher.read == len(sentences)


def test_imitation_costs_each_word_its_distance_from_its_lesson():
    words = [["Tea", "or", "milk", "."], ["No"]]
    lessons = [np.array([[1, 1], [2, 0], [0, 0], [3, 1]], np.float16), np.ones((1, 2), np.float16)]
    examples = [Example(w, w, [], {}, lesson) for w, lesson in zip(words, lessons)]

    def loss(recasing, scale):
        settings = SpanSettings(lstm_dim=4, recasing=recasing)
        losses = Losses(SpanFinder(settings, Lexicon.count(words, None)), examples)
        losses.imitator = lambda states: states[:2] * 0
        batch = [Example(e.words, e.tags, [], {}, e.lesson * scale) for e in examples]
        with graph():
            return losses(batch, np.random.default_rng(0)).scalar_value()

    assert loss(0, 1) - loss(0, 0) == pytest.approx(8 * (1 + 2 + 0 + 5 + 1), abs=0.01)
    assert loss(1, 1) - loss(1, 0) == pytest.approx(8 * (1 + 2 + 0 + 1), abs=0.01)  # no full stop


def test_a_word_is_the_mean_of_its_pieces_in_the_middle_layer(encoder_folder, tmp_path):
    import transformers

    whole = transformers.BertModel.from_pretrained(encoder_folder).requires_grad_(False)
    pieces = transformers.BertTokenizer.from_pretrained(encoder_folder)("ab c", return_tensors="pt")
    layer = whole(**pieces, output_hidden_states=True).hidden_states[2][0].numpy()
    states = Teacher(str(encoder_folder), tmp_path).states([["abc"] * 20, ["ab", "c"]])
    assert states[20:] == pytest.approx(np.array([layer[1:3].mean(axis=0), layer[3]]), abs=0.05)
    assert states[12].any() and not states[13:20].any()


def test_a_taught_model_predicts_without_its_teacher(encoder_folder, tmp_path):
    arguments = ["coord_rank.train", "--outdir", tmp_path, *QUICK_SPANS]
    missing = refusal(*arguments, "--teacher", tmp_path / "none", env=OFFLINE)
    assert "cannot be loaded as a text encoder" in missing
    python(*arguments, "--teacher", encoder_folder, env=OFFLINE)
    assert "taught by" in json.loads((tmp_path / "run.json").read_bytes())["trained_on"]
    assert "holds another run" in refusal(*arguments)
    (analysis,) = coord_rank.load(tmp_path).predict("They sell bread and cheese.")
    assert analysis.coordinations


def test_a_missing_extra_is_named(tmp_path):
    (tmp_path / "torch.py").write_text("raise ImportError", encoding="utf-8")
    line = refusal("coord_rank.train", "--spans", "--teacher", "any", cwd=tmp_path, env=OFFLINE)
    assert "conjuncts[teacher]" in line and not (tmp_path / "runs").exists()
