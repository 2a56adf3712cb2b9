"""Training sentences as people also type them, where treebanks have too few."""

from dataclasses import replace

import numpy as np

from coord_rank.training.examples import Answer, Bracket, Example

_AMPERSAND_CONJUNCT = 3  # the most words that `&` is put after


def _answers(example: Example) -> list[Answer]:
    return [answer for target in example.targets.values() for answer in target.answers]


def typed_in_haste(example: Example) -> Example:
    """In lower case, and without its full stop."""
    size = len(example.words)
    needed = max([1, *(a.right[1] for a in _answers(example)), *(s + 3 for s in example.targets)])
    needed = max([needed, *(meaning.frame.whole[1] for meaning in example.meanings)])
    if example.words[-1] == "." and needed < size:
        size -= 1
    return replace(
        example,
        words=[word.lower() for word in example.words[:size]],
        tags=example.tags[:size],
        brackets=[Bracket(s, min(e, size), kind) for s, e, kind in example.brackets if s < size],
    )


def _in_haste_without_states(example: Example) -> Example:
    """A teacher's states tell of capitals and a full stop that the student no longer sees."""
    return replace(typed_in_haste(example), teacher_states=None)


def _with_words(example: Example, changes: dict[int, tuple[str, str]]) -> Example:
    """`changes` give a new word and tag by position."""
    pairs = [changes.get(n, pair) for n, pair in enumerate(zip(example.words, example.tags))]
    return replace(example, words=[word for word, _ in pairs], tags=[tag for _, tag in pairs])


def _likely_answers(example: Example) -> dict[int, Answer]:
    best = {start: t.answers[0] for start, t in example.targets.items() if t.answers}
    return {start: answer for start, answer in best.items() if answer.probability > 0.5}


def with_semicolons(example: Example) -> Example:
    """Semicolons in place of the commas of the widest list, as contracts have them."""
    answers = _likely_answers(example)
    leading_to = {answer.right: start for start, answer in answers.items()}
    lists = [answer for answer in answers.values() if answer.left in leading_to]
    if not lists:
        return example
    answer = max(lists, key=lambda last: (last.right[1], last.right[1] - last.left[0]))
    between = list(range(answer.left[1], answer.right[0]))
    while answer.left in leading_to:
        answer = answers[leading_to[answer.left]]
        between += range(answer.left[1], answer.right[0])
    return _with_words(example, {n: (";", ":") for n in between if example.words[n] == ","})


def with_ampersands(example: Example) -> Example:
    short = [
        start
        for start, answer in _likely_answers(example).items()
        if example.words[start] == "and" and start - answer.left[0] <= _AMPERSAND_CONJUNCT
    ]
    return _with_words(example, dict.fromkeys(short, ("&", "CC")))


def retyped(example: Example, share: float, random: np.random.Generator) -> Example:
    """Each change is made with chance `share`, the ampersands with a third of it."""
    for change, chance in (
        (with_semicolons, share),
        (with_ampersands, share / 3),
        (_in_haste_without_states, share),
    ):
        if random.random() < chance:
            example = change(example)
    return example
