"""The 2017 paper's experiments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from bist_conj import conj_features, lexicon
from bist_conj.annotator import Annotator
from bist_conj.conj_features import Word
from bist_conj.data import Treebank
from bist_conj.metrics import corpus_counts, scored_arcs
from bist_conj.model import KIND, MODEL_FILE
from bist_conj.settings import Settings
from bist_conj.training import Run, train
from eval.measure.probe import probe
from eval.measure.vectors import vectors_for
from eval.records import Record
from repro.corpora.conll import BLANK, UPOS, XPOS, ConllSentence, read_treebank
from repro.neural.vectors import read_vectors, vectors_checksum
from repro.scores import Counts
from repro.storage import model_file
from repro.storage.settings import fingerprint
from repro.text.tokens import plain

_LONG_SUFFIX = 3  # §3


def present_features(head: Word, modifier: Word) -> list[str]:
    """The features that either hold or do not, as §3 and §5 count them."""
    holds = {
        "LEM": conj_features.lem(head, modifier),
        "CAP": conj_features.cap(head, modifier),
        "SENTIMENT": head.sentiment and modifier.sentiment,
        "SUF": conj_features.suf(head, modifier) >= _LONG_SUFFIX,
    }
    return [name for name, value in holds.items() if value]


def _arcs(sentence: ConllSentence) -> Iterator[tuple[int, str, Word, Word]]:
    words = conj_features.describe(sentence.words, sentence.tags, lexicon.built_in())
    for word, head, label in sorted(scored_arcs(sentence, sentence)):
        if head:
            yield word, label, words[head - 1], words[word]


def corpus_facts(folder: Path, corpus: str) -> Record:
    """Table 1 and §3's rates, from the training set."""
    treebank = Treebank.of_corpus(corpus, "train")
    pairs: Counter[str] = Counter()
    rates: dict[str, Counter[str]] = {"conj": Counter(), "other": Counter()}
    for sentence in treebank.sentences:
        for _, label, head, modifier in _arcs(sentence):
            one_capital = head.form[0].isupper() != modifier.form[0].isupper()
            found = ["arcs", *present_features(head, modifier), *["one capital"] * one_capital]
            rates["conj" if label == "conj" else "other"].update(found)
            if label == "conj":
                pairs[f"{head.form}, {modifier.form}".lower()] += 1
    return {"checksum": treebank.checksum, "pairs": pairs.most_common(24), "rates": rates}


def _conj_arcs(
    predicted: Sequence[ConllSentence],
    gold: Sequence[ConllSentence],
    vectors: str | None,
    quote: bool,
) -> Record:
    """For §5. `conj_arcs` has one entry per gold conj arc: its features, after `+` if it was found.

    `sym_examples` are missed arcs whose gold head is far more like the modifier than the chosen.
    """
    known = read_vectors(vectors, 100_000) if vectors and quote else None
    table = dict(zip(known.words, known.matrix)) if known else {}
    outcomes: list[str] = []
    examples = []
    for ours, theirs in zip(predicted, gold):
        for word, label, head, modifier in _arcs(theirs):
            if label != "conj":
                continue
            chosen = ours.heads[word] if ours.labels[word] == "conj" else 0
            forms = modifier.form, head.form, theirs.words[chosen - 1]
            if chosen not in (0, theirs.heads[word]) and all(
                form.lower() in table for form in forms
            ):
                rows = (table[form.lower()] for form in forms)
                own, right, wrong = (row / (row @ row) ** 0.5 for row in rows)
                examples.append((round(float(own @ (right - wrong)), 2), len(outcomes), *forms))
            outcomes.append(
                "-+"[chosen == theirs.heads[word]] + "+".join(present_features(head, modifier))
            )
    return {"conj_arcs": " ".join(outcomes), "sym_examples": sorted(examples, reverse=True)[:12]}


def coverage(folder: Path, corpus: str, vectors: str, limit: int) -> Record:
    """The dev words that have a pretrained vector, and the conj arcs with none, one and two."""
    file = vectors_for(folder, vectors)
    known = set(read_vectors(file, limit).words)
    counts: Counter[str] = Counter()
    for sentence in Treebank.of_corpus(corpus, "dev").sentences:
        has = [word in known or word.lower() in known for word in map(plain, sentence.words)]
        counts.update(words=len(has), known=sum(has))
        for word, label, _, _ in _arcs(sentence):
            if label == "conj":
                counts[("neither", "one", "both")[has[word] + has[sentence.heads[word] - 1]]] += 1
    return {"vectors": vectors_checksum(file), "vocabulary": len(known), "coverage": counts}


def _with_predicted_tags(
    annotator: Annotator, gold: Sequence[ConllSentence]
) -> dict[str, list[Counts]]:
    untagged = [s.with_columns(dict.fromkeys((UPOS, XPOS), [BLANK] * len(s))) for s in gold]
    predicted = list(annotator.annotate(untagged))
    counts = corpus_counts(predicted, gold)
    for name, column in (("upos", UPOS), ("xpos", XPOS)):
        counts[name] = [
            Counts.of(set(enumerate(ours.column(column))), set(enumerate(theirs.column(column))))
            for ours, theirs in zip(predicted, gold)
        ]
    return counts


def parser(folder: Path, corpus: str, settings: Settings, vectors: str | None) -> Record:
    """The run without vectors is a learning curve, and never sees the test set."""
    training, dev = (Treebank.of_corpus(corpus, split) for split in ("train", "dev"))
    test = Treebank.of_corpus(corpus, "test") if vectors else None
    file = vectors and vectors_for(folder, vectors)
    folder /= fingerprint(settings, vectors)
    results = train(Run(folder, settings, training, dev, test, file, epoch_prefix=None))
    record = {key: results[key] for key in ("data", "history", "training_words", "splits")}

    annotator = model_file.read(folder / MODEL_FILE, KIND, Annotator.restore)
    for name, treebank in (("dev", dev), ("test", test)):
        if treebank:
            systems = record["splits"][name]["systems"]
            systems["predicted tags"] = _with_predicted_tags(annotator, treebank.sentences)
    if settings.sconj and settings.conj_features:
        record["probe"] = probe(annotator, dev.sentences)
    predicted = read_treebank(folder / f"dev_pred{dev.suffix}")
    quote = corpus != "ptb" and not settings.sconj and settings.seed == 1
    return record | _conj_arcs(predicted, dev.sentences, file, quote)
