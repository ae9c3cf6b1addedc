"""GloVe with zeros, our own variant in the spirit of Swivel and LexVec: absence is evidence.

    J = Σ_{X>0} f(X_ij) (s_ij − log(x₀ + X_ij))² + Σ_{X=0, N>0} f(N_ij) (s_ij − log x₀)²

N is the counts of the same tokens in random order, so the second sum is over pairs that could have occurred and did
not. Such a pair holds −N_ij in place of a count. The loss is GloVe's own.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..memo import memo
from ..phrases import phrase
from ..settings import setting
from .glove import GloVe


@dataclass(frozen=True, kw_only=True)
class GloVeZeros(GloVe):
    def pairs(self, corpus: Corpus) -> Counts:
        return _with_zeros(corpus)

    def weights(self, counts: Counts) -> Array:
        return super().weights(replace(counts, values=np.abs(counts.values)))

    def targets(self, values: Array) -> Array:
        return np.log(np.float32(self.floor) + np.maximum(values, 0))

    name = "glove-zeros"
    title = phrase("GloVe with zeros")
    about = phrase("GloVe, also fitted to the pairs that could have occurred and did not.")
    formula = r"J=\sum_{X>0\text{ or }N>0} f\,\bigl(u_i\cdot v_j+b_i+\tilde b_j-\log(x_0+X_{ij})\bigr)^2"

    floor: float = setting(
        0.01,
        "Floor",
        "Added to every count; lower sets unseen pairs further apart.",
        symbol="x₀",
        low=1e-9,
        high=100,
        search=(0.001, 1.0),
        stops=(0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 1.0),
    )
    target: str = "log"

    def counts_from_scores(self, scores: Array) -> Array:
        return np.exp(scores) - self.floor


@memo(1)
def _with_zeros(corpus: Corpus) -> Counts:
    counts = corpus.counts
    chance = corpus.shuffled_counts(np.random.default_rng(0))
    is_used = counts.totals > 0  # a word with no pairs at all stays out
    n = chance.matrix(chance.values * (chance.per_pair(is_used) & is_used[chance.contexts]))
    x = counts.matrix(counts.values)
    return Counts.of(x - (n - n.multiply(x > 0)))
