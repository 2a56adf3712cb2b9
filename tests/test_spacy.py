import shutil
import subprocess
import sys

import pytest

from repro.errors import InputError

spacy = pytest.importorskip("spacy", reason="the spacy extra is not installed")

TEXT = "It rained. We sell well-made chairs and old tables."
EXPECTED = [["well-made chairs", "old tables"]]


def conjuncts(doc):
    return [[span.text for span in found.conjuncts] for found in doc._.coordinations]


def pipeline(*before, **config):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    nlp.add_pipe("coordinations", config=config)
    return nlp


@pytest.mark.parametrize("before", [(), ("sentencizer",)])
def test_spans_lie_on_the_users_own_tokens(before):
    doc = pipeline(*before)(TEXT)
    assert conjuncts(doc) == EXPECTED
    assert [(len(span), span.label_) for span in doc.spans["conjuncts"]] == [(4, "NP"), (2, "NP")]
    assert doc._.splits == ["It rained.", "We sell well-made chairs.", "We sell old tables."]


def test_a_boundary_inside_a_token_moves_outward():
    nlp = pipeline()
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words="We sell tea, rice and fruit.".split()))
    assert conjuncts(doc) == [["tea,", "rice", "fruit."]]


@pytest.mark.parametrize("processes", [1, 2])
def test_pipe(processes):
    docs = pipeline().pipe([TEXT, "", " \n"] * 4, n_process=processes, batch_size=3)
    assert list(map(conjuncts, docs)) == [EXPECTED, [], []] * 4


def test_results_survive_docbin():
    nlp = pipeline()
    stored = spacy.tokens.DocBin(docs=[nlp(TEXT)]).to_bytes()
    (doc,) = spacy.tokens.DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert conjuncts(doc) == EXPECTED and len(doc._.splits) == 3


def test_a_saved_pipeline_carries_its_model_and_loads_by_entry_point(span_run, tmp_path):
    folder = shutil.copytree(span_run[0], tmp_path / "run")
    nlp = pipeline(model=str(folder))
    expected = conjuncts(nlp("We bought tea and milk."))
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(folder)
    code = (
        "import spacy; doc = spacy.load('nlp')('We bought tea and milk.');"
        "print([[s.text for s in c.conjuncts] for c in doc._.coordinations])"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert expected and output.strip() == str(expected)


def test_looking_over_the_component_does_not_load_its_model(tmp_path):
    """spaCy probes attributes before `from_disk`, in an order that the hash seed sets."""
    nlp = pipeline(model=str(tmp_path / "gone"))
    component = nlp.get_pipe("coordinations")
    assert all(hasattr(component, name) for name in dir(component))
    with pytest.raises(InputError, match="gone: no such model"):
        nlp(TEXT)
