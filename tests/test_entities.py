"""`doc._.expanded_ents`. Most sentences have their lists given (see marked.py)."""

import pytest
from marked import analysis

spacy = pytest.importorskip("spacy", reason="the spacy extra is not installed")

from coord_rank.spacy.entities import Entity, expanded_entities  # noqa: E402

SHARED = "We treat^VBP {NP {NML [lung] and [skin]} cancer} in Ely."


def mentions(marked, labels, scores=(), min_score=0.0):
    found = analysis(marked, scores)
    starts = {text: found.text.index(text) for text in labels}
    entities = [Entity(at, at + len(text), labels[text]) for text, at in starts.items()]
    return [f"{m.label}: {m.text}" for m in expanded_entities(found, entities, min_score)]


@pytest.mark.parametrize(
    "labels", [{"skin cancer": "D"}, {"lung": "D", "skin cancer": "D"}], ids=["one", "both"]
)
def test_the_last_conjunct_is_completed_with_its_sibling_once(labels):
    made = mentions(SHARED, labels | {"Ely": "P"})
    assert made == ["D: lung cancer", "D: skin cancer", "P: Ely"]


def test_an_entity_with_another_label_is_no_duplicate():
    made = mentions(SHARED, {"lung": "ORGAN", "skin cancer": "D"})
    assert made == ["ORGAN: lung", "D: lung cancer", "D: skin cancer"]


def test_the_first_conjunct_is_completed_too():
    marked = "We saw {NP atrial^JJ {NML [fibrillation], [flutter] or [arrest]}}."
    made = mentions(marked, {"atrial fibrillation": "D"})
    assert made == ["D: atrial fibrillation", "D: atrial flutter", "D: atrial arrest"]


def test_entities_at_both_ends_give_their_shared_words_to_each():
    marked = "We saw {NP acute^JJ {NML [liver] and [kidney]} injury}."
    made = mentions(marked, {"acute liver": "D", "kidney injury": "D"})
    assert made == ["D: acute liver injury", "D: acute kidney injury"]


@pytest.mark.parametrize(
    ("marked", "entity"),
    [
        ("We saw {NP [nausea] and [liver failure]}.", "liver failure"),
        ("We saw {NP {NML:N [head] and [neck]} cancer}.", "neck cancer"),
        (SHARED, "skin"),
        (SHARED, "cancer"),
    ],
)
def test_an_entity_that_shares_no_word_with_a_sibling_stays_as_it_is(marked, entity):
    assert mentions(marked, {entity: "D"}) == [f"D: {entity}"]


def test_a_doubtful_list_completes_nothing():
    assert mentions(SHARED, {"skin cancer": "D"}, [0.6], min_score=0.7) == ["D: skin cancer"]


@pytest.mark.parametrize(
    ("entity", "keep", "expected"),
    [
        ("lung and skin cancer", [], ["lung cancer", "skin cancer"]),
        ("lung and skin cancer", ["Lung and skin cancer"], ["lung and skin cancer"]),
        ("skin cancer", ["lung and skin"], ["skin cancer"]),
        ("NK/T-cell lymphoma", ["NK/T-cell"], ["NK/T-cell lymphoma"]),
    ],
)
def test_a_users_terms_stay_whole_but_kept_entities_expand(entity, keep, expected):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "D", "pattern": entity}])
    nlp.add_pipe("coordinations", config={"keep": keep, "keep_entities": True})
    doc = nlp("Ely treats lung and skin cancer. Rye treats NK/T-cell lymphoma.")
    for each in (doc, spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        assert [mention.text for mention in each._.expanded_ents] == expected


@pytest.mark.parametrize(
    ("term", "expected"),
    [("tea", ["NK lymphoma", "T-cell lymphoma"]), ("NK/T-cell", ["NK/T-cell lymphoma"])],
)
def test_a_spans_expansions_cut_no_term(term, expected):
    nlp = spacy.blank("en")
    nlp.add_pipe("coordinations", config={"keep": [term]})
    doc = nlp("Rye treats NK/T-cell lymphoma.")
    made = [phrase.text for phrase in doc[2:-1]._.expansions]
    assert made == expected


def test_a_pipelines_entities_have_their_labels_and_ranges_in_the_doc():
    nlp = spacy.blank("en")
    nlp.add_pipe("coordinations")
    text = "It rained. Ely treats lung and skin cancer. Rye treats kidney and liver disease."
    doc = nlp(text)
    assert doc._.expanded_ents == []
    labels = {"rained. Ely": "X", "lung and skin cancer": "D", "Rye": "P", "liver disease": "D"}
    doc.ents = [doc.char_span(text.index(t), text.index(t) + len(t), labels[t]) for t in labels]
    for each in (doc, spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        found = each._.expanded_ents
        assert [(m.label, m.text) for m in found] == [
            ("X", "rained. Ely"),
            ("D", "lung cancer"),
            ("D", "skin cancer"),
            ("P", "Rye"),
            ("D", "kidney disease"),
            ("D", "liver disease"),
        ]
        assert all("".join(text[a:b] for a, b in m.source) == m.text for m in found)
