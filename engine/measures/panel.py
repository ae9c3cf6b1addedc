"""A fixed sample of words that stands for the whole vocabulary.

Ranking needs a word's score for every context, so ranking all words costs |C|² scores. A panel keeps every
frequent word and a share of the rest, and each word stands for the inverse of its chance of being kept.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array

_FEWEST = 100


@dataclass(frozen=True, eq=False)
class WordSample:
    words: Array  # rising word numbers
    stands_for: Array  # (len(words),)

    @property
    def is_exact(self) -> bool:
        return bool((self.stands_for == 1).all())


def choose_panel(frequency: Array, scores: float) -> WordSample:
    """As many words as a budget of `scores` allows. It depends on the vocabulary alone, never on a run."""
    size = len(frequency)
    wanted = max(_FEWEST, int(scores / size))
    if wanted >= size:
        return WordSample(np.arange(size), np.ones(size))
    claim = frequency**0.75  # falls along the vocabulary, so the certain words are a prefix
    rest = np.cumsum(claim[::-1])[::-1]
    certain = int(np.argmax(claim * (wanted - np.arange(size)) <= rest))
    chance = np.minimum(1, claim * (wanted - certain) / rest[certain])
    words = _at_even_gaps(chance)
    return WordSample(words, 1 / chance[words])


def panel_by_weight(totals: Array, wanted: int) -> WordSample:
    """About `wanted` of the words that have any pairs, each with a chance that grows with its pairs' weight."""
    words = np.flatnonzero(totals)
    claims = totals[words] ** 0.75
    if wanted >= len(words):
        return WordSample(words, np.ones(len(words)))
    falling = np.sort(claims)[::-1]
    rest = np.cumsum(falling[::-1])[::-1]
    n_certain = int(np.argmax(falling * (wanted - np.arange(len(words))) <= rest))
    chance = np.minimum(1, claims * (wanted - n_certain) / rest[n_certain])
    kept = _at_even_gaps(chance)
    return WordSample(words[kept], 1 / chance[kept])


def thin(weights: Array, most: int) -> tuple[Array, Array]:
    """The places of at most `most` items, taken at even gaps along their weights, and the weight that each carries."""
    if len(weights) <= most:
        return np.arange(len(weights)), weights
    gap = weights.sum() / most
    kept = _at_even_gaps(np.minimum(1, weights / gap))
    return kept, np.maximum(weights[kept], gap)


def _at_even_gaps(chance: Array) -> Array:
    ends = np.cumsum(chance, dtype=np.float64)
    hit = np.searchsorted(ends, np.arange(int(ends[-1] + 0.5)) + 0.5)
    return hit[np.diff(hit, prepend=-1) > 0]  # already in order, and np.unique takes many times as long
