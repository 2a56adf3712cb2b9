"""Fine-tuning, storing and distilling, on a tiny encoder with random weights."""

import itertools
import json
import os
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from conftest import SAMPLE, python, refusal

import coord_rank
from coord_rank import train as command
from coord_rank.gold.marked import marked_sentence, record_of
from coord_rank.gold.metrics import corpus_counts
from coord_rank.lists.joiners import JOINERS, PAPER_JOINERS
from coord_rank.models.loading import load_model
from coord_rank.models.names import KIND, MODEL_FILE
from coord_rank.readings.head import Frame, ReadingHead
from coord_rank.spans.finder import SpanFinder
from coord_rank.spans.scores import Query
from coord_rank.spans.sites import sites
from coord_rank.spans.transformer.settings import EncoderSettings
from coord_rank.training import distillation
from coord_rank.training.corpora import LabelledPart, corpus_parts, mixture
from eval.measure import span_training
from repro.errors import InputError
from repro.runtime.files import checksum
from repro.scores import Counts
from repro.storage import model_file

for library in ("torch", "peft", "onnxscript"):
    pytest.importorskip(library, reason="needs the transformer extra")

import torch  # noqa: E402

from coord_rank.readings.network import ReadingNetwork  # noqa: E402
from coord_rank.spans.transformer import torch_scorer, windows  # noqa: E402
from coord_rank.spans.transformer.onnx_scorer import OnnxScorer  # noqa: E402
from coord_rank.spans.transformer.torch_scorer import TorchScorer  # noqa: E402
from coord_rank.training.encoder import averaging, export, trainer, training  # noqa: E402
from coord_rank.training.encoder.objective import Objective  # noqa: E402

OFFLINE = {"HF_HUB_OFFLINE": "1"}
SMALL = EncoderSettings(
    frozen_layers=0,
    rank=4,
    boundary_dim=24,
    hidden_dim=32,
    retyping=0,
    plain_share=1,
    epochs=5,
    batch_pieces=128,
    learning_rate=0.005,
    scorer_learning_rate=0.005,
)
WHOLE = replace(SMALL, rank=0)


