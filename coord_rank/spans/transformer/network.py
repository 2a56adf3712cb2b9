"""The layers above the encoder. Shapes are named as in `pieces` and `readout`.

A conjunct's outer boundary is scored against the one that it would replace: the left conjunct's
start against the right one's start, and the right conjunct's end against the left one's end. A
pair adds how well its two sides suit each other, and how much the whole looks like a phrase.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from coord_rank.spans.scores import CATEGORIES, TAGS, TYPES
from coord_rank.spans.sites import MAX_GAP
from coord_rank.spans.transformer.pieces import CASES
from coord_rank.spans.transformer.readout import FAR, Encoded, SiteOutputs
from coord_rank.spans.transformer.settings import EncoderSettings

IMPOSSIBLE = -1e4
_PAIR_DIM = 32
_PHRASE_DIM = 64


def _only(possible: Tensor, logits: Tensor) -> Tensor:
    return torch.where(possible, logits, IMPOSSIBLE)


def _as_feature(odds: Tensor) -> Tensor:
    return 2 * torch.tanh(odds / 8)


def _boundaries(states: Tensor) -> Tensor:
    """(B, F, 2 × state): the word on each side of each boundary."""
    return torch.cat([states[:, :-1], states[:, 1:]], dim=-1)


def _mlp(input_dim: int, hidden_dim: int, output_dim: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(input_dim, hidden_dim), nn.ReLU(), nn.Linear(hidden_dim, output_dim)
    )


class Phrases(nn.Module):
    """Whether each span is a phrase, and of which category."""

    def __init__(self, boundary_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.opening = _mlp(boundary_dim, hidden_dim, 2 * _PHRASE_DIM)
        self.closing = _mlp(boundary_dim, hidden_dim, 2 * _PHRASE_DIM)
        self.bias = nn.Parameter(torch.tensor([-2.5]))  # most spans are no phrase
        self.category = nn.Linear(_PHRASE_DIM, len(CATEGORIES))

    def odds(self, starts: Tensor, ends: Tensor) -> Tensor:
        """(B, F, ·) each, to (B, F, F)."""
        return (starts @ ends.transpose(1, 2)) / 2 + self.bias

    def forward(self, boundaries: Tensor, named: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        """(B, F, ·) to the two arguments of `odds`, and category logits (B, F, F, categories).

        With `named`, whose rows are a sentence, a start and an end, the logits are for those alone.
        """
        opening, closing = self.opening(boundaries), self.closing(boundaries)
        if named is None:
            spans = opening[:, :, None, _PHRASE_DIM:] + closing[:, None, :, _PHRASE_DIM:]
        else:
            sentence, start, end = named.unbind(dim=1)
            spans = opening[sentence, start, _PHRASE_DIM:] + closing[sentence, end, _PHRASE_DIM:]
        categories = self.category(torch.relu(spans))
        return opening[..., :_PHRASE_DIM], closing[..., :_PHRASE_DIM], categories


class SideScores(NamedTuple):
    outer: Tensor  # (S, F): the boundary as the conjunct's far edge
    inner: Tensor  # (S, F): as its edge beside the site
    types: Tensor  # (S, F, types)
    pairing: Tensor  # (S, F, _PAIR_DIM): its product with the other side's scores a pair


class Side(nn.Module):
    """Scores every boundary as an edge of the conjunct on one side of a site."""

    def __init__(self, state_dim: int, settings: EncoderSettings) -> None:
        super().__init__()
        dim, hidden = settings.boundary_dim, settings.hidden_dim
        self.boundary = nn.Linear(2 * state_dim, dim)
        self.site = nn.Linear(3 * state_dim, hidden)
        self.hidden = nn.Linear(3 * dim, hidden)
        self.distance = nn.Embedding(FAR + 1, hidden)
        self.phrase = nn.Parameter(0.1 * torch.randn(hidden))
        self.output = nn.Linear(hidden, 2 + len(TYPES) + _PAIR_DIM)
        nn.init.normal_(self.distance.weight, std=0.3)

    def forward(
        self,
        boundaries: Tensor,  # (B, F, 2 × state)
        context: Tensor,  # (S, 1, 3 × state): the site, and the word on each side of it
        sentence: Tensor,  # (S,)
        replaced: Tensor,  # (S,): the boundary that the outer one would replace
        distance: Tensor,  # (S, F): from the site
        phrase_odds: Tensor,  # (S, F): of the conjunct that would reach to each boundary
    ) -> SideScores:
        vectors = self.boundary(boundaries)
        own, other = vectors[sentence], vectors[sentence, replaced][:, None]
        hidden = self.hidden(torch.cat([own, own * other, (own - other).abs()], dim=-1))
        hidden = hidden + self.site(context) + self.distance(distance.clamp(0, FAR))
        hidden = hidden + _as_feature(phrase_odds)[..., None] * self.phrase
        output = self.output(torch.relu(hidden))
        types, pairing = output[..., 2:-_PAIR_DIM], output[..., -_PAIR_DIM:]
        return SideScores(output[..., 0], output[..., 1], types, pairing)


class Network(nn.Module):
    def __init__(self, encoder: Any, settings: EncoderSettings) -> None:
        super().__init__()
        dim, hidden = encoder.config.hidden_size, settings.hidden_dim
        self.encoder = encoder
        self.in_bfloat16 = False  # whether the encoder computes in it
        self.cases = nn.Embedding(CASES, encoder.get_input_embeddings().embedding_dim)
        self.norm = nn.LayerNorm(dim)
        self.tagger = nn.Linear(dim, len(TAGS))
        self.phrases = Phrases(2 * dim, hidden)
        self.left, self.right = Side(dim, settings), Side(dim, settings)
        self.site = _mlp(3 * dim, hidden, 2)
        self.whole_weight = nn.Parameter(torch.tensor([0.5]))
        nn.init.zeros_(self.cases.weight)

    def word_states(self, pieces: Tensor, cases: Tensor, present: Any, pooling: Tensor) -> Tensor:
        """(B, N + 2, state). A word is the mean of its pieces."""
        with torch.autocast(pieces.device.type, torch.bfloat16, enabled=self.in_bfloat16):
            embedded = self.encoder.get_input_embeddings()(pieces)
            embedded = embedded + self.cases(cases).to(embedded.dtype)
            states = self.encoder(inputs_embeds=embedded, attention_mask=present).last_hidden_state
        return self.norm(pooling @ states.float())

    def encode(
        self,
        pieces: Tensor,
        cases: Tensor,
        present: Any,
        pooling: Tensor,
        named: Tensor | None = None,
    ) -> Encoded:
        """`present` may be None if nothing is padded. `named` is as in `Phrases`."""
        states = self.word_states(pieces, cases, present, pooling)
        starts, ends, categories = self.phrases(_boundaries(states), named)
        tags, phrase_odds = self.tagger(states[:, 1:-1]), self.phrases.odds(starts, ends)
        return Encoded(states, starts, ends, tags, phrase_odds, categories)

    def score_sites(
        self,
        states: Tensor,
        phrase_starts: Tensor,
        phrase_ends: Tensor,
        sites: Tensor,
        convention: Tensor | None = None,  # (S, 3 × state): in training, whose gold it is
    ) -> SiteOutputs:
        """The span head. It may be given any stretch of a sentence's encoding."""
        boundaries, phrase_odds = _boundaries(states), self.phrases.odds(phrase_starts, phrase_ends)
        sentence, length, start, end, left_end, right_start = sites.unbind(dim=1)
        around = (left_end, start + 1, right_start + 1)  # word w is in row w + 1
        context = torch.cat([states[sentence, row] for row in around], dim=-1)
        context = (context if convention is None else context + convention)[:, None]
        at = torch.arange(boundaries.shape[1], device=sites.device)[None]
        before, after = start[:, None] - at, at - end[:, None]
        ending_here = phrase_odds.transpose(1, 2)[sentence, left_end]
        starting_here = phrase_odds[sentence, right_start]
        left = self.left(boundaries, context, sentence, right_start, before, ending_here)
        right = self.right(boundaries, context, sentence, left_end, after, starting_here)
        none, closing = self.site(context)[:, 0].unbind(dim=1)

        can_start = at < left_end[:, None]
        can_end = (at > right_start[:, None]) & (at <= length[:, None])
        pair_odds = (
            left.outer[:, :, None]
            + right.outer[:, None, :]
            + (left.pairing @ right.pairing.transpose(1, 2)) / 4
            + self.whole_weight * _as_feature(phrase_odds[sentence])
            - none[:, None, None]
        )
        near_left = (before >= 0) & (before <= MAX_GAP) & (at > 0)
        near_right = (after >= 0) & (after <= MAX_GAP) & (at < length[:, None])
        return SiteOutputs(
            pair_odds=_only(can_start[:, :, None] & can_end[:, None, :], pair_odds),
            left_ends=_only(near_left, left.inner),
            right_starts=_only(near_right, right.inner),
            left_types=left.types,
            right_types=right.types,
            closing=closing,
        )
