"""Some words' scores for every context, and the true ranks that follow from them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from ..native import kernel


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
        ordered = np.sort(self.scores)
        _count_and_sum(ordered, pairs.starts, levels.astype(np.float64), counts, sums, np.zeros(ordered.shape[1] + 1))
        return counts, sums

    def ranks(self, pairs: Counts) -> Array:
        """How many other contexts score at least as high: 0 is best, and ties count against a context."""
        return self.reaching(pairs, self.at(pairs))[0] - 1


@kernel
def _count_and_sum(ordered: Array, starts: Array, levels: Array, counts: Array, sums: Array, highest: Array) -> None:
    """`highest[n]` becomes the sum of a word's n highest scores. With NumPy's calls, a few for each word, this would
    wait for the GIL thousands of times on a server that is drawing pages."""
    n_contexts = ordered.shape[1]
    for word in range(len(ordered)):
        scores = ordered[word]
        for n in range(1, n_contexts + 1):
            highest[n] = highest[n - 1] + scores[n_contexts - n]
        for pair in range(starts[word], starts[word + 1]):
            counts[pair] = n_contexts - np.searchsorted(scores, levels[pair])
            sums[pair] = highest[counts[pair]]