@pytest.fixture(scope="module", autouse=True)
def in_float32():
    """The same arithmetic on every processor."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "coord_rank.spans.transformer.torch_scorer.has_fast_bfloat16", lambda _: False
        )
        yield


@pytest.fixture(scope="module")
def corpora():
    return {"sample": corpus_parts("sample", False)}


LISTS = [
    line.replace("X", first).replace("Y", second)
    for first, second in itertools.permutations(["tea", "rice", "bread", "cheese", "salt"], 2)
    for line in (
        "They sell no [E- {X} *or* {Y}].",
        "Mix [T {X} *and* {Y}].",
        "Take [A {X} *or* {Y}].",
    )
]


@pytest.fixture(scope="module")
def dev(corpora):
    return corpora["sample"]["dev"].gold(PAPER_JOINERS)


@pytest.fixture(scope="module")
def runs(corpora, encoder_folder, tmp_path_factory):
    """A folder for each way of storing a model."""
    folders = {name: tmp_path_factory.mktemp(name) for name in ("adapters", "onnx")}
    for folder, settings in zip(folders.values(), (SMALL, WHOLE)):
        own = {"own": {"train": LabelledPart(list(map(marked_sentence, LISTS)))}}
        training.train(corpora | own, settings, folder, training.FromEncoder(str(encoder_folder)))
    return folders


def results(folder):
    return json.loads((folder / "results.json").read_bytes())


def finder_in(folder):
    return load_model(folder).finder


def answers(finder, sentences):
    return [[(c.coordinator, c.conjuncts) for c in f.coordinations] for f in finder.find(sentences)]


@pytest.mark.parametrize("kind", ["adapters", "onnx"])
def test_training_lowers_the_loss_and_the_saved_model_predicts_as_it_was_scored(kind, runs, dev):
    stored = results(runs[kind])
    first, *_, last = stored["history"]["spans"]
    assert last["loss"] < first["loss"] / 2
    found = finder_in(runs[kind]).find([s.words for s in dev])
    counts = corpus_counts([f.coordinations for f in found], dev)
    assert json.loads(json.dumps(counts)) == stored["splits"]["sample dev"]["systems"]["spans"]
    assert Counts.total(counts["inner"]).f1 == pytest.approx(last["dev"], abs=8)


def toy_trainer(corpora, encoder_folder, checkpoint, **changes):
    settings = replace(WHOLE, **changes)
    toy = [e for e in mixture(corpora, JOINERS, settings, True).examples if e.certain_answers()][
        :12
    ]
    learner = trainer.Trainer(
        Objective(TorchScorer.of_encoder(str(encoder_folder), settings)), checkpoint
    )

    def fit():
        learner.resumed_to_the_end()
        lengths = np.array([len(example.words) for example in toy])
        return learner.fit(toy.__getitem__, lengths, np.ones(len(toy)), lambda: 0.0)

    return toy, learner, fit


def test_it_fits_a_toy_set_with_its_tags_and_phrases(corpora, encoder_folder, tmp_path):
    toy, learner, fit = toy_trainer(corpora, encoder_folder, tmp_path / "c", epochs=60)
    learner.save = lambda: None
    fit()
    found = SpanFinder(learner.scorer, JOINERS, JOINERS).find([example.words for example in toy])
    for example, (coordinations, *_) in zip(toy, found):
        closing = {k: t.answers[0][:2] for k, t in example.targets.items() if t.closing}
        assert {c.coordinator: c.inner for c in coordinations} == closing
    tags = [a == b for e, f in zip(toy, found) for a, b in zip(e.tags, f.syntax.tags, strict=True)]
    assert np.mean(tags) > 0.9
    brackets = [(n, b[:2]) for n, example in enumerate(toy) for b in example.brackets]
    assert np.mean([span in found[n].syntax.phrases for n, span in brackets]) > 0.9


def test_a_run_cut_off_within_an_epoch_ends_as_a_whole_one_does(
    corpora, encoder_folder, tmp_path, monkeypatch
):
    options = {"epochs": 2, "batch_pieces": 48, "retyping": 0.5, "dropout": True}
    _, whole, fit = toy_trainer(corpora, encoder_folder, tmp_path / "whole", **options)
    fit()
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", -1)
    _, cut, fit = toy_trainer(corpora, encoder_folder, tmp_path / "cut", **options)
    update = cut.update
    cut.update = lambda batch, progress: update(batch, progress) if progress < 0.7 else sys.exit()
    with pytest.raises(SystemExit):
        fit()
    assert 0 < cut.history[1]["sentences"] < 12
    _, resumed, fit = toy_trainer(corpora, encoder_folder, tmp_path / "cut", **options)
    fit()
    for name, weight in whole.scorer.weights().items():
        assert resumed.scorer.weights()[name] == pytest.approx(weight, abs=1e-5)


@pytest.mark.parametrize("kind", ["adapters", "onnx"])
def test_an_answer_does_not_depend_on_its_batch(kind, runs, dev):
    finder, sentences = finder_in(runs[kind]), [s.words for s in dev]
    for words, together in zip(sentences, finder.find(sentences)):
        (alone,) = finder.find([words])
        for a, b in zip(alone.coordinations, together.coordinations, strict=True):
            assert replace(a, score=0) == replace(b, score=0)
            assert a.score == pytest.approx(b.score, abs=1e-3)
        assert not alone.syntax or alone.syntax.tags == together.syntax.tags


def mean_distance(one, other):
    """Between the probabilities that two scorers give, at the worst site of each sentence."""
    return np.mean(
        [
            np.abs(np.sort(a.probabilities(1)) - np.sort(b.probabilities(1))).max()
            for a, b in zip(one, other, strict=True)
        ]
    )


def test_the_int8_graph_scores_as_pytorch_does_with_the_weights_read_back_from_it(runs, dev):
    state = model_file.read(runs["onnx"] / MODEL_FILE, KIND, dict)
    in_torch = TorchScorer.with_weights(state, WHOLE, export.weights_of(state))
    queries = [Query(s.words, found) for s in dev if (found := sites(s.words, JOINERS))]
    assert mean_distance(OnnxScorer(state).score(queries), in_torch.score(queries)) < 0.03
    assert not any(sys.prefix.encode() in graph.tobytes() for graph in state["graphs"].values())


@pytest.mark.parametrize("kind", ["adapters", "onnx"])
def test_a_sentence_with_no_site_or_one_word_is_parsed_on_request(kind, runs):
    sentences = [["Rain"], [], ["It", "rained", "."]]
    finder = finder_in(runs[kind])
    assert [f.syntax for f in finder.find(sentences)] == [None] * 3
    parsed = finder.find(sentences, parse_all=True)
    assert [f.syntax and len(f.syntax.tags) for f in parsed] == [1, None, 3]


def test_every_word_has_its_own_pieces_whatever_its_characters(runs):
    chance = random.Random(5)
    letters = "aZ9-'.ñİß中😀\u0301\u200d\ufffd\x00\ud800\u0627"
    for pieces in (finder_in(runs["onnx"]).scorer.pieces, load_model().finder.scorer.pieces):
        for _ in range(100):
            sizes = [chance.choice([1, 2, 5, 300]) for _ in range(chance.randint(1, 30))]
            words = ["".join(chance.choices(letters, k=size)) for size in sizes]
            inputs = pieces.inputs([Query(words, [])])
            pooling = inputs.pooling[0, 1:-1]
            assert inputs.pieces.shape[1] <= pieces.positions
            assert pooling.sum(axis=1) == pytest.approx(np.ones(len(words)))
            owners, places = np.nonzero(pooling)
            assert places.tolist() == list(range(1, inputs.pieces.shape[1] - 1))
            assert sorted(owners) == owners.tolist()


@pytest.mark.parametrize("kind", ["adapters", "onnx"])
def test_more_pieces_than_the_encoder_takes(kind, runs):
    model = coord_rank.load(runs[kind])
    crowded = "They sell bread and cheese " + "zyxwvutsrqpon " * 30
    (fits,), (too_long,) = model.pipe([crowded, crowded + "a " * 2000], input="lines")
    assert len(fits.tokens) == 35 and not fits.skipped
    assert "over the limit of 2000" in too_long.skipped


def test_the_base_encoder_is_checked_by_content_and_may_be_elsewhere(
    runs, encoder_folder, tmp_path, monkeypatch
):
    import transformers

    state = model_file.read(runs["adapters"] / MODEL_FILE, KIND, dict)
    state["encoder"]["name"] = str(tmp_path / "gone")
    with pytest.raises(InputError, match="a folder with its files named in COORD_ENCODER"):
        TorchScorer.restore(state)
    folders = shutil.copytree(encoder_folder, tmp_path / "copy"), encoder_folder
    monkeypatch.setenv("COORD_ENCODER", str(folders[0]))
    verbosity = transformers.logging.get_verbosity()
    TorchScorer.restore(state)
    assert transformers.logging.get_verbosity() == verbosity
    other = transformers.BertModel(transformers.BertConfig.from_pretrained(encoder_folder))
    other.save_pretrained(tmp_path / "copy")
    with pytest.raises(InputError, match="is not the .* that this model was trained on"):
        TorchScorer.restore(state)
    monkeypatch.setenv("COORD_ENCODER", os.pathsep.join(map(str, folders)))
    TorchScorer.restore(state)


def test_bfloat16_gives_nearly_the_scores_of_float32(runs, dev, monkeypatch):
    state = model_file.read(runs["adapters"] / MODEL_FILE, KIND, dict)
    queries = [Query(s.words, found) for s in dev if (found := sites(s.words, JOINERS))]
    exact = TorchScorer.restore(state).score(queries)
    monkeypatch.setattr(torch_scorer, "has_fast_bfloat16", lambda _: True)
    assert 0 < mean_distance(exact, TorchScorer.restore(state).score(queries)) < 0.02


@pytest.mark.parametrize("kind", ["adapters", "onnx"])
def test_very_many_sites_are_scored_as_each_is_alone(kind, runs):
    scorer, words = finder_in(runs[kind]).scorer, ["tea", "and"] * 27 + ["rice"]
    found = sites(words, JOINERS)
    (together,), alone = scorer.score([Query(words, found)]), [Query(words, [s]) for s in found]
    best = [scores.odds.max() for scores in scorer.score(alone)]
    assert together.odds.max(axis=1) == pytest.approx(best, abs=0.3) and np.ptp(best) > 1


_FORKING = """
import os, signal, sys, torch, coord_rank
torch.set_num_threads(2)
model, text = coord_rank.load(sys.argv[1]), "We sell tea and rice. " * 50
def answers():
    return [[c.text for c in p.conjuncts] for s in model.predict(text) for p in s.coordinations]
