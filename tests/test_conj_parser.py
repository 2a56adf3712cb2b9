from dataclasses import replace

import numpy as np
import pytest
from conftest import SAMPLE, needs
from udapi.block.eval.parsing import Parsing
from udapi.core.document import Document

import bist_conj
from bist_conj import coarse_tags, greedy, lexicon
from bist_conj import conj_features as features
from bist_conj.architecture import Inventory, Steps, Tagged, count_words, normalize, word_starts
from bist_conj.configurations import Configurations
from bist_conj.conj_scorer import sym
from bist_conj.data import Treebank
from bist_conj.frozen import FrozenNetwork
from bist_conj.loss import Example, hinge_loss
from bist_conj.metrics import corpus_counts
from bist_conj.model import load_predictor
from bist_conj.network import Network
from bist_conj.oracle import Oracle
from bist_conj.settings import Settings
from repro.corpora.conll import DEPREL, HEAD, UPOS, ConllSentence, read_treebank
from repro.neural.runtime import constant, gather, graph, values
from repro.scores import Counts

DEV = read_treebank(SAMPLE / "dev.conllu")
SENTENCES = [Tagged(s.words, s.tags) for s in DEV]


def network(**changes):
    inventory = Inventory(count_words(SENTENCES), ["NN"], ["root"], ["cc", "conj", "obj"], [], 0)
    return Network(Settings(lstm_dim=8, **changes), inventory, lexicon.built_in())


def frozen(net):
    return FrozenNetwork(net.settings, net.inventory, net.lexicon, net.weights.arrays())


@pytest.mark.parametrize(
    "feature, head, modifier, expected",
    [
        ("cap", "Corp./NNP", "Inc./NNP", 1), ("cap", "Poland/NNP", "Hungary/NNP", 1),
        ("cap", "Mac/NNP", "cheese/NN", 0),
        ("suf", "men/NNS", "women/NNS", 3), ("suf", "three-month/JJ", "six-month/JJ", 6),
        ("suf", "codification/NN", "clarification/NN", 9), ("suf", "buy/VB", "sell/VB", 0),
        ("lem", "say/VBP", "said/VBD", 1), ("lem", "handled/VBD", "handles/VBZ", 1),
        ("lem", "sells/VERB", "sold/VERB", 1), ("lem", "table/NN", "Tables/NNS", 1),
        ("lem", "buy/VB", "sell/VB", 0),
        ("sent-h", "winners/NNS", "losers/NNS", 1), ("sent-m", "winners/NNS", "losers/NNS", -1),
        ("sent-h", "injury/NN", "death/NN", -1), ("sent-m", "enjoyable/JJ", "easy/JJ", 1),
        ("sent-h", "fund/NN", "annuity/NN", 0),
    ],
)  # fmt: skip
def test_features_on_the_papers_examples(feature, head, modifier, expected):
    pair = features.describe(*zip(head.split("/"), modifier.split("/")), lexicon.built_in())
    assert features.DISCRETE[feature](*pair) == expected


def test_sym_is_a_true_cosine():
    with graph():
        found = values(
            sym(constant(np.array([[3.0, 4], [0, 0]])), constant(np.array([[10.0, 0]] * 2)))
        )
    assert found.ravel() == pytest.approx([0.6, 0])


@pytest.mark.parametrize("pretrained", [["tea"], []])
@pytest.mark.parametrize("alike, expected", [(False, 0), (True, 1)])
def test_sym_does_not_take_unknown_words_for_alike(pretrained, alike, expected):
    words = [("tea", 1)] if not pretrained else [("tea", 1), ("zorb", 1), ("quux", 1)]
    inventory = Inventory(words, [], ["root"], ["conj"], pretrained, 3 * len(pretrained))
    net = Network(Settings(lstm_dim=4, unknown_alike=alike), inventory, lexicon.built_in())
    with graph():
        found = net.encode([Tagged("zorb quux tea Tea".split(), ["NN"] * 4)]).embeddings
        cosines = values(sym(gather(found, [0, 2]), gather(found, [1, 3])))
    assert cosines.ravel() == pytest.approx([expected, 1], abs=1e-4)


def test_the_batch_follows_the_treebanks_size():
    assert [Settings().batch_size_for(size) for size in (10, 1000, 3000, 12_000)] == [4, 4, 10, 32]
    assert Settings(min_updates=0).batch_size_for(10) == 32
    assert Settings(batch_size=2).batch_size_for(10) == 2


