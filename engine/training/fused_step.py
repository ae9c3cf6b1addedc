"""The fused CPU step: scores, slopes and updates for one group while its rows are in the cache.

A model's compiled slopes are called as slopes(score, context, given, k, n, constants, slope, scratch). Places
0 … k hold the rivals and k … n the pairs; `given` is a rival's worth or a pair's target. It must set
slope[:n] to the derivative of the group's summed loss. k is a multiple of the lane width, the arrays have
room for whole lanes past n, and `scratch` is two spare rows of that length.
"""

from functools import cache
from typing import Any

import numpy as np
from numba import types

from ..arrays import Array
from ..native import kernel
from ..native.lanes import WIDTH, load, prefetch, spread, store, total
from .parameters import CONTEXT, DECAYS, WORD


def _steps(
    slopes: Any,
    constants: Array,
    words: Array,
    contexts: Array,
    pace: Array,
    groups: Array,
    drawn: Array,
    targets: Array,
    rivals: Array,
    worth: Array,
    rates: Array,
    numbers: Array,
) -> None:
    """Each row of `groups` is a word, where its pairs begin in `drawn`, how many they are, and its set of rivals."""
    if not len(groups):
        return
    scale, max_slope, decay = numbers[0], numbers[1], numbers[2]
    k, width = rivals.shape[1], words.shape[1]
    room = k + groups[:, 2].max() + WIDTH
    score, context, given, slope = [np.zeros(room, np.float32) for _ in range(4)]
    rows, scratch = np.zeros(room, np.int64), np.ones((2, room), np.float32)
    u, move, keep, pull = [np.zeros(width, np.float32) for _ in range(4)]
    for g in range(len(groups)):
        word, first, size, rival_set, rate = groups[g, 0], groups[g, 1], groups[g, 2], groups[g, 3], rates[g]
        n, following, after = k + size, min(g + 1, len(groups) - 1), min(g + 2, len(groups) - 1)
        for ahead in range(0, groups[after, 2] + 15, 16):
            prefetch(drawn, groups[after, 1] + ahead)
            prefetch(targets, groups[after, 1] + ahead)
        for j in range(k):
            rows[j], given[j] = rivals[rival_set, j], worth[rival_set, j]
        for j in range(size):
            rows[k + j] = drawn[first + j]
            given[k + j] = targets[first + j] if len(targets) else 0
        for t in range(0, width, WIDTH):
            prefetch(words, (groups[following, 0], t))
            store(u, t, load(words, (word, t)))
            store(move, t, load(u, t) * load(pace, (CONTEXT, t)) * rate)
            store(keep, t, 1 - load(pace, (DECAYS, t)) * (rate * decay))
            store(pull, t, spread(0))

        for j in range(0, n, 4):  # four rows share each load of u; rows past n are stale but harmless
            r0, r1, r2, r3 = rows[j], rows[j + 1], rows[j + 2], rows[j + 3]
            s0 = s1 = s2 = s3 = spread(0)
            for t in range(0, width, WIDTH):
                x = load(u, t)
                s0 += x * load(contexts, (r0, t))
                s1 += x * load(contexts, (r1, t))
                s2 += x * load(contexts, (r2, t))
                s3 += x * load(contexts, (r3, t))
            score[j], score[j + 1], score[j + 2], score[j + 3] = total(s0), total(s1), total(s2), total(s3)
        for j in range(n):
            context[j] = rows[j]
        slopes(score, context, given, k, n, constants, slope, scratch)

        last = groups[following, 1] + groups[following, 2] - 1
        for j in range(n):
            row, push = rows[j], max(min(slope[j] * scale, max_slope), -max_slope)
            if j < k:
                coming = rivals[groups[following, 3], j]
                for t in range(0, width, WIDTH):
                    prefetch(contexts, (coming, t))
                    v = load(contexts, (row, t))
                    store(pull, t, load(pull, t) + push * v)
                    store(contexts, (row, t), v - push * load(move, t))
            else:
                coming = drawn[min(groups[following, 1] + j - k, last)]
                for t in range(0, width, WIDTH):
                    prefetch(contexts, (coming, t))
                    v = load(contexts, (row, t))
                    store(pull, t, load(pull, t) + push * v)
                    store(contexts, (row, t), v * load(keep, t) - push * load(move, t))
        for t in range(0, width, WIDTH):
            gradient = load(pull, t) * load(pace, (WORD, t)) + load(u, t) * load(pace, (DECAYS, t)) * (decay * size)
            store(words, (word, t), load(words, (word, t)) - rate * gradient)


@cache
def compiled_steps() -> Any:
    """Typed by hand, so that the slopes arrive as a function pointer and one cached kernel serves every model."""
    row, table, whole = types.float32[::1], types.float32[:, ::1], types.int64
    slopes = types.FunctionType(types.void(row, row, row, whole, whole, row, row, table))
    pairs, rivals = (whole[:, ::1], types.int32[::1], row), (types.int32[:, ::1], table)
    steps = kernel(_steps)
    steps.compile(types.void(slopes, row, table, table, table, *pairs, *rivals, row, row))
    steps.disable_compile()
    return steps
