"""Each built-in loss's gradient, written by hand for the fused step. step.py says how they are called."""

import math
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ...models.formula import Formula
from ...models.glove import GloVe
from ...models.gradient import GradientModel
from ...models.sgns import SGNS
from ...models.skipgram import SkipGram
from ...models.stepping_stones import SquaredError
from ...models.wordrank import RHOS, WordRank
from ...native import kernel
from ...native.lanes import WIDTH, exp2, load, spread, store
from ..twins import mirrored
from .formula_program import program
from .formula_slopes import formula_slopes
from .step import TOTALS
from .wordrank_slopes import hinge_slopes, logistic_slopes


class Fused(NamedTuple):
    slopes: Any
    constants: tuple[float, ...] = ()
    scratch_rows: int = TOTALS


def fused(model: GradientModel) -> Fused | None:
    """Without a twin, the model trains by the torch step."""
    if isinstance(model, Formula):
        instructions = program(model.loss.tree)
        return Fused(formula_slopes, tuple(chain(*instructions)), TOTALS + len(instructions))
    owner = mirrored(model)
    if owner is WordRank and isinstance(model, WordRank):
        constants = model.alpha, model.beta, RHOS.index(model.rho), model.t
        return Fused(hinge_slopes if model.bound == "hinge" else logistic_slopes, constants)
    slopes = {GloVe: glove_slopes, SquaredError: squared_error_slopes, SkipGram: softmax_slopes, SGNS: sgns_slopes}
    return Fused(slopes[owner]) if owner else None


@kernel
def glove_slopes(
    score: Array, context: Array, target: Array, k: int, n: int, constants: Array, slope: Array, _: Array
) -> None:
    for pair in range(k, n):
        slope[pair] = np.float32(2) * (score[pair] - target[pair])


@kernel
def squared_error_slopes(
    score: Array, context: Array, count: Array, k: int, n: int, constants: Array, slope: Array, _: Array
) -> None:
    for pair in range(k, n):
        fitted = np.exp(score[pair])
        slope[pair] = np.float32(2) * (fitted - count[pair]) * fitted


@kernel
def sgns_slopes(
    score: Array, context: Array, importance: Array, k: int, n: int, constants: Array, slope: Array, _: Array
) -> None:
    for first in range(0, n, WIDTH):
        sigmoid = 1 / (1 + exp2(max(-60, min(60, load(score, first) / -math.log(2)))))
        if first >= k:
            store(slope, first, sigmoid - 1)
            continue
        rivals = load(context, first)
        pairs = spread(0)
        for pair in range(k, n):
            pairs += rivals != context[pair]
        store(slope, first, sigmoid * pairs * load(importance, first))


@kernel
def softmax_slopes(
    score: Array, context: Array, importance: Array, k: int, n: int, _: Array, slope: Array, scratch: Array
) -> None:
    term = scratch[0]
    share = scratch[1]
    top = score[:n].max()
    for first in range(0, n, WIDTH):
        grown = exp2(max(-60, min(0, load(score, first) - top)) / math.log(2))
        store(term, first, grown * load(importance, first))
    for first in range(k, n, WIDTH):
        own = load(context, first)
        others = spread(0)
        for rival in range(k):
            others += term[rival] * (own != context[rival])
        store(share, first, 1 / (others + load(term, first)))
        store(slope, first, 0 - others * load(share, first))
    for first in range(0, k, WIDTH):
        rivals = load(context, first)
        push = spread(0)
        for pair in range(k, n):
            push += share[pair] * (rivals != context[pair])
        store(slope, first, push * load(term, first))
