"""The fused CPU step: scores, slopes and updates for one group while its rows are in the cache.

Four groups in a row share one set of rivals. A rival's row is then fetched, read and written once for four words,
and fetching rows is most of a step's cost. Each group's pairs move at once, and the rivals after the fourth.

A model's compiled slopes are called as slopes(score, context, given, k, n, constants, slope, scratch). Places
0 … k hold the rivals and k … n the pairs; `given` is a rival's importance, and a pair's target or else its own.
It must set slope[:n] to the derivative of the group's summed loss. k is a multiple of the lane width, the arrays
have room for whole lanes past n, and `scratch` has spare rows of that length or more. If the model `needs_totals`, its
first three hold each pair's X_i, X_j and ΣX.
"""

from typing import Any

import numpy as np
from numba import types

from ...arrays import Array
from ...memo import memo
from ...native import kernel
from ...native.lanes import WIDTH, load, prefetch, spread, store, store_totals, total
from ..parameters import CONTEXT, DECAYS, WORD

SHARING = 4  # groups to a set of rivals; the loops below are written out for this many
TOTALS = 3  # rows of `scratch`
_ROW = types.float32[::1]
_TABLE = types.float32[:, ::1]
SLOPES = types.void(_ROW, _ROW, _ROW, types.int64, types.int64, _ROW, _ROW, _TABLE)
FLOOR = 1e-20  # added to a sum of slopes' sizes, so that a group with no slope has no 0 / 0


@kernel(inline="always")
def _score_rivals(us: Array, contexts: Array, rivals: Array, scores: Array) -> None:
    """Four words against two rivals at a time, which fills the registers."""
    for j in range(0, len(rivals), 2):
        left = rivals[j]
        right = rivals[j + 1]
        a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = spread(0)
        for t in range(0, us.shape[1], WIDTH):
            a = load(contexts, (left, t))
            b = load(contexts, (right, t))
            u0 = load(us, (0, t))
            u1 = load(us, (1, t))
            u2 = load(us, (2, t))
            u3 = load(us, (3, t))
            a0 = a0 + u0 * a
            a1 = a1 + u1 * a
            a2 = a2 + u2 * a
            a3 = a3 + u3 * a
            b0 = b0 + u0 * b
            b1 = b1 + u1 * b
            b2 = b2 + u2 * b
            b3 = b3 + u3 * b
        store_totals(scores, (j, 0), (a0, a1, a2, a3, b0, b1, b2, b3))


@kernel(inline="always")
def _score_pairs(u: Array, contexts: Array, rows: Array, size: int, score: Array, k: int) -> None:
    """Eight rows share each load of u. Rows past `size` are stale but harmless."""
    for j in range(0, size, 8):
        r0 = rows[j]
        r1 = rows[j + 1]
        r2 = rows[j + 2]
        r3 = rows[j + 3]
        r4 = rows[j + 4]
        r5 = rows[j + 5]
        r6 = rows[j + 6]
        r7 = rows[j + 7]
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = spread(0)
        for t in range(0, len(u), WIDTH):
            x = load(u, t)
            s0 = s0 + x * load(contexts, (r0, t))
            s1 = s1 + x * load(contexts, (r1, t))
            s2 = s2 + x * load(contexts, (r2, t))
            s3 = s3 + x * load(contexts, (r3, t))
            s4 = s4 + x * load(contexts, (r4, t))
            s5 = s5 + x * load(contexts, (r5, t))
            s6 = s6 + x * load(contexts, (r6, t))
            s7 = s7 + x * load(contexts, (r7, t))
        store_totals(score, k + j, (s0, s1, s2, s3, s4, s5, s6, s7))


@kernel(inline="always")
def _move_pairs(
    contexts: Array, rows: Array, coming: Array, pushes: Array, keep: Array, move: Array, pull: Array
) -> None:
    """Sets the word's pull from its pairs as it moves them, and asks for the next group's rows meanwhile.
    Going down each column of lanes keeps all but the rows themselves in registers."""
    for t in range(0, len(pull), WIDTH):
        kept = load(keep, t)
        moved = load(move, t)
        pulled = spread(0)
        for j in range(len(pushes)):
            prefetch(contexts, (coming[j], t))
            row = rows[j]
            push = pushes[j]
            v = load(contexts, (row, t))
            pulled += push * v
            store(contexts, (row, t), v * kept - push * moved)
        store(pull, t, pulled)


