"""The benchmarks."""

from collections.abc import Iterator

from eval.records import Record, Records
from eval.tables.cells import NOT_RUN, scaled, table

_PARTS = {
    "predict": (
        "Prediction, on one core. Each system's first row is its start-up: the time to a first "
        "answer. The text mixes Genia, CRAFT and EWT; `bist_conj` reads EWT's training file, "
        "with its tags, and its rows are the best of three runs, as the yardstick is."
    ),
    "scale": (
        "`coord_rank` with `english` on long inputs, with `--jobs 1` and `--jobs 2`. Memory is "
        "that of the largest process."
    ),
    "train": (
        "Whole training commands with one epoch, so the tagger and the grammars weigh heavily."
    ),
}


def words_per_second(run: Record) -> float:
    return run["words"] / run["cpu_seconds"]


def sections(records: Records) -> Iterator[str]:
    yield (
        "Whole commands, start-up included, from `python -m eval bench`. The yardstick is the "
        "speed of an unbatched BiLSTM in the same run; scale by it to compare machines. On a "
        "shared machine it moves by a third or more from minute to minute, and so do the ratios "
        "that rest on it."
    )
    for part, about in _PARTS.items():
        record = records.get(f"bench-{part}")
        if not record:
            yield f"{about} {NOT_RUN.capitalize()}."
            continue
        yield f"{about} {record['processor']}, yardstick {record['yardstick']:,} words/s."
        yield table(
            ["Command", "Words", "Seconds", "Words per CPU second", "Peak MB"],
            (
                [
                    name,
                    f"{run['words']:,}",
                    f"{run['seconds']:.1f}",
                    f"{words_per_second(run):,.0f}",
                    run["megabytes"],
                ]
                for name, runs in record["rows"].items()
                for run in runs
            ),
        )
        if part == "predict":
            original = scaled("bist_parsing", record)
            ratio = words_per_second(record["rows"]["bist_conj english"][-1]) / original
            yield (
                f"`bist_conj` parses at {ratio:.1f} times the original BIST's {original:,.0f} "
                "words/s, scaled to this machine."
            )
