import fnmatch
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import small_jobs
from conftest import REPOSITORY, SAMPLE, python, refusal

from bist_conj.annotator import Annotator
from bist_conj.data import Treebank
from bist_conj.model import BUILT_IN, KIND, MODEL_FILE, load_predictor
from bist_conj.settings import Settings as ParserSettings
from coord_rank.gold.splits import Split
from coord_rank.gold.trees import grammar_trees
from coord_rank.lists.coordination import Coordination
from eval.experiments import BUILT_IN_PARSER, PLANNED_JOBS, all_jobs, paper_jobs
from eval.measure import given_conjuncts
from eval.measure.probe import probe
from eval.measure.raw_text import detokenize, score_split
from eval.measure.vectors import require_vectors, vectors_for
from eval.records import COMMITTED, Records, by_sentence, pack
from eval.runner import run_jobs
from eval.tables import paper_2016, paper_2017, speed
from eval.tables.cells import as_text
from eval.tables.claims import claims, claims_table, parser_claim, planned_verdict
from eval.tables.given_conjuncts import sections as given_conjuncts_sections
from eval.tables.lesser_claims import lesser_claims
from eval.tables.paper_2017 import unlike_vectors
from eval.tables.report import markdown
from repro import InputError
from repro.corpora import trees
from repro.corpora.conll import read_treebank
from repro.corpora.penn import bracketed, parse_trees
from repro.neural.vectors import read_vectors, vectors_checksum
from repro.scores import Counts
from repro.storage import model_file
from repro.storage.run_folder import read_json

JOBS = {job.name: job for job in all_jobs()}


def put_parser(records, name, right):
    """Each of two sentences has 10 arcs, of which 4 are conj. The parser finds 5 conj in each."""
    rows = {"uas": [(9, 10, 10)] * 2, "las": [(right + 4, 10, 10)] * 2}
    rows |= {"rel": [(4, 5, 4)] * 2, "rel_att": [(right, 5, 4)] * 2}
    history = {"parser": [{"dev": las} for las in (1, 3, right)]}
    splits = pack({"test": {"systems": {"parser": rows}}})
    records.put(JOBS[name], {"history": history, "splits": splits})


def test_tables_from_small_records(tmp_path):
    records = Records(tmp_path, all_jobs())
    for name, right in {"plain-1": 2, "plain-2": 2, "sconj-1": 3, "sconj-2": 4}.items():
        put_parser(records, f"2017-ewt-{name}", right)
    lines = "\n".join(paper_2017._headlines(records, "ewt")).splitlines()
    # Rel+Att: precision is 3/5 and 4/5, recall 3/4 and 4/4, and F1 6/9 and 8/9.
    assert lines[4].split(" | ") == [
        "| BIST with S_conj", "2", "90.00 ± 0.00", "75.00 ± 7.07",
        "80.00 ± 0.00", "100.00 ± 0.00", "88.89 ± 0.00",
        "70.00 ± 14.14", "87.50 ± 17.68", "77.78 ± 15.71 |",
    ]  # fmt: skip
    assert lines[-1].endswith("BIST (2/3, 2/3); BIST with S_conj (2/3, 3/3).")
    found = {claim.title: claim for claim in claims(records, "genia", ["ewt", "craft"])}
    ewt, craft = (found[f"2017, {c}, conj Rel+Att: S_conj over BIST"] for c in ("EWT", "CRAFT"))
    assert (ewt.seeds, ewt.published, ewt.difference.gain) == pytest.approx((2, 1.1, 100 * 3 / 9))
    assert craft.difference is None


