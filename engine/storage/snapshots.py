"""How many of a run's epochs keep their vectors, and which."""

import numpy as np

from ..corpus.corpus import Corpus
from ..models.base import Model
from ..training.loop import first_leg

SNAPSHOT_BYTES = 100 * 2**20
MOST_SNAPSHOTS, FEWEST_SNAPSHOTS = 32, 3


def most_snapshots(snapshot_bytes: int) -> int:
    return min(MOST_SNAPSHOTS, max(FEWEST_SNAPSHOTS, SNAPSHOT_BYTES // snapshot_bytes))


def expected_bytes(corpus: Corpus, model: Model, longer: int = 0) -> int:
    """About how much disk a run will take once it has finished."""
    model = model.resolved(corpus)
    each = 8 * len(corpus.words) * ((model.dim or 1) + 1)
    epochs = longer + sum(leg.last for leg in first_leg(model))
    return corpus.tokens.ids.nbytes + each * min(most_snapshots(each), 1 + epochs)


def thinned(epochs: list[int], most: int) -> list[int]:
    """Keeps the first and the last, and more of the early epochs, where most changes."""
    kept = list(epochs)
    while len(kept) > most:
        roots = np.sqrt(kept)
        del kept[1 + int(np.argmin(roots[2:] - roots[:-2]))]
    return kept
