"""The truncated SVD of the positive pointwise mutual information of X.

    M_ij = max(0, log(X_ij ΣX / (X_i X_j))),    M ≈ U S Vᵀ,    u = U √S,    v = V √S

PMI is log P(j | i) − log P(j), so contexts are ranked with log P(j) added back as their bias.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..corpus.corpus import Corpus
from .base import DirectModel
from .svd import truncated_svd
from .vectors import Vectors


@dataclass(frozen=True, kw_only=True)
class PpmiSvd(DirectModel):
    name = "ppmi-svd"
    title = "PPMI-SVD"
    about = "Factorises how much more often than chance two words meet, with no gradient descent."
    formula = r"\max\!\left(0,\ \log\frac{P_{ij}}{P_j}\right)\approx u_i\cdot v_j"

    def matrix(self, corpus: Corpus) -> csr_array:
        counts = corpus.counts
        totals = counts.totals.astype(np.float32)
        lift = counts.values / counts.per_pair(totals) * totals.sum() / totals[counts.contexts]
        ppmi = counts.matrix(np.log(np.maximum(lift, 1))).copy()
        ppmi.eliminate_zeros()
        return ppmi

    def fit(self, corpus: Corpus) -> Vectors:
        left, values, right = truncated_svd(self.matrix(corpus), self.dim, self.seed)
        totals = corpus.counts.totals + 1e-3
        bias = np.log(totals / totals.sum()).astype(np.float32)
        return Vectors(left * np.sqrt(values), right * np.sqrt(values), context_bias=bias)
