"""The reading head in PyTorch, for training. `head.py` predicts with its weights."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from coord_rank.lists.meanings import READINGS
from coord_rank.readings.head import ATTENTION_HEADS, POSITIONS, VIEWS, Frame, positions, views

_VIEW_DIM, _KEY_DIM, _HIDDEN_DIM = 128, 48, 256
_DROPOUT = 0.1


class ReadingNetwork(nn.Module):
    """Sees a list through a few means of word states, and attends from them over the sentence."""

    def __init__(self, state_dim: int) -> None:
        super().__init__()
        seen_dim, attended_dim = VIEWS * _VIEW_DIM, ATTENTION_HEADS * _KEY_DIM
        self.view = nn.Linear(state_dim, _VIEW_DIM)
        self.query = nn.Linear(seen_dim, attended_dim)
        self.word = nn.Linear(state_dim, 2 * attended_dim)
        self.position = nn.Embedding(POSITIONS, ATTENTION_HEADS)
        self.hidden = nn.Linear(seen_dim + attended_dim, _HIDDEN_DIM)
        self.dropout = nn.Dropout(_DROPOUT)
        self.output = nn.Linear(_HIDDEN_DIM, len(READINGS) + 1)

    def forward(
        self,
        states: Tensor,  # (B, N + 2, state)
        lengths: Tensor,  # (B,), in words
        sentence: Tensor,  # (L,): that of each frame
        frames: Sequence[Frame],
    ) -> Tensor:
        """(L, readings + 1): the logits of each reading, and then that of denial."""
        rows, device = states.shape[1], states.device
        seen = self.view(torch.as_tensor(views(frames, rows), device=device) @ states[sentence])
        seen = seen.flatten(1)
        queries = self.query(seen).unflatten(1, (ATTENTION_HEADS, _KEY_DIM))
        words = self.word(states).unflatten(2, (ATTENTION_HEADS, 2, _KEY_DIM))[sentence]
        keys, values = words.unbind(dim=3)  # (L, N + 2, heads, key) each
        logits = (queries[:, None] * keys).sum(dim=-1) / _KEY_DIM**0.5
        logits = logits + self.position(torch.as_tensor(positions(frames, rows), device=device))
        padding = torch.arange(rows, device=device) > lengths[sentence, None] + 1
        attention = logits.masked_fill(padding[..., None], -torch.inf).softmax(dim=1)
        attended = (attention[..., None] * values).sum(dim=1).flatten(1)
        hidden = torch.relu(self.hidden(torch.cat([seen, attended], dim=1)))
        return self.output(self.dropout(hidden))
