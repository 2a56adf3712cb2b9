"""The jobs behind the table of logic."""

from collections.abc import Iterator
from pathlib import Path

from coord_rank.models.names import DEFAULT_MODEL
from eval.records import Job, file_hash, model_hash, pins

LABELS_FILE = Path(__file__).parent / "logic_labels.json"


def logic_jobs() -> Iterator[Job]:
    model = {"model": model_hash(DEFAULT_MODEL)}

    def job(name: str, inputs: dict[str, str], kept: bool = False, **arguments: object) -> Job:
        function = f"eval.measure.logic:{name.partition('-')[0]}"
        return Job(f"logic-{name}", ("logic",), function, arguments, inputs | model, 0.5, kept)

    for split in ("dev", "test"):
        yield job(f"judged-{split}", {"labels": file_hash(LABELS_FILE)}, kept=True, split=split)
    yield job("cases", {}, kept=True)
    yield job("added_time", pins("mctb", "gum"))
