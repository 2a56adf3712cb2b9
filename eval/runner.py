"""Runs jobs in processes of their own, and records each as it finishes."""

import importlib
import logging
import platform
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from eval.records import Job, Record, Records, pack
from repro.errors import InputError
from repro.runtime import logs
from repro.runtime.processes import Pool
from repro.runtime.waiting import as_completed
from repro.storage.run_folder import library_versions

log = logging.getLogger(__name__)


def _commit() -> str | None:
    """With `-dirty` if the code has uncommitted changes; None outside a checkout."""

    def git(*arguments: str) -> str:
        root = Path(__file__).parent.parent
        return subprocess.check_output(
            ["git", *arguments], cwd=root, text=True, stderr=subprocess.DEVNULL
        )

    try:
        changed = git("status", "--porcelain", "--", "*.py")
        return git("rev-parse", "--short=12", "HEAD").strip() + ("-dirty" if changed else "")
    except (OSError, subprocess.CalledProcessError):
        return None


def _processor() -> str:
    about = Path("/proc/cpuinfo")
    lines = about.read_text(encoding="utf-8").splitlines() if about.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def _work(job: Job, folder: Path, pooled_vectors: set[str]) -> Record:
    """In a fresh process, since DyNet never frees a model's memory."""
    logs.start(f"{job.name}: ")
    log.info("starting")
    if pooled_vectors:
        from eval.measure.vectors import require_vectors

        require_vectors(folder, job.arguments["vectors"], pooled_vectors)
    module, _, name = job.function.partition(":")
    commit = _commit()
    found = getattr(importlib.import_module(module), name)(folder, **job.arguments)
    if "splits" in found:
        found["splits"] = pack(found["splits"])
    about = {"commit": commit, "versions": library_versions(), "processor": _processor()}
    return about | {"cpu_seconds": round(time.process_time())} | found


def run_jobs(jobs: Sequence[Job], records: Records, work: Path, at_once: int) -> None:
    """A job that fails does not stop the others. A job that was cut off resumes from its folder."""
    failures = []
    with Pool(at_once, fresh=True) as pool:
        running = {
            pool.submit(_work, job, work / job.name, records.pooled_vectors(job)): job
            for job in jobs
        }
        for done in as_completed(running):
            job = running[done]
            try:
                records.put(job, done.result())
                log.info("Recorded %s", job.name)
            except (InputError, OSError) as error:
                failures.append(f"{job.name}: {error}")
            except Exception as error:
                log.exception("%s failed", job.name)
                failures.append(f"{job.name}: {error!r}")
    if failures:
        others = f" ({len(failures) - 1} more jobs failed)" if failures[1:] else ""
        raise InputError(failures[0] + others)
