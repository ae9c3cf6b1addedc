"""The whole method in plain torch, for any model: score every pair, add up J, and let autograd find the slopes.

Nothing is sampled, so a step costs words², or words³ with rivals. The other solvers reach the same J sooner.
"""

from collections.abc import Iterator

import torch
from torch import Tensor

from ..arrays import Array
from ..corpus.counts import Counts
from ..models.gradient import GradientModel, Group, targets_of
from ..models.vectors import Vectors
from .schedule import Epoch
from .solver import Solver, checked


class ReferenceSolver(Solver):
    def __init__(self, model: GradientModel, counts: Counts, weights: Array, start: Vectors) -> None:
        super().__init__(model, counts, weights, start)
        self.learned = {name: torch.tensor(array).float().requires_grad_() for name, array in start.pack().items()}
        x = torch.tensor(counts.dense())  # (words, contexts)
        self.weight = torch.tensor(counts.matrix(weights / weights.sum()).toarray())  # 0 outside Ω
        values = x.where(x != 0, 1)  # any count will do where the weight is 0, and log 0 would not
        self.target = torch.tensor(targets_of(model, values.numpy().ravel())).view(x.shape)
        self.importance = (1 - torch.eye(counts.size)) * torch.tensor(model.rival_weights(counts))
        self.totals = x.sum(1)[:, None].clamp(min=1e-9), x.sum(0)[None, :].clamp(min=1e-9), x.sum()
        self.scale = model.scale(counts)

    def objective(self) -> Tensor:
        """J and its weight decay, as means over the pairs. One group is a word with all contexts."""
        u = self.learned["word"]
        v = self.learned["context"]
        score = u @ v.T
        if "word_bias" in self.learned:
            score = score + self.learned["word_bias"][:, None]
        if "context_bias" in self.learned:
            score = score + self.learned["context_bias"][None, :]
        target = self.target.clone()  # a loss may change it in place
        loss = self.model.loss(Group(score, target, score[:, None, :], self.importance, None, self.totals))
        penalty = self.model.decay / 2 * (u.square().sum(1)[:, None] + v.square().sum(1)[None, :])
        return (self.weight * (self.scale * loss + penalty)).sum()

    def run(self, epoch: Epoch) -> Iterator[float]:
        """Adam starts afresh in each epoch, so a checkpoint needs only the vectors."""
        optimiser = torch.optim.Adam(self.learned.values(), eps=1e-12)
        steps = max(1, self.model.draws // self.counts.n_pairs)
        for step in range(steps):
            optimiser.param_groups[0]["lr"] = epoch.rate(step / steps)
            optimiser.zero_grad()
            self.objective().backward()
            optimiser.step()
            yield (step + 1) / steps

    def vectors(self) -> Vectors:
        return checked(Vectors(**{name: tensor.detach().numpy().copy() for name, tensor in self.learned.items()}))
