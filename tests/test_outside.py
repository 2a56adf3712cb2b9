"""`python -m eval score` and `compare`."""

import json
import re

import pytest
from conftest import SAMPLE, python, refusal, tree

from coord_rank.gold.splits import Split
from coord_rank.gold.trees import grammar_trees
from eval.measure.parsed_trees import score_trees
from eval.measure.same_words import check_words
from eval.outside.compare import compare
from eval.outside.export import export
from eval.outside.score import Scorer, save
from eval.records import pack
from repro import InputError
from repro.corpora.penn import bracketed
from repro.scores import Counts
from repro.storage.run_folder import read_json, write_json


def test_compare(ranker_run, span_run, parser_run):
    lines = python("eval", "compare", ranker_run[0], span_run[0]).stdout.splitlines()
    (inner,) = (line.split() for line in lines if line.startswith("inner"))
    assert [inner[1] in ranker_run[1].stdout, inner[2] in span_run[1].stdout] == [True, True]
    assert float(inner[3]) == pytest.approx(float(inner[2]) - float(inner[1]), abs=0.011)
    assert "different tasks" in refusal(
        "eval", "compare", ranker_run[0], parser_run[0] / "results.json"
    )
    assert "not the results" in refusal("eval", "compare", span_run[0], span_run[0] / "run.json")


