"""The data folder, and downloads into it from pinned commits, checked by content."""

import logging
import os
import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pooch
import requests
from requests.adapters import HTTPAdapter, Retry

from repro.errors import InputError
from repro.runtime.files import replacing

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30
# A busy server is asked again after its Retry-After, or else after 0, 2, 4, 8 and 16 seconds.
RETRY = Retry(
    total=5,
    connect=1,
    status_forcelist=(429, *range(500, 600)),
    backoff_factor=1,
    raise_on_status=False,
)


def data_folder() -> Path:
    return Path(os.environ.get("COORD_DATA") or pooch.os_cache("conjuncts")).expanduser()


def derived_file(corpus: str, name: str) -> Path:
    """A file of a corpus that has no download."""
    path = data_folder() / corpus / name
    if not path.is_file():
        raise InputError(f"{path}: is missing, and has no download; see docs/corpora.md")
    return path


@dataclass(frozen=True)
class Source:
    """Where a corpus comes from. `url` is a folder of files, or a .tar.gz with one top folder.

    Archives from GitHub are not byte-stable, so it is the files in them that are checked.
    """

    name: str
    url: str
    checksums: dict[str, str]

    def fetch(self, names: Sequence[str]) -> list[Path]:
        """The checked local paths of these files, after downloading any that are missing."""
        folder = data_folder() / self.name
        if missing := [name for name in names if not (folder / name).exists()]:
            log.info("Downloading %s into %s", self.name, folder)
            with tempfile.TemporaryDirectory() as scratch, requests.Session() as session:
                for scheme in ("http://", "https://"):
                    session.mount(scheme, HTTPAdapter(max_retries=RETRY))
                if self.url.endswith(".tar.gz"):
                    self._unpack(self._download(session, self.url, scratch), folder)
                else:
                    for name in missing:
                        file = self._download(session, self.url + name, scratch)
                        self._keep(name, file.read_bytes())
        for name in names:
            if not (folder / name).exists():
                raise InputError(f"{self.url}: does not hold {name}")
            self._check(folder / name, name, f"{folder / name}", "; delete it to download it again")
        return [folder / name for name in names]

    def _download(self, session: requests.Session, url: str, scratch: str) -> Path:
        target = Path(scratch) / "download"
        try:
            with session.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
                if response.ok:
                    with target.open("wb") as file:
                        file.writelines(response.iter_content(1 << 16))
                    return target
                cause = f"HTTP {response.status_code} {response.reason}"
        except requests.RequestException as error:
            cause = type(error).__name__
        raise InputError(
            f"cannot download {url} ({cause}); run the command again to resume, or put the files "
            f"of the {self.name} corpus in {data_folder() / self.name}"
        )

    def _unpack(self, archive: Path, folder: Path) -> None:
        try:
            with tarfile.open(archive) as members:
                for member in members:
                    name = member.name.partition("/")[2]
                    wanted = name in self.checksums and not (folder / name).exists()
                    if wanted and (file := members.extractfile(member)):
                        self._keep(name, file.read())
        except (tarfile.TarError, EOFError):
            raise InputError(f"{self.url}: the download is not a whole archive") from None

    def _keep(self, name: str, content: bytes) -> None:
        with replacing(data_folder() / self.name / name) as temporary:
            temporary.write_bytes(content)
            self._check(temporary, name, f"{name} from {self.url}", "")

    def _check(self, path: Path, name: str, place: str, advice: str) -> None:
        if pooch.file_hash(str(path)) != self.checksums[name]:
            raise InputError(f"{place}: differs from the pinned version of {self.name}{advice}")
