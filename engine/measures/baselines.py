"""The two orders of contexts that every chart of ranks shows beside a model's. Neither needs a table of scores."""

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts


def baseline_ranks(training: Counts, frequency: Array, pairs: Counts) -> dict[str, Array]:
    """The ranks of `pairs`, with contexts ordered by their frequency in the training share; and by the same words'
    `training` counts, frequency breaking ties. As for a model, ties count against a context."""
    by_frequency = _reaching(frequency, frequency)[pairs.contexts] - 1
    by_counts = np.empty_like(by_frequency)
    keys = np.zeros(len(frequency), np.int64)
    for word in range(pairs.size):
        row, asked = (slice(*each.starts[word : word + 2]) for each in (training, pairs))
        seen = training.contexts[row]
        # Positive floats sort as their bits do, so one whole number can hold both keys exactly.
        keys[seen] = known = (training.values[row].view(np.int32).astype(np.int64) << 32) | frequency[seen]
        own = keys[pairs.contexts[asked]]
        keys[seen] = 0
        ranks = _reaching(known, own) - 1
        if len(unseen := np.flatnonzero(own == 0)):  # behind all that were seen, and the more frequent of the rest
            seen_ahead = _reaching(frequency[seen], frequency[pairs.contexts[asked][unseen]])
            ranks[unseen] = len(seen) + by_frequency[asked][unseen] - seen_ahead
        by_counts[asked] = ranks
    return {"frequency": by_frequency, "counts": by_counts}


def _reaching(values: Array, levels: Array) -> Array:
    return len(values) - np.searchsorted(np.sort(values), levels)
