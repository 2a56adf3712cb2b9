"""Records of an earlier setup, which RESULTS.md shows until their reruns are done.

Jobs that are compared with each other form a family, which switches to its new records only when
it has them all. When none is pending, delete `records/earlier`, this module and the calls to it.
"""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import groupby

from eval.records import COMMITTED, Record, Records
from repro.run_folder import read_json

FOLDER = COMMITTED / "earlier"
_PARSER = "NLTK's `word2vec_sample` as vectors, and a SYM of 1 for any two words that lack one"
# A pattern for the names of a family's jobs, what it is called, and how its setup differed.
FAMILIES = [("2017-craft-*-[0-9]", "2017 on CRAFT", _PARSER)]


class WithEarlier(Records):
    """For showing, and not for running: an earlier record does not make a job done."""

    def __init__(self, current: Records) -> None:
        super().__init__(current.folder, list(current.jobs.values()))
        missing = [job.name for job in current.missing()] if current.folder == COMMITTED else []
        self.pending = [
            family for family in FAMILIES if any(fnmatchcase(name, family[0]) for name in missing)
        ]

    def get(self, name: str) -> Record | None:
        if not any(fnmatchcase(name, pattern) for pattern, _, _ in self.pending):
            return super().get(name)
        path = FOLDER / f"{name}.json"
        return read_json(path) if path.exists() else None

    def notice(self) -> Iterator[str]:
        if self.pending:
            yield (
                "**Reruns are pending.** The following were measured with an earlier setup than "
                "the code's. No comparison mixes the two."
            )
            yield "\n".join(
                f"- {' and '.join(title for _, title, _ in families)}: {setup}."
                for setup, families in groupby(self.pending, key=lambda family: family[2])
            )
