"""The three objectives between skip-gram and GloVe, after section 3.1 of the GloVe paper. Each changes one thing.

squared-error     Σ_Ω X_i (X_ij − exp(u_i·v_j))²       drop the softmax's normalising
log-squares       Σ_Ω X_i (u_i·v_j − log X_ij)²        compare logarithms
capped-weights    Σ_Ω f(X_ij) (u_i·v_j − log X_ij)²    cap the weights; with biases, this is GloVe
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..native import kernel
from .glove import GloVe
from .gradient import Fused, GradientModel, Group, usual_decay
from .scored import Scored

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True, kw_only=True)
class SquaredError(GradientModel):
    name = "squared-error"
    title = "Squared error"
    about = "Drops the normalising and fits the counts themselves. Only the slope bound keeps it from overflowing."
    formula = r"J=\sum_{\Omega} X_i\,\bigl(X_{ij}-e^{u_i\cdot v_j}\bigr)^2"
    overflow = (
        "That is this objective's lesson: its slope grows as the square of the count, so one frequent pair can "
        "throw exp(u·v) out of range. The next step, squared error of logs, cures it."
    )

    def weights(self, counts: Counts) -> Array:
        return counts.per_pair(counts.totals.astype(np.float32))

    def targets(self, values: Array) -> Array:
        return values

    def loss(self, group: Group) -> "Tensor":
        return (group.target - group.score.exp()) ** 2

    def exact_loss(self, scored: Scored, pairs: Counts) -> Array:
        return (pairs.values - np.exp(scored.at(pairs).astype(np.float64))) ** 2

    def fused(self) -> Fused:
        return Fused(_slopes)

    def counts_from_scores(self, scores: Array) -> Array:
        return np.exp(scores)

    def tuned(self, corpus: Corpus) -> dict[str, Any]:
        return {**super().tuned(corpus), "rate": 0.002, "decay": 8 * usual_decay(corpus)}


@kernel
def _slopes(
    score: Array, context: Array, count: Array, k: int, n: int, constants: Array, slope: Array, _: Array
) -> None:
    for pair in range(k, n):
        fitted = np.exp(score[pair])
        slope[pair] = np.float32(2) * (fitted - count[pair]) * fitted


@dataclass(frozen=True, kw_only=True)
class LogSquares(GloVe):
    name = "log-squares"
    title = "Squared error of logs"
    about = "Fits logarithms, which is stable; but frequent words take all the weight."
    formula = r"J=\sum_{\Omega} X_i\,\bigl(u_i\cdot v_j-\log X_{ij}\bigr)^2"
    published: ClassVar[dict[str, Any]] = {}

    weight: str = "total"
    bias: bool = False


@dataclass(frozen=True, kw_only=True)
class CappedWeights(GloVe):
    name = "capped-weights"
    title = "Capped weights"
    about = "Caps the weights, much as word2vec subsamples frequent words. Add biases, and it is GloVe."
    formula = r"J=\sum_{\Omega} f(X_{ij})\,\bigl(u_i\cdot v_j-\log X_{ij}\bigr)^2"
    published: ClassVar[dict[str, Any]] = {}

    bias: bool = False
