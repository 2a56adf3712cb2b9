"""Cross-entropies against gold or a teacher's distributions. Each is summed over a batch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coord_rank.lists.joiners import SEPARATORS
from coord_rank.spans.scores import CATEGORIES, TAGS, TYPES, Query
from coord_rank.spans.transformer.readout import Outputs
from coord_rank.training.examples import Example, Target

_TAG_IDS = {tag: number for number, tag in enumerate(TAGS)}
_CATEGORY_IDS = {category: number for number, category in enumerate(CATEGORIES)}
_IGNORED = -100  # PyTorch's mark for no label


def conjunct_loss(outputs: Outputs, targets: Sequence[Target]) -> Tensor:
    """For each site: its pair or NONE, the two inner boundaries, and the type."""
    device = outputs.pair_odds.device
    answers = [(site, a) for site, target in enumerate(targets) for a in target.answers]
    rows = [(site, *a.left, *a.right, TYPES.index(a.type)) for site, a in answers]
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


def closing_loss(outputs: Outputs, targets: Sequence[Target], kinds: Sequence[str]) -> Tensor:
    """For each separator that joins something: whether it is its list's last."""
    joins = [
        sum(answer.probability for answer in target.answers) if kind in SEPARATORS else 0.0
        for target, kind in zip(targets, kinds)
    ]
    expected = outputs.closing.new_tensor([target.closing for target in targets])
    return functional.binary_cross_entropy_with_logits(
        outputs.closing, expected, outputs.closing.new_tensor(joins), reduction="sum"
    )


def tag_loss(outputs: Outputs, batch: Sequence[Example]) -> Tensor:
    expected = np.full(outputs.tags.shape[:2], _IGNORED, np.int64)
    for n, example in enumerate(batch):
        expected[n, : len(example.tags)] = [_TAG_IDS.get(tag, _IGNORED) for tag in example.tags]
    labels = torch.as_tensor(expected, device=outputs.tags.device)
    return functional.cross_entropy(outputs.tags.flatten(0, 1), labels.flatten(), reduction="sum")


def _chart(batch: Sequence[Example], width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(B, F, F) each: the spans that are judged, those that are phrases, and their categories.

    A conjunct is a phrase even where the tree is flat. Of stacked phrases, the lowest is named.
    """
    judged, is_phrase = np.zeros((2, len(batch), width, width), np.float32)
    categories = np.full(judged.shape, _IGNORED, np.int64)
    for n, example in enumerate(batch):
        if not example.brackets:
            continue
        size = len(example.words) + 1
        judged[n, :size, :size] = np.triu(np.ones((size, size)), 1)
        for bracket in reversed(example.brackets):
            is_phrase[n, bracket.start, bracket.end] = 1
            category = _CATEGORY_IDS.get(bracket.usual_category, _CATEGORY_IDS["X"])
            categories[n, bracket.start, bracket.end] = category
        for answer in example.certain_answers():
            for start, end in (answer.left, answer.right):
                is_phrase[n, start, end] = 1
    return judged, is_phrase, categories


def bracket_loss(outputs: Outputs, batch: Sequence[Example]) -> Tensor:
    """Whether each span is a phrase, and each phrase's category."""
    odds = outputs.phrase_odds
    judged, is_phrase, categories = (
        torch.as_tensor(array, device=odds.device) for array in _chart(batch, odds.shape[1])
    )
    named = categories != _IGNORED
    spans = functional.binary_cross_entropy_with_logits(odds, is_phrase, judged, reduction="sum")
    names = functional.cross_entropy(outputs.categories[named], categories[named], reduction="sum")
    return spans + names / 2


def total_loss(
    outputs: Outputs, batch: Sequence[Example], queries: Sequence[Query], auxiliary: float
) -> Tensor:
    """`queries` hold the examples' sites that have a target."""
    asked = [(example, site) for example, query in zip(batch, queries) for site in query.sites]
    targets = [example.targets[site.start] for example, site in asked]
    kinds = [site.kind for _, site in asked]
    main = conjunct_loss(outputs, targets) + closing_loss(outputs, targets, kinds)
    return main + auxiliary * (tag_loss(outputs, batch) + bracket_loss(outputs, batch))