@kernel(inline="always")
def _move_rivals(contexts: Array, rivals: Array, coming: Array, pushes: Array, moves: Array, pulls: Array) -> None:
    """Sets each word's pull from the rivals as it moves them, and asks for the next set's rows meanwhile."""
    for t in range(0, moves.shape[1], WIDTH):
        m0 = load(moves, (0, t))
        m1 = load(moves, (1, t))
        m2 = load(moves, (2, t))
        m3 = load(moves, (3, t))
        p0 = p1 = p2 = p3 = spread(0)
        for j in range(len(rivals)):
            prefetch(contexts, (coming[j], t))
            row = rivals[j]
            g0 = pushes[0, j]
            g1 = pushes[1, j]
            g2 = pushes[2, j]
            g3 = pushes[3, j]
            v = load(contexts, (row, t))
            p0 = p0 + g0 * v
            p1 = p1 + g1 * v
            p2 = p2 + g2 * v
            p3 = p3 + g3 * v
            store(contexts, (row, t), v - g0 * m0 - g1 * m1 - g2 * m2 - g3 * m3)
        store(pulls, (0, t), p0)
        store(pulls, (1, t), p1)
        store(pulls, (2, t), p2)
        store(pulls, (3, t), p3)


@kernel(inline="always")
def _clip(slope: Array, first: int, end: int, scale: float, most: float, pushes: Array) -> Any:
    """Gives the share of these slopes' total size that is left."""
    before = after = spread(FLOOR / WIDTH)
    for j in range(first, end, WIDTH):
        free = load(slope, j) * scale
        clipped = max(-most, min(most, free))  # in this order, NaN stays NaN
        store(pushes, j, clipped)
        before = before + max(free, 0 - free)
        after = after + max(clipped, 0 - clipped)
    return total(after) / total(before)


@kernel(inline="always")
def _bound(slope: Array, k: int, n: int, scale: float, most: float, pushes: Array) -> None:
    """Sets `pushes` as torch/step.py's `bounded` would."""
    if not k:
        _clip(slope, 0, n, scale, most, pushes)
        return
    store(slope, n, spread(0))
    rivals = _clip(slope, 0, k, scale, most, pushes)
    pairs = _clip(slope, k, n, scale, most, pushes)
    if rivals != pairs:
        first, end, share = (k, n, rivals / pairs) if rivals < pairs else (0, k, pairs / rivals)
        for j in range(first, end, WIDTH):
            store(pushes, j, load(pushes, j) * share)