expected = answers()
if not os.fork():
    signal.alarm(60)
    os._exit(answers() != expected)
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_child_forked_after_pytorch_has_started_its_threads_can_predict(runs):
    no_gpu = {"CUDA_VISIBLE_DEVICES": "-1"}
    script = [sys.executable, "-c", _FORKING, str(runs["adapters"])]
    assert subprocess.run(script, env=os.environ | OFFLINE | no_gpu).returncode == 0


def share_read_rightly(folder, lines=LISTS):
    records = list(map(record_of, lines))
    analyses = coord_rank.load(folder).pipe(record["text"] for record in records)
    return np.mean(
        [
            [(c.reading, c.denied) for c in analysis.coordinations]
            == [(c["reading"], c["denied"]) for c in record["coordinations"]]
            for record, (analysis,) in zip(records, analyses)
        ]
    )


@pytest.mark.parametrize("kind", ["adapters", "onnx"])
def test_a_model_reads_lists_as_it_was_taught(kind, runs):
    assert share_read_rightly(runs[kind]) > 0.9


def test_corrected_output_teaches_a_model_another_reading(runs, tmp_path, monkeypatch):
    lines = [line for line in LISTS if line.startswith("Take")]
    analyses = coord_rank.load(runs["adapters"]).pipe(record_of(line)["text"] for line in lines)
    output = "".join(json.dumps(analysis.to_dict()) + "\n" for (analysis,) in analyses)
    (tmp_path / "mine.jsonl").write_text(output.replace("alternatives", "each") * 5, "utf-8")
    flags = ["--spans", "--start-from", runs["adapters"], "--labelled", tmp_path / "mine.jsonl"]
    flags += ["--encoder-weights", "sample=0.1", "--encoder-scorer-learning-rate", "0.005"]
    monkeypatch.setattr(sys, "argv", ["train", *map(str, flags), "--outdir", str(tmp_path / "run")])
    command.main()
    assert share_read_rightly(tmp_path / "run", [x.replace("[A", "[E") for x in lines]) > 0.9


