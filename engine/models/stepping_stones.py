"""The three objectives between skip-gram and GloVe, after section 3.1 of the GloVe paper. Each changes one thing.

squared-error     Σ_Ω X_i (X_ij − exp(u_i·v_j))²       drop the softmax's normalising
log-squares       Σ_Ω X_i (u_i·v_j − log X_ij)²        compare logarithms
capped-weights    Σ_Ω f(X_ij) (u_i·v_j − log X_ij)²    cap the weights; with biases, this is GloVe
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Tensor
from ..corpus.counts import Counts
from ..phrases import phrase
from .glove import GloVe
from .gradient import GradientModel, Group


@dataclass(frozen=True, kw_only=True)
class SquaredError(GradientModel):
    def weights(self, counts: Counts) -> Array:
        return counts.per_pair(counts.totals.astype(np.float32))

    def targets(self, values: Array) -> Array:
        return values

    def loss(self, group: Group) -> Tensor:
        return (group.target - group.score.exp()) ** 2

    name = "squared-error"
    title = phrase("Squared error")
    about = phrase(
        "Drops the normalising and fits the counts themselves. Only the slope bound keeps it from overflowing."
    )
    formula = r"J=\sum_{\Omega} X_i\,\bigl(X_{ij}-e^{u_i\cdot v_j}\bigr)^2"
    overflow = phrase(
        "That is this objective's lesson: its slope grows as the square of the count, so one frequent pair can "
        "throw exp(u·v) out of range. The next step, squared error of logs, cures it."
    )

    def counts_from_scores(self, scores: Array) -> Array:
        return np.exp(scores)


@dataclass(frozen=True, kw_only=True)
class LogSquares(GloVe):
    name = "log-squares"
    title = phrase("Squared error of logs")
    about = phrase("Fits logarithms, which is stable; but frequent words take all the weight.")
    formula = r"J=\sum_{\Omega} X_i\,\bigl(u_i\cdot v_j-\log X_{ij}\bigr)^2"

    weight: str = "total"
    bias: bool = False


@dataclass(frozen=True, kw_only=True)
class CappedWeights(GloVe):
    name = "capped-weights"
    title = phrase("Capped weights")
    about = phrase("Caps the weights, much as word2vec subsamples frequent words. Add biases, and it is GloVe.")
    formula = r"J=\sum_{\Omega} f(X_{ij})\,\bigl(u_i\cdot v_j-\log X_{ij}\bigr)^2"

    bias: bool = False
