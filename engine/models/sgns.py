"""Skip-gram with negative sampling (Mikolov, Sutskever, Chen, Corrado and Dean, 2013): what word2vec really trains.

    J = −Σ_Ω X_ij [log σ(s_ij) + k Σ_{c≠j} q_c log σ(−s_ic)],    q_c ∝ X_c^0.75

    X_ij: weights, as in skip-gram    k q_c: rival_weights    s_ij: group.score    s_ic: group.rival

With enough dimensions, s_ij tends to log(P_ij / q_j) − log k, a shifted PMI, which links it to PPMI-SVD. As in
word2vec's code, a pair's own context is never one of its negative samples.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Tensor
from ..corpus.counts import Counts
from ..phrases import phrase
from ..settings import setting
from .gradient import Group
from .skipgram import SkipGram, subsampling


@dataclass(frozen=True, kw_only=True)
class SGNS(SkipGram):
    def rival_weights(self, counts: Counts) -> Array:
        q = counts.totals**0.75
        return (self.negative * q / q.sum()).astype(np.float32)

    def loss(self, group: Group) -> Tensor:
        zero = group.score.new_zeros(())  # −log σ(s) = log(1 + exp(−s))
        return zero.logaddexp(-group.score) + (group.importance * zero.logaddexp(group.rival)).sum(-1)

    name = "sgns"
    title = "SGNS"
    about = phrase("What word2vec really trains: it tells each real pair from a few contexts drawn at random.")
    formula = r"J=-\sum_{\Omega} X_{ij}\Bigl[\log\sigma(s_{ij})+k\sum_c q_c\log\sigma(-s_{ic})\Bigr]"
    needs_own_importance = False

    subsample: float = subsampling(1e-4)
    negative: float = setting(
        5.0,
        "Negative samples",
        "Random contexts for each real pair.",
        symbol="k",
        low=0.01,
        high=100,
        search=(1, 20),
        stops=(1.0, 2.0, 5.0, 10.0, 20.0),
    )
