"""Three tiny jobs for the runner. The second is killed, with the whole run, at its first try."""

import os
import signal
import sys
from pathlib import Path

from eval.records import Job, Records
from eval.runner import run_jobs

JOBS = [Job(name, (), "small_jobs:work", {}, {}, 0) for name in "abc"]


def work(folder):
    diary = folder.with_name("started")
    with diary.open("a", encoding="utf-8") as file:
        file.write(folder.name)
    if diary.read_bytes() == b"ab":
        os.killpg(0, signal.SIGKILL)
    return {}


def fail(folder):
    raise RuntimeError("a fault")


if __name__ == "__main__":
    records = Records(Path(sys.argv[1]), JOBS)
    run_jobs(records.missing(), records, records.folder, 1)
