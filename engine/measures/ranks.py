"""Distributions of true ranks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, weighted_quantile
from ..corpus.counts import Counts
from ..models.scored import Scored
from .panel import Panel

Scorer = Callable[[Array], Array]  # some words → their scores for every context
HITS = 10
_BLOCK = 2**22  # scores held at once


@dataclass(frozen=True, eq=False)
class Ranks:
    """Each pair's rank, 0 being best, and its weight: its window weight, times what its word stands for."""

    ranks: Array
    weights: Array

    def __len__(self) -> int:
        return len(self.ranks)

    def where(self, chosen: Array) -> "Ranks":
        return Ranks(self.ranks[chosen], self.weights[chosen])

    def summary(self) -> dict[str, float]:
        """Empty if there are no pairs."""
        if not len(self):
            return {}
        return {
            "median": weighted_quantile(self.ranks, self.weights, 0.5),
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


def rank_pairs(scorer: Scorer, panel: Panel, counts: Counts) -> Ranks:
    """The ranks of all the panel's pairs in `counts`."""
    rows = counts.rows(panel.words)
    blocks = np.array_split(np.arange(rows.size), min(rows.size, 1 + rows.size * counts.size // _BLOCK))
    ranks = [Scored(scorer(panel.words[block])).ranks(rows.rows(block)) for block in blocks]
    return Ranks(np.concatenate(ranks), pair_weights(panel, rows))


def pair_weights(panel: Panel, rows: Counts) -> Array:
    return rows.values * rows.per_pair(panel.stands_for)
