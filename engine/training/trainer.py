"""One model on one corpus, an epoch at a time."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..errors import WordlabError
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from ..native import at_once
from .adagrad import AdaGradSolver
from .fused import FusedSolver
from .monitor import Monitor
from .solver import Diverged, Solver
from .two_stage import TwoStageSolver

Record = dict[str, float]


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that is needed to go on from the end of an epoch."""

    vectors: Vectors
    state: dict[str, Array]


class Trainer:
    def __init__(
        self, corpus: Corpus, model: GradientModel, checkpoint: Checkpoint | None = None, with_basis: bool = False
    ) -> None:
        """`model` comes from place(). Without a checkpoint, training starts from the seed. The monitor is set up
        while the solver is, since neither keeps two cores busy."""
        counts = corpus.counts
        weights = model.weights(counts)

        def solver() -> tuple[Solver, float]:
            return make_solver(model, counts, weights, checkpoint.vectors if checkpoint else None), time.perf_counter()

        def monitor() -> tuple[Monitor, dict[str, object]]:
            made = Monitor(corpus, model, weights)
            return made, made.basis() if with_basis else {}

        self.solver: Solver
        self.monitor: Monitor
        (self.solver, ready), (self.monitor, self.basis) = at_once(solver, monitor)
        self.waited = time.perf_counter() - ready  # seconds by which the monitor held training up
        if checkpoint:
            if _shapes(checkpoint.state) != _shapes(self.solver.state):  # a kernel would read out of bounds
                raise WordlabError("This run's solver state is damaged, so it cannot go on. Train it again.")
            self.solver.state = checkpoint.state
        self._last_xi = self.solver.state.get("xi")

    def checkpoint(self) -> Checkpoint:
        """Raises Diverged."""
        return Checkpoint(self.solver.vectors(), self.solver.state)

    def measure(self, vectors: Vectors) -> Record:
        """Of the latest checkpoint's vectors. After a stage 2, it has J̄ both before and after. Raises Diverged."""
        return self.measurer(vectors)()

    def measurer(self, vectors: Vectors) -> Callable[[], Record]:
        """`measure`, put off: the result may be called on another thread, while the solver goes on."""
        xis = {}
        if (xi := self.solver.state.get("xi")) is not None and self._last_xi is not None:
            xis = {"bound": xi} if xi is self._last_xi else {"bound": xi, "bound_before": self._last_xi}
            self._last_xi = xi
        ranked = self.solver.ranked(self.monitor.panel.words, self.monitor.ranked)  # only this thread uses a device

        def measure() -> Record:
            record = self.monitor.measure(vectors, xis, ranked)
            if not all(map(math.isfinite, record.values())):
                raise Diverged
            return record

        return measure


def make_solver(model: GradientModel, counts: Counts, weights: Array, start: Vectors | None = None) -> Solver:
    return _solver_class(model)(model, counts, weights, start or _from_seed(model, counts, weights))


def has_converged(model: GradientModel, history: list[Record]) -> bool:
    """Whether the epoch just ended was a stage 2 that found J much as the one before did."""
    ends = [record["loss"] for record in history if "bound_before" in record]
    tolerance: float = getattr(model, "tolerance", 0)
    return "bound_before" in history[-1] and len(ends) > 1 and abs(ends[-1] - ends[-2]) < tolerance * abs(ends[-2])


def divergence_advice(model: GradientModel, epoch: int) -> str:
    rate, decay = model.rate or 0.0, model.decay or 0.0
    fix = f"Lower the learning rate (rate, now {rate:g}), say to {min(rate / 4, 0.03):.2g}"
    if rate < 1 < rate * decay * (model.group or 1):  # the shrinking itself overshoots zero
        fix = f"Lower the weight decay (decay, now {decay:g})"
    if not 0 < (model.max_slope or 0) <= 100:
        fix += ", or leave the slope bound (max_slope) on auto"
    told = f"{model.title} diverged in epoch {epoch}: its numbers overflowed. Epoch {epoch - 1} is kept."
    return " ".join(filter(None, [told, model.overflow, f"{fix}."]))


def _from_seed(model: GradientModel, counts: Counts, weights: Array) -> Vectors:
    dim = model.dim or 1
    noise = np.random.default_rng([model.seed, 0]).standard_normal((2, counts.size, dim), np.float32)
    noise *= model.start_size() / math.sqrt(dim)
    return Vectors(noise[0], noise[1], *model.start_biases(counts, weights))


def _shapes(state: dict[str, Array]) -> dict[str, object]:
    return {name: (array.shape, array.dtype) for name, array in state.items()}


def _solver_class(model: GradientModel) -> type[Solver]:
    if model.solver == "two-stage":
        return TwoStageSolver
    if model.solver == "adagrad":
        return AdaGradSolver
    if model.step == "fused":
        return FusedSolver
    from .batched import BatchedSolver  # imports torch

    return BatchedSolver
