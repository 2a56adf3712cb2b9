"""Makes `stored-2.zip`: version 2 of the stored formats, and version 1 of a teacher's labels.

Run it with commit eb691c6 on PYTHONPATH. Like `stored.zip`, the file is not made again.
"""

import json
import os
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from string import ascii_lowercase
from unittest import mock

import spacy
import torch
import transformers
from coord_rank.spans.transformer.training import Distillation
from make import (
    TEXT,
    TREES,
    make_run,
    pack,
    train,
    train_until_the_last_epoch,
    use_a_small_lexicon,
    write_corpus,
)
from spacy.tokens import DocBin

import coord_rank
from coord_rank.spans.transformer import torch_scorer

SPANS = f"coord_rank.train {TREES} --spans"
ENCODER = (
    f"{SPANS} --encoder encoder --encoder-frozen-layers 0 --encoder-boundary-dim 8 "
    "--encoder-hidden-dim 12 --encoder-retyping 0 --encoder-epochs 8 --encoder-batch-pieces 128 "
    "--encoder-learning-rate 0.01 --encoder-scorer-learning-rate 0.01"
)
STUDENT = (
    f"{SPANS} --start-from adapters.model --teacher onnx.model --unlabelled unlabelled.txt "
    "--encoder-epochs 2 --encoder-batch-pieces 128"
)


def make_encoder():
    """A BERT with random weights. It is stored, as a seed need not give the same ones again."""
    rows = (line.split("\t") for line in Path("train.conllu").read_text("utf-8").splitlines())
    words = sorted({row[1].lower() for row in rows if row[1:]} | set(ascii_lowercase))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    pieces += [f"##{letter}" for letter in ascii_lowercase]
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=64,
    )
    transformers.BertModel(config).save_pretrained("encoder")
    Path("encoder/vocab.txt").write_text("\n".join(pieces), encoding="utf-8")


def make_encoder_model(name, rank, text):
    train(f"{ENCODER} --encoder-rank {rank}", "finished")
    shutil.move("finished/coord_rank.model", f"{name}.model")
    shutil.rmtree("finished")
    found = coord_rank.load(f"{name}.model").predict(text, input="tokens")
    return {"text": text, "answers": [one.to_dict() for one in found]}


def make_student(text):
    """A distillation that was cut off, with its teacher's labels."""
    Path("unlabelled.txt").write_text(text.replace("\n", "\n\n"), encoding="utf-8")
    train_until_the_last_epoch(STUDENT, "student", 2)
    train(STUDENT, str(shutil.copytree("student", "finished")))
    history = json.loads(Path("finished/results.json").read_bytes())["history"]
    shutil.rmtree("finished")
    texts, stages = [Path("unlabelled.txt")], Path("student/stages")
    labels = Distillation(Path("onnx.model"), texts, "utf-8", stages).labels()
    examples = [asdict(labels.example(number)) for number in range(len(labels.lengths))]
    return {"command": STUDENT, "history": history, "labels": examples}


def make_docs():
    """The second doc has a kept entity, and conjuncts that end inside its tokens."""
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Salt and Light"}])
    nlp.add_pipe("coordinations", config={"keep_entities": True})
    words = "Salt and Light sells tea, rice and fruit.".split()
    docs = [nlp(TEXT), nlp(spacy.tokens.Doc(nlp.vocab, words=words)), nlp("")]
    DocBin(docs=docs).to_disk("docs.spacy")
    return [
        {
            "coordinations": [
                [c.coordinator.text, [span.text for span in c.conjuncts], c.type, c.score]
                for c in doc._.coordinations
            ],
            "conjuncts": [[span.start, span.end, span.label_] for span in doc.spans["conjuncts"]],
            "splits": doc._.splits,
        }
        for doc in docs
    ]


def main():
    os.chdir(tempfile.mkdtemp())
    write_corpus()
    use_a_small_lexicon()
    expected = {name: make_run(name, n) for name, n in (("bist", 6), ("ranker", 4), ("spans", 12))}
    text = expected["spans"]["text"]
    make_encoder()
    with mock.patch.object(torch_scorer, "has_fast_bfloat16", lambda _: False):
        expected["onnx"] = make_encoder_model("onnx", 0, text)
        expected["adapters"] = make_encoder_model("adapters", 2, text)
        expected["student"] = make_student(text)
    expected["docs"] = make_docs()
    Path("expected.json").write_text(json.dumps(expected), encoding="utf-8")
    pack("stored-2.zip")


if __name__ == "__main__":
    main()