def _steps(
    slopes: Any,
    constants: Array,
    words: Array,
    contexts: Array,
    lr_scale: Array,
    groups: Array,
    drawn: Array,
    targets: Array,
    own_importance: Array,
    rivals: Array,
    importance: Array,
    rates: Array,
    numbers: Array,
    totals: tuple[Array, Array, float],
    scratch: Array,
) -> None:
    """Each row of `groups` is a word, where its pairs begin in `drawn`, how many they are, and a set of rivals.
    Every SHARING groups use the first one's set. `totals` are by word, by row of `contexts`, and in all."""
    if not len(groups):
        return
    scale = numbers[0]
    max_slope = numbers[1]
    decay = numbers[2]
    word_totals, context_totals, whole_total = totals
    k = rivals.shape[1]
    width = words.shape[1]
    final = len(groups) - 1
    room = 0
    for g in range(len(groups)):
        room = max(room, k + groups[g, 2] + WIDTH)
    score, context, given, slope = [np.zeros(room, np.float32) for _ in range(4)]
    rows = np.zeros(room, np.int64)
    coming = np.zeros(room, np.int64)
    u, keep, pull = [np.zeros(width, np.float32) for _ in range(3)]
    us, moves, pulls = [np.zeros((SHARING, width), np.float32) for _ in range(3)]
    rival_scores = np.zeros((k, SHARING), np.float32)
    pushes = np.zeros((SHARING, room), np.float32)
    for block in range(0, len(groups), SHARING):
        rival_set = groups[block, 3]
        count = min(SHARING, len(groups) - block)
        for j in range(k):
            context[j] = rivals[rival_set, j]
            given[j] = importance[rival_set, j]
        for b in range(count if k else 0):
            for t in range(0, width, WIDTH):
                store(us, (b, t), load(words, (groups[block + b, 0], t)))
        _score_rivals(us, contexts, rivals[rival_set], rival_scores)
        pushes[count:] = 0

        for b in range(count):
            g = block + b
            word = groups[g, 0]
            first = groups[g, 1]
            size = groups[g, 2]
            rate = rates[g]
            n = k + size
            following = min(g + 1, final)
            later = min(g + SHARING, final)
            for ahead in range(0, groups[later, 2] + 15, 16):
                prefetch(drawn, groups[later, 1] + ahead)
                prefetch(targets, groups[later, 1] + ahead)
            for j in range(k):
                score[j] = rival_scores[j, b]
            for j in range(size):
                # Spares a test for a negative index.
                pair = np.uint64(first + j)
                place = np.uint64(k + j)
                rows[j] = context[place] = drawn[pair]
                if len(targets):
                    given[place] = targets[pair]
                elif len(own_importance):
                    given[place] = own_importance[drawn[pair]]
                else:
                    given[place] = 0
            for j in range(size if len(word_totals) else 0):
                scratch[0, k + j] = word_totals[word]
                scratch[1, k + j] = context_totals[rows[j]]
                scratch[2, k + j] = whole_total
            for t in range(0, width, WIDTH):
                prefetch(words, (groups[later, 0], t))
                store(u, t, load(us, (b, t)) if k else load(words, (word, t)))
                store(moves, (b, t), load(u, t) * load(lr_scale, (CONTEXT, t)) * rate)
                store(keep, t, 1 - load(lr_scale, (DECAYS, t)) * (rate * decay))
            _score_pairs(u, contexts, rows, size, score, k)
            slopes(score, context, given, k, n, constants, slope, scratch)
            _bound(slope, k, n, scale, max_slope, pushes[b])

            ahead = groups[following, 1]
            last = groups[following, 2] - 1
            for j in range(size):
                coming[j] = drawn[np.uint64(ahead + min(j, last))]
            _move_pairs(contexts, rows, coming, pushes[b, k:n], keep, moves[b], pull)
            for t in range(0, width, WIDTH):
                gradient = load(pull, t) * load(lr_scale, (WORD, t)) + load(u, t) * load(lr_scale, (DECAYS, t)) * (
                    decay * size
                )
                store(words, (word, t), load(words, (word, t)) - rate * gradient)

        if k:
            next_set = groups[min(block + SHARING, final), 3]
            _move_rivals(contexts, rivals[rival_set], rivals[next_set], pushes, moves, pulls)
            for b in range(count):
                word = groups[block + b, 0]
                rate = rates[block + b]
                for t in range(0, width, WIDTH):
                    store(
                        words,
                        (word, t),
                        load(words, (word, t)) - load(pulls, (b, t)) * load(lr_scale, (WORD, t)) * rate,
                    )


@memo(1)
def compiled_steps() -> Any:
    """Typed by hand, so that the slopes arrive as a function pointer and one cached kernel serves every model."""
    row = _ROW
    table = _TABLE
    whole = types.int64
    pairs = (whole[:, ::1], types.int32[::1], row, row)
    rivals = (types.int32[:, ::1], table)
    totals = types.Tuple((row, row, types.float64))
    slopes = types.FunctionType(SLOPES)
    steps = kernel(_steps)
    steps.compile(types.void(slopes, row, table, table, table, *pairs, *rivals, row, row, totals, table))
    steps.disable_compile()
    return steps
