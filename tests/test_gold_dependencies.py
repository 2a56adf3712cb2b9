"""Worked examples of conjuncts from Universal Dependencies, one or more for each rule."""

import re

import pytest

from coord_rank.gold.dependencies import from_dependencies
from coord_rank.lists.joiners import JOINERS
from repro.corpora.conll import parse_conll

UPOS = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV"}
UPOS |= {"PRP": "PRON", "IN": "ADP"}
USUAL_TAGS = {"nsubj": "PRP", "amod": "JJ", "cop": "VBZ"}


def parsed(text):
    """A word is `form/TAG>head:label+other`. Heads are named by their form, `other` is a further
    head in the enhanced graph, and the root has no arc. A tag that no rule reads is left out."""
    pattern = r"([^/>]+)(?:/([A-Z]+))?(?:>([^:]+):([^+]+)(?:\+(.+))?)?"
    rows = [re.fullmatch(pattern, word).groups() for word in text.split()]
    numbers = {row[0]: number for number, row in enumerate(rows, 1)} | {None: 0}
    lines = []
    for number, (form, tag, head, label, other) in enumerate(rows, 1):
        tag, label = tag or USUAL_TAGS.get(label, "X"), label or "root"
        upos = next((upos for start, upos in UPOS.items() if tag.startswith(start)), "X")
        enhanced = f"{numbers[other]}:{label}" if other else "_"
        columns = number, form, "_", upos, tag, "_", numbers[head], label, enhanced, "_"
        lines.append("\t".join(map(str, columns)))
    return next(parse_conll(lines, "example"))


def shown(text):
    """For each coordinator: its type, and the sentence with its conjuncts in brackets."""
    sentence, found = from_dependencies(parsed(text), JOINERS), []
    for coordination in sentence.coordinations:
        words = list(sentence.words)
        for start, end in coordination.conjuncts:
            words[start] = "[" + words[start]
            words[end - 1] += "]"
        found.append(f"{coordination.type} {' '.join(words)}")
    return found


