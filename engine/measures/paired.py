"""The difference between two models on the same questions: a paired bootstrap, widened by training noise.

Each `resampled_…` gives a figure on the questions as they are, and then on each resample of them. The resamples
depend only on how many questions there are, so two models get the same ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from ..arrays import Array
from .ranks import Ranks
from .scores import spearman

RESAMPLES = 400
ENOUGH_SEEDS = 6  # of both sides together, for their own spread to be trusted


@dataclass(frozen=True)
class Difference:
    a: float  # the mean over its seeds
    b: float
    low: float  # the interval of a − b
    high: float
    lower_is_better: bool = False

    @property
    def difference(self) -> float:
        return self.a - self.b

    @property
    def verdict(self) -> str:
        if not (self.low > 0 or self.high < 0):
            return "unclear"
        return "a" if (self.low > 0) != self.lower_is_better else "b"


def picks(size: int) -> Array:
    """(1 + RESAMPLES, size): every unit once, and then draws with replacement."""
    return np.vstack([np.arange(size), np.random.default_rng(0).integers(size, size=(RESAMPLES, size))])


def _times_drawn(words: Array) -> tuple[Array, Array]:
    """Each item's unit, which is its word; and how often each resample draws each unit."""
    known, units = np.unique(words, return_inverse=True)
    return units, np.array([np.bincount(row, minlength=len(known)) for row in picks(len(known))], float)


def resampled_median(ranks: Ranks) -> Array:
    units, times = _times_drawn(ranks.words)
    values, places = np.unique(ranks.ranks, return_inverse=True)
    below = np.cumsum(times @ csr_array((ranks.weights.astype(float), (units, places))), axis=1)
    return values[(below < below[:, -1:] / 2).sum(1)].astype(float)


def resampled_mean(values: Array, words: Array) -> Array:
    units, times = _times_drawn(words)
    return times @ np.bincount(units, values) / (times @ np.bincount(units))


def resampled_correlation(cosines: Array, ratings: Array) -> Array:
    return spearman(cosines, ratings, picks(len(ratings)))


def difference(
    a: Sequence[Array], b: Sequence[Array], lower_is_better: bool = False, least_noise: float = 0, measures: int = 1
) -> Difference:
    """Swapping the sides mirrors the result.

    Args:
        a: One resampled figure for each seed of a model.
        b: The same, for the other.
        lower_is_better: As for a rank.
        least_noise: The least standard deviation of one training's figure, which too few seeds cannot show.
        measures: How many are tried at once. All of their intervals hold together, 19 times in 20 (Bonferroni).
    """
    first = np.array(a)  # (seeds, 1 + RESAMPLES)
    second = np.array(b)
    gaps = first.mean(0) - second.mean(0)
    z = ndtri(1 - 0.025 / measures)
    by_questions = z * np.nanstd(gaps[1:])
    by_seed = _seed_margin(first[:, 0], second[:, 0], z)
    if len(a) + len(b) < ENOUGH_SEEDS:
        by_seed = max(by_seed, z * least_noise)
    margin = np.hypot(by_questions, by_seed * np.sqrt(1 / len(a) + 1 / len(b)))
    means = float(first[:, 0].mean()), float(second[:, 0].mean())
    return Difference(*means, float(gaps[0] - margin), float(gaps[0] + margin), lower_is_better)


def _seed_margin(a: Array, b: Array, z: float) -> float:
    """For one training, from the seeds' pooled spread. With few seeds, Student's 95% is wider than `z`."""
    freedom = len(a) + len(b) - 2
    if not freedom:
        return 0.0
    variance = (len(a) * a.var() + len(b) * b.var()) / freedom
    return float(max(z, stdtrit(freedom, 0.975)) * np.sqrt(variance))
