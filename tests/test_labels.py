"""Labelled lists: reading them, and learning, scoring and calibrating by them."""

import json

import numpy as np
import pytest

from coord_rank.gold.labelled import labelled_sentence, read_labelled
from coord_rank.gold.list_metrics import matches
from coord_rank.gold.marked import contrast_lines, marked_sentence, record_of
from coord_rank.lists.joiners import JOINERS
from coord_rank.lists.meanings import READINGS
from coord_rank.readings.soundness import fitted, threshold_for
from coord_rank.training.from_labels import labelled_example
from eval.measure.span_training import without_sentences
from repro.errors import InputError

GOOD = record_of("We saw no [E- {mice}, {rats} *or* {voles}].")


def taught(sentence):
    """What each site's word is taught to join."""
    example = labelled_example(sentence, JOINERS)

    def words(answer):
        return [" ".join(example.words[slice(*span)]) for span in answer[:2]]

    targets = sorted(example.targets.items())
    return [(example.words[at], *(w for a in t.answers for w in words(a))) for at, t in targets]


def test_a_record_teaches_its_separators_joiner_reading_and_denial():
    sentence = labelled_sentence(
        record_of("- Today, we saw no [E- {mice}; (b) {rats} *or* {voles}].")
    )
    assert taught(sentence) == [(",",), (";", "mice", "rats"), ("or", "rats", "voles")]
    (meaning,) = labelled_example(sentence, JOINERS).meanings
    assert (READINGS[np.argmax(meaning.readings)], meaning.denied) == ("each", 1)
    assert sentence.words[0] == "Today"


def test_a_joiner_without_a_label_teaches_nothing_and_nor_do_its_commas():
    line = "[E {Al} *and* {Bo}] sell tea, rice and salt."
    assert taught(labelled_sentence(record_of(line))) == [("and", "Al", "Bo")]
    assert taught(marked_sentence(line)) == [("and", "Al", "Bo"), (",",), ("and",)]


def test_the_projects_own_sentences_can_all_be_learned():
    lines = [*contrast_lines("contrasts"), *contrast_lines("contrasts-more")]
    assert len(set(lines)) == len(lines) > 3000
    for sentence in map(marked_sentence, lines):
        targets = labelled_example(sentence, JOINERS).targets
        assert all(found.coordination.coordinator in targets for found in sentence.lists), sentence


def changed(**changes):
    return GOOD | {"coordinations": [GOOD["coordinations"][0] | changes]}


def spans(*ranges):
    return [{"start_char": start, "end_char": end} for start, end in ranges]


@pytest.mark.parametrize(
    "record, cause",
    [
        (changed(conjuncts=spans((10, 14), (24, 99))), "24:99 is not a span"),
        (changed(conjuncts=spans((11, 14), (24, 29))), "cuts a word in two"),
        (changed(conjuncts=spans((24, 29), (10, 14))), "in order"),
        (changed(conjuncts=spans((10, 14), (16, 20))), "between two of its conjuncts"),
        (changed(conjuncts=[{"start_char": 10, "end_char": 14, "text": "rats"}]), "own text"),
        (changed(conjuncts=spans((10.0, 14), (24, 29))), "whole numbers"),
        (changed(coordinator=spans((3, 6))[0]), "a coordinator is one of"),
        (changed(reading="every"), "a reading is one of"),
        (changed(denied="yes"), "true or false"),
        ({"text": "Tea."}, "coordinations"),
        ([], "expected an object"),
    ],
)
def test_a_bad_record_is_refused_with_its_line(record, cause, tmp_path):
    path = tmp_path / "mine.jsonl"
    path.write_text(f"{json.dumps(GOOD)}\n\n{json.dumps(record)}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.jsonl:3: .*{cause}"):
        list(read_labelled(path))


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "mine.jsonl"
    path.write_bytes(f"\ufeff{json.dumps(changed(reading='Each'))}\r\n\r\n".encode())
    assert list(read_labelled(path)) == [labelled_sentence(GOOD)]


@pytest.mark.parametrize(
    "label, answer, right",
    [
        ("[E {the cost} *and* {speed}]", "the [E {cost} *and* {speed}]", True),
        ("[E {tea} *and* {rice}] (Li 2001)", "[E {tea} *and* {rice (Li 2001)}]", True),
        ("[E {ate} *and* then {left}]", "[E {ate} *and* {then left}]", True),
        ("[E {red} *and* {white}] roses", "[E {red} *and* {white roses}]", False),
        ("[E {tea}, {jam} *and* {rice}]", "tea, [E {jam} *and* {rice}]", False),
    ],
)
def test_what_counts_as_the_right_conjuncts(label, answer, right):
    found = [each.coordination for each in marked_sentence(answer).lists]
    (match,) = (m for m in matches(marked_sentence(label), found) if m.label)
    assert match.has_right_conjuncts == match.is_sound == right


def test_in_a_chain_the_two_conjuncts_beside_a_joiner_suffice():
    label = marked_sentence("so [T {hot} *and* {wet} *and* {dark}]")
    found = [
        each.coordination for each in marked_sentence("so hot and [T {wet} *and* {dark}]").lists
    ]
    assert [(m.has_right_conjuncts, m.is_sound) for m in matches(label, found)] == [
        (False, False),
        (True, False),
    ]


def test_the_threshold_is_the_lowest_that_keeps_the_precision():
    chances = np.array([0.9, 0.8, 0.7, 0.6, 0.6, 0.5])
    sound = np.array([1, 0, 1, 1, 0, 0], bool)
    assert threshold_for(chances, sound, 0.65) == 0.7
    assert threshold_for(chances, sound, 0.75) == 0.9
    assert threshold_for(chances, ~sound, 0.9) == 1


def test_an_overconfident_model_is_calibrated():
    random = np.random.default_rng(0)
    true = random.beta(5, 1, (2, 8000))
    sound = (random.random(true.shape) < true).all(axis=0)
    claimed = true**1.5 / (true**1.5 + (1 - true) ** 1.5)
    soundness = fitted(*claimed[:, :4000], sound[:4000])
    chances, held_out = soundness.chance(*claimed[:, 4000:]), sound[4000:]
    about_8 = abs(chances - 0.8) < 0.1
    assert held_out[about_8].mean() == pytest.approx(chances[about_8].mean(), abs=0.03)
    assert held_out[chances >= soundness.threshold].mean() == pytest.approx(0.9, abs=0.03)


def test_held_out_sentences_are_left_out_of_distillation():
    paragraphs = ["Go on. We sell tea\nand rice.", "We sell tea and jam."]
    assert without_sentences(paragraphs, ["We sell tea and rice."]) == paragraphs[1:]
