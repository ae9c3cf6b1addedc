"""Models that minimise a weighted sum over the pairs of X by gradient descent:

    J = Σ_Ω weights(X) · loss(scores)

Losses are written with tensor methods, so a model's file need not import torch, which takes seconds.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..settings import setting
from .base import Model
from .scored import Scored

if TYPE_CHECKING:
    from torch import Tensor

PRESETS = ("quick", "standard", "thorough")
_SAMPLED = ("solver", "sampled")


class Group(NamedTuple):
    """Pairs of one word with the rival contexts that they share, for a batch of words."""

    score: "Tensor"  # (groups, pairs)
    target: "Tensor"  # (groups, pairs): Model.targets at each pair
    rival: "Tensor"  # (groups, 1, rivals): the rivals' scores
    importance: "Tensor"  # (groups, pairs, rivals): how many contexts a rival stands for; 0 if it is the pair's own
    own_importance: "Tensor | None" = None  # (groups, pairs): see `needs_own_worth`; None stands for 1


class Fused(NamedTuple):
    """A compiled twin of a loss's gradient. training/fused_step.py says how `slopes` is called."""

    slopes: Any
    constants: tuple[float, ...] = ()


@dataclass(frozen=True, kw_only=True)
class GradientModel(Model):
    has_rivals: ClassVar[bool] = False
    needs_own_importance: ClassVar[bool] = False  # what each pair's context would be worth as a rival, and at least 1
    groups_at_once: ClassVar[float] = 1  # how many groups' worth of steps a row can take together, in a torch batch
    usual_epochs: ClassVar[tuple[int, int, int]] = (4, 8, 24)  # for each preset
    overflow: ClassVar[str] = ""  # why this objective is prone to diverge, if it is

    preset: str = setting("standard", "Preset", "How much work to do, scaled to the corpus.", choices=PRESETS)
    rate: float | None = setting(
        None, "Learning rate", "The first step's size.", symbol="η", kind=float, low=1e-9, high=1e9, search=(0.005, 0.3)
    )
    decay: float | None = setting(
        None,
        "Weight decay",
        "Shrinks the vectors of each drawn pair; 0 is off.",
        symbol="λ",
        kind=float,
        low=0,
        high=10,
        search=(0.0003, 0.1),
    )
    epochs: int | None = setting(
        None, "Epochs", "The work is cut into this many measured parts.", kind=int, low=1, high=10_000, rare=True
    )
    draws: int | None = setting(
        None,
        "Draws an epoch",
        "Pairs drawn in one epoch; auto follows the preset.",
        kind=int,
        low=1,
        high=10**11,
        rare=True,
    )
    solver: str = setting("sampled", "Solver", "How the objective is minimised.", choices=("sampled",), rare=True)
    group: int | None = setting(
        None,
        "Group size",
        "Pairs of one word that share a step.",
        kind=int,
        low=1,
        high=256,
        search=(4, 64),
        rare=True,
        when=_SAMPLED,
    )
    max_slope: float | None = setting(
        None,
        "Slope bound",
        "No score's slope counts for more than this; 0 is off.",
        kind=float,
        low=0,
        high=1e9,
        rare=True,
    )
    step: str | None = setting(
        None,
        "Step",
        "fused is a compiled CPU kernel; torch runs on any device, by autograd.",
        choices=("fused", "torch"),
        rare=True,
        when=_SAMPLED,
    )
    batch: int | None = setting(
        None, "Batch", "Groups in one torch step.", kind=int, low=1, high=2**17, rare=True, when=("step", "torch")
    )
    compile: bool | None = setting(
        None,
        "torch.compile",
        "Compile the loss first; auto does for a long GPU run.",
        kind=bool,
        rare=True,
        when=("step", "torch"),
    )
    device: str | None = setting(
        None,
        "Device",
        "auto takes a GPU if there is one, unless the corpus is small.",
        choices=("cpu", "cuda", "mps"),
        rare=True,
    )
    threads: int | None = setting(
        None, "Threads", "CPU threads; auto is one for a small corpus.", kind=int, low=1, high=256, rare=True
    )

    @abstractmethod
    def weights(self, counts: Counts) -> Array:
        """(pairs,) float32: each pair's weight in J. Pairs are drawn in proportion to it."""

    @abstractmethod
    def loss(self, group: Group) -> "Tensor":
        """(groups, pairs): each pair's term of J, before its weight."""

    def targets(self, values: Array) -> Array | None:
        """What the loss wants to know of each count, if anything. It may be asked of any few counts, on any thread."""
        return None

    def exact_loss(self, scored: Scored, pairs: Counts) -> Array:
        """(pairs,) float64: `loss` with every other context as a rival. Override it with something faster."""
        import torch

        targets = self.targets(pairs.values)
        wanted = torch.tensor(pairs.values if targets is None else targets).double()
        every = torch.arange(scored.scores.shape[1] if self.has_rivals else 0)
        losses = np.empty(pairs.n_pairs)
        for word, row in enumerate(torch.tensor(scored.scores).double()):
            for first in range(pairs.starts[word], pairs.starts[word + 1], 256):
                part = slice(first, min(first + 256, pairs.starts[word + 1]))
                own = torch.tensor(pairs.contexts[part]).long()[None]
                group = Group(row[own], wanted[None, part], row[None, None, every], (own[..., None] != every).double())
                losses[part] = self.loss(group)[0].numpy()
        return losses

    def fused(self) -> Fused | None:
        """Without one, the model trains by the torch step."""
        return None

    def scale(self, contexts: int) -> float:
        """Solvers step on scale · J, with slopes of about 1, so that one learning rate suits every objective."""
        return 1.0

    def start_size(self) -> float:
        """The length of a random starting vector."""
        return 0.1

    def bias_lr_scale(self) -> float:
        """A bias's share of the learning rate: it is hit by every word, so it steps more gently than a vector."""
        return 0.1

    def start_biases(self, counts: Counts, weights: Array) -> tuple[Array | None, Array | None]:
        """Word and context biases to start from; None for a bias that the model does without."""
        return None, None

    def rival_count(self) -> int:
        return 0

    def tuned(self, corpus: Corpus) -> dict[str, Any]:
        """Values for the solver's settings on this corpus and preset. It must give `epochs` and `draws`."""
        return {
            **self.schedule(corpus, 5, 16, 40),
            "rate": 0.04,
            "decay": two_figures(0.6 * usual_decay(corpus)),
            "group": 16,
        }

    def schedule(self, corpus: Corpus, *per_pair: float) -> dict[str, Any]:
        """Epochs and draws, from a multiple of |Ω| for each preset. Tiny corpora get more, since it costs
        nothing. Large ones get less, since each draw misses the cache more often and time must not outgrow them."""
        pairs = max(corpus.counts.n_pairs, 200_000)
        work = round(per_pair[PRESETS.index(self.preset)] * pairs * min(1, (pairs / 1e7) ** -0.2))
        # Few enough epochs that measuring and saving each stays a small part of the time.
        quick, standard, thorough = self.usual_epochs
        if corpus.counts.n_pairs <= 200_000:
            quick, standard, thorough = 10, 20, 24
        elif corpus.counts.n_pairs < 7e6:
            standard += standard // 2  # the size that is trained before a class, where curves must move within seconds
        epochs = self.epochs or (quick, standard, thorough)[PRESETS.index(self.preset)]
        return {"epochs": epochs, "draws": self.draws or -(-work // epochs)}

    def automatic(self, corpus: Corpus) -> dict[str, Any]:
        return {**super().automatic(corpus), "max_slope": 8.0, **self.tuned(corpus)}


@dataclass(frozen=True, kw_only=True)
class RivalModel(GradientModel):
    """A gradient model whose loss sets each context against the others."""

    has_rivals = True

    rivals: int | None = setting(
        None,
        "Rivals",
        "Contexts drawn for a group to stand for all the others. At the vocabulary's size or more, all are used.",
        symbol="k",
        kind=int,
        low=1,
        high=4096,
        search=(8, 128),
        rare=True,
        when=_SAMPLED,
    )

    def rival_count(self) -> int:
        return self.rivals or 32


def usual_decay(corpus: Corpus) -> float:
    """Less text needs more restraint: 0.016 at two million tokens, and 0.008 at sixteen."""
    return two_figures(np.clip(0.016 * (len(corpus.tokens.ids) / 2e6) ** -0.33, 0.003, 0.06))


def two_figures(value: float) -> float:
    return float(f"{value:.2g}")


def capped_power(values: Array, cap: float, power: float) -> Array:
    """min(1, (x / cap)^power), in place on one copy: NumPy's log and exp use SIMD, and its power does not."""
    weights: Array = np.log(values)
    weights -= np.float32(np.log(cap))
    np.minimum(weights, 0, out=weights)
    weights *= np.float32(power)
    return np.exp(weights, out=weights)
