"""Cross-entropies against gold or a teacher's distributions. Each is summed over a batch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coord_rank.lists.joiners import SEPARATORS
from coord_rank.spans.scores import CATEGORIES, TAGS, TYPES
from coord_rank.spans.transformer.readout import Encoded, SiteOutputs
from coord_rank.training.examples import Example, Meaning, Target

_TYPE_IDS = {kind: number for number, kind in enumerate(TYPES)}
_TAG_IDS = {tag: number for number, tag in enumerate(TAGS)}
_CATEGORY_IDS = {category: number for number, category in enumerate(CATEGORIES)}
_IGNORED = -100  # PyTorch's mark for no label


def conjunct_loss(outputs: SiteOutputs, targets: Sequence[Target]) -> Tensor:
    """For each site: its pair or NONE, the two inner boundaries, and the type."""
    device = outputs.pair_odds.device
    answers = [(site, a) for site, target in enumerate(targets) for a in target.answers]
    rows = [(site, *a.left, *a.right, _TYPE_IDS.get(a.type, _IGNORED)) for site, a in answers]
    columns = torch.tensor(rows, dtype=torch.long, device=device).reshape(-1, 6).unbind(dim=1)
    site, start, left_end, right_start, end, kind = columns
    weights = torch.tensor([answer.probability for _, answer in answers], device=device)

    # NONE has log odds of 0, so it adds 1 to the partition function and nothing to the numerator.
    log_partition = functional.softplus(outputs.pair_odds.flatten(1).logsumexp(dim=1))
    pairs = log_partition.sum() - (weights * outputs.pair_odds[site, start, end]).sum()
    types = outputs.left_types[site, start] + outputs.right_types[site, end]
    details = (
        functional.cross_entropy(outputs.left_ends[site], left_end, reduction="none")
        + functional.cross_entropy(outputs.right_starts[site], right_start, reduction="none")
        + functional.cross_entropy(types, kind, reduction="none") / 2
    )
    return pairs + (weights * details).sum()


def closing_loss(outputs: SiteOutputs, targets: Sequence[Target], kinds: Sequence[str]) -> Tensor:
    """For each separator that joins something: whether it is its list's last."""
    joins = [
        sum(answer.probability for answer in target.answers) if kind in SEPARATORS else 0.0
        for target, kind in zip(targets, kinds)
    ]
    expected = outputs.closing.new_tensor([target.closing for target in targets])
    return functional.binary_cross_entropy_with_logits(
        outputs.closing, expected, outputs.closing.new_tensor(joins), reduction="sum"
    )


def tag_loss(outputs: Encoded, batch: Sequence[Example]) -> Tensor:
    expected = np.full(outputs.tags.shape[:2], _IGNORED, np.int64)
    for n, example in enumerate(batch):
        expected[n, : len(example.tags)] = [_TAG_IDS.get(tag, _IGNORED) for tag in example.tags]
    labels = torch.as_tensor(expected, device=outputs.tags.device)
    return functional.cross_entropy(outputs.tags.flatten(0, 1), labels.flatten(), reduction="sum")


def _chart(batch: Sequence[Example], width: int) -> tuple[np.ndarray, np.ndarray]:
    """(B, F, F) each: the spans that are judged, and those that are phrases.

    A conjunct is a phrase even where the tree is flat.
    """
    judged, is_phrase = np.zeros((2, len(batch), width, width), np.float32)
    for n, example in enumerate(batch):
        if not example.brackets:
            continue
        size = len(example.words) + 1
        judged[n, :size, :size] = np.triu(np.ones((size, size)), 1)
        for bracket in example.brackets:
            is_phrase[n, bracket.start, bracket.end] = 1
        for answer in example.certain_answers():
            for start, end in (answer.left, answer.right):
                is_phrase[n, start, end] = 1
    return judged, is_phrase


def named_phrases(batch: Sequence[Example]) -> Tensor:
    """Rows of a sentence, a start, an end and a category. Of stacked phrases, the lowest's."""
    categories = {
        (n, bracket.start, bracket.end): _CATEGORY_IDS.get(
            bracket.usual_category, _CATEGORY_IDS["X"]
        )
        for n, example in enumerate(batch)
        for bracket in reversed(example.brackets)
    }
    rows = [(*span, category) for span, category in sorted(categories.items())]
    return torch.tensor(rows, dtype=torch.long).reshape(-1, 4)


def bracket_loss(outputs: Encoded, batch: Sequence[Example], categories: Tensor) -> Tensor:
    """Whether each span is a phrase, and the `categories` of those that `outputs` names."""
    odds = outputs.phrase_odds
    judged, is_phrase = (
        torch.as_tensor(array, device=odds.device) for array in _chart(batch, odds.shape[1])
    )
    spans = functional.binary_cross_entropy_with_logits(odds, is_phrase, judged, reduction="sum")
    names = functional.cross_entropy(outputs.categories, categories, reduction="sum")
    return spans + names / 2


def meaning_loss(logits: Tensor, meanings: Sequence[Meaning]) -> Tensor:
    """For each list, its reading and its denial. `logits` are (lists, readings + 1)."""
    unknown = [0.0] * (logits.shape[1] - 1)
    weights = logits.new_tensor([meaning.weight for meaning in meanings])
    readings = logits.new_tensor([meaning.readings or unknown for meaning in meanings])
    denied = logits.new_tensor([meaning.denied or 0.0 for meaning in meanings])
    is_judged = logits.new_tensor([meaning.denied is not None for meaning in meanings])
    reading = functional.cross_entropy(logits[:, :-1], readings, reduction="none")
    denial = functional.binary_cross_entropy_with_logits(logits[:, -1], denied, reduction="none")
    return (weights * reading + is_judged * denial).sum()


def imitation_loss(projected: Tensor, batch: Sequence[Example]) -> Tensor:
    """Each word's mean squared distance from the teacher's state. `projected` is (B, N + 2, ·)."""
    total = projected.new_zeros(())
    for own, example in zip(projected, batch):
        if example.teacher_states is not None:
            wanted = torch.as_tensor(example.teacher_states, device=own.device)
            total = total + (own[1 : len(wanted) + 1] - wanted).square().mean(dim=1).sum()
    return total