@pytest.mark.parametrize(
    "plain, sconj, ruled_out",
    [
        ((500, 500), (505, 505), "both zero and the published gain"),
        ((500, 500), (510, 512), "zero, but not the published gain"),
        ((500, 502), (502, 500), "the published gain, but not zero"),
        ((480, 520), (520, 480), "neither zero nor the published gain"),
    ],
)
def test_the_verdict_waits_for_every_planned_seed(tmp_path, plain, sconj, ruled_out):
    """Of 1,000 arcs, the even seeds find the first number and the odd ones the second."""
    records = Records(tmp_path, all_jobs())
    for name in PLANNED_JOBS:
        if name == PLANNED_JOBS[-1]:
            (interim,) = planned_verdict(records)
            assert "no final verdict" in interim and "1 of those 24 runs" in interim
            assert list(records.seeds("2017-craft-plain")) == [1, 2, 3, 4, 5]
            assert "(interim)" in claims_table([parser_claim(records, "craft", "rel_att")])
        right = (plain if "plain" in name else sconj)[JOBS[name].seed % 2]
        systems = {"parser": {"rel_att": [(right, 1000, 1000)]}}
        records.put(JOBS[name], {"splits": pack({"test": {"systems": systems}})})
    (final,) = planned_verdict(records)
    assert final.startswith("**The verdict") and final.endswith(f"rules out {ruled_out}.")
    claim = parser_claim(records, "craft", "rel_att")
    assert (claim.seeds, claim.interim) == (12, False)
    assert "2017-craft-control-5" in JOBS and "2017-craft-control-6" not in JOBS


def test_a_craft_job_refuses_other_vectors_than_its_pools_before_it_trains(tmp_path):
    job, file = JOBS["2017-craft-sconj-6"], tmp_path / "vectors"
    assert Records(COMMITTED, all_jobs()).pooled_vectors(job) == {"2386a57457a1d800"}
    file.write_text("tea 1 0 2\n", encoding="utf-8")
    job = replace(job, function="small_jobs:fail", arguments={"vectors": str(file)})
    records = Records(tmp_path, [JOBS["2017-craft-plain-1"], job])
    assert records.pooled_vectors(job) == set()
    records.put(JOBS["2017-craft-plain-1"], {"data": {"vectors": "theirs"}})
    with pytest.raises(InputError, match="pooled with used theirs; put their .* --fresh"):
        run_jobs([job], records, tmp_path, 1)
    require_vectors(tmp_path, str(file), {vectors_checksum(str(file))})


def test_table_3_pools_its_folds_and_waits_for_all(tmp_path):
    """Fold n has n + 1 sentences of 4 phrases. The ranker finds n in each, and the 1-best none."""
    records = Records(tmp_path, all_jobs())
    for fold in range(5):
        assert lesser_claims(records)[0].difference is None
        size = fold + 1
        systems = {"1-best": {"marked": [(0, 4, 4)] * size}}
        systems["ranker"] = {"marked": [(fold, 4, 4)] * size}
        found = {"splits": pack({"test": {"systems": systems}})}
        records.put(JOBS[f"2016-beta-{fold}"], found | {"types": {"NP": [fold * size, 4 * size]}})
    assert "| All | 60 | 66.67 | *61.5* | *64.14* |" in "\n".join(paper_2016._beta(records))
    claim = lesser_claims(records)[0]
    assert (claim.published, claim.difference.gain) == pytest.approx((2.64, 100 * 40 / 60))


def test_section_5_counts_the_arcs_that_one_parser_alone_finds(tmp_path):
    records = Records(tmp_path, all_jobs())
    arcs = {"sconj": "+LEM+SUF +CAP + +CAP+SUF -SUF - +LEM -LEM"}
    arcs["plain"] = "-LEM+SUF -CAP - -CAP+SUF +SUF + +LEM -LEM"
    for name, found in arcs.items():
        records.put(JOBS[f"2017-ewt-{name}-1"], {"conj_arcs": found, "sym_examples": []})
    page = "\n".join(paper_2017._analysis(records, "ewt"))
    for row in ("LEM+SUF | 25.0 | 0.0", "One feature | 25.0 | 50.0", "Total | 75.0 | 50.0"):
        assert f"| {row} |" in page
    (claim,) = (row for row in lesser_claims(records) if "EWT" in row[0])
    assert claim.difference.gain == pytest.approx(25)


def test_a_record_of_other_settings_or_data_is_not_current(tmp_path):
    job = JOBS["2017-ewt-plain-1"]
    put_parser(Records(tmp_path, [job]), job.name, 2)
    assert Records(tmp_path, [job]).missing() == []
    for other in (
        replace(job, arguments=job.arguments | {"settings": ParserSettings(sconj=False, epochs=9)}),
        replace(job, inputs={"ewt": "another release"}),
    ):
        assert Records(tmp_path, [other]).missing() == [other]