# What each sentence should give, and its tree.
EXAMPLES = {
    # Subjects, and the enhanced graph
    "VP She [fed it] and [left] .":
        "She>fed:nsubj fed/VBD it>fed:obj and>left:cc left/VBD>fed:conj .>fed:punct",
    "S [She came] , and [he left]":
        "She>came:nsubj came/VBD ,>left:punct and>left:cc he>left:nsubj left/VBD>came:conj",
    "S [She has come] and [he left]":
        "She>come:nsubj has/VBZ>come:aux come/VBN and>left:cc he>left:nsubj left/VBD>come:conj",
    "S [She sings] and [so does he]":
        "She>sings:nsubj sings/VBZ and>does:cc so>does:advmod does/VBZ>sings:conj he>does:nsubj",
    "ADJP [dear] but [worth it]": "dear/JJ but>worth:cc worth/JJ>dear:conj it>worth:expl",
    "VP [often sang] and [danced]":
        "often>sang:advmod sang/VBD and>danced:cc danced/VBD>sang:conj",
    "VP often [sang] and [danced]":
        "often>sang:advmod+danced sang/VBD and>danced:cc danced/VBD>sang:conj",
    "VP [wash] and [dry] them": "wash/VB and>dry:cc dry/VB>wash:conj them>wash:obj",
    "NP either [tea] or [rice]": "either>tea:cc:preconj tea/NN or>rice:cc rice/NN>tea:conj",
    # Subordinators and prepositions
    "S if [it rains] and [we go]":
        "if>rains:mark it>rains:nsubj rains/VBZ and>go:cc we>go:nsubj go/VBP>rains:conj",
    "SBAR [if it rains] and [when we go]":
        "if>rains:mark it>rains:nsubj rains/VBZ and>go:cc when>go:mark we>go:nsubj "
        "go/VBP>rains:conj",
    "VP to [eat] and [drink]": "to/TO>eat:mark eat/VB and>drink:cc drink/VB>eat:conj",
    "VP [to eat] and [to drink]":
        "to/TO>eat:mark eat/VB and>drink:cc to/TO>drink:mark drink/VB>eat:conj",
    "VP [to eat] and [drank]": "to/TO>eat:mark eat/VB and>drank:cc drank/VBD>eat:conj",
    "NP in [Hull] and [Ely]": "in>Hull:case Hull/NNP and>Ely:cc Ely/NNP>Hull:conj",
    "PP [in the town] and [at sea]":
        "in>town:case the>town:det town/NN and>sea:cc at>sea:case sea/NN>town:conj",
    "PP [for] or [against]": "for/IN or>against:cc against/IN>for:conj",
    "ADVP [now] or [never]": "now/RB or>never:cc never/RB>now:conj",
    # Auxiliaries and copulas
    "VP will [go] and [see]": "will/MD>go:aux go/VB and>see:cc see/VB>go:conj",
    "VP [will go] and [may stay]":
        "will/MD>go:aux go/VB and>stay:cc may/MD>stay:aux stay/VB>go:conj",
    "VP [has left] and [hopes]": "has/VBZ>left:aux left/VBN and>hopes:cc hopes/VBZ>left:conj",
    "VP [has left] and [is glad]":
        "has/VBZ>left:aux left/VBN and>glad:cc is>glad:cop glad/JJ>left:conj",
    "VP will [be fed] and [be washed]":
        "will/MD>fed:aux be/VB>fed:aux:pass fed/VBN and>washed:cc be/VB>washed:aux:pass "
        "washed/VBN>fed:conj",
    "VP [am out] and [do n't call]":
        "am/VBP>out:cop out/RB and>call:cc do/VB>call:aux n't>call:advmod "
        "call/VB>out:conj",
    "ADJP is [tall] and [thin]": "is>tall:cop tall/JJ and>thin:cc thin/JJ>tall:conj",
    "VP [is tall] and [runs]": "is>tall:cop tall/JJ and>runs:cc runs/VBZ>tall:conj",
    "VP is [tall] and [growing]": "is>tall:cop tall/JJ and>growing:cc growing/VBG>tall:conj",
    "VP [Be quiet] and [listen]": "Be/VB>quiet:cop quiet/JJ and>listen:cc listen/VB>quiet:conj",
    # Negation
    "VP does not [eat] or [drink]":
        "does/VBZ>eat:aux not>eat:advmod eat/VB or>drink:cc drink/VB>eat:conj",
    "VP [did not eat] but [drank]":
        "did/VBD>eat:aux not>eat:advmod eat/VB but>drank:cc drank/VBD>eat:conj",
    "VP will [not eat] and [not drink]":
        "will/MD>eat:aux not>eat:advmod eat/VB and>drink:cc not>drink:advmod drink/VB>eat:conj",
    "ADJP [not cheap] but [good]": "not>cheap:advmod cheap/JJ but>good:cc good/JJ>cheap:conj",
    "NP [tea] but not [rice]": "tea/NN but>rice:cc not>rice:advmod rice/NN>tea:conj",
    "NP [tea] but also [rice]": "tea/NN but>rice:cc also>rice:advmod rice/NN>tea:conj",
    "VP [come] and [not be late]":
        "come/VB and>late:cc not>late:advmod be/VB>late:cop late/JJ>come:conj",
    "VP [can] but [will not]": "can/MD but>will:cc will/MD>can:conj not>will:advmod",
    # Determiners and modifiers of nouns
    "NP the [cat] and [dog]": "the>cat:det cat/NN and>dog:cc dog/NN>cat:conj",
    "NP [the old cat] and [a dog]":
        "the>cat:det old>cat:amod cat/NN and>dog:cc a>dog:det dog/NN>cat:conj",
    "NP [the cat] and [my dog]": "the>cat:det cat/NN and>dog:cc my>dog:nmod:poss dog/NN>cat:conj",
    "NP my [cat] and [dog]": "my>cat:nmod:poss cat/NN and>dog:cc dog/NN>cat:conj",
    "NP [a cat] and [dogs]": "a>cat:det cat/NN and>dogs:cc dogs/NNS>cat:conj",
    "NP [my wife] and [I]": "my>wife:nmod:poss wife/NN and>I:cc I/PRP>wife:conj",
    "ADJP [a bargain] and [tasty]": "a>bargain:det bargain/NN and>tasty:cc tasty/JJ>bargain:conj",
    "ADJP the [rich] and [famous]": "the>rich:det rich/JJ and>famous:cc famous/JJ>rich:conj",
    "NP water [uptake] and [loss]":
        "water>uptake:compound uptake/NN and>loss:cc loss/NN>uptake:conj",
    "NP [cold beer] and [fruit juice]":
        "cold>beer:amod beer/NN and>juice:cc fruit>juice:compound juice/NN>beer:conj",
    "NP [cold beer] , [tea] and [milk]":
        "cold>beer:amod beer/NN ,>tea:punct tea/NN>beer:conj and>milk:cc milk/NN>beer:conj",
    "NP [cold cups of tea] and [milk]":
        "cold>cups:amod cups/NNS of>tea:case tea>cups:nmod and>milk:cc milk/NN>cups:conj",
    "NP [New York] and [Boston]": "New>York:amod York/NNP and>Boston:cc Boston/NNP>York:conj",
    "ADJP [fried] or [boiled] eggs":
        "fried/VBN>eggs:amod or>boiled:cc boiled/VBN>fried:conj eggs/NNS",
    # Other joiners
    "NP [tea] As well as [rice]": "tea/NN As>rice:cc well>As:fixed as>As:fixed rice/NN>tea:conj",
    "NP [tea] , [jam] , [rice]":
        "tea/NN ,>jam:punct jam/NN>tea:conj ,>rice:punct rice/NN>tea:conj",
}  # fmt: skip


