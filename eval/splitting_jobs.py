"""The jobs behind the splitter's tables."""

from collections.abc import Iterator
from pathlib import Path

from coord_rank.models.names import DEFAULT_MODEL
from eval.records import Job, file_hash, model_hash, pins
from repro.corpora import expansions

LABELS_FILE = Path(__file__).parent / "split_labels.json"
MIN_SCORE = 0.8  # chosen on dev; docs/splitting.md recommends it


def splitting_jobs() -> Iterator[Job]:
    model = {"model": model_hash(DEFAULT_MODEL)}

    def job(name: str, inputs: dict[str, str], kept: bool = False, **arguments: object) -> Job:
        function = f"eval.measure.splitting:{name.partition('-')[0]}"
        return Job(f"split-{name}", ("splitting",), function, arguments, inputs | model, 0.5, kept)

    prose = pins("mctb", "gum")
    labels = {"labels": file_hash(LABELS_FILE)}
    yield job("faithfulness", prose | labels, split="test", min_score=MIN_SCORE)
    for split in ("dev", "test"):
        yield job(f"mentions-{split}", {"bc5cdr": expansions.pin("bc5cdr")}, split=split)
    yield job("respectively", {"natresnli": expansions.pin("natresnli")})
    yield job("cases", {}, kept=True)
    yield job("added_time", prose)