def test_the_reading_head_predicts_as_it_was_trained_whatever_the_padding():
    torch.manual_seed(0)
    network, states = ReadingNetwork(8).eval(), torch.randn(1, 45, 8)
    frames = [Frame(1, (0, 1), (2, 4), (0, 4)), Frame(33, (30, 32), (34, 38), (27, 38))]
    with torch.no_grad():
        logits = network(states, torch.tensor([38]), torch.tensor([0, 0]), frames)
    head = ReadingHead({name: weight.numpy() for name, weight in network.state_dict().items()})
    chances = head.chances(states[0, :40].numpy(), frames)
    assert chances.readings == pytest.approx(logits[:, :-1].softmax(dim=1).numpy(), abs=1e-5)
    assert chances.denied == pytest.approx(logits[:, -1].sigmoid().numpy(), abs=1e-5)


@pytest.mark.parametrize("width", [5, 60, 200])
def test_windows_give_each_word_to_one_and_keep_their_margins(width):
    for size in range(1, 3 * width + 9):
        found = list(windows.windows(size, width))
        assert [at for w in found for at in range(w.first, w.last)] == list(range(size))
        for start, first, last, end in found:
            assert end - start <= width
            assert start == 0 or first - start >= width // 5
            assert end == size or end - last >= width // 5


@pytest.mark.parametrize("kind", ["adapters", "onnx"])
def test_a_sentence_that_fits_one_window_scores_the_same_in_windows(kind, runs, dev):
    scorer = finder_in(runs[kind]).scorer
    queries = [Query(s.words, found) for s in dev if (found := sites(s.words, JOINERS))]
    with torch.no_grad():
        in_windows = [windows.score_in_windows(scorer, query) for query in queries]
    assert mean_distance(in_windows, scorer.score(queries)) < 0.01


def test_the_default_finds_the_lists_of_a_sentence_of_a_thousand_tokens():
    clause = "the supplier shall keep at its main office for six years both books and records"
    (analysis,) = coord_rank.load().predict("; ".join([clause] * 65) + ".", input="lines")
    found = [[c.text for c in phrase.conjuncts] for phrase in analysis.coordinations]
    assert len(analysis.tokens) > 1000 and found.count(["books", "records"]) == 65


