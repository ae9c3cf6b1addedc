"""The gradient of WordRank's loss for one group, by hand, for the fused step.

Both bounds take two passes. The first sums each pair's bound over the rivals, one pair to a lane, and
turns it into the pair's pull ρ′(ξ)/α. The second sums each rival's push over the pairs, one rival to a lane.
"""

import math

import numpy as np

from ..arrays import Array
from ..native import kernel
from ..native.lanes import WIDTH, load, spread, store

RHOS = ("log", "inverse-log", "power", "identity")
_LN2 = np.float32(math.log(2))


@kernel(fastmath=True, inline="always")
def _bounds_to_pulls(values: Array, k: int, n: int, constants: Array) -> None:
    alpha, beta, rho, t = constants[0], constants[1], constants[2], constants[3]
    for first in range(k, n, WIDTH):
        xi = (load(values, first) + beta) / alpha
        store(values, first, 1 / (_LN2 * alpha * (1 + xi)) if rho == 0 else xi)
    for pair in range(k, n if rho else k):
        x = values[pair]
        if rho == 1:
            values[pair] = _LN2 / (alpha * (np.float32(2) + x) * np.log(np.float32(2) + x) ** 2)
        else:
            values[pair] = (x**-t if rho == 2 else np.float32(1)) / alpha


@kernel
def hinge_slopes(
    score: Array, context: Array, worth: Array, k: int, n: int, constants: Array, slope: Array, scratch: Array
) -> None:
    pull = scratch[0]
    for first in range(k, n, WIDTH):
        floor, own = load(score, first) - 1, load(context, first)
        bound = active = odd_bound = odd_active = spread(0)
        for half in range(k // 2):  # even and odd terms are summed apart, so that neither waits for the other
            even, odd = 2 * half, 2 * half + 1
            gap, odd_gap = score[even] - floor, score[odd] - floor
            counted = worth[even] * ((gap > 0) & (own != context[even]))
            odd_counted = worth[odd] * ((odd_gap > 0) & (own != context[odd]))
            bound, odd_bound = bound + counted * gap, odd_bound + odd_counted * odd_gap
            active, odd_active = active + counted, odd_active + odd_counted
        store(pull, first, bound + odd_bound)
        store(slope, first, active + odd_active)
    _bounds_to_pulls(pull, k, n, constants)
    for first in range(k, n, WIDTH):
        store(slope, first, load(slope, first) * (0 - load(pull, first)))
    pull[n] = 0  # the partner of an odd number's last pair
    for first in range(0, k, WIDTH):
        rivals, others = load(score, first) + 1, load(context, first)
        push = odd_push = spread(0)
        for pair in range(k, n, 2):
            e, o = np.uint64(pair), np.uint64(pair + 1)
            push += pull[e] * ((rivals > score[e]) & (others != context[e]))
            odd_push += pull[o] * ((rivals > score[o]) & (others != context[o]))
        store(slope, first, (push + odd_push) * load(worth, first))


@kernel
def logistic_slopes(
    score: Array, context: Array, worth: Array, k: int, n: int, constants: Array, slope: Array, scratch: Array
) -> None:
    """With z = 2^(rival − score): ℓ = log₂(1 + z) and −ℓ′ = z / (1 + z). One exponential a context serves all."""
    pull, grown = scratch[0], scratch[1]
    for each in range(n):
        grown[each] = np.exp2(min(max(score[each] - score[0], np.float32(-60)), np.float32(60)))
    for first in range(k, n, WIDTH):
        scores, own, mine = load(score, first), load(context, first), load(grown, first)
        bound, active = spread(0), spread(0)
        for rival in range(k):
            counted = worth[rival] * (own != context[rival])
            # log₂(1 + z) = max(0, log₂ z) + log₂(1 + m), m = min(z, 1/z) ≤ 1, and log(1 + m) = 2 artanh(y).
            low = min(mine, grown[rival])
            y = low / (2 * max(mine, grown[rival]) + low)
            square = y * y
            artanh = y * (1 + square * (1 / 3 + square * (1 / 5 + square * (1 / 7 + square * (1 / 9 + square * 0.1)))))
            bound += counted * (max(score[rival] - scores, 0) + artanh * (2 / _LN2))
            active += counted * grown[rival] / (mine + grown[rival])
        store(pull, first, bound)
        store(slope, first, active)
    _bounds_to_pulls(pull, k, n, constants)
    for first in range(k, n, WIDTH):
        store(slope, first, load(slope, first) * (0 - load(pull, first)))
    for first in range(0, k, WIDTH):
        rivals, others, push = load(grown, first), load(context, first), spread(0)
        for pair in range(np.uint64(k), np.uint64(n)):
            push += pull[pair] * (others != context[pair]) * rivals / (rivals + grown[pair])
        store(slope, first, push * load(worth, first))
