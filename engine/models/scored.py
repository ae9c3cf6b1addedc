"""Some words' scores for every context, and the true ranks that follow from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from ..native import kernel
from ..native.sorting import sort_rows


@dataclass(frozen=True, eq=False)
class Scored:
    """In every method, `pairs` has one row for each row of `scores`."""

    scores: Array  # (some words, contexts)

    @classmethod
    def already_sorted(cls, scores: Array, ordered: Array) -> "Scored":
        scored = cls(scores)
        scored.__dict__["ordered"] = ordered
        return scored

    @cached_property
    def ordered(self) -> Array:
        return sort_rows(self.scores)

    def at(self, pairs: Counts) -> Array:
        return self.scores.ravel()[pairs.per_pair(np.arange(pairs.size) * self.scores.shape[1]) + pairs.contexts]

    def above(self, pairs: Counts, levels: Array) -> Array:
        """For each pair, how many of its word's contexts score `levels` or more."""
        return _count_above(self.ordered, pairs.starts, levels)

    def ranks(self, pairs: Counts) -> Array:
        """How many other contexts score at least as high: 0 is best, and ties count against a context."""
        return self.above(pairs, self.at(pairs)) - 1


@kernel
def _count_above(ordered: Array, starts: Array, levels: Array) -> Array:
    """Binary search, all of a word's pairs in step: independent loads overlap, and nothing branches."""
    size = ordered.shape[1]
    found = np.zeros(len(levels), np.uint32)
    for word in range(len(ordered)):
        row, level, low = ordered[word], levels[starts[word] : starts[word + 1]], found[starts[word] : starts[word + 1]]
        span = size
        while span > 1:
            half = np.uint32(span >> 1)
            for pair in range(len(low)):
                low[pair] += half * np.uint32(row[low[pair] + half] < level[pair])
            span -= half
        for pair in range(len(low)):
            low[pair] = size - low[pair] - (row[low[pair]] < level[pair])
    return found.astype(np.int32)
