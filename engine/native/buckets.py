"""How many of a row's scores reach a level, which is most of the cost of true ranks.

One counting pass deals each row into buckets of equal width, far less work than sorting it. Every higher bucket
then counts whole, and only the level's own is searched. The widths affect the time alone: the answers are exact.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, rounded_up
from . import kernel

_MOST = 4096  # buckets a row, whose tallies stay in the first cache
_SAMPLE = 512  # the buckets span about this many of a row's scores, and the two at the ends take what lies outside
_RUN = 32  # scores between two of a row's running sums


class Buckets(NamedTuple):
    values: Array  # (rows, size): each row's scores, bucket by bucket
    edges: Array  # (rows, buckets + 1) uint32: where each bucket begins
    scales: Array  # (rows, 2): the lowest bucket's floor, and buckets to a unit of score

    @classmethod
    def room_for(cls, table: Array) -> "Buckets":
        rows, size = table.shape
        edges = np.empty((rows, min(_MOST, 1 + size // 2) + 1), np.uint32)
        return cls(np.empty(table.shape, table.dtype), edges, np.empty((rows, 2), table.dtype))

    def fill(self, table: Array) -> "Buckets":
        _fill(np.ascontiguousarray(table), *self)
        return self

    def reaching(self, starts: Array, levels: Array, summed: bool = False) -> tuple[Array, Array]:
        """How many scores are at or above each level and, if `summed`, their sum. Row r has the levels
        starts[r] … starts[r + 1]."""
        return _reaching(*self, starts, rounded_up(levels, self.values.dtype), summed)


@kernel(inline="always")
def _bucket(score: np.floating, floor: np.floating, scale: np.floating, last: np.float32) -> np.uint32:
    """It never falls as the score rises, and is in range even for NaN."""
    place = (score - floor) * scale
    place = place if place > 0 else np.float32(0)
    return np.uint32(np.int32(place if place < last else last))


@kernel
def _fill(table: Array, values: Array, edges: Array, scales: Array) -> None:
    size, last = table.shape[1], np.float32(edges.shape[1] - 2)
    homes, places = np.empty(size, np.uint32), np.empty(size, np.uint32)
    for row in range(len(table)):
        scores, dealt, begins = table[row], values[row], edges[row]
        low, high = np.inf, -np.inf
        for at in range(0, size, 1 + size // _SAMPLE):
            if np.isfinite(scores[at]):
                low, high = min(low, scores[at]), max(high, scores[at])
        scales[row, 0], scales[row, 1] = (low, min(last / (high - low), 1e30)) if low < high else (0.0, 1.0)
        floor, scale = scales[row, 0], scales[row, 1]
        for at in range(size):
            homes[at] = _bucket(scores[at], floor, scale, last)
        begins[:] = 0
        for at in range(size):
            places[at] = begins[homes[at]]
            begins[homes[at]] += np.uint32(1)
        taken = 0
        for bucket in range(len(begins)):
            begins[bucket], taken = taken, taken + begins[bucket]
        # Every place is known, and the row is in the cache, before any score moves: no store then waits for another.
        for at in range(size):
            places[at] += begins[homes[at]]
        dealt[:] = 0
        for at in range(size):
            dealt[places[at]] = scores[at]


@kernel(fastmath={"reassoc"})
def _sum(scores: Array, first: int, end: int) -> float:
    total = 0.0
    for at in range(np.uint64(first), np.uint64(end)):
        total += scores[at]
    return total


@kernel
def _reaching(
    values: Array, edges: Array, scales: Array, starts: Array, levels: Array, summed: bool
) -> tuple[Array, Array]:
    size, last = values.shape[1], np.float32(edges.shape[1] - 2)
    counts, sums = np.empty(len(levels), np.int32), np.empty(len(levels) if summed else 0)
    from_run = np.zeros(size // _RUN + 2)
    for row in range(len(values)):
        dealt, floor, scale = values[row], scales[row, 0], scales[row, 1]
        for run in range(size // _RUN if summed else 0, 0, -1):
            from_run[run] = from_run[run + 1] + _sum(dealt, run * _RUN, min(size, (run + 1) * _RUN))
        for pair in range(starts[row], starts[row + 1]):
            level = levels[pair]
            bucket = _bucket(level, floor, scale, last)
            first, end = edges[row, bucket], edges[row, bucket + 1]
            if level == -np.inf:  # a context that the model lacks, of which one bucket may hold thousands
                end = first
            count = size - end
            for at in range(first, end):
                count += dealt[at] >= level
            counts[pair] = count
            if summed:
                run = end // _RUN + 1
                total = from_run[run] + _sum(dealt, end, min(size, run * _RUN))
                for at in range(first, end):
                    total += dealt[at] if dealt[at] >= level else 0
                sums[pair] = total
    return counts, sums
