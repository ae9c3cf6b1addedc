"""A few real steps on a GPU, beside the same steps on the CPU."""

import numpy as np
from scipy.sparse import csr_array

from ...corpus.counts import Counts
from ...models.glove import GloVe
from ...models.wordrank import WordRank
from ..schedule import Epoch
from ..solvers import start_from_seed
from .solver import BatchedSolver

_WORDS = 64
_WORK = {"dim": 8, "draws": 4000, "group": 16, "batch": 32, "decay": 0.01, "max_slope": 2, "threads": 1}
_TOLERANCE = 0.01  # of the distance moved. Draws come from the seed alone, so only rounding may differ


def steps_match(device: str) -> bool:
    """For a model with rivals and one without."""
    counts = Counts.of(csr_array(np.random.default_rng(0).poisson(2, (_WORDS, _WORDS)).astype(np.float32)))
    for model in (GloVe.of(_WORK), WordRank.of({**_WORK, "rivals": 16, "bias": True, "bias_rate": 0.1, "start": 0.3})):
        weights = model.weights(counts)
        start = start_from_seed(model, counts, weights)
        ends = []
        for each in ("cpu", device):
            solver = BatchedSolver(model, counts, weights, start, each)
            list(solver.run(Epoch(1, 0.01, 0.01)))
            ends.append(solver.vectors().pack())
        wanted, found = ends
        for name, began in start.pack().items():
            if not np.linalg.norm(found[name] - wanted[name]) < _TOLERANCE * np.linalg.norm(wanted[name] - began):
                return False
    return True
