"""The table of logic."""

from collections.abc import Callable, Iterator

from eval.formulas import COARSER, MISSING, RIGHT, WRONG
from eval.records import Record, Records
from eval.tables.cells import NOT_RUN, table
from eval.tables.splitting import part, wilson


def _share(*outcomes: str) -> Callable[[Record], str]:
    def written(run: Record) -> str:
        count, total = sum(run["outcomes"][o] for o in outcomes), sum(run["outcomes"].values())
        return f"{part(count, total)}; 95% interval {wilson(count, total)}"

    return written


def _faults(run: Record) -> str:
    return f"{run['outcomes'][WRONG]}, {run['outcomes'][MISSING]}"


def _time(name: str) -> Callable[[Record], str]:
    def written(run: Record) -> str:
        seconds = run["seconds"]
        return f"{seconds[name] / seconds['split'] - 1:+.1%} of {seconds['split']:.1f} s"

    return written


def sections(records: Records) -> Iterator[str]:
    def cell(job: str, written: Callable[[Record], str]) -> str:
        run = records.get(f"logic-{job}")
        return written(run) if run else NOT_RUN

    yield "## Logic"
    yield (
        "With `english`, from raw text. The texts are random paragraphs of up to 60 words from "
        "Chia's eligibility criteria, LegalBench's contracts and GitHub's policies, drawn by their "
        "joiners: the first 100 that have a tree of two or more operators. None holds a labelled "
        "sentence that the model was trained on, but their files are among its unlabelled text. "
        "**The trees are model-labelled**, from the texts alone and "
        "[a written standard](docs/judging.md#the-standard-for-writing-trees), by the language "
        "model that also wrote the rules. One wrong boundary makes a tree wrong. The cases are "
        "model-written dev data, and are not distributed. Time is on the dev sentences of MCTB and "
        "GUM, written as JSON Lines, without start-up."
    )
    rows = [
        ["Trees with the same truth table (test)", cell("judged-test", _share(RIGHT, COARSER))],
        ["The same, with no inner list left in a leaf", cell("judged-test", _share(RIGHT))],
        ["Trees that are wrong, and missing", cell("judged-test", _faults)],
        ["Trees with the same truth table (dev)", cell("judged-dev", _share(RIGHT, COARSER))],
        ["Cases that pass (dev)", cell("cases", lambda run: part(*run["solved"]))],
        ["CPU time of `--logic`, against `--split`", cell("added_time", _time("logic"))],
        ["CPU time of `--split --logic`, against `--split`", cell("added_time", _time("both"))],
    ]
    yield table(["Measure", "Result"], rows)
