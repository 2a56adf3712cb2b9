"""The reader's sentence breaks, beside other libraries'."""

from collections.abc import Iterator

from eval.records import Record, Records
from eval.tables.cells import NOT_RUN, table

_SYSTEMS = {
    "ours": "**This package**",
    "sentencex": "sentencex",
    "punkt": "NLTK's Punkt, trained on our unlabelled text",
    "pysbd": "pySBD",
    "syntok": "syntok",
    "spacy": "spaCy's `senter`, from `en_core_web_sm`",
}
_CORPORA = {"craft": "CRAFT", "masc": "MASC", "gum": "GUM"}


def _row(record: Record, system: str) -> list[str]:
    measured = record["systems"][system]
    dev, test = (
        [measured["errors"][f"{corpus} {split}"] for corpus in _CORPORA]
        for split in ("dev", "test")
    )
    return [
        _SYSTEMS[system],
        *(str(sum(sum(counts.values()) for counts in split)) for split in (dev, test)),
        *(f"{counts['false']} + {counts['missed']}" for counts in test),
        f"{measured['seconds'] / record['prediction_seconds']:.2%}",
    ]


def sections(records: Records) -> Iterator[str]:
    record = records.get("sentence-breaks")
    if not record:
        yield f"{NOT_RUN.capitalize()}."
        return
    dev, test = (
        sum(record["breaks"][f"{corpus} {split}"] for corpus in _CORPORA)
        for split in ("dev", "test")
    )
    yield (
        "Errors on running text that is rebuilt from the sentences of CRAFT, MASC and GUM's "
        f"written genres, with {dev:,} breaks in dev and {test:,} in test. A sentence with no end "
        "mark ends its paragraph, and that break is not counted. Our rules were written against "
        "dev, so compare on test. Each corpus's column is its false + missed breaks in test. Time "
        "is a share of that of predicting the dev text, in the same run, with the default model."
    )
    yield table(
        ["Splitter", "Dev errors", "Test errors", *_CORPORA.values(), "Time"],
        (_row(record, system) for system in _SYSTEMS),
    )
