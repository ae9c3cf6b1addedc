"""Distributions of true ranks, and the two baselines that every chart of them shows."""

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
    return Ranks(ranks_by(scorer, panel.words, rows, counts.size), pair_weights(panel, rows))


def ranks_by(scorer: Scorer, words: Array, rows: Counts, contexts: int, most: int = _BLOCK) -> Array:
    """`rows` has the pairs of each of `words`. About `most` scores are held at once."""
    blocks = np.array_split(np.arange(len(words)), min(len(words), 1 + len(words) * contexts // most))
    return np.concatenate([Scored(scorer(words[block])).ranks(rows.rows(block)) for block in blocks])


def pair_weights(panel: Panel, rows: Counts) -> Array:
    return rows.values * rows.per_pair(panel.stands_for)


def baselines(training: Counts, frequency: Array) -> dict[str, Scorer]:
    """Contexts by their frequency in the training share; and by the training counts, frequency breaking ties."""

    def by_counts(words: Array) -> Array:
        # Positive floats sort as their bits do, so one whole number can hold both keys exactly.
        return (training.rows(words).dense(training.size).view(np.int32).astype(np.int64) << 32) | frequency

    return {"frequency": lambda words: np.tile(frequency, (len(words), 1)), "counts": by_counts}
