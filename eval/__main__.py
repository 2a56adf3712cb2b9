"""Builds RESULTS.md from the run records, and runs the experiments that make those records."""

import argparse
import shutil
from pathlib import Path

from eval import experiments
from eval.outside.compare import compare
from eval.outside.score import FORMATS, Scorer, report, save
from eval.records import COMMITTED, MOST_SEEDS, Job, Records
from eval.runner import run_jobs
from repro import InputError
from repro.corpora.named import DEPENDENCY_CORPORA, SPLITS, TREE_CORPORA
from repro.runtime import command
from repro.runtime.files import write_text
from repro.storage.settings import bounded


def _add_gold_flags(parser: argparse.ArgumentParser, required: bool) -> None:
    gold = parser.add_mutually_exclusive_group(required=required)
    gold.add_argument("--gold", type=Path, metavar="FILE", help="gold trees or CoNLL")
    gold.add_argument(
        "--corpus", type=str.lower, choices=sorted({*TREE_CORPORA, *DEPENDENCY_CORPORA})
    )
    parser.add_argument("--split", type=str.lower, choices=SPLITS, default="dev", help="[dev]")
    parser.add_argument("--format", type=str.lower, choices=FORMATS, help="[by the file's name]")
    parser.add_argument("--encoding", type=command.encoding, default=argparse.SUPPRESS)


def _arguments() -> argparse.Namespace:
    parser = command.argument_parser("eval", __doc__, "run 2016-1 --dry-run")
    parser.add_argument("--check", action="store_true", help="fail if RESULTS.md is out of date")
    commands = parser.add_subparsers(dest="command")
    run = commands.add_parser("run", help="train and score whatever is missing; resumable")
    tables = ", ".join(experiments.TABLES)
    run.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {tables}, or a job's name")
    run.add_argument("--corpus", type=str.lower, choices=("genia", "ewt", "craft", "ptb"))
    run.add_argument("--seeds", type=bounded(int, 1, MOST_SEEDS), default=MOST_SEEDS)
    run.add_argument("--jobs", type=bounded(int, 1), default=2, help="how many at a time [2]")
    bench = commands.add_parser("bench", help="measure speed, memory and start-up time")
    bench.add_argument(
        "tables", nargs="*", metavar="PART", help="predict, scale, documents or train"
    )
    bench.set_defaults(corpus=None, seeds=1, jobs=1)
    for each in (run, bench):
        each.add_argument(
            "--dry-run", action="store_true", help="list the jobs and their expected time"
        )
        each.add_argument(
            "--fresh", action="store_true", help="use no committed record; write to OUTDIR"
        )
        each.add_argument(
            "--outdir", type=Path, metavar="DIR", help="for models and stages [runs/eval]"
        )
    comparison = commands.add_parser("compare", help="two systems side by side, with intervals")
    comparison.add_argument(
        "runs",
        nargs="+",
        type=Path,
        metavar="RUN",
        help="training folders, run records, files of score --output, or outputs to be scored",
    )
    comparison.add_argument(
        "--versus",
        nargs="+",
        type=Path,
        metavar="RUN",
        help="the second system's seeds; those before it are then the first's",
    )
    score = commands.add_parser("score", help="score any system's trees, CoNLL or JSON Lines")
    score.add_argument("file", type=Path)
    score.add_argument("--output", type=Path, metavar="FILE", help="save the counts, for compare")
    for each in (comparison, score):
        _add_gold_flags(each, required=each is score)
    export = commands.add_parser("export", help="write a corpus's trees for another parser")
    export.add_argument("--corpus", type=str.lower, choices=TREE_CORPORA, required=True)
    export.add_argument("--outdir", type=Path, metavar="DIR", required=True)
    arguments = parser.parse_args()
    if getattr(arguments, "fresh", False) and not arguments.outdir:
        parser.error("--fresh needs an --outdir for its own records and RESULTS.md")
    if arguments.command == "compare" and not arguments.versus:
        if len(arguments.runs) != 2:
            parser.error("name two runs, or one system's runs and then --versus and the other's")
        arguments.versus = [arguments.runs.pop()]
    return arguments


def _write_results(records: Records, folder: Path) -> None:
    from eval.tables import figures, report

    page = folder / "RESULTS.md"
    if page.exists() and b"`python -m eval` builds this page" not in page.read_bytes():
        raise InputError(f"{page}: not written by this command; move it, or run in another folder")
    write_text(page, report.markdown(records))
    figures.draw(records, folder / "docs")
    print(f"Wrote {page}")


def _select(arguments: argparse.Namespace, jobs: list[Job]) -> list[Job]:
    names = {*experiments.TABLES, *(name for job in jobs for name in (job.name, *job.tables))}
    if unknown := set(arguments.tables) - names:
        raise InputError(f"{min(unknown)} is not a table or a job; see --help and --dry-run")
    chosen = [
        job
        for job in jobs
        if not arguments.tables or {job.name, *job.tables} & set(arguments.tables)
        if not arguments.corpus or arguments.corpus in job.inputs
        if job.seed <= arguments.seeds
    ]
    if not chosen:
        raise InputError(f"no job of {' or '.join(arguments.tables)} fits the other arguments")
    return chosen


def _run(arguments: argparse.Namespace) -> None:
    work = arguments.outdir or Path("runs", "eval")
    records = Records(work / "records" if arguments.fresh else COMMITTED, experiments.all_jobs())
    if arguments.command == "bench":
        pending = _select(arguments, experiments.bench_jobs())
    else:
        wanted = _select(arguments, experiments.paper_jobs(ptb=arguments.corpus == "ptb"))
        wanted = [job for job in wanted if not job.kept or job.name in arguments.tables]
        pending = records.missing(lambda job: job in wanted)
    if arguments.dry_run:
        for job in pending:
            print(f"{job.name:<28}{job.minutes:6.1f} min")
        print(
            f"{len(pending)} jobs, about {sum(job.minutes for job in pending) / 60:.1f} CPU hours"
        )
        return
    if arguments.fresh:
        records.folder.mkdir(parents=True, exist_ok=True)
        for job in records.missing(lambda job: job.kept):
            if (kept := COMMITTED / f"{job.name}.json").exists():
                shutil.copy(kept, records.folder)
    run_jobs(pending, records, work, arguments.jobs)
    _write_results(records, work if arguments.fresh else Path())


def _scorer(arguments: argparse.Namespace) -> Scorer:
    return Scorer(
        arguments.gold, arguments.corpus, arguments.split, arguments.format, arguments.encoding
    )


def main() -> None:
    arguments = _arguments()
    if arguments.command in ("run", "bench"):
        _run(arguments)
    elif arguments.command == "compare":
        scorer = _scorer(arguments) if arguments.gold or arguments.corpus else None
        print("\n".join(compare(arguments.runs, arguments.versus, scorer)))
    elif arguments.command == "score":
        scored = _scorer(arguments).score(arguments.file)
        print("\n".join(report(scored)))
        if arguments.output:
            save(arguments.output, scored)
    elif arguments.command == "export":
        from eval.outside.export import export

        print("\n".join(f"Wrote {path}" for path in export(arguments.corpus, arguments.outdir)))
    elif arguments.check:
        from eval.tables.report import markdown

        expected = markdown(Records(COMMITTED, experiments.all_jobs()))
        if Path("RESULTS.md").read_text(encoding="utf-8") != expected:
            raise InputError("RESULTS.md differs from the run records; run python -m eval")
    else:
        _write_results(Records(COMMITTED, experiments.all_jobs()), Path())


if __name__ == "__main__":
    command.run(main)
