"""The loss that training minimizes, with the layers that the span scorer itself has no use for."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from coord_rank.lists.joiners import JOINERS
from coord_rank.readings.network import ReadingNetwork
from coord_rank.readings.reader import Reader
from coord_rank.spans.scores import Query
from coord_rank.spans.sites import sites
from coord_rank.spans.transformer.torch_scorer import TorchScorer
from coord_rank.training.encoder import losses
from coord_rank.training.examples import Example


def _query(example: Example) -> Query:
    asked = [site for site in sites(example.words, JOINERS) if site.start in example.targets]
    return Query(example.words, asked)


class Objective(nn.Module):
    """`reader` goes on from `start`, and is stored with the model. `convention` tells the span head
    that gold comes from dependencies. `projection` maps word states to a teacher's."""

    def __init__(
        self, scorer: TorchScorer, teacher_dim: int = 0, start: Reader | None = None
    ) -> None:
        super().__init__()
        self.scorer, self.settings = scorer, scorer.settings
        dim = scorer.base.model.config.hidden_size
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.settings.seed)
            self.reader = ReadingNetwork(dim)
            self.projection = nn.Linear(dim, teacher_dim) if teacher_dim else None
        if start:
            weights = start.head.weights
            self.reader.load_state_dict({name: torch.tensor(weights[name]) for name in weights})
        self.convention = nn.Parameter(torch.zeros(3 * dim))
        self.to(scorer.device)

    def _meaning_loss(self, states: Tensor, batch: Sequence[Example]) -> Tensor:
        meanings = [meaning for example in batch for meaning in example.meanings]
        if not meanings:
            return states.new_zeros(())
        owners = [n for n, example in enumerate(batch) for _ in example.meanings]
        lengths, sentence = (
            torch.tensor(numbers, device=states.device)
            for numbers in ([len(example.words) for example in batch], owners)
        )
        logits = self.reader(states, lengths, sentence, [meaning.frame for meaning in meanings])
        return losses.meaning_loss(logits, meanings)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """Summed over the batch."""
        queries, settings = list(map(_query, batch)), self.settings
        asked = [(example, site) for example, query in zip(batch, queries) for site in query.sites]
        targets = [example.targets[site.start] for example, site in asked]
        derived = self.convention.new_tensor([example.from_dependencies for example, _ in asked])
        phrases = losses.named_phrases(batch).to(self.scorer.device)
        convention = derived[:, None] * self.convention
        encoded, outputs = self.scorer.outputs(queries, convention, phrases[:, :3])

        conjuncts = losses.conjunct_loss(outputs, targets)
        closing = losses.closing_loss(outputs, targets, [site.kind for _, site in asked])
        brackets = losses.bracket_loss(encoded, batch, phrases[:, 3])
        syntax = losses.tag_loss(encoded, batch) + brackets
        meaning = self._meaning_loss(encoded.states, batch)
        total = conjuncts + closing + settings.auxiliary * syntax + settings.reading * meaning
        if self.projection is None:
            return total
        imitation = losses.imitation_loss(self.projection(encoded.states), batch)
        return total + settings.imitation * imitation