def test_upos_follows_the_tag_the_label_and_the_word():
    def sentence(*words):
        rows = (word.split() for word in words)
        return ConllSentence(
            [["1", w, "_", u, t, "_", "0", x, "_", "_"] for w, t, x, u in rows], []
        )

    known = ["runs VBZ root VERB", "eats VBZ root VERB", "has VBZ root VERB", "has VBZ aux AUX"]
    table = coarse_tags.learn([sentence(*known, "is VBZ root AUX", "of IN case ADP")])
    new = sentence(
        "zorbs VBZ conj _", "does VBZ aux _", "Is VBZ conj _", "has VBZ root _", "of IN case X"
    )
    assert coarse_tags.fill(table, new).column(UPOS) == ["VERB", "AUX", "AUX", "VERB", "X"]


def test_the_pairs_that_s_conj_is_asked_about_hold_every_right_arc():
    net = frozen(network())
    for (arcs, pairs), plain in zip(
        greedy.parse_with_pairs(net, SENTENCES), greedy.parse(net, SENTENCES)
    ):
        assert arcs == plain
        assert {
            (head - 1, word) for word, head in enumerate(arcs.heads) if 0 < head <= word
        } <= pairs
        assert len({modifier for _, modifier in pairs}) == len(pairs)


@needs("nltk_data")
@needs("ewt")
def test_lemmas_equal_nltks(monkeypatch):
    import nltk

    from repro.corpora.download import data_folder

    monkeypatch.setattr(nltk.data, "path", [str(data_folder() / "nltk_data")])
    words = {w.lower() for s in Treebank.of_corpus("ewt", "dev").sentences for w in s.words}
    theirs, ours = nltk.WordNetLemmatizer().lemmatize, lexicon.built_in().lemma
    for tag, part in {"NNS": "n", "VBD": "v", "JJR": "a", "RB": "r"}.items():
        assert [w for w in words if "_" not in w and ours(w, tag) != theirs(w, part)] == []


def test_only_whole_numbers_are_normalized():
    assert [normalize(w) for w in ("1,200.5", "5-Lipoxygenase")] == ["NUM", "5-lipoxygenase"]


def scores(net, batch, depths, projected=True):
    """Each sentence's, after as many SHIFTs as its depth."""
    rows = []
    for n, depth in enumerate(depths):
        states = Configurations(word_starts(batch))
        for _ in range(depth):
            net.apply(states, net.open_transitions(states).argmax(axis=1))  # SHIFT, if it is legal
        rows.append([part[states.sentences.tolist().index(n)] for part in net.steps(states)])
    steps = Steps(*map(np.array, zip(*rows)))
    with graph():
        encoded = net.encode(batch)
        if not projected:
            encoded = replace(encoded, projections=[None] * 3)
        return values(net.score(encoded, steps))


def test_s_conj_changes_right_conj_alone_and_only_where_right_is_legal():
    net = network()
    before = scores(net, SENTENCES[:4], [0, 1, 2, 3])
    net.conj = None
    changed = np.argwhere(before != scores(net, SENTENCES[:4], [0, 1, 2, 3]))
    right_conj = 1 + len(net.labels) + net.labels.index("conj")
    assert changed.tolist() == [[2, right_conj], [3, right_conj]]


@pytest.mark.parametrize(
    "changes",
    [{}, {"hidden2_dim": 5, "use_children": True, "activation": "relu"}, {"conj_features": ()},
     {"lstm_layers": 0, "tag_dim": 0, "stack_items": 0, "use_descendants": False}],
    ids=str,
)  # fmt: skip
def test_batched_equals_unbatched_and_every_output_has_one_root(changes):
    net, depths = network(**changes), [3, 0, 2, 4]
    alone = np.vstack([scores(net, [s], [d], False) for s, d in zip(SENTENCES, depths)])
    assert scores(net, SENTENCES[:4], depths) == pytest.approx(alone, abs=1e-5)
    for heads, labels in greedy.parse(frozen(net), SENTENCES):
        assert heads.count(0) == labels.count("root") == 1
        assert labels[heads.index(0)] == "root"


def assert_the_same_on_dynet(ours, net, batch):
    """Parses by DyNet's scores, and holds NumPy's to them at every step."""
    states = Configurations(word_starts(batch))
    with graph():
        theirs, encoded = net.encode(batch), ours.encode(batch)
        while len(states.sentences):
            steps = net.steps(states)
            expected = values(net.score(theirs, steps))
            np.testing.assert_allclose(ours.score(encoded, steps), expected, atol=5e-4)
            net.apply(states, np.where(net.open_transitions(states), expected, -np.inf).argmax(1))
    trees = [(heads, [net.labels[n] for n in labels]) for heads, labels in states.trees()]
    assert greedy.parse(ours, batch) == trees


