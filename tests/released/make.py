"""Makes `stored.zip`, which holds version 1 of the stored formats.

Run it with commit 2575ca5 on PYTHONPATH. The file is committed, and is not made again when the
code changes: it is the code that must go on reading it.
"""

import contextlib
import importlib
import json
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from unittest import mock

import spacy
from spacy.tokens import DocBin

import bist_conj
import bist_conj.lexicon
import coord_rank
from repro import model_file

HERE = Path(__file__).resolve().parent
SAMPLE = Path(model_file.__file__).parent / "corpora" / "sample"
TREES = "--train train.mrg --dev dev.mrg"
RUNS = {
    "ranker": f"coord_rank.train {TREES} --grammar-cycles 1 --candidates-folds 1 "
    "--classifier-embedding-dim 6 --classifier-lstm-dim 6 --classifier-epochs 3 "
    "--ranker-embedding-dim 6 --ranker-lstm-dim 6 --ranker-hidden-dim 6 --ranker-epochs 4 "
    "--ranker-learning-rate 0.02",
    "spans": f"coord_rank.train {TREES} --spans --spans-word-dim 8 --spans-affix-dim 4 "
    "--spans-lstm-dim 8 --spans-lstm-layers 1 --spans-boundary-dim 6 --spans-hidden-dim 8 "
    "--spans-epochs 12 --spans-batch-size 4 --spans-learning-rate 0.02",
    "bist": "bist_conj.parser --train train.conllu --dev dev.conllu --wembedding 6 --pembedding 4 "
    "--lstmdims 6 --lstmlayers 1 --hidden 6 --conj-hidden-dim 4 --epochs 6 --batch-size 4 "
    "--learning-rate 0.02",
}
TEXT = "It rained. The New York Times sells tea, rice and fruit in big shops."


def write_corpus():
    for split, size in (("train", 60), ("dev", 10)):
        for suffix, separator in ((".mrg", "\n"), (".conllu", "\n\n")):
            items = (SAMPLE / (split + suffix)).read_text(encoding="utf-8").split(separator)
            text = separator.join(items[:size]) + separator
            Path(split + suffix).write_text(text, encoding="utf-8")


def use_a_small_lexicon():
    """A parser's file holds its lexicon, which would be most of the fixtures' size."""
    state = bist_conj.lexicon.built_in().state
    words = set(Path("train.conllu").read_text(encoding="utf-8").lower().split())

    def known(listed):
        return " ".join(word for word in listed.split() if word in words)

    small = {
        "lemmas": {part: known(listed) for part, listed in state["lemmas"].items()},
        "exceptions": {
            part: {word: forms for word, forms in listed.items() if word in words}
            for part, listed in state["exceptions"].items()
        },
        "positive": known(state["positive"]),
        "negative": known(state["negative"]),
    }
    bist_conj.lexicon.PATH = Path("small.lexicon")
    model_file.write(bist_conj.lexicon.PATH, "lexicon", state | small)
    bist_conj.lexicon.built_in.cache_clear()


def train(command, outdir):
    module, *sys.argv[1:] = [*command.split(), "--outdir", outdir]
    importlib.import_module(module).main()


def train_until_the_last_epoch(command, outdir, epochs):
    write = model_file.write

    def write_then_stop(path, kind, state, **options):
        write(path, kind, state, **options)
        is_last_network = kind == "checkpoint" and "classifier" not in path.name
        if is_last_network and len(state["history"]) == epochs - 1:
            raise KeyboardInterrupt

    stopping = mock.patch.object(model_file, "write", write_then_stop)
    with stopping, contextlib.suppress(KeyboardInterrupt):
        train(command, outdir)


def make_run(name, epochs):
    """A run that was cut off, the model that it gave when resumed, and that model's answers."""
    train_until_the_last_epoch(RUNS[name], name, epochs)
    train(RUNS[name], str(shutil.copytree(name, "finished")))
    package = bist_conj if name == "bist" else coord_rank
    shutil.copy(f"finished/{package.__name__}.model", f"{name}.model")
    results = json.loads(Path("finished/results.json").read_bytes())
    shutil.rmtree("finished")
    sentences = bist_conj.load("bist.model").predict(
        Path("dev.conllu").read_text(encoding="utf-8"), input="conll"
    )
    text = "\n".join(" ".join(sentence.tokens) for sentence in sentences)
    found = package.load(f"{name}.model").predict(text, input="tokens")
    answers = [vars(one) if name == "bist" else one.to_dict() for one in found]
    return {"command": RUNS[name], "history": results["history"], "text": text, "answers": answers}


def make_spacy(text):
    nlp = spacy.blank("en")
    nlp.add_pipe("coordinations")
    DocBin(docs=[nlp(TEXT), nlp("")]).to_disk("docs.spacy")
    DocBin(docs=[nlp(TEXT)], store_user_data=True).to_disk("docs-with-user-data.spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("coordinations", config={"model": "spans.model"})
    nlp.to_disk("pipeline")
    Path("pipeline.bytes").write_bytes(nlp.to_bytes(exclude=["tokenizer", "vocab"]))
    docs = nlp.pipe(text.splitlines())
    return [[[s.text for s in c.conjuncts] for c in doc._.coordinations] for doc in docs]


def pack(name):
    with zipfile.ZipFile(HERE / name, "w", zipfile.ZIP_LZMA) as archive:
        for path in sorted(Path().rglob("*")):
            if path.is_file() and path.suffix != ".lock" and "barchybrid" not in path.name:
                archive.write(path)


def main():
    os.chdir(tempfile.mkdtemp())
    write_corpus()
    use_a_small_lexicon()
    expected = {name: make_run(name, n) for name, n in (("bist", 6), ("ranker", 4), ("spans", 12))}
    expected["pipeline"] = make_spacy(expected["spans"]["text"])
    Path("expected.json").write_text(json.dumps(expected), encoding="utf-8")
    records = Path(coord_rank.__file__).parent.parent / "eval" / "records"
    shutil.copy(records / "2016-genia-sym.json", "record.json")
    pack("stored.zip")


if __name__ == "__main__":
    main()
