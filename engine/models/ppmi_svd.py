"""The truncated SVD of the positive pointwise mutual information of X.

    M_ij = max(0, log(P(j | i) / P_α(j))),    P_α(j) = X_j^α / Σ_k X_k^α,    M ≈ U S Vᵀ,    u = U √S,    v = V √S

    α: smoothing (Levy, Goldberg and Dagan, 2015)

PMI is log P(j | i) − log P_α(j), so contexts are ranked with log P_α(j) added back as their bias.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..phrases import phrase
from ..settings import setting
from .base import DirectModel
from .svd import truncated_svd
from .vectors import Vectors


@dataclass(frozen=True, kw_only=True)
class PpmiSvd(DirectModel):
    name = "ppmi-svd"
    title = "PPMI-SVD"
    about = phrase("Factorises how much more often than chance two words occur together, with no gradient descent.")
    formula = r"\max\!\left(0,\ \log\frac{P_{ij}}{P_\alpha(j)}\right)\approx u_i\cdot v_j"

    smoothing: float = setting(
        0.75,
        "Context smoothing",
        "Contexts' counts are raised to this power, so that a rare one surprises less; 1 is off.",
        symbol="α",
        low=0,
        high=1,
        search=(0.5, 1.0),
        stops=(0.25, 0.5, 0.6, 0.75, 0.9, 1.0),
    )

    def context_chances(self, counts: Counts) -> Array:
        """P_α(j). A context that training never saw keeps a small chance, so that it has a logarithm."""
        smoothed = np.maximum(counts.totals, 1e-3) ** self.smoothing
        return (smoothed / smoothed.sum()).astype(np.float32)

    def matrix(self, corpus: Corpus) -> csr_array:
        counts = corpus.counts
        totals = counts.totals.astype(np.float32)
        lift = counts.values / counts.per_pair(totals) / self.context_chances(counts)[counts.contexts]
        ppmi = counts.matrix(np.log(np.maximum(lift, 1))).copy()
        ppmi.eliminate_zeros()
        return ppmi

    def fit(self, corpus: Corpus) -> Vectors:
        left, values, right = truncated_svd(self.matrix(corpus), self.dim, self.seed)
        bias = np.log(self.context_chances(corpus.counts))
        return Vectors(left * np.sqrt(values), right * np.sqrt(values), context_bias=bias)
