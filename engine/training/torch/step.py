"""The torch step: a batch of groups at once, on any device, with slopes by autograd from the model's own loss.

Nothing here reads a value back to the host, so a GPU never waits for Python.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from ...models.gradient import GradientModel, Group
from ..fused.step import FLOOR
from ..parameters import CONTEXT, DECAYS, WORD


class Batch(NamedTuple):
    """Groups share out the sets of rivals evenly and in order: with 8 groups and 2 sets, the first 4 get the first."""

    word: Tensor  # (groups,) int64
    context: Tensor  # (groups, pairs) int64
    target: Tensor  # (groups, pairs)
    live: Tensor  # (groups, pairs) bool: False pads a short group
    rival: Tensor  # (sets, rivals) int64
    importance: Tensor  # (sets, rivals)
    own_importance: Tensor | None = None  # (groups, pairs)
    totals: tuple[Tensor, ...] = ()  # as in Group

    def by_set(self, by_group: Tensor) -> Tensor:
        """(groups, …) as (sets, groups a set, …)."""
        return by_group.unflatten(0, (len(self.rival), len(by_group) // len(self.rival)))


def losses(model: GradientModel, score: Tensor, rival_score: Tensor, batch: Batch) -> Tensor:
    is_other = batch.by_set(batch.context)[..., None] != batch.rival[:, None, None, :]
    importance = (batch.importance[:, None, None, :] * is_other).flatten(0, 1)
    return model.loss(
        Group(score, batch.target, rival_score[:, None, :], importance, batch.own_importance, batch.totals)
    )


def groups_at_once(model: GradientModel) -> int:
    """How many groups' steps a row can take together without overshooting."""
    return 2 if model.slopes_level_off else 1


def bounded(slope: Tensor, rivals: int, most: float) -> tuple[Tensor, Tensor]:
    """The rivals' slopes and the pairs', with none above `most` in size.

    One rival can answer for all of a group's pairs, so clipping takes more from the pushes than from the pulls. The
    pull left over would raise every score without end. So both sides keep the same share of their total: the lesser.
    """
    clipped = slope.clamp(-most, most)
    if not rivals:
        return clipped[:, :0], clipped
    sizes = torch.stack([slope, clipped]).abs_()
    before, after = torch.stack([sizes[..., :rivals].sum(2), sizes[..., rivals:].sum(2)], 2).add_(FLOOR)
    kept = after / before
    shares = kept.amin(1, keepdim=True) / kept
    return clipped[:, :rivals] * shares[:, :1], clipped[:, rivals:] * shares[:, 1:]


@dataclass(frozen=True, eq=False)
class TorchStep:
    model: GradientModel
    words: Tensor  # these three as in Parameters
    contexts: Tensor
    lr_scale: Tensor
    scale: float
    max_slope: float
    decay: float
    losses: Callable[[GradientModel, Tensor, Tensor, Batch], Tensor] = losses  # or the same, by torch.compile

    def slopes(self, score: Tensor, batch: Batch) -> Tensor:
        """The derivative of the batch's loss by each score. Rivals come first along a row, then pairs."""
        with torch.enable_grad():
            score = score.detach().requires_grad_()
            rivals, pairs = score.split([batch.rival.shape[1], batch.context.shape[1]], 1)
            loss = self.losses(self.model, pairs, rivals, batch)
            (slope,) = torch.autograd.grad(loss, score, batch.live.to(loss.dtype))
        return slope

    def __call__(self, batch: Batch, rate: float) -> None:
        """Nothing is written until all is computed, so running out of memory leaves the parameters whole."""
        u = self.words.index_select(0, batch.word)
        v = self._contexts(batch.context)
        rivals = self._contexts(batch.rival)
        score = torch.cat([(batch.by_set(u) @ rivals.mT).flatten(0, 1), (u[:, None, :] @ v.mT)[:, 0]], 1)
        rival_slope, pair_slope = bounded(self.slopes(score, batch) * self.scale, rivals.shape[1], self.max_slope)
        rival_slope = batch.by_set(rival_slope)

        drawn = batch.live.to(u.dtype)
        sizes = drawn.sum(1)
        decay = self.decay * self.lr_scale[DECAYS]
        word_rates = -rate * self._damping((batch.word, sizes))
        context_rates = -rate * self._damping(
            (batch.context, drawn), (batch.rival, rival_slope.abs().clamp(max=1).sum(1))
        )
        pull = (pair_slope[:, None, :] @ v)[:, 0] + (rival_slope @ rivals).flatten(0, 1)
        word_move = (pull * self.lr_scale[WORD] + sizes[:, None] * decay * u) * word_rates[batch.word, None]
        push = u * self.lr_scale[CONTEXT]
        pair_rates = context_rates[batch.context]
        pair_move = v.mul_(decay).mul_((drawn * pair_rates)[..., None])
        pair_move.addcmul_((pair_slope * pair_rates)[..., None], push[:, None, :])
        rival_move = (rival_slope * context_rates[batch.rival][:, None, :]).mT @ batch.by_set(push)

        self.words.index_add_(0, batch.word, word_move)
        self.contexts.index_add_(0, batch.context.flatten(), pair_move.flatten(0, 1))
        self.contexts.index_add_(0, batch.rival.flatten(), rival_move.flatten(0, 1))

    def _contexts(self, rows: Tensor) -> Tensor:
        return self.contexts.index_select(0, rows.flatten()).view(*rows.shape, self.contexts.shape[1])

    def _damping(self, *hit: tuple[Tensor, Tensor]) -> Tensor:
        """For every row, given which were hit and how hard. A batch adds up steps that were all taken from the same
        old values, so a row that is hit more often than in a group or two has its steps scaled down to match.
        Without that, frequent words overshoot."""
        hits = self.words.new_zeros(len(self.words))
        for rows, weights in hit:
            hits.index_add_(0, rows.flatten(), weights.flatten())
        most = self.model.group * groups_at_once(self.model)
        return most / hits.clamp(min=most)