def test_score_gives_gold_files_full_marks_and_counts_a_miss(tmp_path):
    def scores(path):
        lines = python("eval", "score", path, "--corpus", "sample").stdout.splitlines()[1:]
        return {name: [float(f) for f in row if f != "-"] for name, *row in map(str.split, lines)}

    for name in ("dev.mrg", "dev.conllu"):
        assert {figures[-2] for figures in scores(SAMPLE / name).values()} == {100}
    split = Split.of_corpus("sample", "dev")
    gold, failed = split.sentences, tmp_path / "failed.mrg"
    failed.write_text("(())\n" + "".join(map(bracketed, split.trees[1:])), encoding="utf-8")
    precision, recall, _, size = scores(failed)["inner"]
    assert precision == 100 > recall == round(100 - 100 * len(gold[0].coordinations) / size, 2)
    records = [
        {"tokens": s.words, "coordinations": [
            {"coordinator": {"start": c.coordinator},
             "conjuncts": [{"start": a, "end": b} for a, b in c.conjuncts]}
            for c in s.coordinations[:1]
        ]}
        for s in gold
    ]  # fmt: skip
    (tmp_path / "first.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    precision, recall, _, size = scores(tmp_path / "first.jsonl")["inner"]
    assert (
        precision == 100 > recall == round(100 * sum(bool(s.coordinations) for s in gold) / size, 2)
    )
    assert "np" not in scores(tmp_path / "first.jsonl")
    unnamed = (tmp_path / "first.jsonl").rename(tmp_path / "first.txt")
    assert "pass --format" in refusal("eval", "score", unnamed, "--corpus", "sample")
    assert "has 160 trees" in refusal("eval", "score", SAMPLE / "train.mrg", "--corpus", "sample")


def scorer(gold):
    return Scorer(gold, "", "dev", None, "utf-8")


def test_marks_name_the_conjuncts_on_both_sides(tmp_path):
    marked = "(NP (NP-COORD (NN tea)) (CC and) (ADJP (JJ even)) (NP-COORD (NN rice)))"
    gold = Split("gold", [tree(marked)])
    assert score_trees(gold.trees, gold, "f")["inner"] == [(1, 1, 1)]
    assert score_trees([tree(marked.replace("-COORD", ""))], gold, "f")["inner"] == [(0, 1, 1)]
    path = tmp_path / "marked.mrg"
    trees = grammar_trees(Split.of_corpus("sample", "dev").trees)
    path.write_text("".join(map(bracketed, trees)), encoding="utf-8")
    for truth in (path, SAMPLE / "dev.mrg"):
        assert {Counts.total(rows).f1 for rows in scorer(truth).score(path).counts.values()} <= {
            0,
            100,
        }
        assert Counts.total(scorer(truth).score(path).counts["exact"]).f1 == 100


def test_words_must_be_the_gold_ones_however_they_are_spelled(tmp_path):
    given = ["``", "-LRB-", "Ca-LRB-2-RRB-", "-RSB-", "''", "1\\/2", "T_cell", "’s"]
    check_words(given, ['"', "(", "Ca(2)", "]", "”", "1/2", "T cell", "'s"], "f")
    with pytest.raises(InputError, match="word 1 is '.', but the gold one is '.'"):
        check_words(["("], [")"], "f")
    for name in ("dev.mrg", "dev.conllu"):
        text = (SAMPLE / name).read_text(encoding="utf-8")
        (tmp_path / name).write_text(re.sub(r"\bthe\b", "thy", text), encoding="utf-8")
        with pytest.raises(InputError, match=rf"{name}.*\d+: word \d+ is 'thy'"):
            scorer(SAMPLE / name).score(tmp_path / name)
    words = [sentence.words for sentence in Split.of_corpus("sample", "dev").sentences]
    lines = [json.dumps({"tokens": tokens[::-1], "coordinations": []}) for tokens in words]
    (tmp_path / "out.jsonl").write_text("\n".join(lines), encoding="utf-8")
    with pytest.raises(InputError, match="out.jsonl:1: is not this sentence"):
        scorer(SAMPLE / "dev.mrg").score(tmp_path / "out.jsonl")


def test_exported_trees_are_bare_and_score_against_their_corpus(tmp_path, monkeypatch):
    python("eval", "export", "--corpus", "sample", "--outdir", tmp_path)
    found = scorer(SAMPLE / "dev.mrg").score(tmp_path / "sample.dev.mrg").counts
    assert [Counts.total(found[measure]).f1 for measure in ("brackets", "inner")] == [100, 100]
    odd = tree("((NP-CCP (NN-COORD a) (CC-CC or) (NP-SBJ-1 (-NONE- *) (NN b))))")
    odd[0, 0, 0] = "Ca(2) ion"
    monkeypatch.setattr("eval.outside.export.corpus_trees", lambda *_: [odd])
    trees, words = (path.read_text(encoding="utf-8") for path in export("odd", tmp_path)[:2])
    assert trees == "(ROOT (NP (NN Ca-LRB-2-RRB-_ion) (CC or) (NP (NN b))))\n"
    assert words == "Ca-LRB-2-RRB-_ion or b\n"
    with pytest.raises(InputError, match="sample.train.mrg: already holds something else"):
        export("sample", tmp_path)


def test_compare_takes_folders_records_scored_files_and_outputs(parser_run, tmp_path):
    folder, gold = parser_run[0], SAMPLE / "dev.conllu"
    scored, record = tmp_path / "scored.json", tmp_path / "record.json"
    python("eval", "score", folder / "dev_pred.conllu", "--gold", gold, "--output", scored)
    write_json(record, {"splits": pack(read_json(folder / "results.json")["splits"])})
    arguments = [folder, record, scored, "--versus", gold, "--gold", gold]
    printed = python("eval", "compare", *arguments).stdout
    (las,) = (line for line in printed.splitlines() if line.startswith("las"))
    assert f"LAS {las.split()[1]}" in parser_run[1].stdout and las.split()[2] == "100.00"
    assert las.endswith("B is better") and "cover sentences and seeds" in printed
    alone = "\n".join(compare([record], [gold], scorer(gold)))
    assert "B is better" not in alone and "not of seed" in alone
    with pytest.raises(InputError, match="pass --gold or --corpus"):
        list(compare([record], [gold], None))
    with pytest.raises(InputError, match="choose another --output"):
        save(record, scorer(gold).score(gold))
