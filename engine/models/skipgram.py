"""Skip-gram (Mikolov, Chen, Corrado and Dean, 2013), written on the counts as a weighted cross-entropy.

    J = −Σ_Ω X_ij log Q_ij = Σ_i X_i H(P_i, Q_i),    Q_i = softmax(u_i·V)

    X_ij: weights    u_i·v_j: group.score    the softmax's other terms: group.rival

word2vec walks the text; we draw pairs from X, and take the full softmax on a small vocabulary and a sampled one on a
large. Subsampling is applied as its expected effect on X.

In the sampled softmax, a pair's own term is multiplied by its importance, just as a rival's is. Without that, a rare
context is pulled up each time it is seen and too seldom pushed down, and the scores settle far from J's minimum.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Tensor
from ..corpus.counts import Counts
from ..phrases import phrase
from ..settings import setting
from .gradient import Group, RivalModel


def subsampling(default: float) -> Any:
    return setting(
        default,
        "Subsampling",
        "Thins words more frequent than this share of the text, as word2vec does; 0 is off.",
        symbol="t",
        low=0,
        high=1,
        search=(1e-5, 1e-2),
    )


@dataclass(frozen=True, kw_only=True)
class SkipGram(RivalModel):
    def weights(self, counts: Counts) -> Array:
        if not self.subsample:
            return counts.values
        share = np.maximum(counts.totals / counts.totals.sum(), self.subsample)
        kept = np.sqrt(self.subsample / share).astype(np.float32)
        return counts.values * counts.per_pair(kept) * kept[counts.contexts]

    def loss(self, group: Group) -> Tensor:
        others = (group.rival + group.importance.clamp(min=1e-37).log()).logsumexp(-1)
        own = group.score if group.own_importance is None else group.score + group.own_importance.log()
        return own.logaddexp(others) - own

    name = "skipgram"
    title = "Skip-gram"
    about = phrase("word2vec's objective is a weighted cross-entropy on the same counts. Normalising it is costly.")
    formula = r"J=-\sum_{\Omega} X_{ij}\log Q_{ij},\qquad Q_i=\operatorname{softmax}(u_i\cdot V)"
    needs_own_importance = True

    subsample: float = subsampling(0.0)