@pytest.mark.parametrize(
    "changes",
    [{"activation": "tanh3", "unknown_alike": True}, {"sconj": False, "activation": "sigmoid"},
     {"hidden2_dim": 5, "use_children": True, "activation": "relu", "conj_features": ("sym",)},
     {"conj_features": (), "conj_hidden_dim": 7}, {"conj_features": ("suf", "sent-m")},
     {"lstm_layers": 0, "tag_dim": 0, "stack_items": 0, "use_descendants": False}],
    ids=str,
)  # fmt: skip
def test_numpy_gives_dynets_scores_and_trees(changes):
    net, unknown = network(**changes), Tagged("Zorb quux zarf".split(), ["NN"] * 3)
    assert_the_same_on_dynet(frozen(net), net, [*SENTENCES[:4], unknown])


def test_the_built_in_parser_gives_the_same_on_numpy_as_on_dynet():
    ours = load_predictor().annotator.network
    net = Network(ours.settings, ours.inventory, ours.lexicon)
    net.weights.restore(ours.weights)
    assert_the_same_on_dynet(ours, net, SENTENCES)


def test_saturated_gates_raise_no_floating_point_error():
    model, text = bist_conj.load(), "no " * 300
    with np.errstate(all="raise"):
        strict = model.predict(text)
    assert strict == model.predict(text)


def test_a_diverged_network_still_gives_trees():
    diverged = network()
    diverged.mlps[0].bias.set_value(np.full(diverged.mlps[0].dim, np.nan))
    diverged.mlps[1].layers[0].bias.set_value(np.full(len(diverged.moves), np.nan))
    assert {arcs.heads.count(0) for arcs in greedy.parse(frozen(diverged), SENTENCES)} == {1}


def test_the_loss_is_the_hinge_and_reaches_s_conj():
    net, sentence = network(word_dropout=0, explore=False), Tagged(["Tea", "Milk"], ["NN", "NN"])
    conj, root, count = net.labels.index("conj"), net.labels.index("root"), len(net.labels)
    first, second = scores(net, [sentence] * 2, [1, 2])
    wrong_rights = [1 + count + label for label in range(count) if label not in (conj, root)]
    expected = max(0, 1 - first[0] + first[1:count].max())
    expected += max(0, 1 - second[1 + count + conj] + second[wrong_rights].max())
    with graph():
        example = Example(sentence, Oracle([2, 0]), [root, conj])
        loss = hinge_loss(net, [example], np.random.default_rng(0))
        assert loss.scalar_value() == pytest.approx(expected, abs=1e-5)
        loss.backward()
    assert net.conj.weight.grad_as_array().any()


def test_scores_agree_with_udapi():
    """udapi scores every word, so it is given no word that we would take for punctuation."""
    gold = [s.with_columns({UPOS: ["X"] * len(s)}) for s in DEV]
    parsed = greedy.parse(frozen(network()), SENTENCES)
    ours = [s.with_columns({HEAD: list(map(str, h)), DEPREL: x}) for s, (h, x) in zip(gold, parsed)]
    ours[::2] = [
        s.with_columns({DEPREL: [x.replace("det", "amod") for x in s.labels]}) for s in gold[::2]
    ]
    documents = [Document(), Document()]
    for document, sentences in zip(documents, (gold, ours)):
        document.from_conllu_string("".join(map(str, sentences)))
    scorer = Parsing(gold_zone="gold")
    for expected, found in zip(*documents):
        expected.trees[0].zone = "gold"
        expected.add_tree(found.trees[0])
        scorer.process_tree(found.trees[0])
    counts = corpus_counts(ours, gold)
    assert Counts.total(counts["uas"]) == (scorer.correct_uas, scorer.total, scorer.total)
    assert Counts.total(counts["las"]).correct == scorer.correct_las < scorer.correct_uas


def test_punctuation_is_left_out_and_rel_ignores_the_head():
    gold = next(s for s in DEV if s.labels.count("conj") == 1 and s.labels.count("punct") == 1)
    heads = [str(0 if x in ("conj", "punct") else h) for h, x in zip(gold.heads, gold.labels)]
    counts = corpus_counts([gold.with_columns({HEAD: heads})], [gold])
    words = len(gold) - 1
    assert counts == {
        "uas": [(words - 1, words, words)], "las": [(words - 1, words, words)],
        "rel": [(1, 1, 1)], "rel_att": [(0, 1, 1)],
    }  # fmt: skip


@needs("ewt")
def test_the_built_in_english_holds_its_accuracy_on_ewt_dev():
    gold = Treebank.of_corpus("ewt", "dev").sentences
    parsed = list(load_predictor().analyse(list(gold)))
    assert Counts.total(corpus_counts(parsed, gold)["las"]).recall > 86
