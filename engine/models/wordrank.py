"""WordRank (Ji, Yun, Yanardag, Matsushima and Vishwanathan, 2016): rank each word's contexts near the top.

    J = Σ_Ω r_wc ρ((rank̄(w,c) + β) / α),    r_wc = min(1, (X_wc / x_max)^ε)
    rank̄(w,c) = Σ_{c′≠c} ℓ(s(w,c) − s(w,c′)),    s(w,c) = u_w·v_c + b̃_c

    r: weights    ε: power    ℓ: bound    ρ: rho    s(w,c): group.score    s(w,c′): group.rival

Our defaults depart from the paper: rank̄ is estimated from a group's own rivals, so there is no second
stage; contexts have a bias b̃; and steps have weight decay. `published` holds the paper's recipe.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..errors import WordlabError
from ..settings import setting
from .gradient import Fused, Group, RivalModel, capped_power, two_figures, usual_decay
from .rank_bounds import hinge_bounds, logistic_bounds
from .scored import Scored
from .wordrank_slopes import RHOS, hinge_slopes, logistic_slopes

if TYPE_CHECKING:
    from torch import Tensor

_TWO_STAGE = ("solver", "two-stage")
_LN2 = math.log(2)
_STEADY = {"start": 0.05, "bias_rate": 0.1}
_BRISK = {"start": 0.3, "bias_rate": 0.03}  # a short run has no time to grow from nothing, or to calm noisy biases


@dataclass(frozen=True, kw_only=True)
class WordRank(RivalModel):
    name = "wordrank"
    title = "WordRank"
    about = "Pushes each word's contexts up its ranking, and gives up on those that rank badly."
    formula = r"J=\sum_{\Omega} r_{wc}\,\rho\!\left(\frac{\overline{\mathrm{rank}}(w,c)+\beta}{\alpha}\right)"
    published: ClassVar[dict[str, Any]] = {"solver": "two-stage", "bias": False, "decay": 0.0}
    groups_at_once = 2
    usual_epochs = (4, 14, 24)

    bound: str = setting(
        "hinge",
        "Rank bound",
        "The convex stand-in for “a rival scores higher”.",
        symbol="ℓ",
        choices=("hinge", "logistic"),
        search=("hinge", "logistic"),
    )
    rho: str = setting(
        "log",
        "Rank transform",
        "log₂(1+x), 1 − 1/log₂(2+x), a power, or x itself, which never gives up.",
        symbol="ρ",
        choices=RHOS,
        search=RHOS,
    )
    t: float = setting(
        1.5,
        "Exponent",
        "ρ(x) = (x¹⁻ᵗ − 1)/(1 − t); higher gives up sooner.",
        symbol="t",
        low=0.01,
        high=4,
        search=(0.3, 2.5),
        when=("rho", "power"),
    )
    alpha: float = setting(
        100.0, "Rank scale", "Higher gives up on bad ranks later.", symbol="α", low=0.01, high=1e6, search=(1.0, 1000.0)
    )
    beta: float = setting(
        99.0,
        "Rank offset",
        "Higher makes the top ranks count more alike.",
        symbol="β",
        low=0,
        high=1e6,
        search=(1.0, 1000.0),
    )
    x_max: float = setting(
        100.0,
        "Count cap",
        "Counts from here up all get full weight.",
        symbol="xₘₐₓ",
        low=1e-3,
        high=1e9,
        search=(2.0, 300.0),
        rare=True,
    )
    power: float = setting(
        0.75,
        "Weight power",
        "How fast weight grows with the count.",
        symbol="ε",
        low=0,
        high=2,
        search=(0.3, 1.2),
        rare=True,
    )
    bias: bool | None = setting(
        None,
        "Context bias",
        "Takes frequency out of the vectors; auto is off for two-stage.",
        symbol="b̃",
        kind=bool,
        search=(True, False),
        rare=True,
    )
    bias_rate: float | None = setting(
        None, "Bias rate", "The bias's share of the learning rate.", kind=float, low=1e-6, high=10, rare=True
    )
    start: float | None = setting(
        None, "Starting length", "Of each random starting vector.", kind=float, low=1e-6, high=10, rare=True
    )
    solver: str = setting(
        "sampled",
        "Solver",
        "sampled estimates ranks as it goes; two-stage is the paper's, with one stored ξ a pair.",
        choices=("sampled", "two-stage"),
        rare=True,
    )
    period: int = setting(
        4, "Period", "Epochs of stage 1 between two stage 2s.", low=1, high=10_000, rare=True, when=_TWO_STAGE
    )
    tolerance: float = setting(
        1e-3,
        "Tolerance",
        "Stop when a period changes J by less than this share; 0 never stops.",
        low=0,
        high=1,
        rare=True,
        when=_TWO_STAGE,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rho == "power" and self.t == 1:
            raise WordlabError("The power ρ is undefined at t = 1. Choose another t, or rho=log.")
        if self.rho == "power" and self.beta < 1e-3:
            raise WordlabError(
                "The power ρ has an infinite slope at 0, so it needs β > 0. Raise beta to 0.001 or more."
            )

    def weights(self, counts: Counts) -> Array:
        return capped_power(counts.values, self.x_max, self.power)

    def loss(self, group: Group) -> "Tensor":
        margin = group.score[..., None] - group.rival
        zero = margin.new_zeros(())
        ell = (1 - margin).relu() if self.bound == "hinge" else (-margin * _LN2).logaddexp(zero) / _LN2
        xi = ((group.importance * ell).sum(-1) + self.beta) / self.alpha
        return self.transform(xi, type(xi).log2)

    def transform(self, x: Any, log2: Any = np.log2) -> Any:
        """ρ(x), of an array or, given torch's log2, a tensor."""
        if self.rho == "log":
            return log2(1 + x)
        if self.rho == "inverse-log":
            return 1 - 1 / log2(2 + x)
        return (x ** (1 - self.t) - 1) / (1 - self.t) if self.rho == "power" else x

    def transform_slope(self, x: Array) -> Array:
        """ρ′(x)."""
        if self.rho == "log":
            return 1 / (_LN2 * (1 + x))
        if self.rho == "inverse-log":
            return 1 / (_LN2 * (2 + x) * np.log2(2 + x) ** 2)
        return x**-self.t if self.rho == "power" else np.ones_like(x)

    def tangent(self, xi: Array, x: Array) -> Array:
        """ρ's tangent at ξ, read at x. It is never below ρ(x), and touches it at x = ξ."""
        return self.transform(xi) + self.transform_slope(xi) * (x - xi)

    def rank_bounds(self, scored: Scored, pairs: Counts) -> Array:
        return (hinge_bounds if self.bound == "hinge" else logistic_bounds)(scored, pairs)

    def xi(self, rank_bounds: Array) -> Array:
        return (rank_bounds + self.beta) / self.alpha

    def exact_loss(self, scored: Scored, pairs: Counts) -> Array:
        return self.transform(self.xi(self.rank_bounds(scored, pairs)))

    def fused(self) -> Fused:
        slopes = hinge_slopes if self.bound == "hinge" else logistic_slopes
        return Fused(slopes, (self.alpha, self.beta, RHOS.index(self.rho), self.t))

    def scale(self, contexts: int) -> float:
        ranks = np.geomspace(contexts / 30, contexts, 16)  # a pair's slope is about rank · dρ/drank
        return float(self.alpha / np.mean(ranks * self.transform_slope(self.xi(ranks))))

    def start_size(self) -> float:
        return self.start or _STEADY["start"]

    def bias_lr_scale(self) -> float:
        return self.bias_rate or _STEADY["bias_rate"]

    def start_biases(self, counts: Counts, weights: Array) -> tuple[None, Array | None]:
        spread = 0.7 if self.bound == "hinge" else 1.2
        return None, spread * np.log(counts.row_sums(weights) + 1e-3) if self.bias else None

    def tuned(self, corpus: Corpus) -> dict[str, Any]:
        if self.solver == "two-stage":
            return {
                **self.schedule(corpus, 5, 30, 150),
                **_STEADY,
                "rate": 0.15,
                "decay": 0.0,
                "group": 1,
                "rivals": 1,
                "bias": False,
            }
        plan = self.schedule(corpus, 4.8, 21, 72)
        # The more often a word is visited, the smaller its steps can be, and the less noise is left in them.
        rate = np.clip(3.5 / math.sqrt(plan["epochs"] * plan["draws"] / len(corpus.words)), 0.02, 0.1)
        decay, rivals = min(0.03, 1.5 * usual_decay(corpus)), 64
        if self.rho in ("inverse-log", "power") or self.alpha + self.beta < 50:
            rate, rivals = 0.6 * rate, rivals + 32  # these turn on the top ranks, which a few rivals estimate poorly
        if self.bound == "logistic":
            rate, decay = 2.3 * rate, 0.2 * decay  # a softer bound, so its scores must spread further
        return {
            **plan,
            **(_BRISK if self.preset == "quick" else _STEADY),
            "rate": two_figures(rate),
            "decay": two_figures(decay),
            "group": 32,
            "rivals": rivals,
            "bias": True,
        }
