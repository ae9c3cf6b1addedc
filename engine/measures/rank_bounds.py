"""rank̄(w,c) = Σ_{c′≠c} ℓ(s(w,c) − s(w,c′)) for many pairs, without a sum over all contexts for each."""

import math

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from ..native import kernel
from .scored import Scored

# On a grid of step h, sharing scores between nodes and interpolating between nodes each overstate a
# convex ℓ by at most h²/8 · ℓ″, and ℓ″ ≤ (ln 2)² ℓ. So the error lies in [0, LOGISTIC_TOLERANCE · (1 + rank̄)].
LOGISTIC_TOLERANCE = 1.2e-4
_STEP = 1 / 32
_NODES = 8192  # the step widens only if one word's scores span more than 256, in a run about to diverge
_DIRECT = 256  # with this few contexts the plain sum is cheap, and exact


def rank_bounds(bound: str, scored: Scored, pairs: Counts) -> Array:
    return hinge_bounds(scored, pairs) if bound == "hinge" else logistic_bounds(scored, pairs)


def hinge_bounds(scored: Scored, pairs: Counts) -> Array:
    """Exact: each rival within the margin adds its height above the margin's floor."""
    floors = scored.at(pairs).astype(np.float64) - 1
    active, sums = scored.reaching(pairs, floors)
    return np.maximum(0, sums - active * floors - 1)  # less its own ℓ(0)


def logistic_bounds(scored: Scored, pairs: Counts) -> Array:
    own = scored.at(pairs).astype(np.float64)
    if scored.scores.shape[1] <= _DIRECT:
        return np.logaddexp2(0, scored.scores[pairs.pair_words()] - own[:, None]).sum(1) - 1
    lows = scored.scores.min(1).astype(np.float64)
    span = float(np.max(scored.scores.max(1) - lows, initial=0))
    if not math.isfinite(span):
        return np.full(pairs.n_pairs, np.nan)
    step = max(_STEP, span / _NODES)
    nodes = int(span / step) + 2
    table = np.logaddexp2(0, np.arange(-nodes, nodes + 1) * step).astype(np.float32)
    return _on_grid(scored.scores, lows, step, table, pairs.starts, own)


@kernel(fastmath=True)
def _on_grid(scores: Array, lows: Array, step: float, table: Array, starts: Array, own: Array) -> Array:
    nodes = len(table) // 2
    bounds = np.empty(len(own))
    shared = np.empty(nodes + 1)
    sums = np.empty(nodes + 1)
    for word in range(len(scores)):
        shared[:] = 0
        sums[:] = -1
        last = 0
        for score in scores[word]:
            place = (score - lows[word]) / step
            node = int(place)
            shared[node] += node + 1 - place
            shared[node + 1] += place - node
            last = max(last, node + 1)
        for pair in range(starts[word], starts[word + 1]):
            place = (own[pair] - lows[word]) / step
            below = int(place)
            for node in (below, below + 1):
                if sums[node] < 0:
                    losses = table[nodes - node :]
                    total = 0.0
                    for other in range(last + 1):
                        total += shared[other] * losses[other]
                    sums[node] = total
            bounds[pair] = max(0.0, sums[below] + (place - below) * (sums[below + 1] - sums[below]) - 1)
    return bounds
