"""How well scores follow log counts and log ratios: the measures that favour GloVe.

Both are correlations with each word's mean taken out, since WordRank's scores have no unit and no level.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from .panel import WordSample, thin

_TRUSTED = 2.0  # the logarithm of a smaller count is mostly noise
_MOST = 20_000


@dataclass(frozen=True, eq=False)
class _Sample:
    """Places in a flattened (words, contexts) table of scores, with what they should follow."""

    places: Array
    word: Array
    wanted: Array
    weights: Array  # a panel is mostly frequent words, which fit best, so each word must count for all it stands for

    @classmethod
    def of(cls, places: Array, wanted: Array, panel: WordSample, contexts: int) -> "_Sample":
        kept, weights = thin(panel.stands_for[places // contexts], _MOST)
        return cls(places[kept], places[kept] // contexts, wanted[kept], weights)

    def correlation(self, found: Array) -> float | None:
        word = self.word
        weights = self.weights
        sizes = np.maximum(np.bincount(word), 1)  # a word's places all weigh the same
        x, y = (values - (np.bincount(word, values) / sizes)[word] for values in (found, self.wanted))
        spread = np.sqrt((weights * x * x).sum() * (weights * y * y).sum())
        return float((weights * x * y).sum() / spread) if spread > 1e-12 else None


class FitMeasure:
    def __init__(self, panel: WordSample, rows: Counts, contexts: int) -> None:
        """`rows` has the panel's counts. A word's ratios are with the next word in the panel."""
        trusted = np.flatnonzero(rows.values >= min(_TRUSTED, np.max(rows.values, initial=0) / 2))
        places = (np.searchsorted(rows.starts, trusted, "right") - 1) * contexts + rows.contexts[trusted]
        logs = np.log(rows.values[trusted])
        shared, here, below = np.intersect1d(places, places - contexts, assume_unique=True, return_indices=True)
        self._counts = _Sample.of(places, logs, panel, contexts)
        self._ratios = _Sample.of(shared, logs[here] - logs[below], panel, contexts)

    def measure(self, scores: Array) -> dict[str, float]:
        flat = scores.ravel()
        shared = self._ratios.places
        found = {
            "count_fit": self._counts.correlation(flat[self._counts.places]),
            "ratio_fit": self._ratios.correlation(flat[shared] - flat[shared + scores.shape[1]]),
        }
        return {name: value for name, value in found.items() if value is not None}
