"""The three-way split of a text: training, held-out and final."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array, runs_of
from .tokenise import Tokens

# Saved runs are measured against this split when they reopen, so it must never change. RandomState's
# stream is frozen by NumPy, where Generator's is not.
_SEED = 2014


class Share(IntEnum):
    TRAINING = 0
    HELD_OUT = 1
    FINAL = 2
    UNUSED = 3  # what a fraction of the text leaves out of training


@dataclass(frozen=True, eq=False)
class Stretches:
    """Runs of in-vocabulary tokens that no window may leave."""

    ids: Array  # (tokens,) int32
    starts: Array  # (stretches + 1,) int64


def chunk_shares(tokens: Tokens, holdout: float, fraction: float = 1) -> tuple[Array, Array]:
    """Where each chunk starts, and its Share. Chunks are cut before the minimum count, so that the same
    text is held out whatever the vocabulary."""
    size = int(np.clip(len(tokens.ids) // 4000, 20, 500))
    pieces = -(-np.diff(tokens.starts) // size)
    starts = np.repeat(tokens.starts[:-1], pieces) + size * runs_of(np.zeros_like(pieces), pieces)
    shares = np.full(len(starts), Share.TRAINING, np.int8)
    each = min(max(round(len(starts) * holdout / 2), int(holdout > 0)), (len(starts) - 1) // 2)
    order = np.random.RandomState(_SEED).permutation(len(starts))
    shares[order[:each]] = Share.HELD_OUT
    shares[order[len(order) - each :]] = Share.FINAL
    training = order[each : len(order) - each]
    shares[training[max(1, round(fraction * len(training))) :]] = Share.UNUSED  # so a larger fraction holds a smaller
    return starts, shares


def stretches(tokens: Tokens, vocabulary: int, holdout: float, share: Share, fraction: float = 1) -> Stretches:
    """One share's text. Neighbouring chunks of one document and one share stay joined."""
    starts, shares = chunk_shares(tokens, holdout, fraction)
    keep = (tokens.ids < vocabulary) & np.repeat(shares == share, np.diff(starts, append=len(tokens.ids)))
    cuts = np.union1d(tokens.starts, starts[1:][shares[1:] != shares[:-1]])
    kept = np.add.reduceat(keep, cuts[:-1], dtype=np.int64)
    return Stretches(tokens.ids[keep], np.concatenate([[0], np.cumsum(kept[kept > 0])]))
