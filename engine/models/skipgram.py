"""Skip-gram (Mikolov, Chen, Corrado and Dean, 2013), written on the counts as a weighted cross-entropy.

    J = −Σ_Ω X_ij log Q_ij = Σ_i X_i H(P_i, Q_i),    Q_i = softmax(u_i·V)

    X_ij: weights    u_i·v_j: group.score    the softmax's other terms: group.rival

word2vec walks the text and uses negative sampling or a tree; we draw pairs from X, and take the full softmax
on a small vocabulary and a sampled one on a large. Subsampling is applied as its expected effect on X.

In the sampled softmax, a pair's own term is multiplied by its context's worth, just as a rival's is. Without that, a
rare context is pulled up each time it is seen and too seldom pushed down, and the scores settle far from J's minimum.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..native import kernel
from ..native.lanes import WIDTH, exp2, load, spread, store
from ..settings import setting
from .gradient import Fused, Group, RivalModel, two_figures
from .scored import Scored

if TYPE_CHECKING:
    from torch import Tensor

FULL_SOFTMAX = 256  # words


@dataclass(frozen=True, kw_only=True)
class SkipGram(RivalModel):
    name = "skipgram"
    title = "Skip-gram"
    about = "word2vec's objective is a weighted cross-entropy on the same counts. Normalising it is costly."
    formula = r"J=-\sum_{\Omega} X_{ij}\log Q_{ij},\qquad Q_i=\operatorname{softmax}(u_i\cdot V)"
    needs_own_importance = True

    subsample: float = setting(
        0.0,
        "Subsampling",
        "Thins words more frequent than this share of the text, as word2vec does at 0.0001; 0 is off.",
        symbol="t",
        low=0,
        high=1,
        search=(1e-5, 1e-2),
    )

    def weights(self, counts: Counts) -> Array:
        if not self.subsample:
            return counts.values
        share = np.maximum(counts.totals / counts.totals.sum(), self.subsample)
        kept = np.sqrt(self.subsample / share).astype(np.float32)
        return counts.values * counts.per_pair(kept) * kept[counts.contexts]

    def loss(self, group: Group) -> "Tensor":
        others = (group.rival + group.importance.clamp(min=1e-37).log()).logsumexp(-1)
        own = group.score if group.own_importance is None else group.score + group.own_importance.log()
        return own.logaddexp(others) - own

    def exact_loss(self, scored: Scored, pairs: Counts) -> Array:
        top = scored.scores.max(1)
        normaliser = top + np.log(np.exp(scored.scores - top[:, None]).sum(1, dtype=np.float64))
        return pairs.per_pair(normaliser) - scored.at(pairs)

    def fused(self) -> Fused:
        return Fused(_slopes)

    def tuned(self, corpus: Corpus) -> dict[str, Any]:
        usual = {**self.schedule(corpus, 2, 10, 30), "group": 16}
        if len(corpus.words) <= FULL_SOFTMAX:
            return {**usual, "rate": 0.04, "decay": 0.003, "rivals": len(corpus.words)}
        # Rare words are seldom drawn, so they need a high rate. Only a tight bound keeps that stable for the rest.
        # Subsampling hands them more of the draws, and the rate must then fall, or its noise outweighs what is learned.
        rate = 0.06 * np.clip((self.subsample or 1) / 0.01, 1e-4, 1) ** 0.2
        return {**usual, "rate": two_figures(rate), "decay": 0.016, "max_slope": two_figures(0.18 / rate), "rivals": 64}


@kernel
def _slopes(
    score: Array, context: Array, importance: Array, k: int, n: int, _: Array, slope: Array, scratch: Array
) -> None:
    term, share, top = scratch[0], scratch[1], score[:n].max()
    for first in range(0, n, WIDTH):
        grown = exp2(max(-60, min(0, load(score, first) - top)) / math.log(2))
        store(term, first, grown * load(importance, first))
    for first in range(k, n, WIDTH):
        own, others = load(context, first), spread(0)
        for rival in range(k):
            others += term[rival] * (own != context[rival])
        store(share, first, 1 / (others + load(term, first)))
        store(slope, first, 0 - others * load(share, first))
    for first in range(0, k, WIDTH):
        rivals, push = load(context, first), spread(0)
        for pair in range(k, n):
            push += share[pair] * (rivals != context[pair])
        store(slope, first, push * load(term, first))
