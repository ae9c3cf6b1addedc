"""Models that minimise a weighted sum over pairs by gradient descent:

    J = Σ_Ω weights(X) · loss(scores)

`loss` is the truth: every faster way to compute it is dropped as soon as it is changed (training/twins.py). Losses are
written with tensor methods, so a model's file need not import torch, which takes seconds.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ..arrays import Array, Tensor
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..solver_settings import RivalSettings, SolverSettings
from .base import Model


class Group(NamedTuple):
    """Pairs of one word, and the rivals (negative samples) that they share, for a batch of words."""

    score: Tensor  # (groups, pairs): u·v, and the biases
    target: Tensor  # (groups, pairs): `targets` of each pair's count, or else the count
    rival: Tensor  # (groups, 1, rivals): the rivals' scores
    importance: Tensor  # (groups, pairs, rivals): how many contexts a rival stands for; 0 if it is the pair's own
    own_importance: Tensor | None = None  # (groups, pairs): see `needs_own_importance`; None stands for 1
    totals: tuple[Tensor, ...] = ()  # X_i (groups, 1), X_j (groups, pairs) and ΣX, if the model `needs_totals`


@dataclass(frozen=True, kw_only=True)
class GradientModel(SolverSettings, Model):
    """Subclass it and write `weights` and `loss`, and `targets` if the loss wants something other than the count."""

    has_rivals: ClassVar[bool] = False
    needs_totals: ClassVar[bool] = False
    needs_own_importance: ClassVar[bool] = False  # the importance that each pair's context would have as a rival
    slopes_level_off: ClassVar[bool] = False  # so that a row can take more steps at once without overshooting

    @abstractmethod
    def weights(self, counts: Counts) -> Array:
        """(pairs,): each pair's weight in J. Pairs are drawn in proportion to it."""

    @abstractmethod
    def loss(self, group: Group) -> Tensor:
        """(groups, pairs): each pair's term of J, before its weight."""

    def targets(self, values: Array) -> Array | None:
        """What the loss wants to know of each count, if anything. It may be asked of any few counts, on any thread."""
        return None

    def pairs(self, corpus: Corpus) -> Counts:
        """Ω, with each pair's count."""
        return corpus.counts

    def rival_weights(self, counts: Counts) -> Array:
        """(contexts,): how much each context counts as a rival. It multiplies `Group.importance`."""
        return np.ones(counts.size, np.float32)

    def scale(self, counts: Counts) -> float:
        """Solvers step on scale · J, with slopes of about 1, so that one learning rate suits every objective."""
        return 1.0

    def start_size(self) -> float:
        """The length of a random starting vector."""
        return 0.1

    def start_biases(self, counts: Counts, weights: Array) -> tuple[Array | None, Array | None]:
        """Word and context biases to start from; None for a bias that the model does without."""
        return None, None

    def bias_lr_scale(self) -> float:
        """A bias's share of the learning rate: it is hit by every word, so it steps more gently than a vector."""
        return 0.1

    def rival_count(self) -> int:
        return 0


@dataclass(frozen=True, kw_only=True)
class RivalModel(RivalSettings, GradientModel):
    """A gradient model whose loss sets each context against the others: see `Group.rival`."""

    has_rivals = True

    def rival_count(self) -> int:
        return self.rivals if self.has_rivals else 0


def targets_of(model: GradientModel, values: Array) -> Array:
    """`Group.target` for these counts. The model gets a copy of them, so it may work in place."""
    targets = model.targets(values.copy())
    return values if targets is None else targets


def capped_power(values: Array, cap: float, power: float) -> Array:
    """min(1, (x / cap)^power), in place on one copy: NumPy's log and exp use SIMD, and its power does not."""
    weights: Array = np.log(values)
    weights -= np.float32(np.log(cap))
    np.minimum(weights, 0, out=weights)
    weights *= np.float32(power)
    return np.exp(weights, out=weights)


def fitted_biases(counts: Counts, weights: Array, targets: Array) -> tuple[Array, Array]:
    """The best fit of the targets that b_i + b̃_j alone can give, by alternating least squares."""
    word, context = np.zeros((2, counts.size), np.float32)
    f = counts.matrix(weights)
    wanted = counts.matrix(weights * targets)
    ones = np.ones_like(word)
    by_word = wanted @ ones
    word_mass = f @ ones + 1e-20
    by_context = ones @ wanted
    context_mass = ones @ f + 1e-20
    for _ in range(3):
        word = (by_word - f @ context) / word_mass
        context = (by_context - word @ f) / context_mass
    return word, context
