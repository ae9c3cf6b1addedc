"""What a training will take, before it is started."""

import time
from dataclasses import replace

from ..corpus.corpus import Corpus
from ..models.base import Model
from ..models.gradient import GradientModel
from .placement import memory_needed
from .schedule import Epoch
from .solvers import make_solver, weighted_pairs


def estimate(corpus: Corpus, model: Model) -> tuple[float | None, int]:
    """Seconds and bytes for training a placed model alone on this machine. The seconds come from timing a little of
    the real work, and are None for a model that is solved in one go."""
    if not isinstance(model, GradientModel):
        return None, memory_needed(model, corpus)
    solver = make_solver(replace(model, draws=min(model.draws, 10**7)), *weighted_pairs(model, corpus))
    work = solver.run(Epoch(1, model.rate, model.rate))
    # The first slice may have waited for compilation.
    first = next(filter(None, work))
    began = time.perf_counter()
    done = next((share for share in work if time.perf_counter() - began > 0.4), 1.0)
    each = (time.perf_counter() - began) / max(done - first, 1e-3) * model.draws / solver.draws if first < 1 else 0.02
    return each * model.epochs, memory_needed(model, corpus)
