"""UAS and LAS without punctuation, and Rel and Rel+Att for conj (§5)."""

from collections import Counter
from collections.abc import Sequence

from repro.corpora.conll import BLANK, DEPREL, HEAD, UPOS, XPOS, ConllSentence
from repro.scores import Counts

# UD's tag, and the Penn tags that CoNLL-X files have in the same column.
PUNCTUATION = frozenset({"PUNCT", ",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH"})
MEASURES = ("uas", "las", "rel", "rel_att")
_Arc = tuple[int, int, str]


def scored_arcs(sentence: ConllSentence, gold: ConllSentence) -> set[_Arc]:
    """(word, head, label) for each word that is not punctuation. Labels keep their subtypes."""
    rows = zip(sentence.rows, gold.rows, strict=True)
    return {
        (word, int(ours[HEAD]), ours[DEPREL])
        for word, (ours, theirs) in enumerate(rows)
        if theirs[XPOS if theirs[UPOS] == BLANK else UPOS] not in PUNCTUATION
    }


def sentence_counts(predicted: ConllSentence, gold: ConllSentence) -> dict[str, Counts]:
    sides = scored_arcs(predicted, gold), scored_arcs(gold, gold)
    conj = [{arc for arc in side if arc[2].lower() == "conj"} for side in sides]
    return {
        "uas": Counts.of(*({arc[:2] for arc in side} for side in sides)),
        "las": Counts.of(*sides),
        "rel": Counts.of(*({arc[0] for arc in side} for side in conj)),
        "rel_att": Counts.of(*conj),
    }


def corpus_counts(
    predicted: Sequence[ConllSentence], gold: Sequence[ConllSentence]
) -> dict[str, list[Counts]]:
    """Each measure's counts, sentence by sentence."""
    rows = [sentence_counts(p, g) for p, g in zip(predicted, gold, strict=True)]
    return {name: [row[name] for row in rows] for name in MEASURES}


def label_counts(
    predicted: Sequence[ConllSentence], gold: Sequence[ConllSentence]
) -> dict[str, Counts]:
    """Labelled attachments, by label (§1)."""
    tallies: list[Counter[str]] = [Counter(), Counter(), Counter()]
    for ours, theirs in zip(predicted, gold, strict=True):
        found, expected = scored_arcs(ours, theirs), scored_arcs(theirs, theirs)
        for tally, arcs in zip(tallies, (found & expected, found, expected)):
            tally.update(label for _, _, label in arcs)
    return {label: Counts(*(t[label] for t in tallies)) for label in sorted(tallies[2])}


def summary(counts: dict[str, list[Counts]]) -> str:
    total = {name: Counts.total(rows) for name, rows in counts.items()}
    conj = [
        f"{title} P {c.precision:.2f} R {c.recall:.2f} F1 {c.f1:.2f}"
        for title, c in (("Rel", total["rel"]), ("Rel+Att", total["rel_att"]))
    ]
    return f"UAS {total['uas'].recall:.2f}, LAS {total['las'].recall:.2f}; conj: {', '.join(conj)}"
