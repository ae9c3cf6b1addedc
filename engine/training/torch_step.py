"""The torch step: a batch of groups at once, on any device, with slopes by autograd from the model's own loss.

Nothing here reads a value back to the host, so a GPU never waits for Python.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from ..models.gradient import GradientModel, Group
from .parameters import CONTEXT, DECAYS, WORD


class Batch(NamedTuple):
    word: Tensor  # (groups,) int64
    context: Tensor  # (groups, pairs) int64
    target: Tensor  # (groups, pairs)
    live: Tensor  # (groups, pairs) bool: False pads a short group
    rival: Tensor  # (groups, rivals) int64
    worth: Tensor  # (groups, rivals)


@dataclass(frozen=True, eq=False)
class TorchStep:
    model: GradientModel
    words: Tensor  # these three as in Parameters
    contexts: Tensor
    pace: Tensor
    scale: float
    max_slope: float
    decay: float
    compiled: Callable[[Group], Tensor] | None = None  # the model's loss, by torch.compile

    def slopes(self, score: Tensor, batch: Batch) -> Tensor:
        """The derivative of the batch's loss by each score. Rivals come first along a row, then pairs."""
        k = batch.rival.shape[1]
        with torch.enable_grad():
            score = score.detach().requires_grad_()
            worth = batch.worth[:, None, :] * (batch.context[:, :, None] != batch.rival[:, None, :])
            loss = (self.compiled or self.model.loss)(Group(score[:, k:], batch.target, score[:, None, :k], worth))
            (slope,) = torch.autograd.grad(loss, score, batch.live.to(loss.dtype))
        return slope

    def __call__(self, batch: Batch, rate: float) -> None:
        """Nothing is written until all is computed, so running out of memory leaves the parameters whole."""
        rows = torch.cat([batch.rival, batch.context], 1)
        u = self.words.index_select(0, batch.word)
        v = self.contexts.index_select(0, rows.flatten()).unflatten(0, rows.shape)
        slope = self.slopes((u[:, None, :] @ v.mT)[:, 0], batch)
        slope = (slope * self.scale).clamp(-self.max_slope, self.max_slope)

        drawn = torch.cat([torch.zeros_like(batch.worth), batch.live.to(u.dtype)], 1)
        word_rate = rate * self._damping(batch.word, drawn.sum(1))
        context_rate = rate * self._damping(rows, torch.maximum(drawn, slope.abs().clamp(max=1)))
        decay = self.decay * self.pace[DECAYS]
        word_move = (slope[:, None, :] @ v)[:, 0] * self.pace[WORD] + drawn.sum(1, keepdim=True) * decay * u
        word_move *= -word_rate[:, None]
        context_move = v.mul_(decay).mul_((drawn * -context_rate)[..., None])
        context_move.addcmul_((slope * -context_rate)[..., None], (u * self.pace[CONTEXT])[:, None, :])
        self.words.index_add_(0, batch.word, word_move)
        self.contexts.index_add_(0, rows.flatten(), context_move.flatten(0, 1))

    def _damping(self, rows: Tensor, drawn: Tensor) -> Tensor:
        """A batch adds up steps that were all taken from the same old values, so a row that is hit more often than
        in a group or two has its steps scaled down to match. Without that, frequent words overshoot."""
        hits = drawn.new_zeros(len(self.words)).index_add_(0, rows.flatten(), drawn.flatten())
        most = (self.model.group or 1) * self.model.groups_at_once
        return most / hits[rows].clamp(min=most)