def test_a_run_with_other_vectors_than_the_rest_is_named():
    runs = [{"job": job, "data": {"vectors": own}} for job, own in zip("abc", "xyy")]
    (sentence,) = unlike_vectors(runs)
    assert sentence.startswith("The vectors of `a` were")
    assert not list(unlike_vectors(runs[1:]))


def test_a_run_finishes_one_comparison_before_it_starts_the_next():
    names = [job.name for job in paper_jobs() if job.minutes > 1]
    assert names[0] == BUILT_IN_PARSER
    comparisons = "2016-genia-[rsjf]*", "2016-beta-*", "2017-ewt-*-[0-9]", "2017-craft-*-[0-9]"
    spans = [
        (names.index(found[0]), names.index(found[-1]))
        for pattern in comparisons
        if (found := fnmatch.filter(names[1:], pattern))
    ]
    assert len(spans) == len(comparisons)
    assert all(end < start for (_, end), (start, _) in pairwise(sorted(spans)))


def test_readings_share_is_of_the_whole_command_without_start_up(tmp_path):
    def run(words, seconds):
        return {"words": words, "seconds": 1, "cpu_seconds": seconds, "megabytes": 1, "size": 5}

    forms = {"pdf": {"unit": "pages", "analysed": run(1000, 12), "read": [run(50_000, 25)]}}
    record = {"start_up": run(0, 2), "forms": forms, "commit": None, "processor": "Any"}
    records = Records(tmp_path, all_jobs())
    records.put(JOBS["bench-documents"], record)
    assert "| 5.0% |" in "\n".join(speed.sections(records))


def test_speeds_are_set_beside_spacys_in_the_same_run_without_start_up(tmp_path):
    def runs(start, more, peak):
        return [
            {"words": 10, "seconds": start + 0.5, "cpu_seconds": start, "megabytes": 100},
            {"words": 1010, "seconds": 99, "cpu_seconds": start + more, "megabytes": peak},
        ]

    records = Records(tmp_path, all_jobs())
    rows = {"coord_rank english": runs(1, 2, 300), "spaCy with the rule": runs(5, 1, 200)}
    records.put(JOBS["bench-predict"], {"rows": rows, "commit": None, "processor": "Any"})
    page = "\n".join(speed.sections(records))
    assert "| coord_rank english | 1.5 | 500 | 0.50 times | 300 |" in page
    assert "| coord_rank english-large | not run |" in page


def test_the_vectors_are_a_stage_that_follows_the_text(tmp_path, monkeypatch):
    monkeypatch.setenv("COORD_DATA", str(tmp_path))
    monkeypatch.setattr("eval.measure.vectors.CORPORA", ("sample",))
    with pytest.raises(InputError, match="text: holds no .txt file"):
        vectors_for(tmp_path / "a", "skip-gram")
    (tmp_path / "text").mkdir()
    (tmp_path / "text" / "a.txt").write_text("Zorbs fly. We like zorbs. ZORBS!", encoding="utf-8")
    first = vectors_for(tmp_path / "a", "skip-gram")
    assert {"zorbs", "and"} <= set(read_vectors(first, 1000).words)
    assert vectors_for(tmp_path / "b", "skip-gram") == first
    again = vectors_for(tmp_path / "elsewhere" / "a", "skip-gram")
    assert again != first and vectors_checksum(again) == vectors_checksum(first)
    (tmp_path / "text" / "a.txt").write_text("Nothing.", encoding="utf-8")
    assert "zorbs" not in read_vectors(vectors_for(tmp_path / "a", "skip-gram"), 1000).words


def test_the_probe_counts_a_trained_parsers_errors(parser_run):
    annotator = model_file.read(parser_run[0] / MODEL_FILE, KIND, Annotator.restore)
    gold = read_treebank(SAMPLE / "dev.conllu")
    scores = read_json(parser_run[0] / "results.json")["splits"]["dev"]["systems"]["parser"]
    label, arc, words = (Counts.total(scores[name]) for name in ("rel", "rel_att", "las"))
    found = Counter(probe(annotator, gold))
    assert (found["arcs"], found["conj"]) == (words.gold, arc.gold)
    assert found["wrong head"] == label.correct - arc.correct
    assert found["other label"] == label.gold - label.correct
    weights = annotator.network.weights
    shape = weights["conj.features"].shape
    for spread in (0, 100):
        changed = weights | {"conj.features": np.random.default_rng(0).normal(0, spread, shape)}
        other = Annotator.restore(annotator.state() | {"weights": changed})
        assert bool(probe(other, gold)["changed"]) == bool(spread)


