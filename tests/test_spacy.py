import json
import pickle
import shutil
import subprocess
import sys
from functools import cache

import pytest

from coord_rank.analysis import analysis_of
from coord_rank.lists.coordination import Coordination
from coord_rank.models.loading import from_the_default
from coord_rank.readings.interpreted import Interpreted
from coord_rank.readings.reader import Reading
from repro.errors import InputError
from repro.text.sentences import sentence_of

spacy = pytest.importorskip("spacy", reason="the spacy extra is not installed")

English = spacy.util.get_lang_class("en")
Doc, DocBin = spacy.tokens.Doc, spacy.tokens.DocBin

SHOPS = "It rained. The New York Times sells tea and rice in big shops."
TEXT = "It rained. We sell well-made chairs and old tables."
EXPECTED = [["well-made chairs", "old tables"]]


def conjuncts(doc):
    return [[span.text for span in found.conjuncts] for found in doc._.coordinations]


@cache
def english():
    """Making the tokenizer is most of the cost of a blank pipeline."""
    return spacy.blank("en")


def pipeline(*before, **config):
    nlp = English(english().vocab, create_tokenizer=lambda _: english().tokenizer)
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


def results(doc):
    """All that the getters give, as text."""
    return (
        [(c.coordinator.text, c.type, c.score, c.group, c.reading) for c in doc._.coordinations],
        conjuncts(doc),
        doc._.splits,
        [(one.text, one.score, sources(doc, one)) for one in doc._.statements + doc._.expansions],
    )


def sources(doc, found):
    return [doc.text[start:end] for start, end in found.source + found.conjuncts]


def merge(doc, *ranges):
    with doc.retokenize() as retokenizer:
        for start, end in ranges:
            retokenizer.merge(doc[start:end])
    return doc


def split_first_token(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], [doc[0].text[0], doc[0].text[1:]], [(doc[0], 0)] * 2)
    return doc


def through_docbin(doc):
    (again,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.Vocab())
    return again


OPERATIONS = {
    "merge": lambda doc: merge(doc, (3, 7)) if doc[3].text == "The" else doc,
    "split": lambda doc: split_first_token(doc) if len(doc[0]) > 1 else doc,
    "copy": Doc.copy,
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "bytes": lambda doc: Doc(spacy.Vocab()).from_bytes(doc.to_bytes()),
    "docbin": through_docbin,
    "json": lambda doc: Doc(spacy.Vocab()).from_json(json.loads(json.dumps(doc.to_json()))),
    "from_docs": lambda doc: Doc.from_docs([doc]),
}


@pytest.mark.parametrize("first", OPERATIONS)
def test_results_survive_any_two_of_spacys_operations(first):
    nlp = pipeline()
    expected = results(nlp(SHOPS))
    assert expected[1] == [["tea", "rice"]] and len(expected[2]) == 3
    for second, operation in OPERATIONS.items():
        doc = operation(OPERATIONS[first](nlp(SHOPS)))
        assert results(doc) == expected, second
        assert [span.text for span in doc.spans["conjuncts"]] == ["tea", "rice"], second


@pytest.mark.parametrize("restore", ["pickle", "bytes", "docbin", "json", "from_docs"])
@pytest.mark.parametrize("retokenize", ["merge", "split"])
@pytest.mark.parametrize("is_realigned_first", [False, True])
def test_a_realigned_doc_can_be_retokenized_and_saved(restore, retokenize, is_realigned_first):
    from coord_rank.spacy_component import realign

    doc = pipeline()(SHOPS)
    expected = results(doc)
    doc, retokenized = OPERATIONS[restore](doc), OPERATIONS[retokenize]
    doc = retokenized(realign(doc)) if is_realigned_first else realign(retokenized(doc))
    again = OPERATIONS["bytes"](doc)
    for one in (again, doc):
        assert [span.text for span in one.spans["conjuncts"]] == ["tea", "rice"]
        assert results(one) == expected


def test_a_leading_byte_order_mark_shifts_no_span():
    assert conjuncts(pipeline()("\ufeff" + TEXT)) == EXPECTED


def test_a_merge_over_conjuncts_widens_their_spans_and_loses_nothing():
    nlp = pipeline()
    expected = nlp(SHOPS)._.statements
    doc = through_docbin(merge(nlp(SHOPS), (8, 15)).copy())
    assert conjuncts(doc) == [["tea and rice in big shops."] * 2]
    assert doc._.statements == expected


