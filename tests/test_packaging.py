"""What the package says of itself: its licences, its credits and how to cite it."""

import json
import re
import shlex
from fnmatch import filter as matching

import pytest
import yaml
from conftest import REPOSITORY
from packaging.requirements import Requirement

import repro
from bist_conj import lexicon
from coord_rank.models.extra import transformer_extra

CREDITS = (REPOSITORY / "CREDITS.md").read_text(encoding="utf-8")
FILE_ROWS = re.findall(r"^\| `(\S+/\S+)` \| (.*?) \|", CREDITS.split("\n## ")[0], re.MULTILINE)


def test_every_shipped_model_and_word_list_is_credited():
    shipped = {
        path.relative_to(REPOSITORY).as_posix()
        for package in ("repro", "coord_rank", "bist_conj")
        for suffix in ("model", "lexicon", "gz", "json")
        for path in (REPOSITORY / package).rglob(f"*.{suffix}")
    }
    credited = [matching(shipped, pattern) for pattern, _ in FILE_ROWS]
    assert all(credited) and set().union(*credited) == shipped


def test_the_licence_field_names_every_licence_of_a_shipped_file():
    project = (REPOSITORY / "pyproject.toml").read_text(encoding="utf-8")
    declared = re.search(r'^license = "(.*)"', project, re.MULTILINE)[1].split(" AND ")
    named = {name for _, terms in FILE_ROWS for name in re.findall(r"\[(.*?)\]", terms)}
    expected = {"MIT", "LicenseRef-WordNet-3.0", *(name.replace(" ", "-") for name in named)}
    assert set(declared) == expected


def test_the_wordnet_licence_is_given_in_full():
    assert " ".join(lexicon.built_in().state["wordnet_licence"].split()) in " ".join(
        CREDITS.split()
    )


def test_the_citation_is_of_this_version_and_names_both_papers():
    citation = yaml.safe_load((REPOSITORY / "CITATION.cff").read_bytes())
    assert citation["version"] == repro.__version__
    assert [paper["year"] for paper in citation["references"]] == [2016, 2017]


def test_the_advice_for_a_missing_library_installs_the_extra():
    project = (REPOSITORY / "pyproject.toml").read_text(encoding="utf-8")
    extra = json.loads(re.search(r"^transformer = (.*)", project, re.MULTILINE)[1])
    with pytest.raises(repro.InputError) as refused, transformer_extra("it"):
        raise ImportError(name="torch")
    assert shlex.split(str(refused.value).partition(": ")[2]) == ["pip", "install", *extra]


@pytest.mark.parametrize("machine, has_the_newest", [("x86_64", False), ("arm64", True)])
def test_an_intel_mac_gets_a_numba_that_has_a_wheel(machine, has_the_newest):
    project = (REPOSITORY / "pyproject.toml").read_text(encoding="utf-8")
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    listed = map(Requirement, re.findall(r'^    "(numba.*?)",', project, re.MULTILINE))
    bounds = [one.specifier for one in listed if not one.marker or one.marker.evaluate(mac)]
    assert all("0.62.1" in bound for bound in bounds)
    assert all("0.63" in bound for bound in bounds) == has_the_newest
