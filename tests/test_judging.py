"""The blind judge's files, and the measures of splits and expansions."""

import pytest
from conftest import needs

from eval import judging
from eval.measure.drawing import Outcome, share
from eval.measure.splitting import by_pattern, keeps_every_word, mentions
from repro import InputError
from repro.corpora.expansions import Mention, composite_mentions, joined_mentions

OURS = Outcome("We sell tea and jam.", ["We sell tea.", "We sell jam."])
THEIRS = Outcome("We sell tea and jam.", ["We sell tea.", "Jam."])
WHOLE = Outcome("Salt and ice melt together.", ["Salt and ice melt together."])


def test_the_judge_sees_each_unlabelled_split_once_whoever_made_it():
    content = judging.blind_file([OURS, THEIRS, OURS, WHOLE], [])
    assert content == judging.blind_file([THEIRS, OURS], [])
    assert f"{OURS.key} We sell tea and jam.\n  - We sell tea.\n  - We sell jam.\n\n" in content
    assert content.count("\n\n") == 2
    assert OURS.key not in judging.blind_file([OURS, THEIRS], [OURS.key])


def test_labels_are_read_as_a_judge_saves_them(tmp_path):
    path = tmp_path / "labels.txt"
    path.write_bytes(f"\ufeff{OURS.key} Good\r\n\r\n{THEIRS.key}\tgarbled no verb\r\n".encode())
    assert judging.read_labels(path) == {OURS.key: "good", THEIRS.key: "garbled"}
    path.write_text(f"{OURS.key} good\n{THEIRS.key} fine\n", encoding="utf-8")
    with pytest.raises(InputError, match="labels.txt:2: expected a key"):
        judging.read_labels(path)


def test_the_share_counts_only_sentences_with_an_and():
    assert share([OURS, WHOLE, Outcome("Sand; lime.", ["Sand.", "Lime."])]) == [1, 2]


def test_the_baseline_takes_single_words():
    assert by_pattern("lung, skin or bone pain") == ["lung pain", "skin pain", "bone pain"]
    assert by_pattern("bone pain") == []


def test_parts_that_drop_a_word_are_told_apart():
    text = "Liver or severe kidney disease"
    assert keeps_every_word(Mention(text, 0, 30, ["liver disease", "severe kidney disease"]))
    assert not keeps_every_word(Mention(text, 0, 30, ["liver disease", "kidney disease"]))


def test_a_job_that_needs_chia_says_that_it_has_no_download(tmp_path, monkeypatch):
    monkeypatch.setenv("COORD_DATA", str(tmp_path))
    with pytest.raises(InputError, match=r"dev\.jsonl: is missing, and has no download"):
        mentions(tmp_path, "chia", "dev")
    (tmp_path / "chia").mkdir()
    (tmp_path / "chia" / "dev.jsonl").write_text("{}", encoding="utf-8")
    with pytest.raises(InputError, match="differs from the pinned version"):
        mentions(tmp_path, "chia", "dev")


@needs("bc5cdr")
def test_mentions_are_found_at_their_offsets():
    parts = {mention.text: mention.parts for mention in composite_mentions("dev")}
    assert parts["Ocular and auditory toxicity"] == ["Ocular toxicity", "auditory toxicity"]
    assert parts["liver or kidney disease"] == ["liver disease", "kidney disease"]


@needs("bc5cdr")
def test_two_simple_mentions_are_joined_unless_both_are_one_word():
    parts = {mention.text: mention.parts for mention in joined_mentions("dev")}
    assert parts["chest pain or tachyarrhythmia"] == ["chest pain", "tachyarrhythmia"]
    assert all(len(text.split()) > 3 for text in parts)
