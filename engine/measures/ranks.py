"""Distributions of true ranks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, weighted_quantile
from ..corpus.counts import Counts
from .panel import WordSample
from .uncertainty import margin_of_mean

HITS = 10


@dataclass(frozen=True, eq=False)
class Ranks:
    """Each pair's rank, 0 being best, and its weight: its window weight, times what its word stands for."""

    ranks: Array
    weights: Array
    words: Array  # each pair's word
    seen: Array  # whether training saw the pair

    def __len__(self) -> int:
        return len(self.ranks)

    def where(self, chosen: Array) -> "Ranks":
        return Ranks(self.ranks[chosen], self.weights[chosen], self.words[chosen], self.seen[chosen])

    @property
    def unseen(self) -> "Ranks":
        return self.where(~self.seen)

    @cached_property
    def median(self) -> float:
        return weighted_quantile(self.ranks, self.weights, 0.5)

    def interval(self) -> tuple[float, float]:
        """The median's 95% interval, by Woodruff's method: that of the share of pairs below it, read back as ranks."""
        margin = margin_of_mean(self.ranks <= self.median, self.weights, self.words)
        low, high = (weighted_quantile(self.ranks, self.weights, 0.5 + each) for each in (-margin, margin))
        return max(low, float(self.ranks.min())), min(high, float(self.ranks.max()))

    def summary(self) -> dict[str, float]:
        """Empty if there are no pairs."""
        if not len(self):
            return {}
        return {
            "median": self.median,
            "mrr": float(np.average(1 / (self.ranks + 1), weights=self.weights)),
            "hits": float(np.average(self.ranks < HITS, weights=self.weights)),
        }

    def typical(self) -> float:
        """The geometric mean of rank + 1. Unlike the median, it moves with every pair, which suits a search."""
        return float(np.exp(np.average(np.log1p(self.ranks), weights=self.weights)))

    def shares_up_to(self, places: Array) -> Array:
        """The share of the weight whose rank + 1 is at most each place."""
        below = np.cumsum(np.bincount(self.ranks + 1, self.weights, int(places.max()) + 1))
        return below[places] / below[-1]


def pair_weights(panel: WordSample, rows: Counts) -> Array:
    return rows.values * rows.per_pair(panel.stands_for)