@pytest.mark.parametrize("expected", EXAMPLES)
def test_one_list(expected):
    assert shown(EXAMPLES[expected]) == [expected]


def test_like_joiners_make_one_list_and_unlike_ones_nest():
    tree = "tea/NN and>jam:cc jam/NN>tea:conj {}>rice:cc rice/NN>tea:conj"
    assert shown(tree.format("and")) == ["NP [tea] and [jam] and [rice]"] * 2
    assert shown(tree.format("or")) == ["NP [tea] and [jam] or rice", "NP [tea and jam] or [rice]"]


def test_a_clause_ends_a_list_of_predicates():
    tree = (
        "It>hot:nsubj is>hot:cop hot/JJ and>dry:cc dry/JJ>hot:conj "
        "and>go:cc we>go:nsubj go/VBP>hot:conj"
    )
    assert shown(tree) == [
        "ADJP It is [hot] and [dry] and we go",
        "S [It is hot and dry] and [we go]",
    ]


def test_an_outer_list_shares_no_word_of_an_inner_one():
    tree = "the>cat:det cat/NN and>dog:cc a>dog:det dog/NN>cat:conj or>hen:cc hen/NN>cat:conj"
    assert shown(tree) == ["NP [the cat] and [a dog] or hen", "NP [the cat and a dog] or [hen]"]


def test_two_items_with_a_comma_alone_are_no_list():
    assert shown("tea/NN ,>rice:punct rice/NN>tea:conj") == []


def test_only_the_joiners_that_are_asked_for_count():
    sentence = parsed("tea/NN plus>rice:cc rice/NN>tea:conj")
    assert from_dependencies(sentence).coordinations == []
    assert len(from_dependencies(sentence, ["plus"]).coordinations) == 1


def test_conjuncts_that_would_overlap_give_no_sentence():
    tree = "tea/NN hot>tea:amod and>rice:cc rice/NN>tea:conj today>hot:advmod"
    assert from_dependencies(parsed(tree)) is None
