"""The jobs behind the splitter's tables."""

from collections.abc import Iterator
from pathlib import Path

from coord_rank.mentions.choice import WEIGHTS_FILE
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
        for corpus, source in (("bc5cdr", "bc5cdr"), ("joined", "bc5cdr"), ("chia", "chia")):
            inputs = {source: expansions.pin(source), "weights": file_hash(WEIGHTS_FILE)}
            name, has_no_download = f"mentions-{corpus}-{split}", corpus == "chia"
            yield job(name, inputs, kept=has_no_download, corpus=corpus, split=split)
    yield job("respectively", {"natresnli": expansions.pin("natresnli")})
    yield job("cases", {}, kept=True)
    yield job("added_time", prose)
