"""The one epoch loop. Every training goes through it."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..interrupts import giving_way_to
from ..models.base import DirectModel, Model
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from ..native import at_once, in_background
from ..native.blas import one_blas_thread
from ..phrases import phrase
from .lending import solved
from .monitor import LossMonitor, Monitor
from .outcome import has_converged
from .schedule import Epoch, Leg, epochs_after, extended
from .solver import Diverged, Solver
from .solvers import make_solver, weighted_pairs

Record = dict[str, float]


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A training as it stood at the end of an epoch: all that is needed to show it, or to go on from it."""

    model: Model  # placed
    vectors: Vectors
    history: tuple[Record, ...]  # a record an epoch, from epoch 0
    state: dict[str, Array] = field(default_factory=dict)  # the solver's own, such as AdaGrad's sums
    basis: dict[str, Any] = field(default_factory=dict)  # Monitor.basis, if the training is measured

    @property
    def epoch(self) -> int:
        return len(self.history) - 1


def _ignore(*_: object) -> None:
    pass


@dataclass(eq=False)
class Trainer:
    """Trains a placed model. Either callback may raise to end the work, and `on_step` may block to pause it."""

    corpus: Corpus
    model: Model
    on_step: Callable[[], object] = _ignore  # many times a second
    on_epoch: Callable[[Checkpoint], object] = _ignore  # from epoch 0, which is before training
    measured: bool = True
    overlap: bool = False  # measure each epoch, and call on_epoch, on another thread while the next one trains

    def __post_init__(self) -> None:
        self.epoch = -1  # the last one that has ended
        self.share = 0.0  # of the next one
        self.doing = phrase("getting ready")
        self._latest: Checkpoint | None = None
        self._pending: Future[None] | None = None
        self._seconds = self._watching = 0.0  # as in the history

    @one_blas_thread()
    def run(self, legs: Sequence[Leg] = (), start: Checkpoint | None = None) -> Checkpoint:
        """From `start`, or else from the seed, to the end of `legs`, or else of the model's epochs. Raises Diverged."""
        if start:
            self._latest = start
            self.epoch = start.epoch
            self._seconds = start.history[-1]["seconds"]
            self._watching = start.history[-1].get("watching", 0.0)
        del start  # so that its vectors are freed after the next epoch
        try:
            if isinstance(self.model, GradientModel):
                self._descend(self.model, legs or legs_of(self.model))
            elif isinstance(self.model, DirectModel) and not self._latest:
                self._solve(self.model)
        finally:
            self.wait()
        assert self._latest
        return self._latest

    def wait(self) -> None:
        """Until `on_epoch` has had the last epoch that ended. Raises whatever went wrong with that."""
        pending = self._pending
        self._pending = None
        if pending:
            pending.result()

    def _descend(self, model: GradientModel, legs: Sequence[Leg]) -> None:
        may_converge = model.solver == "two-stage"  # which stops by its J, and so cannot run ahead of the measures
        solver, monitor = self._set_up(model, self.measured or may_converge)
        if not self._latest:
            self._end_epoch(solver, monitor, wait=False)
        for epoch in epochs_after(self.epoch, legs):
            self._train(solver, epoch)
            self._end_epoch(solver, monitor, wait=may_converge or epoch.number == legs[-1].last)
            if may_converge and epoch.number >= legs[-1].first and self._has_converged(model):
                break

    def _has_converged(self, model: GradientModel) -> bool:
        return self._latest is not None and has_converged(model, self._latest.history)

    def _set_up(self, model: GradientModel, measured: bool) -> tuple[Solver, Monitor | None]:
        (counts, weights) = weighted_pairs(model, self.corpus)
        start = self._latest
        solver, monitor = at_once(  # neither keeps two cores busy
            lambda: make_solver(model, counts, weights, start.vectors if start else None),
            lambda: LossMonitor(self.corpus, model, weights) if measured else None,
        )
        if start:
            if _shapes(start.state) != _shapes(solver.state):  # a kernel would read out of bounds
                raise WordlabError("This run's solver state is damaged, so it cannot go on. Train it again.")
            solver.state = start.state
        return solver, monitor

    def _train(self, solver: Solver, epoch: Epoch) -> None:
        self.doing = ""
        self.on_step()
        began = time.perf_counter()
        for self.share in solver.run(epoch):
            self._seconds += time.perf_counter() - began
            self.doing = solver.doing
            if self._pending and self._pending.done():
                self.wait()
            self.on_step()
            began = time.perf_counter()
        self._seconds += time.perf_counter() - began

    def _end_epoch(self, solver: Solver, monitor: Monitor | None, wait: bool) -> None:
        with self._standing_still():
            self.wait()
            vectors = solver.vectors()
            state = solver.state
        xis = _bounds(self._latest.state if self._latest else state, state)
        self._hand_over(vectors, state, monitor, lambda: monitor.measure(vectors, xis) if monitor else {}, wait)

    def _solve(self, model: DirectModel) -> None:
        self.doing = phrase("factorising")
        began = time.perf_counter()

        def on_step() -> None:
            nonlocal began
            self._seconds += time.perf_counter() - began
            self.on_step()
            began = time.perf_counter()

        with giving_way_to(on_step):
            vectors = solved(model, self.corpus)
        self._seconds += time.perf_counter() - began
        self.on_step()
        monitor = Monitor(self.corpus) if self.measured else None
        self._hand_over(vectors, {}, monitor, lambda: monitor.measure(vectors) if monitor else {}, wait=True)

    def _hand_over(
        self,
        vectors: Vectors,
        state: dict[str, Array],
        monitor: Monitor | None,
        measure: Callable[[], Record],
        wait: bool,
    ) -> None:
        """Measure the epoch that has just ended and call `on_epoch`: now, or beside the next epoch."""
        self.epoch = self.epoch + 1
        self.share = 0.0
        history, basis = (self._latest.history, self._latest.basis) if self._latest else ((), {})
        in_line = wait or not self.overlap
        record = {"epoch": self.epoch, "seconds": self._seconds, "watching": self._watching}

        def finish() -> None:
            began = time.perf_counter()
            measures = measure()
            if not all(map(math.isfinite, measures.values())):
                raise Diverged
            rests_on = monitor.basis() if monitor and not history else basis
            if in_line:
                for name in ("seconds", "watching"):
                    record[name] += time.perf_counter() - began
            self._latest = Checkpoint(self.model, vectors, (*history, {**record, **measures}), state, rests_on)
            self.on_epoch(self._latest)

        if in_line:
            with self._standing_still():
                finish()
        else:
            self._pending = in_background(finish)

    @contextmanager
    def _standing_still(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self._seconds += time.perf_counter() - began
        self._watching += time.perf_counter() - began


def legs_of(model: Model, longer: Sequence[int] = ()) -> tuple[Leg, ...]:
    """The schedule of a model with nothing on auto, if it is trained `longer`. One solved in one go has none."""
    if not isinstance(model, GradientModel):
        return ()
    legs: tuple[Leg, ...] = (Leg(1, model.epochs, model.rate),)
    for epochs in longer:
        legs = extended(legs, legs[-1].last, epochs)
    return legs


def _bounds(before: dict[str, Array], after: dict[str, Array]) -> dict[str, Array]:
    """The two-stage solver's tables of ξ, by the name under which the history has their J̄."""
    if "xi" not in after:
        return {}
    if after["xi"] is before["xi"]:
        return {"bound": after["xi"]}
    return {"bound": after["xi"], "bound_before": before["xi"]}


def _shapes(state: dict[str, Array]) -> dict[str, object]:
    return {name: (array.shape, array.dtype) for name, array in state.items()}
