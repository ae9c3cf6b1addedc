"""The gradient of WordRank's loss for one group, by hand, for the fused step.

Both bounds take two passes. The first sums each pair's bound over the rivals, one pair to a lane, and
turns it into the pair's pull ρ′(ξ)/α. The second sums each rival's push over the pairs, one rival to a lane.
"""

import math

import numpy as np

from ...arrays import Array
from ...native import kernel
from ...native.lanes import WIDTH, exp2, load, log2, spread, store

_LN2 = np.float32(math.log(2))
# Chebyshev's interpolant of −log₂(1 − q) / q from 0 to ½, its constant first. It is within 2 parts in a million.
_LOG_FIT = (1.4426962, 0.721113, 0.4882252, 0.2768586, 0.7293252, -0.8754177, 1.3987451)


@kernel(fastmath=True, inline="always")
def _bounds_to_pulls(values: Array, k: int, n: int, constants: Array) -> None:
    alpha = constants[0]
    beta = constants[1]
    rho = constants[2]
    t = constants[3]
    for first in range(k, n, WIDTH):
        xi = (load(values, first) + beta) / alpha
        if rho == 0:
            slope = 1 / (_LN2 * alpha * (1 + xi))
        elif rho == 1:
            log = log2(2 + xi)
            slope = 1 / (_LN2 * alpha * (2 + xi) * log * log)
        else:
            slope = (exp2(min(126, max(-126, -t * log2(xi)))) if rho == 2 else spread(1)) / alpha
        store(values, first, slope)


@kernel
def hinge_slopes(
    score: Array, context: Array, importance: Array, k: int, n: int, constants: Array, slope: Array, scratch: Array
) -> None:
    pull = scratch[0]
    for first in range(k, n, WIDTH):
        floor = load(score, first) - 1
        own = load(context, first)
        bound = active = odd_bound = odd_active = spread(0)
        for half in range(k // 2):  # even and odd terms are summed apart, so that neither waits for the other
            even = 2 * half
            odd = 2 * half + 1
            gap = score[even] - floor
            odd_gap = score[odd] - floor
            counted = importance[even] * ((gap > 0) & (own != context[even]))
            odd_counted = importance[odd] * ((odd_gap > 0) & (own != context[odd]))
            bound = bound + counted * gap
            odd_bound = odd_bound + odd_counted * odd_gap
            active = active + counted
            odd_active = odd_active + odd_counted
        store(pull, first, bound + odd_bound)
        store(slope, first, active + odd_active)
    _bounds_to_pulls(pull, k, n, constants)
    for first in range(k, n, WIDTH):
        store(slope, first, load(slope, first) * (0 - load(pull, first)))
    pull[n] = 0  # the partner of an odd number's last pair
    for first in range(0, k, WIDTH):
        rivals = load(score, first) + 1
        others = load(context, first)
        push = odd_push = spread(0)
        for pair in range(k, n, 2):
            e = np.uint64(pair)
            o = np.uint64(pair + 1)
            push += pull[e] * ((rivals > score[e]) & (others != context[e]))
            odd_push += pull[o] * ((rivals > score[o]) & (others != context[o]))
        store(slope, first, (push + odd_push) * load(importance, first))


@kernel
def logistic_slopes(
    score: Array, context: Array, importance: Array, k: int, n: int, constants: Array, slope: Array, scratch: Array
) -> None:
    """With z = 2^(rival − score): ℓ = log₂(1 + z) and −ℓ′ = z / (1 + z). One exponential a context serves all."""
    pull = scratch[0]
    grown = scratch[1]
    c0, c1, c2, c3, c4, c5, c6 = _LOG_FIT
    for first in range(0, n, WIDTH):
        store(grown, first, exp2(min(60, max(-60, load(score, first) - score[0]))))
    for first in range(k, n, WIDTH):
        scores = load(score, first)
        own = load(context, first)
        mine = load(grown, first)
        bound = spread(0)
        active = spread(0)
        for rival in range(k):
            counted = importance[rival] * (own != context[rival])
            # log₂(1 + z) = max(0, log₂ z) − log₂(1 − q), where q is the lesser of −ℓ′ and 1 + ℓ′.
            share = grown[rival] / (mine + grown[rival])
            q = min(share, 1 - share)
            square = q * q
            fitted = c0 + q * c1 + square * (c2 + q * c3 + square * (c4 + q * c5 + square * c6))
            bound += counted * (max(score[rival] - scores, 0) + q * fitted)
            active += counted * share
        store(pull, first, bound)
        store(slope, first, active)
    _bounds_to_pulls(pull, k, n, constants)
    for first in range(k, n, WIDTH):
        store(slope, first, load(slope, first) * (0 - load(pull, first)))
    for first in range(0, k, WIDTH):
        rivals = load(grown, first)
        others = load(context, first)
        push = spread(0)
        for pair in range(np.uint64(k), np.uint64(n)):
            push += pull[pair] * (others != context[pair]) * rivals / (rivals + grown[pair])
        store(slope, first, push * load(importance, first))