def test_the_table_of_given_conjuncts(parser_run, tmp_path, monkeypatch):
    sample = Treebank.of_corpus("sample", "dev")
    monkeypatch.setattr(Treebank, "of_corpus", lambda *_: sample)
    monkeypatch.setattr(given_conjuncts, "load_predictor", lambda: load_predictor(parser_run[0]))
    job, records = JOBS["2017-ewt-conjuncts"], Records(tmp_path, all_jobs())
    splits = given_conjuncts.built_in(tmp_path, **job.arguments)["splits"]
    alone, given = (Counts.total(s["rel_att"]).f1 for s in splits["test"]["systems"].values())
    assert given > alone
    records.put(job, {"splits": pack(splits)})
    page = "\n".join(given_conjuncts_sections(records))
    (row,) = (line for line in page.splitlines() if "EWT test" in line and "default" in line)
    assert f"| {given:.2f} |" in row and f"add {given - alone:+.2f} [" in page


def test_the_built_in_parser_is_of_the_run_that_the_results_report():
    record = Records(COMMITTED, all_jobs()).get(BUILT_IN_PARSER)
    stored = model_file.read(BUILT_IN / "english.model", KIND, dict)
    assert stored["data"] == record["data"]
    assert json.loads(json.dumps(stored["settings"])) == record["spec"]["arguments"]["settings"]


def test_with_no_records_nothing_is_measured(tmp_path):
    page = markdown(Records(tmp_path, all_jobs()))
    assert "not run" in page and "has not been run on the real corpus" in page
    rows = [re.sub(r"\*.*?\*", "", line) for line in page.splitlines() if line.startswith("|")]
    assert not [row for row in rows if re.search(r"\d\.\d\d|\| \d+\.\d \|", row)]


def test_results_md_is_what_the_committed_records_give(tmp_path):
    python("eval", "--check", cwd=REPOSITORY)
    (tmp_path / "RESULTS.md").write_text("# Results\n", encoding="utf-8")
    assert "differs from the run records" in refusal("eval", "--check", cwd=tmp_path)


def test_committed_records_are_current_and_their_totals_add_up():
    records = Records(COMMITTED, all_jobs())
    for path in COMMITTED.rglob("*.json"):
        record = records.get(path.stem) if path.parent == COMMITTED else read_json(path)
        assert record, path.name
        assert path.parent != COMMITTED or "dirty" not in record["commit"], path.name
        for split in record.get("splits", {}).values():
            for counts in (c for system in split["systems"].values() for c in system.values()):
                assert by_sentence(counts).sum(axis=0).tolist() == counts["total"]


@pytest.mark.skipif(os.name != "posix", reason="needs Unix signals")
def test_a_killed_run_resumes_without_repeating_finished_jobs(tmp_path):
    command = [sys.executable, small_jobs.__file__, tmp_path]
    assert [subprocess.run(command, start_new_session=True).returncode for _ in "12"] == [-9, 0]
    assert (tmp_path / "started").read_bytes() == b"abbc"
    assert Records(tmp_path, small_jobs.JOBS).missing() == []


def test_a_job_that_fails_does_not_stop_the_others(tmp_path):
    jobs = [replace(small_jobs.JOBS[0], function="small_jobs:fail"), small_jobs.JOBS[2]]
    records = Records(tmp_path, jobs)
    with pytest.raises(InputError, match="a: RuntimeError"):
        run_jobs(jobs, records, tmp_path, 1)
    assert records.missing() == jobs[:1]


def test_a_dry_run_lists_jobs(tmp_path):
    arguments = ["eval", "run", "--dry-run", "--fresh", "--outdir", tmp_path]
    lines = python(*arguments, "2016-1", "--seeds", 2).stdout.splitlines()
    assert [line.split()[0] for line in lines] == [*(f"2016-genia-ranker-{n}" for n in "12"), "2"]
    assert "2018 is not a table" in refusal(*arguments, "2018")
    assert "no job of 2016-3" in refusal(*arguments, "2016-3", "--corpus", "ptb")


