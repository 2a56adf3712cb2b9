"""Jobs, and the small records that they leave."""

import base64
import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from coord_rank.models.names import BUILT_IN
from repro.corpora.named import pin
from repro.errors import NewerRelease
from repro.runtime.files import checksum
from repro.storage.run_folder import read_json, write_json
from repro.storage.settings import restore

COMMITTED = Path(__file__).parent / "records"
MOST_SEEDS = 12
Record = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """Runs `function(folder, **arguments)`, where `function` is "module:name".

    `inputs` identify the data and models that it reads. A `kept` job rests on files that the
    project cannot make, so it runs only when it is named, and a fresh run keeps its record.
    The jobs of one `pool` must use the same word vectors. A seed's record stays out of the tables
    until all the jobs that it `awaits` have one.
    """

    name: str
    tables: tuple[str, ...]
    function: str
    arguments: dict[str, Any]
    inputs: dict[str, str]
    minutes: float
    kept: bool = False
    pool: str | None = None
    awaits: tuple[str, ...] = ()

    @property
    def seed(self) -> int:
        settings = self.arguments.get("settings")
        return getattr(getattr(settings, "ranker", settings), "seed", 1)

    @property
    def spec(self) -> dict[str, Any]:
        """What a record says of the job that made it."""
        spec = {"function": self.function, "arguments": self.arguments, "inputs": self.inputs}
        return json.loads(json.dumps(spec, default=asdict))

    def made(self, record: Record) -> bool:
        """Whether the record is of this job's arguments and inputs. Where the function lives is
        no matter, and a setting that the record lacks counts with the value it formerly had.
        An option that the record left unused may have gone since."""
        spec = record.get("spec", {})
        stored = spec.get("arguments", {}).items()
        arguments = {key: v for key, v in stored if v is not None or key in self.arguments}
        for name, value in self.arguments.items():
            if is_dataclass(value) and isinstance(arguments.get(name), dict):
                try:
                    arguments[name] = restore(value, arguments[name])
                except (NewerRelease, TypeError):
                    return False
        return (
            spec.get("function", "").partition(":")[2] == self.function.partition(":")[2]
            and json.loads(json.dumps(arguments, default=asdict)) == self.spec["arguments"]
            and spec.get("inputs") == self.inputs
        )


def pins(*corpora: str) -> dict[str, str]:
    """The `inputs` of a job that reads these corpora."""
    return {corpus: pin(corpus) for corpus in corpora}


def file_hash(path: Path) -> str:
    return checksum(path) if path.exists() else ""


def model_hash(name: str) -> str:
    """Of one of `coord_rank`'s built-in models."""
    return file_hash(BUILT_IN / f"{name}.model")


def _packed(rows: Sequence[Sequence[int]]) -> dict[str, Any]:
    table = np.array(rows, "<u2").reshape(-1, 3)
    text = base64.b64encode(zlib.compress(table.T.tobytes(), 9)).decode()
    return {"total": table.sum(axis=0).tolist(), "by_sentence": text}


def pack(splits: dict[str, Any]) -> dict[str, Any]:
    """Compresses the per-sentence counts under each split's `systems`."""
    return {
        name: split | {"systems": {
            system: {measure: _packed(rows) for measure, rows in counts.items()}
            for system, counts in split["systems"].items()
        }}
        for name, split in splits.items()
    }  # fmt: skip


def by_sentence(counts: dict[str, Any]) -> np.ndarray:
    """One row a sentence: correct, predicted, gold."""
    content = zlib.decompress(base64.b64decode(counts["by_sentence"]))
    return np.frombuffer(content, "<u2").reshape(3, -1).T.astype(np.int64)


class Records:
    def __init__(self, folder: Path, jobs: Sequence[Job]) -> None:
        self.folder, self.jobs = folder, {job.name: job for job in jobs}

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def get(self, name: str) -> Record | None:
        """None if the job was not run, or was run with other settings or data than today's."""
        if name not in self.jobs or not self._path(name).exists():
            return None
        record = read_json(self._path(name))
        return record if self.jobs[name].made(record) else None

    def seeds(self, stem: str) -> dict[int, Record]:
        """The current records named `stem-SEED`, but for those that await others."""
        get = cache(self.get)
        names = {seed: f"{stem}-{seed}" for seed in range(1, MOST_SEEDS + 1)}
        return {
            seed: record
            for seed, name in names.items()
            if (record := get(name)) and all(map(get, self.jobs[name].awaits))
        }

    def pooled_vectors(self, job: Job) -> set[str]:
        """The checksums of the vectors behind the current records of the job's pool."""
        pooled = (other for other in self.jobs.values() if job.pool and other.pool == job.pool)
        found = (self.get(other.name) for other in pooled)
        return {record.get("data", record)["vectors"] for record in found if record}

    def put(self, job: Job, content: Record) -> None:
        write_json(self._path(job.name), {"job": job.name, "spec": job.spec} | content)

    def missing(self, wanted: Callable[[Job], bool] = lambda _: True) -> list[Job]:
        return [job for job in self.jobs.values() if wanted(job) and self.get(job.name) is None]
