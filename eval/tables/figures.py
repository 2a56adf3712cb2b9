"""The figures of RESULTS.md. They need the `figures` extra."""

import logging
from importlib.util import find_spec
from pathlib import Path
from statistics import mean
from typing import Any

from eval.records import Records
from eval.span_jobs import RAW_CORPORA
from eval.tables import lists, ranker_curve
from eval.tables.cells import figure
from eval.tables.claims import claims
from eval.tables.span_model import RAW_SYSTEMS
from eval.tables.speed import words_per_second

log = logging.getLogger(__name__)


def _claims(axes: Any, records: Records) -> None:
    found = list(claims(records, "genia", ["ewt", "craft"]))
    for row, claim in enumerate(found):
        if claim.difference:
            axes.plot([claim.difference.low, claim.difference.high], [row, row], color="C0")
    ours = [(claim.difference.gain, row) for row, claim in enumerate(found) if claim.difference]
    axes.plot([x for x, _ in ours], [y for _, y in ours], "o", label="ours, with its 95% interval")
    axes.plot(
        [claim.published for claim in found],
        range(len(found)),
        "x",
        color="C1",
        label="published, PTB",
    )
    titles = [claim.title + ("" if claim.difference else " (not run)") for claim in found]
    axes.set_yticks(range(len(found)), titles)
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.invert_yaxis()
    axes.set_xlabel("Gain on the test set, in points")
    axes.legend(loc="lower right")


def _ranker_curve(axes: Any, records: Records) -> None:
    runs = list(ranker_curve.joint_runs(records, "genia").values())
    for number, run in enumerate(runs):
        scores = ranker_curve.curve(run)
        label = None if number else "each joint run"
        axes.plot(range(1, len(scores) + 1), scores, color="C0", alpha=0.5, label=label)
    if runs:
        axes.axhline(ranker_curve.baseline(runs[0]), color="C1", label="our 1-best trees")
        axes.legend()
    axes.locator_params(axis="x", integer=True)
    axes.set_xlabel("Epoch")
    axes.set_ylabel("Inner F1 on Genia dev")


def _accuracy_and_speed(axes: Any, records: Records) -> None:
    bench = records.get("bench-predict")
    for name, job in RAW_SYSTEMS.items():
        if bench and name in bench["rows"] and (run := records.get(job)):
            f1 = mean(figure(run, f"{corpus} raw", "raw", "inner") for corpus in RAW_CORPORA)
            point = words_per_second(bench["rows"][name][-1]), f1
            axes.plot(*point, "o")
            axes.annotate(name, point, xytext=(5, 5), textcoords="offset points")
    axes.margins(0.2)
    axes.set_xlim(0, 1.2 * axes.get_xlim()[1])  # with room for the last name
    axes.set_xlabel("Words per CPU second")
    axes.set_ylabel("Inner F1 from raw text, mean of three corpora")


def _split_precision(axes: Any, records: Records) -> None:
    for number, name in enumerate(lists.MODELS):
        if run := records.get(f"lists-{name}"):
            test, colour = run["test"], f"C{number}"
            points = (lists.precision_and_recall(test, *counts) for counts in test["curve"])
            precisions, recalls = zip(*(point for point in points if point[1]))
            axes.plot(recalls, precisions, ".-", color=colour, label=f"{name}, by --min-score")
            precision, recall = lists.precision_and_recall(test, *test["default"])
            axes.plot(recall, precision, "*", markersize=12, color=colour, label="by default")
            axes.legend(loc="lower left")
    axes.set_xlabel("Split recall")
    axes.set_ylabel("Split precision")


def draw(records: Records, folder: Path) -> None:
    if not find_spec("matplotlib"):
        log.warning("The figures were not redrawn: matplotlib, the figures extra, is not installed")
        return
    from matplotlib.figure import Figure

    folder.mkdir(parents=True, exist_ok=True)
    for name, plot, size in (
        ("claims", _claims, (9, 4.5)),
        ("ranker-curve", _ranker_curve, (6, 3.5)),
        ("split-precision", _split_precision, (6, 4)),
        ("accuracy-speed", _accuracy_and_speed, (6, 4)),
    ):
        picture = Figure(figsize=size, layout="constrained")
        plot(picture.subplots(), records)
        picture.savefig(folder / f"{name}.png", metadata={"Software": None})
