"""GloVe (Pennington, Socher and Manning, 2014): fit the logarithm of each count by weighted least squares.

    J = Σ_Ω f(X_ij) (u_i·v_j + b_i + b̃_j − t(X_ij))²,    f(x) = min(1, (x / x_max)^a)

    f: weights    t: targets    a: power    b, b̃: start_biases    the bracket: group.score − group.target

Our defaults depart from the paper: pairs are drawn in proportion to f, steps are plain SGD with weight
decay, x_max is 10, and the biases start from their best fit. `published` holds the paper's recipe.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..native import kernel
from ..settings import setting
from .gradient import PRESETS, Fused, GradientModel, Group, capped_power
from .scored import Scored

if TYPE_CHECKING:
    from torch import Tensor

_CAPPED = ("weight", "capped")


@dataclass(frozen=True, kw_only=True)
class GloVe(GradientModel):
    name = "glove"
    title = "GloVe"
    about = "Fits the logarithm of every count by weighted least squares."
    formula = r"J=\sum_{\Omega} f(X_{ij})\,\bigl(u_i\cdot v_j+b_i+\tilde b_j-\log X_{ij}\bigr)^2"
    published: ClassVar[dict[str, Any]] = {
        "solver": "adagrad",
        "x_max": 100.0,
        "rate": 0.05,
        "decay": 0.0,
        "max_slope": 0.0,
    }

    x_max: float = setting(
        10.0,
        "Count cap",
        "Counts from here up all get full weight.",
        symbol="xₘₐₓ",
        low=1e-3,
        high=1e9,
        search=(2.0, 300.0),
        when=_CAPPED,
    )
    power: float = setting(
        0.75,
        "Weight power",
        "How fast weight grows with the count.",
        symbol="a",
        low=0,
        high=2,
        search=(0.3, 1.2),
        when=_CAPPED,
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
    solver: str = setting(
        "sampled",
        "Solver",
        "sampled draws pairs by weight; adagrad makes the paper's uniform passes.",
        choices=("sampled", "adagrad"),
        rare=True,
    )

    def weights(self, counts: Counts) -> Array:
        if self.weight == "total":
            return counts.per_pair(counts.totals.astype(np.float32))
        return capped_power(counts.values, self.x_max, self.power if self.weight == "capped" else 0)

    def targets(self, values: Array) -> Array:
        return np.log(values) if self.target == "log" else np.log1p(values)

    def loss(self, group: Group) -> "Tensor":
        return (group.score - group.target) ** 2

    def exact_loss(self, scored: Scored, pairs: Counts) -> Array:
        return (scored.at(pairs).astype(np.float64) - self.targets(pairs.values)) ** 2

    def fused(self) -> Fused:
        return Fused(_slopes)

    def scale(self, contexts: int) -> float:
        return 0.5

    def counts_from_scores(self, scores: Array) -> Array:
        return np.exp(scores) if self.target == "log" else np.expm1(scores)

    def start_biases(self, counts: Counts, weights: Array) -> tuple[Array | None, Array | None]:
        if not self.bias:
            return None, None
        word, context = np.zeros((2, counts.size), np.float32)
        if self.solver == "sampled":  # the best fit that biases alone can give, by alternating least squares
            f, ones = counts.matrix(weights), np.ones_like(word)
            wanted = counts.matrix(weights * self.targets(counts.values))
            by_word, word_mass = wanted @ ones, f @ ones + 1e-20
            by_context, context_mass = ones @ wanted, ones @ f + 1e-20
            for _ in range(3):
                word = (by_word - f @ context) / word_mass
                context = (by_context - word @ f) / context_mass
        return word, context

    def tuned(self, corpus: Corpus) -> dict[str, Any]:
        if self.solver == "adagrad":  # an epoch is one pass over Ω, or several if Ω is tiny
            passes, pairs = (5, 15, 50)[PRESETS.index(self.preset)], corpus.counts.n_pairs
            return {"epochs": passes, "draws": pairs * -(-20_000 // pairs), "rate": 0.05, "decay": 0.0, "group": 1}
        # An error above 2 in a logarithm is rare once training is under way; unbounded, it can set off a blow-up.
        usual = {**super().tuned(corpus), "max_slope": 2.0}
        return {**usual, "decay": min(usual["decay"], 0.012)} if self.bias else usual  # more would flatten its ratios


@kernel
def _slopes(
    score: Array, context: Array, given: Array, k: int, n: int, constants: Array, slope: Array, _: Array
) -> None:
    for pair in range(k, n):
        slope[pair] = np.float32(2) * (score[pair] - given[pair])