def test_the_penn_treebank_path_on_fixtures(tmp_path, monkeypatch):
    """The sample, in the formats of the extended trees and of Stanford Dependencies."""
    monkeypatch.setenv("COORD_DATA", str(tmp_path))
    (tmp_path / "ptb").mkdir()
    lines, sections = ["((NN unused))\n"], {}
    for split in ("train", "dev", "test"):
        marked = grammar_trees(Split.of_corpus("sample", split).trees)
        found = [
            re.sub(r"\((\S+-COORD) \(\S+ ([^()]+)\)\)", r"(\1 \2)", bracketed(t)) for t in marked
        ]
        sections[split] = len(lines), len(lines) + len(found)
        lines += found
        rows = (SAMPLE / f"{split}.conllu").read_text(encoding="utf-8").splitlines(keepends=True)
        text = "".join(row for row in rows if not row.startswith("#"))
        (tmp_path / "ptb" / f"{split}.conll").write_text(text, encoding="utf-8")
        for parser in ("berkeley", "zpar"):
            shutil.copy(SAMPLE / f"{split}.mrg", tmp_path / f"{parser}.ptb.{split}.trees")
            monkeypatch.setenv(f"{parser.upper()}_TREES", str(tmp_path))
    (tmp_path / "ptb" / "PTB.ext").write_text("".join(lines), encoding="utf-8")
    (tmp_path / "vectors").write_text("tea 1 0 2\nmilk 1 1 2\n", encoding="utf-8")
    monkeypatch.setattr(trees, "PTB_LINES", sections)

    records = Records(tmp_path / "records", all_jobs())
    for job in (job for job in paper_jobs(ptb=True) if job.seed == 1):
        arguments = dict(job.arguments)
        if "vectors" in arguments:
            arguments["vectors"] = str(tmp_path / "vectors")
        if settings := arguments.get("settings"):
            if "vectors" in arguments:
                arguments["settings"] = replace(settings, epochs=1, lstm_dim=8)
            else:
                quick = {
                    name: replace(getattr(settings, name), epochs=1)
                    for name in ("classifier", "ranker")
                }
                arguments["settings"] = replace(
                    settings, grammar=replace(settings.grammar, cycles=0), **quick
                )
        module, _, name = job.function.partition(":")
        found = getattr(importlib.import_module(module), name)(tmp_path / job.name, **arguments)
        records.put(job, found | {"splits": pack(found.get("splits", {}))})
    section = markdown(records).split("## On the Penn Treebank")[1].split("## What the papers")[0]
    assert "Table 1: all coordinations, on the Penn Treebank" in section
    assert "not run" not in section.lower()
    assert "ranker over Zpar" in section and "With predicted tags" in section
    dev = records.get("2016-ptb-ranker-1")["splits"]["dev"]["systems"]["ranker"]["inner"]["total"]
    assert dev[2] == sum(len(s.coordinations) for s in Split.of_corpus("sample", "dev").sentences)


def test_corpus_text_stays_text_and_is_spelled_as_typed():
    assert as_text("a|b <i> *c*") == r"a\|b \<i\> \*c\*"
    words, tags = (
        "It 's well - known ( so ) .".split(),
        "PRP VBZ RB HYPH VBN -LRB- RB -RRB- .".split(),
    )
    assert detokenize(words, tags) == "It's well-known (so)."


def test_a_system_is_not_shown_an_escape_that_has_a_mark_glued_to_it():
    tree = "(NP (NP (NN tea)) (CC and) (NP (NN rice) (-LRB- -LRB-) (JJ wild)) (. -RRB-.))"
    shown = []

    def system(texts):
        shown.extend(texts)
        return [[Coordination(3, ((0, 3), (6, 16)), "NP")]]  # to the closing bracket

    found = score_split(system, Split("one", list(parse_trees([tree], "one"))))
    assert shown == ["tea and rice (wild)."]
    assert found["systems"]["raw"]["alike"] == [(1, 1, 1)]


def test_someone_elses_results_md_is_left_alone(tmp_path):
    (tmp_path / "RESULTS.md").write_text("Mine.", encoding="utf-8")
    assert "not written by this command" in refusal("eval", cwd=tmp_path)
    assert (tmp_path / "RESULTS.md").read_text(encoding="utf-8") == "Mine."
