"""The fused CPU step's slopes again, for the Triton step. Each is named as its twin and takes the same constants.

    score, given    (groups, pairs): `given` is a pair's target
    rival           (groups, rivals): the rivals' scores
    importance      (groups, pairs, rivals): 0 for padding, and for a pair's own context

Each gives the derivative of a group's summed loss by `score` and, if the model has rivals, by `rival`.
"""

import math

import triton
import triton.language as tl

_LN2 = tl.constexpr(math.log(2))


@triton.jit
def glove_slopes(score: tl.tensor, given: tl.tensor) -> tl.tensor:
    return 2 * (score - given)


@triton.jit
def hinge_slopes(
    score: tl.tensor, given: tl.tensor, rival: tl.tensor, importance: tl.tensor, constants: tl.tensor
) -> tl.tuple:
    ell = tl.maximum(rival[:, None, :] - (score - 1)[:, :, None], 0.0)
    return _rank_slopes(importance * ell, tl.where(ell > 0, importance, 0.0), constants)


@triton.jit
def logistic_slopes(
    score: tl.tensor, given: tl.tensor, rival: tl.tensor, importance: tl.tensor, constants: tl.tensor
) -> tl.tuple:
    above = rival[:, None, :] - score[:, :, None]
    small = tl.exp2(-tl.abs(above))  # at most 1, so nothing overflows
    ell = tl.maximum(above, 0.0) + tl.log2(1 + small)
    return _rank_slopes(importance * ell, importance * tl.where(above > 0, 1.0, small) / (1 + small), constants)


@triton.jit
def _rank_slopes(terms: tl.tensor, pushes: tl.tensor, constants: tl.tensor) -> tl.tuple:
    """WordRank's, from each rival's term in a pair's rank bound and that term's slope."""
    alpha, beta, rho, t = tl.load(constants), tl.load(constants + 1), tl.load(constants + 2), tl.load(constants + 3)
    xi = (tl.sum(terms, 2) + beta) / alpha
    if rho == 0:
        pull = 1 / (_LN2 * alpha * (1 + xi))
    elif rho == 1:
        pull = 1 / (_LN2 * alpha * (2 + xi) * tl.log2(2 + xi) * tl.log2(2 + xi))
    elif rho == 2:
        pull = tl.exp2(tl.minimum(-t * tl.log2(xi), 126.0)) / alpha
    else:
        pull = tl.full(xi.shape, 1.0, tl.float32) / alpha
    return -pull * tl.sum(pushes, 2), tl.sum(pull[:, :, None] * pushes, 1)
