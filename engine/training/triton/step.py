"""The fused step on an NVIDIA GPU: the torch step's arithmetic in one Triton kernel.

Each program takes the four groups that share a set of rivals, moves their rows, and goes on to another four. It walks
the rows' columns twice, once for the scores and once for the moves, so any number of dimensions fits in its registers.
Programs do not wait for each other. Moves are atomic additions, so none is lost, but one may rest on stale values.
"""

import triton
import triton.language as tl

from .. import parameters
from ..fused import step as fused

_SHARING, _FLOOR = tl.constexpr(fused.SHARING), tl.constexpr(fused.FLOOR)
_WORD, _CONTEXT, _DECAYS = map(tl.constexpr, (parameters.WORD, parameters.CONTEXT, parameters.DECAYS))


@triton.jit
def _clipped(slope: tl.tensor, most: tl.tensor) -> tl.tuple:
    """Also gives the share of each group's slopes that is left, by size."""
    clipped = tl.clamp(slope, -most, most, propagate_nan=tl.PropagateNan.ALL)
    return clipped, (tl.sum(tl.abs(clipped), 1) + _FLOOR) / (tl.sum(tl.abs(slope), 1) + _FLOOR)


@triton.jit
def _read(places: tl.tensor, mask: tl.tensor) -> tl.tensor:
    """Past the multiprocessor's own cache, which does not see other programs' moves."""
    return tl.load(places, mask, 0.0, cache_modifier=".cg")


@triton.jit(do_not_specialize=["n_blocks", "group", "k", "eighths"])
def steps(
    words: tl.tensor,  # these three as in Parameters
    contexts: tl.tensor,
    lr_scale: tl.tensor,
    damping: tl.tensor,  # (words, 2): the share of the rate for each word's row, and for its context's
    constants: tl.tensor,
    word_of: tl.tensor,  # these six as in Batch
    context_of: tl.tensor,
    given_of: tl.tensor,
    live_of: tl.tensor,
    rival_of: tl.tensor,
    importance_of: tl.tensor,
    n_blocks: int,  # of four groups
    group: int,
    k: int,
    eighths: int,  # a row's width over 8, which tells the compiler that rows can be read 16 bytes at a time
    first_rate: float,
    last_rate: float,
    scale: float,
    max_slope: float,
    decay: float,
    SLOPES: tl.constexpr,
    PAIRS: tl.constexpr,  # `group` and `k`, each rounded up to a power of two
    RIVALS: tl.constexpr,
    COLUMNS: tl.constexpr,
) -> None:
    width = 8 * eighths
    for block in range(tl.program_id(0), n_blocks, tl.num_programs(0)):
        rate = first_rate + (last_rate - first_rate) * block / n_blocks
        groups, slot = tl.arange(0, _SHARING) + block * _SHARING, tl.arange(0, PAIRS)[None, :]
        pair = groups[:, None] * group + slot
        live = tl.load(live_of + pair, slot < group, 0) != 0
        word, context = tl.load(word_of + groups), tl.load(context_of + pair, slot < group, 0)
        given = tl.load(given_of + pair, slot < group, 1.0)
        # Tiles are (groups, rows, columns).
        u_at, v_at = words + word[:, None, None] * width, contexts + context[:, :, None] * width
        score = tl.zeros((_SHARING, PAIRS), tl.float32)
        if RIVALS:
            place = tl.arange(0, RIVALS)
            rival = tl.load(rival_of + block * k + place, place < k, 0)
            importance = tl.load(importance_of + block * k + place, place < k, 0.0)
            rival_at, is_rival = contexts + rival[None, :, None] * width, importance[None, :, None] > 0
            rival_score = tl.zeros((_SHARING, RIVALS), tl.float32)

        for first in range(0, width, COLUMNS):
            column = first + tl.arange(0, COLUMNS)[None, None, :]
            inside = column < width
            u = _read(u_at + column, inside)
            score += tl.sum(u * _read(v_at + column, live[:, :, None] & inside), 2)
            if RIVALS:
                rival_score += tl.sum(u * _read(rival_at + column, is_rival & inside), 2)

        if RIVALS:
            is_other = live[:, :, None] & (context.to(tl.int32)[:, :, None] != rival.to(tl.int32)[None, None, :])
            by_pair = tl.where(is_other, importance[None, None, :], 0.0)
            slope, rival_slope = SLOPES(score, given, rival_score, by_pair, constants)
            slope, kept = _clipped(tl.where(live, scale * slope, 0.0), max_slope)
            rival_slope, rivals_kept = _clipped(scale * rival_slope, max_slope)
            slope *= (tl.minimum(kept, rivals_kept) / kept)[:, None]
            rival_slope *= (tl.minimum(kept, rivals_kept) / rivals_kept)[:, None]
            rival_rate = -rate * tl.load(damping + 2 * rival + 1)[None, :, None]
        else:
            slope, _ = _clipped(tl.where(live, scale * SLOPES(score, given), 0.0), max_slope)

        size = tl.sum(live.to(tl.float32), 1)[:, None, None]
        word_rate = -rate * tl.load(damping + 2 * word)[:, None, None]
        pair_rate = -rate * tl.load(damping + 2 * context + 1)[:, :, None]
        for first in range(0, width, COLUMNS):
            column = first + tl.arange(0, COLUMNS)[None, None, :]
            inside = column < width
            u, v = _read(u_at + column, inside), _read(v_at + column, live[:, :, None] & inside)
            shrink = decay * tl.load(lr_scale + _DECAYS * width + column, inside)
            push = u * tl.load(lr_scale + _CONTEXT * width + column, inside)
            pull = tl.sum(slope[:, :, None] * v, 1, keep_dims=True)
            if RIVALS:
                rivals = _read(rival_at + column, is_rival & inside)
                pull += tl.sum(rival_slope[:, :, None] * rivals, 1, keep_dims=True)
                rival_move = rival_rate * tl.sum(rival_slope[:, :, None] * push, 0, keep_dims=True)
                tl.atomic_add(rival_at + column, rival_move, is_rival & inside, sem="relaxed")
            pair_move = pair_rate * (slope[:, :, None] * push + shrink * v)
            tl.atomic_add(v_at + column, pair_move, live[:, :, None] & inside, sem="relaxed")
            word_move = word_rate * (pull * tl.load(lr_scale + _WORD * width + column, inside) + size * shrink * u)
            tl.atomic_add(u_at + column, word_move, inside, sem="relaxed")


@triton.jit
def double(number: tl.tensor) -> None:
    """The least that shows that Triton can compile and launch on this machine."""
    tl.store(number, 2 * tl.load(number))