def test_joined_docs_keep_each_ones_results():
    nlp = pipeline()
    docs = [nlp(SHOPS), nlp.make_doc("Not seen."), nlp(TEXT)]
    joined = Doc.from_docs(docs)
    assert conjuncts(joined) == [["tea", "rice"], *EXPECTED]
    assert joined._.splits == docs[0]._.splits + docs[2]._.splits
    assert sources(joined, joined._.statements[-1]) == sources(docs[2], docs[2]._.statements[-1])


def test_spans_and_tokens_have_their_own_results():
    doc = pipeline("sentencizer")("It rained. She sells red and yellow peppers.")
    first, second = doc.sents
    assert [one.text for one in first._.statements] == ["It rained."]
    assert second._.statements == doc._.statements[1:] and second._.expansions == doc._.expansions
    found = doc[5:9]._.expansions
    assert [one.text for one in found] == ["red peppers", "yellow peppers"]
    assert found[1].conjuncts == [(doc[7].idx, doc[7].idx + 6)] and 0 < found[1].score <= 1
    assert [one.text for one in doc[3:5]._.expansions] == ["She sells"]
    assert doc[5:5]._.expansions == []
    fellows = [[span.text for span in token._.conjuncts] for token in doc[5:8]]
    assert fellows == [["yellow"], [], ["red"]]


@pytest.mark.parametrize("keep", [False, True])
def test_entities_stay_whole_on_request(keep):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PRODUCT", "pattern": "tea and rice"}])
    nlp.add_pipe("coordinations", config={"keep_entities": keep})
    doc = OPERATIONS["json"](nlp(SHOPS))
    assert (len(doc._.splits), len(doc._.expansions)) == ((2, 0) if keep else (3, 2))


def test_terms_stay_whole():
    assert len(pipeline(keep=["Tea and Rice"], min_score=0)(SHOPS)._.splits) == 2


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=list(OPERATIONS))
@pytest.mark.parametrize("min_score, count", [(None, 1), (0, 2), (0.4, 1)])
def test_a_doc_keeps_its_models_readings_and_its_min_score(operation, min_score, count):
    from coord_rank.spacy import record

    doc = pipeline().make_doc("We sell tea and jam.")
    link, reading = Coordination(3, ((2, 3), (4, 5)), "NP"), Reading("each", True, 0.3, False)
    analysis = analysis_of(sentence_of(doc.text, 0, True), [link], readings={3: reading})
    record.store(doc, [record.Entry(analysis, record.Options(min_score=min_score), [])])
    doc = operation(doc)
    assert doc._.coordinations[0].denied is True and len(doc._.splits) == count


def test_readings_are_configured_and_checked():
    assert len(pipeline(readings=["alternatives"])(SHOPS)._.splits) == 2
    with pytest.raises(ValueError, match="not 'all'"):
        pipeline(readings=["all"])


def test_joiners_are_configured_and_checked():
    doc = pipeline(joiners=["or"])(f"{SHOPS} You may have tea or coffee.")
    assert conjuncts(doc) == [["tea", "coffee"]]
    with pytest.raises(InputError, match="not 'colon'"):
        pipeline(joiners=["colon"])


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=list(OPERATIONS))
def test_a_coordinator_may_be_several_words_or_a_mark(operation):
    from coord_rank.spacy import record

    doc = pipeline().make_doc("We sell tea as well as red, ripe plums.")
    outer = Coordination(3, ((2, 3), (6, 10)), "NP", 0.9, width=3)
    inner = Coordination(7, ((6, 7), (8, 9)), "ADJP", 0.8)
    analysis = analysis_of(sentence_of(doc.text, 0, True), [outer, inner])
    record.store(doc, [record.Entry(analysis, record.Options(), [])])
    doc = operation(doc)
    assert [found.coordinator.text for found in doc._.coordinations] == ["as well as", ","]
    assert conjuncts(doc) == [["tea", "red, ripe plums"], ["red", "ripe"]]


def test_abbreviations_are_configured():
    text = "It is in Xyzq. The end."
    assert len(pipeline()(text)._.splits) == 2
    assert pipeline(abbreviations=["Xyzq."])(text)._.splits == [text]


def test_the_string_store_gains_nothing_from_where_a_sentence_stands():
    nlp = pipeline()
    nlp(SHOPS + " " + SHOPS)
    size = len(nlp.vocab.strings)
    nlp(" ".join([SHOPS] * 30))
    assert len(nlp.vocab.strings) < size + 5  # a score may round another way in a batch