def test_an_encoder_with_one_shared_layer_is_trained_too(encoder_folder, tmp_path):
    import transformers

    sizes = dict.fromkeys(("embedding_size", "hidden_size", "intermediate_size"), 16)
    config = transformers.AlbertConfig(num_attention_heads=2, num_hidden_layers=4, **sizes)
    transformers.AlbertModel(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(encoder_folder).save_pretrained(tmp_path)
    scorer = TorchScorer.of_encoder(str(tmp_path), replace(SMALL, frozen_layers=2))
    assert any("lora" in name for name in scorer.trained)


def test_a_refused_distillation_leaves_its_folder_as_it_was(runs, tmp_path, monkeypatch):
    folder = shutil.copytree(runs["onnx"], tmp_path / "run")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    (tmp_path / "good.txt").write_text("Tea and rice.", encoding="utf-8")
    (tmp_path / "bad.txt").write_text("Café and tea.", encoding="cp1252")
    for teacher, text, cause in [
        (folder, "good.txt", "would replace it"),
        ("genia", "good.txt", "is not a span model"),
        (runs["onnx"], "bad.txt", "bad.txt:1"),
    ]:
        flags = ["--spans", "--start-from", runs["onnx"], "--outdir", folder, "--overwrite"]
        flags += ["--teacher", teacher, "--unlabelled", tmp_path / text]
        monkeypatch.setattr(sys, "argv", ["train", *map(str, flags)])
        with pytest.raises(InputError, match=cause):
            command.main()
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


def test_labels_keep_the_teachers_distributions(runs, dev, tmp_path):
    teacher, sentences = finder_in(runs["onnx"]), [s.words for s in dev]
    whole = distillation.Teacher(teacher, load_model(runs["onnx"]).reader, "name")
    parts = distillation.in_parts([sentences[:9], sentences[9:]], teacher)
    found = distillation.labelled(parts, whole, tmp_path)
    assert 15 < len(found.lengths) < len(sentences) and len(list(tmp_path.glob("*.stage"))) == 2
    for number in range(len(found.lengths)):
        example = found.example(number)
        query = Query(example.words, sites(example.words, JOINERS))
        (scores,) = teacher.scorer.score([query])
        assert example.words in sentences and len(example.tags) == len(example.words)
        chances = scores.probabilities(teacher.temperature)
        for site, row, boundaries in zip(query.sites, chances, scores.boundaries, strict=True):
            kept = example.targets[site.start].answers
            if row.max() > 0.5:
                assert [*kept[0].left, *kept[0].right] == boundaries[row.argmax()].tolist()
                assert sum(a.probability for a in kept) == pytest.approx(row.sum(), abs=0.02)
    again = distillation.labelled(parts[:1], whole._replace(finder=None), tmp_path)
    assert again.example(0) == found.example(0)


def test_a_student_learns_from_text_alone_what_its_teacher_says(
    runs, corpora, encoder_folder, tmp_path
):
    """Its gold is one sentence, so whatever else it knows came from the teacher."""
    sentences = [s.words for s in corpora["sample"]["train"].gold(JOINERS)]
    sentences += [marked_sentence(line).words for line in LISTS]
    text, gold = tmp_path / "text.txt", tmp_path / "gold.mrg"
    text.write_text("\n\n".join(map(" ".join, sentences)), encoding="utf-8")
    gold.write_text("(NP (NN tea) (CC and) (NN rice))", encoding="utf-8")
    flags = [f"--encoder-{name.replace('_', '-')}={value}" for name, value in vars(SMALL).items()]
    flags = [flag for flag in flags if "dropout" not in flag] + ["--encoder-imitation=0.3"]
    python(
        *("coord_rank.train", "--spans", "--train", gold, "--dev", SAMPLE / "dev.mrg", *flags),
        *("--encoder", encoder_folder, "--teacher", runs["onnx"], "--unlabelled", text),
        *("--outdir", tmp_path / "student"),
        env=OFFLINE,
    )
    taught, learned = (
        answers(finder_in(f), sentences) for f in (runs["onnx"], tmp_path / "student")
    )
    assert np.mean([a == b for a, b in zip(taught, learned) if a]) > 0.5
    assert share_read_rightly(tmp_path / "student") > 0.7


def test_each_round_of_distillation_records_the_scores_of_its_start(
    runs, corpora, tmp_path, monkeypatch
):
    sentences = [" ".join(s.words) for s in corpora["sample"]["train"].gold(JOINERS)]
    (tmp_path / "text").mkdir()
    (tmp_path / "text" / "a.txt").write_text("\n\n".join(sentences), encoding="utf-8")
    shutil.copytree(runs["onnx"], tmp_path / span_training.GOLD_ALONE)
    (tmp_path / "held.jsonl").write_text(json.dumps({"text": sentences[0]}), encoding="utf-8")
    monkeypatch.setattr(span_training, "pinned_file", lambda _: tmp_path / "held.jsonl")
    shutil.copy(runs["adapters"] / MODEL_FILE, tmp_path / "english-large.model")
    monkeypatch.setenv("COORD_DATA", str(tmp_path))
    monkeypatch.setattr(span_training, "BUILT_IN", tmp_path)
    monkeypatch.setattr(span_training, "_all_gold", lambda: dict.fromkeys("ab", corpora["sample"]))
    settings = replace(WHOLE, epochs=1, hard_share=0.5)
    once = tmp_path / span_training.DISTILLED
    record = span_training.distilled(once, settings, 200)
    assert 0 < record["labelled_words"] < 0.7 * record["text_words"]
    systems = json.loads(json.dumps(record["splits"]["a dev"]["systems"]))
    assert systems["start"] == results(runs["onnx"])["splits"]["sample dev"]["systems"]["spans"]
    exact, rounded = (Counts.total(systems[name]["inner"]).f1 for name in ("float", "spans"))
    assert exact == pytest.approx(rounded, abs=10) and exact > 0

    again = span_training.distilled_again(tmp_path / "again", settings, 200)
    assert json.loads(json.dumps(again["splits"]["a dev"]["systems"]["start"])) == systems["spans"]
    assert again["model"] == checksum(tmp_path / "again" / MODEL_FILE)


def test_the_mean_lies_halfway_between_the_start_of_a_run_and_its_end(runs, corpora, tmp_path):
    def weights(folder):
        state = model_file.read(folder / MODEL_FILE, KIND, dict)
        arrays = [*state["weights"].values(), *state["reader"]["weights"].values()]
        return np.concatenate([array.ravel() for array in arrays])

    start = training.FromModel(runs["adapters"] / MODEL_FILE)
    own = {"own": {"train": LabelledPart(list(map(marked_sentence, LISTS)))}}
    training.train(corpora | own, replace(SMALL, epochs=1), tmp_path / "end", start)
    averaging.average(corpora, start, tmp_path / "end", tmp_path / "mean")
    first, last, mean = map(weights, (runs["adapters"], tmp_path / "end", tmp_path / "mean"))
    assert np.abs(last - first).max() > 0.02
    assert mean == pytest.approx((first + last) / 2, abs=0.002)


def test_training_starts_from_a_saved_model(runs, corpora, tmp_path):
    start = training.FromModel(runs["adapters"] / MODEL_FILE)
    settings = replace(SMALL, epochs=1, learning_rate=1e-4, scorer_learning_rate=1e-4)
    (epoch,) = training.train(corpora, settings, tmp_path, start)["history"]["spans"]
    assert load_model(tmp_path).reader is None, "a reader that was not trained along is stale"
    assert epoch["loss"] == pytest.approx(
        results(runs["adapters"])["history"]["spans"][-1]["loss"], rel=0.2
    )


@pytest.mark.parametrize(
    "flags, cause",
    [
        ("--encoder any", "need --spans"),
        ("--spans --unlabelled a.txt", "needs a --teacher"),
        ("--spans --teacher english", "needs --unlabelled"),
        ("--spans --encoder any --spans-epochs 1", "are for the BiLSTM"),
        ("--labelled a.jsonl", "need --spans"),
        ("--spans --corpus contrasts,sample", "needs --encoder"),
        ("--spans --encoder-weights gennia=2", "gennia is not among"),
        ("--spans --encoder-epochs 1", "need --encoder"),
        ("--spans --encoder any --start-from english", "either"),
    ],
)
def test_flags_that_would_be_ignored_are_refused(flags, cause):
    assert cause in refusal("coord_rank.train", *flags.split(), status=2)


def test_without_pytorch_the_default_runs_and_the_rest_name_the_extra(runs, tmp_path):
    (tmp_path / "torch.py").write_text("raise ImportError(name='torch')", encoding="utf-8")
    text = "--text", "We sell tea and rice."
    assert "[tea] and [rice]" in python("coord_rank", *text, cwd=tmp_path).stdout
    for arguments in (
        ["coord_rank", "--model", runs["adapters"], *text],
        ["coord_rank.train", "--spans", "--encoder", "any"],
        ["coord_rank.train", "--spans", "--teacher", "any"],
    ):
        assert "transformer extra: pip install" in refusal(*arguments, cwd=tmp_path)
    assert not (tmp_path / "runs").exists()


def test_the_default_model_imports_no_heavy_library():
    code = "import sys, coord_rank; coord_rank.load().predict('tea and rice'); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    heavy = {"torch", "transformers", "dynet", "numba", "gensim", "nltk", "scipy"}
    assert "onnxruntime" in modules and not modules & heavy
