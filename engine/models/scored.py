"""Some words' scores for every context, and the true ranks that follow from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from ..native.buckets import Buckets


@dataclass(frozen=True, eq=False)
class Scored:
    """In every method, `pairs` has one row for each row of `scores`."""

    scores: Array  # (some words, contexts)

    @classmethod
    def with_buckets(cls, scores: Array, buckets: Buckets) -> "Scored":
        scored = cls(scores)
        scored.__dict__["buckets"] = buckets
        return scored

    @cached_property
    def buckets(self) -> Buckets:
        return Buckets.room_for(self.scores).fill(self.scores)

    def at(self, pairs: Counts) -> Array:
        return self.scores.ravel()[pairs.per_pair(np.arange(pairs.size) * self.scores.shape[1]) + pairs.contexts]

    def above(self, pairs: Counts, levels: Array) -> Array:
        """For each pair, how many of its word's contexts score `levels` or more."""
        return self.buckets.reaching(pairs.starts, levels)[0]

    def ranks(self, pairs: Counts) -> Array:
        """How many other contexts score at least as high: 0 is best, and ties count against a context."""
        return self.above(pairs, self.at(pairs)) - 1
