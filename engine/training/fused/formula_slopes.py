"""The slopes of any typed formula, by one kernel that follows a list of instructions. formula_program.py writes them.

An instruction is four numbers: an operation, the shape of its result, and the rows of `scratch` that it reads. Each
writes a row of its own. The list is followed once for every WIDTH pairs, so that the rows stay in the cache.
"""

from enum import IntEnum, auto
from typing import Any

import numpy as np

from ...arrays import Array
from ...native import kernel
from ...native.lanes import WIDTH, exp2, load, log2, spread, store, total, where
from .step import TOTALS

# Shapes. A table has a line of rivals for each pair, and `|` of two shapes is the shape that holds both.
CONSTANT, PAIRS, RIVALS, TABLE = range(4)


class Op(IntEnum):
    # Of each number in a row, or in two rows of one shape
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    NEGATE = auto()
    MAX = auto()
    IF_POSITIVE = auto()  # the left number where the right is above 0, and 0 elsewhere
    UNLESS_POSITIVE = auto()
    EXP2 = auto()
    LOG2 = auto()
    POWER = auto()
    # Inputs
    NUMBER = auto()  # which stands where the first row would
    SCORE = auto()
    COUNT = auto()
    TOTAL = auto()  # X_i, X_j or ΣX, by its row
    RIVAL = auto()
    IMPORTANCE = auto()
    # From one shape to another
    REPEAT_CONSTANT = auto()
    REPEAT_PAIRS = auto()
    REPEAT_RIVALS = auto()
    SUM_OVER_RIVALS = auto()
    SUM_OVER_PAIRS = auto()
    # Outputs
    PAIR_SLOPE = auto()
    RIVAL_SLOPE = auto()


@kernel
def _exp2(x: Any) -> Any:
    """Of any number: the lanes' own holds only from −126 to 126."""
    return where(x > 127, spread(np.inf), where(x < -126, spread(0), exp2(x)))


@kernel
def _log2(x: Any) -> Any:
    """Of any number: the lanes' own holds only above 0."""
    if_not_positive = where(x == 0, spread(-np.inf), spread(np.nan))
    return where(x > 0, where(x == np.inf, x, log2(x)), if_not_positive)


@kernel
def _is_whole(x: Any) -> Any:
    rounder = 1.5 * 2**23  # float32 has no room for a fraction beside this
    return (x + rounder) - rounder == x


@kernel
def _power(base: Any, exponent: Any) -> Any:
    size = _exp2(exponent * _log2(max(base, 0 - base)))
    if_negative = where(_is_whole(exponent), where(_is_whole(exponent / 2), size, 0 - size), spread(np.nan))
    is_one = max(exponent == 0, base == 1)  # whatever the other number is, even NaN
    return where(is_one, spread(1), where(base < 0, if_negative, size))


@kernel(inline="always")
def _calculate(op: int, a: Any, b: Any) -> Any:
    if op == Op.ADD:
        return a + b
    if op == Op.SUBTRACT:
        return a - b
    if op == Op.MULTIPLY:
        return a * b
    if op == Op.DIVIDE:
        return a / b
    if op == Op.NEGATE:
        return 0 - a
    if op == Op.MAX:
        return where(a == a, max(a, b), a)  # NaN on either side gives NaN
    if op == Op.IF_POSITIVE:
        return where(b <= 0, spread(0), a)
    if op == Op.UNLESS_POSITIVE:
        return where(b > 0, spread(0), a)
    if op == Op.EXP2:
        return _exp2(a)
    if op == Op.LOG2:
        return _log2(a)
    return _power(a, b)


@kernel
def formula_slopes(
    score: Array, context: Array, given: Array, k: int, n: int, program: Array, slope: Array, scratch: Array
) -> None:
    for rival in range(0, k, WIDTH):
        store(slope, rival, spread(0))
    for first in range(k, n, WIDTH):
        pairs = min(WIDTH, n - first)
        sizes = (WIDTH, WIDTH, k, pairs * k)  # by shape
        store(slope, first, spread(0))
        for at in range(0, len(program), 4):
            op = int(program[at])
            size = sizes[int(program[at + 1])]
            left = int(program[at + 2])
            right = int(program[at + 3])
            out = TOTALS + at // 4
            if op <= Op.POWER:
                for t in range(0, size, WIDTH):
                    store(scratch, (out, t), _calculate(op, load(scratch, (left, t)), load(scratch, (right, t))))
            elif op == Op.NUMBER:
                store(scratch, (out, 0), spread(program[at + 2]))
            elif op == Op.SCORE:
                store(scratch, (out, 0), load(score, first))
            elif op == Op.COUNT:
                store(scratch, (out, 0), load(given, first))
            elif op == Op.TOTAL:
                store(scratch, (out, 0), load(scratch, (left, first)))
            elif op == Op.RIVAL:
                for rival in range(0, k, WIDTH):
                    store(scratch, (out, rival), load(score, rival))
            elif op == Op.IMPORTANCE:
                for rival in range(0, k, WIDTH):
                    importance = load(given, rival)
                    contexts = load(context, rival)
                    for pair in range(pairs):
                        store(scratch, (out, pair * k + rival), importance * (contexts != context[first + pair]))
            elif op == Op.REPEAT_CONSTANT:
                constant = load(scratch, (left, 0))
                for t in range(0, size, WIDTH):
                    store(scratch, (out, t), constant)
            elif op == Op.REPEAT_PAIRS:
                for pair in range(pairs):
                    repeated = spread(scratch[left, pair])
                    for rival in range(0, k, WIDTH):
                        store(scratch, (out, pair * k + rival), repeated)
            elif op == Op.REPEAT_RIVALS:
                for rival in range(0, k, WIDTH):
                    repeated = load(scratch, (left, rival))
                    for pair in range(pairs):
                        store(scratch, (out, pair * k + rival), repeated)
            elif op == Op.SUM_OVER_RIVALS:
                for pair in range(pairs):
                    summed = spread(0)
                    for rival in range(0, k, WIDTH):
                        summed += load(scratch, (left, pair * k + rival))
                    scratch[out, pair] = total(summed)
            elif op == Op.SUM_OVER_PAIRS:
                for rival in range(0, k, WIDTH):
                    summed = spread(0)
                    for pair in range(pairs):
                        summed += load(scratch, (left, pair * k + rival))
                    store(scratch, (out, rival), summed)
            elif op == Op.PAIR_SLOPE:
                store(slope, first, load(slope, first) + load(scratch, (left, 0)))
            elif op == Op.RIVAL_SLOPE:
                for rival in range(0, k, WIDTH):
                    store(slope, rival, load(slope, rival) + load(scratch, (left, rival)))
