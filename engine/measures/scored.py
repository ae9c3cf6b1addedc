"""Some words' scores for every context, and the true ranks that follow from them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts


@dataclass(frozen=True, eq=False)
class Scored:
    """In every method, `pairs` has one row for each row of `scores`."""

    scores: Array  # (some words, contexts)

    def at(self, pairs: Counts) -> Array:
        return self.scores.ravel()[pairs.per_pair(np.arange(pairs.size) * self.scores.shape[1]) + pairs.contexts]

    def reaching(self, pairs: Counts, levels: Array) -> tuple[Array, Array]:
        """For each pair, how many of its word's contexts score its level or more, and the sum of their scores."""
        counts = np.empty(pairs.n_pairs, np.int64)
        sums = np.empty(pairs.n_pairs)
        for word, scores in enumerate(self.scores):
            own = slice(pairs.starts[word], pairs.starts[word + 1])
            ordered = np.sort(scores).astype(np.float64)
            counts[own] = len(ordered) - np.searchsorted(ordered, levels[own])
            sums[own] = np.cumsum(np.append(0, ordered[::-1]))[counts[own]]
        return counts, sums

    def ranks(self, pairs: Counts) -> Array:
        """How many other contexts score at least as high: 0 is best, and ties count against a context."""
        return self.reaching(pairs, self.at(pairs))[0] - 1