def test_a_users_own_extension_is_left_alone():
    code = (
        "import spacy; from spacy.tokens import Doc; Doc.set_extension('splits', default='mine')\n"
        "nlp = spacy.blank('en'); print(nlp('a')._.splits, Doc.has_extension('coordinations'))\n"
        "nlp.add_pipe('coordinations'); print(nlp.make_doc('a')._.splits)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "mine False\nmine\n" and "Doc._.splits is already set" in done.stderr


@pytest.mark.parametrize("name", ["docs.spacy", "docs-with-user-data.spacy"])
@pytest.mark.parametrize("merged", [False, True])
def test_a_docbin_of_the_release_reads(name, merged, released):
    doc, *empty = DocBin().from_disk(released / name).get_docs(pipeline().vocab)
    if merged:
        merge(doc, (3, 7))
    (found,) = doc._.coordinations
    assert (found.coordinator.text, found.type) == ("and", "NP") and 0.5 < found.score <= 1
    assert [span.text for span in found.conjuncts] == ["tea", "rice", "fruit"]
    assert doc._.splits[:2] == ["It rained.", "The New York Times sells tea in big shops."]
    assert [one.text for one in doc._.statements] == doc._.splits
    assert all(one._.coordinations == one._.splits == [] for one in empty)


def test_a_docbin_of_version_2_gives_what_it_gave(released_2):
    expected = json.loads((released_2 / "expected.json").read_bytes())["docs"]
    docs = DocBin().from_disk(released_2 / "docs.spacy").get_docs(pipeline().vocab)
    for doc, then in zip(docs, expected, strict=True):
        assert [[s.start, s.end, s.label_] for s in doc.spans["conjuncts"]] == then["conjuncts"]
        assert then["coordinations"] == [
            [c.coordinator.text, [span.text for span in c.conjuncts], c.type, c.score]
            for c in doc._.coordinations
        ]
        assert doc._.splits == then["splits"]


@pytest.mark.parametrize("version", ["released", "released_2"])
def test_an_earlier_docbin_is_read_on_first_use_and_split_with_no_threshold(
    version, request, monkeypatch
):
    asked = []

    def lender(view, lists):
        asked.append(view.text)
        syntax, readings = from_the_default(view, lists)
        return syntax, dict.fromkeys(readings, Reading("each", True, 0.2, False))

    monkeypatch.setattr("coord_rank.analysis.from_the_default", lender)
    path = request.getfixturevalue(version) / "docs.spacy"
    doc = next(DocBin().from_disk(path).get_docs(pipeline().vocab))
    assert doc._.coordinations and not asked
    assert {(found.reading, found.denied) for found in doc._.coordinations} == {("each", True)}
    assert 0.2 in [statement.score for statement in doc._.statements]
    assert len(asked) == len(set(asked))


@pytest.mark.parametrize("min_score, count", [(None, 1), (0.0, 2)])
def test_a_saved_pipeline_keeps_its_min_score(min_score, count, tmp_path, monkeypatch):
    """The config is as it was saved before there was a `keep`."""
    pipeline(min_score=min_score).to_disk(tmp_path)
    config = tmp_path / "config.cfg"
    config.write_bytes(config.read_bytes().replace(b"keep = []", b""))
    monkeypatch.setattr(Interpreted, "reading", lambda *_: Reading("each", False, 0.2, False))
    assert len(spacy.load(tmp_path)("We sell tea and rice.")._.splits) == count


def test_a_pipeline_of_the_release_predicts_as_it_did(released):
    expected = json.loads((released / "expected.json").read_bytes())
    from_bytes = pipeline(model=str(released / "spans.model"))
    from_bytes.from_bytes((released / "pipeline.bytes").read_bytes())
    for nlp in (spacy.load(released / "pipeline"), from_bytes):
        docs = nlp.pipe(expected["spans"]["text"].splitlines())
        assert list(map(conjuncts, docs)) == expected["pipeline"]


def test_a_pipelines_bytes_carry_its_model(released, tmp_path):
    path = shutil.copy(released / "spans.model", tmp_path)
    nlp = pipeline(model=path)
    text = "We bought tea and milk."
    expected, content = results(nlp(text)), nlp.to_bytes()
    assert expected != results(pipeline()(text))
    (tmp_path / "spans.model").unlink()
    again = pipeline(model=path).from_bytes(content)
    assert results(again(text)) == expected
    component = pickle.loads(pickle.dumps(again.get_pipe("coordinations")))
    assert results(component(nlp.make_doc(text))) == expected


def test_a_component_pickled_without_an_option_gets_its_default():
    nlp = pipeline()
    component = nlp.get_pipe("coordinations")
    del component.keep
    restored = pickle.loads(pickle.dumps(component))
    assert results(restored(nlp.make_doc(TEXT))) == results(pipeline()(TEXT))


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
