"""The splitter's tables."""

from collections.abc import Callable, Iterator
from math import sqrt

from eval.records import Record, Records
from eval.splitting_jobs import MIN_SCORE
from eval.tables.cells import NOT_RUN, table


def part(count: int, total: int) -> str:
    return f"{count:,} of {total:,} ({100 * count / max(total, 1):.1f}%)"


def wilson(count: int, total: int) -> str:
    z = 1.96
    centre = (count + z * z / 2) / (total + z * z)
    half = z * sqrt(count * (total - count) / max(total, 1) + z * z / 4) / (total + z * z)
    return f"{100 * (centre - half):.0f}–{100 * (centre + half):.0f}%"


def _judged(run: Record | None) -> str:
    def row(name: str) -> list[object]:
        if not run:
            return [NOT_RUN] * 5
        labels = run["labels"][name]
        good, total = labels.get("good", 0), sum(labels.values())
        faults = [labels.get(label, 0) for label in ("false", "garbled")]
        return [total, part(good, total), wilson(good, total), *faults]

    titles = {
        "default": "`--split`",
        "sure": f"`--split --min-score {MIN_SCORE}`",
    }
    return table(
        ["System", "Sentences that split", "Good", "95% interval", "False", "Garbled"],
        ([title, *row(name)] for name, title in titles.items()),
    )


def _others(records: Records) -> str:
    def cell(job: str, written: Callable[[Record], str]) -> str:
        run = records.get(f"split-{job}")
        return written(run) if run else NOT_RUN

    def share(run: Record) -> str:
        return part(*run["share"]["default"])

    def mentions(run: Record) -> str:
        others = f"the pattern, {run['pattern']}; {run['keep_every_word']} keep every word"
        return f"{part(run['expand'], run['mentions'])}; {others}"

    def produced(label: str) -> str:
        return cell("respectively", lambda run: part(*run["produced"][label]))

    def solved(name: str) -> str:
        return cell("cases", lambda run: part(*run["solved"][name]))

    def added(run: Record) -> str:
        seconds = run["seconds"]
        return f"{100 * seconds['split'] / seconds['analyse']:.0f}% of {seconds['analyse']:.1f} s"

    rows = [
        ["MCTB and GUM test: sentences with an *and* that split", cell("faithfulness", share)],
        ["BC5CDR dev: mentions expanded exactly", cell("mentions-bc5cdr-dev", mentions)],
        ["BC5CDR test: mentions expanded exactly", cell("mentions-bc5cdr-test", mentions)],
        ["BC5CDR dev: joined mentions told apart", cell("mentions-joined-dev", mentions)],
        ["BC5CDR test: joined mentions told apart", cell("mentions-joined-test", mentions)],
        ["Chia dev: mentions expanded exactly", cell("mentions-chia-dev", mentions)],
        ["Chia test: mentions expanded exactly", cell("mentions-chia-test", mentions)],
        ["NatResNLI: entailed statements produced", produced("entailment")],
        ["NatResNLI: contradicted statements produced", produced("contradiction")],
        ["Cases of kinds that are hard to split (dev)", solved("failures")],
        ["Cases of kinds that turn on meaning (dev)", solved("meaning")],
        ["Cases of kinds that people report (dev)", solved("reported")],
        ["CPU time added by splitting and expanding", cell("added_time", added)],
    ]
    return table(["Measure", "Result"], rows)


def sections(records: Records) -> Iterator[str]:
    yield "## Splits and expansions"
    yield (
        "All with `english`, from raw text. The first table takes 200 random sentences that split, "
        "from the test parts of MCTB and of GUM's written genres. A sentence is good if every one "
        "of its splits is faithful and readable, by [a written standard](docs/judging.md). **The "
        "judgements are model-labelled**, by a language model that had not seen the rules, with "
        "the splits shuffled. The minimum score was chosen on dev."
    )
    yield _judged(records.get("split-faithfulness"))
    yield (
        "A BC5CDR mention counts if it has an *and* or an *or* and listed parts. Chia's all share "
        "words across one. A mention is right if `Analysis.expand` on its span gives just those "
        "parts. Some listed parts drop a word of the span, which `expand` does not, so each row "
        "counts the mentions whose parts keep every word. The weights of `expand` were fitted on "
        "BC5CDR's dev, Chia's train and the labelled lists' dev. Joined mentions are two with an "
        "*and* or an *or* between them, given as one span: *nausea and liver failure*. "
        "The pattern takes the single words "
        "around the coordinator for conjuncts. A NatResNLI statement counts if a split has it word "
        "for word. The cases are model-written sentences with model-labelled answers, which the "
        "rules were tuned on and which are not distributed. Time is on the dev sentences of MCTB "
        "and GUM, without start-up."
    )
    yield _others(records)
