"""How well scores follow log counts and log ratios: the measures that favour GloVe.

Both are correlations with each word's mean taken out, since WordRank's scores have no unit and no level.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts

_TRUSTED = 2.0  # the logarithm of a smaller count is mostly noise
_MOST = 20_000


@dataclass(frozen=True, eq=False)
class Fit:
    """Places in a flattened (words, contexts) table of scores, and the log counts there."""

    places: Array
    logs: Array
    shared: Array  # places whose context the next word in the table has too
    log_ratios: Array
    contexts: int

    @classmethod
    def of(cls, rows: Counts, contexts: int) -> "Fit":
        trusted = rows.values >= min(_TRUSTED, np.max(rows.values, initial=0) / 2)
        places = (rows.pair_words().astype(np.int64) * contexts + rows.contexts)[trusted]
        logs = np.log(rows.values[trusted])
        shared, here, below = np.intersect1d(places, places - contexts, assume_unique=True, return_indices=True)
        few, fewer = (slice(None, None, 1 + len(each) // _MOST) for each in (places, shared))
        return cls(places[few], logs[few], shared[fewer], (logs[here] - logs[below])[fewer], contexts)

    def measure(self, scores: Array) -> dict[str, float]:
        flat = scores.ravel()
        differences = flat[self.shared] - flat[self.shared + self.contexts]
        found = {
            "count_fit": _correlation(flat[self.places], self.logs, self.places // self.contexts),
            "ratio_fit": _correlation(differences, self.log_ratios, self.shared // self.contexts),
        }
        return {name: value for name, value in found.items() if value is not None}


def _correlation(x: Array, y: Array, word: Array) -> float | None:
    sizes = np.maximum(np.bincount(word), 1)
    x, y = (values - (np.bincount(word, values) / sizes)[word] for values in (x, y))
    spread = np.sqrt((x * x).sum() * (y * y).sum())
    return float((x * y).sum() / spread) if spread > 1e-12 else None
