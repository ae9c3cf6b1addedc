"""GloVe (Pennington, Socher and Manning, 2014): fit the logarithm of each count by weighted least squares.

    J = Σ_Ω f(X_ij) (u_i·v_j + b_i + b̃_j − t(X_ij))²,    f(x) = min(1, (x / x_max)^a)

    f: weights    t: targets    a: power    u·v + b + b̃: group.score

Our defaults depart from the paper: pairs are drawn in proportion to f, steps are plain SGD with weight
decay, x_max is 10, and the biases start from their best fit. `published` holds the paper's solver and x_max.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ..arrays import Array, Tensor
from ..corpus.counts import Counts
from ..phrases import phrase
from ..settings import setting
from ..solver_settings import GloVeSolverSettings
from .gradient import GradientModel, Group, capped_power, fitted_biases, targets_of


@dataclass(frozen=True, kw_only=True)
class GloVe(GloVeSolverSettings, GradientModel):
    """Global vectors for word representation."""

    def weights(self, counts: Counts) -> Array:
        if self.weight == "total":
            return counts.per_pair(counts.totals.astype(np.float32))
        return capped_power(counts.values, self.x_max, self.power if self.weight == "capped" else 0)

    def targets(self, values: Array) -> Array:
        return np.log(values) if self.target == "log" else np.log1p(values)

    def loss(self, group: Group) -> Tensor:
        return (group.score - group.target) ** 2

    name = "glove"
    title = "GloVe"
    about = phrase("Learns vectors from how often each two words stand near each other, by fitting those counts.")
    formula = r"J=\sum_{\Omega} f(X_{ij})\,\bigl(u_i\cdot v_j+b_i+\tilde b_j-\log X_{ij}\bigr)^2"
    published: ClassVar[dict[str, Any]] = {"solver": "adagrad", "x_max": 100, "rate": 0.05, "decay": 0, "max_slope": 0}
    departures = phrase(
        "Unlike the paper, it makes 15 passes and not 50, unless the preset is thorough; and unlike Stanford's code, "
        "it starts the biases at zero."
    )

    x_max: float = setting(
        10.0,
        "Count cap",
        "Two words that stand together this often, or more, count fully. Rarer pairs count less.",
        symbol="xₘₐₓ",
        low=1e-3,
        high=1e9,
        search=(2.0, 300.0),
        stops=(0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0),
        when=("weight", "capped"),
    )
    power: float = setting(
        0.75,
        "Weight power",
        "How fast weight grows with the count.",
        symbol="a",
        low=0,
        high=2,
        search=(0.3, 1.2),
        stops=(0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0),
        when=("weight", "capped"),
    )
    weight: str = setting(
        "capped",
        "Weights",
        "A pair weighs f(X) (capped), its word's total Xᵢ (total), or 1 (uniform).",
        symbol="f",
        choices=("capped", "total", "uniform"),
        search=("capped", "total", "uniform"),
        rare=True,
    )
    target: str = setting(
        "log",
        "Target",
        "Fit log x, or the smoothed log(1 + x).",
        symbol="t",
        choices=("log", "log1p"),
        search=("log", "log1p"),
        rare=True,
    )
    bias: bool = setting(
        True,
        "Biases",
        "Let a number for each word and context absorb frequency.",
        symbol="b",
        search=(True, False),
        rare=True,
    )

    def counts_from_scores(self, scores: Array) -> Array:
        return np.exp(scores) if self.target == "log" else np.expm1(scores)

    def scale(self, counts: Counts) -> float:
        return 0.5

    def start_biases(self, counts: Counts, weights: Array) -> tuple[Array | None, Array | None]:
        if not self.bias:
            return None, None
        if self.solver == "adagrad":
            return np.zeros(counts.size, np.float32), np.zeros(counts.size, np.float32)
        return fitted_biases(counts, weights, targets_of(self, counts.values))

    def sketch(self) -> tuple[str, str, Array] | None:
        weights = capped_power(np.geomspace(0.1, 1000, 41), self.x_max, self.power)
        about = phrase("A pair's weight, for counts from 0.1 to 1,000 on a log scale")
        return ("f(x)", about, weights) if self.weight == "capped" else None
