"""WordRank (Ji, Yun, Yanardag, Matsushima and Vishwanathan, 2016): rank each word's contexts near the top.

    J = Σ_Ω r_wc ρ((rank̄(w,c) + β) / α),    r_wc = min(1, (X_wc / x_max)^ε)
    rank̄(w,c) = Σ_{c′≠c} ℓ(s(w,c) − s(w,c′)),    s(w,c) = u_w·v_c + b̃_c

    r: weights    ε: power    ℓ: bound    ρ: transform    s(w,c): group.score    s(w,c′): group.rival

Our defaults depart from the paper: rank̄ is estimated from a group's own rivals, so there is no second
stage; contexts have a bias b̃; and steps have weight decay. `published` holds the paper's solver.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ..arrays import Array, Tensor
from ..corpus.counts import Counts
from ..errors import WordlabError
from ..phrases import phrase
from ..settings import setting
from ..solver_settings import WordRankSolverSettings
from .gradient import Group, RivalModel, capped_power

RHOS = ("log", "inverse-log", "power", "identity")
LN2 = math.log(2)


@dataclass(frozen=True, kw_only=True)
class WordRank(WordRankSolverSettings, RivalModel):
    """Word vectors by robust ranking."""

    def weights(self, counts: Counts) -> Array:
        return capped_power(counts.values, self.x_max, self.power)

    def loss(self, group: Group) -> Tensor:
        margin = group.score[..., None] - group.rival
        ell = (1 - margin).relu() if self.bound == "hinge" else (-margin * LN2).logaddexp(margin.new_zeros(())) / LN2
        rank_bound = (group.importance * ell).sum(-1)
        return self.transform(self.xi(rank_bound), type(rank_bound).log2)

    def xi(self, rank_bound: Any) -> Any:
        return (rank_bound + self.beta) / self.alpha

    def transform(self, x: Any, log2: Any = np.log2) -> Any:
        """ρ(x), of an array or, given torch's log2, a tensor."""
        if self.rho == "log":
            return log2(1 + x)
        if self.rho == "inverse-log":
            return 1 - 1 / log2(2 + x)
        return (x ** (1 - self.t) - 1) / (1 - self.t) if self.rho == "power" else x

    name = "wordrank"
    title = "WordRank"
    about = phrase("Learns vectors that put the words really found near a word at the top of its list of guesses.")
    slopes_level_off = True
    formula = r"J=\sum_{\Omega} r_{wc}\,\rho\!\left(\frac{\overline{\mathrm{rank}}(w,c)+\beta}{\alpha}\right)"
    published: ClassVar[dict[str, Any]] = {"solver": "two-stage", "bias": False, "decay": 0.0}
    departures = phrase(
        "Unlike its authors' code, it weighs a pair by ρ′(ξ), lowers its rate, bounds its slopes, starts from short "
        "random vectors, and does far less work."
    )

    bound: str = setting(
        "hinge",
        "Rank bound",
        "The convex stand-in for “a rival scores higher”.",
        symbol="ℓ",
        choices=("hinge", "logistic"),
        search=("hinge", "logistic"),
        stops=("hinge", "logistic"),
    )
    rho: str = setting(
        "log",
        "Rank transform",
        "How soon the model gives up on a word that is far down its list. With identity it never does; log is "
        "log₂(1+x), and inverse-log is 1 − 1/log₂(2+x).",
        symbol="ρ",
        choices=RHOS,
        search=RHOS,
        stops=("identity", "log", "inverse-log", "power"),
    )
    t: float = setting(
        1.5,
        "Exponent",
        "ρ(x) = (x¹⁻ᵗ − 1)/(1 − t); higher gives up sooner.",
        symbol="t",
        low=0.01,
        high=4,
        search=(0.3, 2.5),
        stops=(0.25, 0.5, 0.75, 1.25, 1.5, 2.0, 3.0),
        when=("rho", "power"),
    )
    alpha: float = setting(
        100.0,
        "Rank scale",
        "Higher gives up on bad ranks later.",
        symbol="α",
        low=0.01,
        high=1e6,
        search=(1.0, 1000.0),
        stops=(1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 10_000.0),
    )
    beta: float = setting(
        99.0,
        "Rank offset",
        "Higher makes the top ranks count more alike.",
        symbol="β",
        low=0,
        high=1e6,
        search=(1.0, 1000.0),
        stops=(0.0, 1.0, 3.0, 10.0, 30.0, 99.0, 300.0, 1000.0, 10_000.0),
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
    bias: bool = setting(
        None,
        "Context bias",
        "Takes frequency out of the vectors; auto is off for two-stage.",
        symbol="b̃",
        kind=bool,
        search=(True, False),
        rare=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rho == "power" and self.t == 1:
            raise WordlabError("The power ρ is undefined at t = 1. Choose another t, or log for ρ.")
        if self.rho == "power" and self.beta < 1e-3:
            raise WordlabError("The power ρ is infinitely steep at 0, so it needs β > 0. Raise β to 0.001 or more.")

    def transform_slope(self, x: Array) -> Array:
        """ρ′(x)."""
        if self.rho == "log":
            return 1 / (LN2 * (1 + x))
        if self.rho == "inverse-log":
            return 1 / (LN2 * (2 + x) * np.log2(2 + x) ** 2)
        return x**-self.t if self.rho == "power" else np.ones_like(x)

    def tangent(self, xi: Array, x: Array) -> Array:
        """ρ's tangent at ξ, read at x. It is never below ρ(x), and touches it at x = ξ."""
        return self.transform(xi) + self.transform_slope(xi) * (x - xi)

    def scale(self, counts: Counts) -> float:
        ranks = np.geomspace(counts.size / 30, counts.size, 16)  # a pair's slope is about rank · dρ/drank
        return float(self.alpha / np.mean(ranks * self.transform_slope(self.xi(ranks))))

    def start_size(self) -> float:
        return self.start

    def bias_lr_scale(self) -> float:
        return self.bias_rate

    def start_biases(self, counts: Counts, weights: Array) -> tuple[None, Array | None]:
        spread = 0.7 if self.bound == "hinge" else 1.2
        return None, spread * np.log(counts.row_sums(weights) + 1e-3) if self.bias else None

    def sketch(self) -> tuple[str, str, Array]:
        losses = self.transform(self.xi(np.linspace(0, 2000, 41)))
        return "ρ(x)", phrase("A pair's loss, for ranks from 0 to 2,000"), losses - losses[0]
