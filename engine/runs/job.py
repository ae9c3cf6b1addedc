"""The background thread that trains one run, and its controls."""

import atexit
import logging
import math
import os
import sys
import threading
import time
from dataclasses import replace
from functools import partial
from weakref import WeakSet

from filelock import Timeout

from ..errors import WordlabError
from ..models.base import DirectModel
from ..models.gradient import GradientModel
from ..native import is_compiling
from ..training.monitor import Monitor
from ..training.placement import moved_here, place
from ..training.solver import Diverged, Epoch, falling_rates
from ..training.trainer import Checkpoint, Trainer, divergence_advice, has_converged
from .keeper import Keeper
from .manifest import Status, extended
from .queue import queue
from .run import Run

niceness = 0  # the app raises it, so that pages go before training
_jobs: WeakSet["Job"] = WeakSet()


class _Stop(Exception):
    pass


class Job:
    """Trains `run` from its last checkpoint to the end of its plan, plus `more_epochs`."""

    def __init__(self, run: Run, more_epochs: int = 0, sharing: int = 1, paused: bool = False, owner: str = "") -> None:
        self.run, self._sharing = run, sharing
        self._first = run.epoch + 1 if more_epochs else 1  # where the progress bar starts
        self._control = threading.Condition()
        self._paused, self._stopping = paused, False
        self._pause_after = math.inf  # an epoch, when single-stepping
        self._doing = "counting pairs"
        self._trained: float = max(run.epoch, 0)  # epochs, with the share of the current one
        self._keeper = Keeper(run)
        self._lock = run.lock()
        try:
            self._lock.acquire(timeout=1)
            legs = extended(run.manifest.legs, run.epoch, more_epochs) if more_epochs else run.manifest.legs
            run.update(status=Status.TRAINING, message="", legs=legs)
        except Timeout:
            raise WordlabError(f"The run {run.id} is still being trained. Wait for that to end, or stop it.") from None
        except OSError as error:
            self._lock.release()
            raise WordlabError(
                f"Cannot write to {run.folder}: {error}. Free some space, or mend its permissions."
            ) from None
        self.owner, self._ticket = owner, queue.join(owner)
        self._thread = threading.Thread(target=self._main, name=f"wordlab {run.id}", daemon=True)
        _jobs.add(self)
        self._thread.start()

    def pause(self) -> None:
        self._set(True, math.inf)

    def resume(self) -> None:
        self._set(False, math.inf)

    def step(self) -> None:
        """Run to the end of the current epoch, then pause."""
        self._set(False, max(self._keeper.epoch, 0) + 1)

    def stop(self) -> None:
        """The run keeps its last whole epoch, and can be resumed from there."""
        with self._control:
            self._stopping = True
            self._control.notify_all()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the job has ended."""
        self._thread.join(timeout)
        return not self._thread.is_alive()

    @property
    def status(self) -> Status:
        saved = self.run.manifest.status
        if saved is not Status.TRAINING:
            return saved
        return Status.STOPPED if self._stopping else Status.PAUSED if self._paused else saved

    @property
    def is_stepping(self) -> bool:
        return self._pause_after < math.inf

    @property
    def doing(self) -> str:
        return "compiling kernels, first time only" if is_compiling() else self._doing

    @property
    def place(self) -> int:
        """In the queue: 1 if it is next, and 0 if it is not waiting."""
        return queue.place(self._ticket)

    @property
    def progress(self) -> float:
        """The share of the work that is done."""
        if not (legs := self.run.manifest.legs):
            return 0.0
        first, last = self._first, legs[-1].last
        return min(1.0, max(0.0, (self._trained - first + 1) / (last - first + 1)))

    @property
    def seconds_left(self) -> float | None:
        """From the last few epochs. The first may have waited on compilation, so it counts only while alone."""
        manifest = self.run.manifest
        recent = manifest.history[1 if len(manifest.history) > 2 else 0 :][-5:]
        if len(recent) < 2 or not manifest.legs:
            return None
        each = (recent[-1]["seconds"] - recent[0]["seconds"]) / (len(recent) - 1)
        return each * max(0.0, manifest.legs[-1].last - self._trained)

    def _set(self, paused: bool, pause_after: float) -> None:
        with self._control:
            self._paused, self._pause_after = paused, pause_after
            self._control.notify_all()

    def _gate(self) -> None:
        """Blocks while paused. Pausing only delays the work, so it cannot change the result."""
        self._keeper.settle(wait=self._paused or self._keeper.epoch >= self._pause_after)
        with self._control:
            if self._keeper.epoch >= self._pause_after:
                self._paused, self._pause_after = True, math.inf
            if self._paused:  # others may use the machine meanwhile
                queue.leave(self._ticket)
                self._control.wait_for(lambda: self._stopping or not self._paused)
                self._ticket = queue.join(self.owner)
        self._take_turn()

    def _take_turn(self) -> None:
        if self._stopping or not queue.wait(self._ticket, lambda: self._stopping):
            raise _Stop

    def _main(self) -> None:
        run = self.run
        if niceness and sys.platform == "linux":  # where it applies to this thread and those that it starts
            os.nice(niceness)
        try:
            try:
                status, message = Status.FINISHED, self._train()
            finally:
                self._keeper.settle()
        except _Stop:
            status, message = Status.STOPPED, ""
        except Diverged:
            assert isinstance(run.model, GradientModel)
            status, message = Status.DIVERGED, divergence_advice(run.model, run.epoch + 1)
        except WordlabError as error:
            status, message = Status.FAILED, str(error)
        except MemoryError:
            status, message = Status.FAILED, "Out of memory. Lower the vocabulary cap, the window or the dimensions."
        except OSError as error:
            status, message = Status.FAILED, f"Could not save the run: {error}. Free some space, then resume it."
        except Exception as error:
            logging.getLogger(__name__).exception("run %s failed", run.id)
            status, message = (
                Status.FAILED,
                f"A fault in Wordlab stopped the run: {error!r}. Its epochs so far are kept.",
            )
        try:
            run.update(status=status, message=message)
        except OSError:
            run.manifest = replace(run.manifest, status=status, message=message)
        finally:
            queue.leave(self._ticket)
            self._lock.release()

    def _train(self) -> str:
        self._take_turn()
        run, corpus = self.run, self.run.corpus
        model = place(moved_here(run.model), corpus, self._sharing)
        run.update(model=model)
        if isinstance(model, DirectModel):
            self._solve(model)
            return ""
        if not isinstance(model, GradientModel) or not run.manifest.legs:
            raise WordlabError(f"The run {run.id} has no plan of epochs. Clone its settings, and train it again.")
        self._doing = "getting ready"
        checkpoint = Checkpoint(run.vectors(), run.solver_state()) if run.history else None
        trainer = Trainer(corpus, model, checkpoint, with_basis=not run.history)
        del checkpoint  # the solver has its own copy
        self._keeper.held_up(trainer.waited)
        if not run.history:
            run.update(basis=trainer.basis)
            self._keeper.keep(trainer.checkpoint, trainer.measurer, wait=False)
            self._keeper.begin()  # the first epoch may have kernels to compile
        self._doing = ""
        legs, may_converge = run.manifest.legs, model.solver == "two-stage"
        for number in range(self._keeper.epoch + 1, legs[-1].last + 1):
            leg = next(leg for leg in reversed(legs) if leg.first <= number)
            self._drive(
                trainer, Epoch(number, *falling_rates(leg.rate, number, leg.first, leg.last), number == leg.last)
            )
            self._keeper.keep(trainer.checkpoint, trainer.measurer, wait=may_converge or number == legs[-1].last)
            if may_converge and leg is legs[-1] and number < leg.last and has_converged(model, list(run.history)):
                return f"J has converged, so training stopped after epoch {number}."
        return ""

    def _solve(self, model: DirectModel) -> None:
        run, began, self._doing = self.run, time.perf_counter(), "factorising"
        if run.history:
            return
        vectors = model.fit(run.corpus)
        self._keeper.seconds = time.perf_counter() - began
        self._gate()
        began, monitor = time.perf_counter(), Monitor(run.corpus, model, None)
        run.update(basis=monitor.basis())
        self._keeper.held_up(time.perf_counter() - began)
        self._keeper.keep(lambda: Checkpoint(vectors, {}), lambda kept: partial(monitor.measure, kept), wait=True)

    def _drive(self, trainer: Trainer, epoch: Epoch) -> None:
        if not trainer.solver.opens_on_all_threads:
            self._keeper.begin()
        self._gate()
        began = time.perf_counter()
        for share in trainer.solver.run(epoch):
            self._keeper.begin()
            self._trained, self._doing = epoch.number - 1 + share, trainer.solver.doing
            self._keeper.seconds += time.perf_counter() - began
            self._gate()
            began = time.perf_counter()
        self._keeper.seconds += time.perf_counter() - began


@atexit.register
def _stop_all() -> None:
    """Leave native code before the interpreter goes, but never hold up Ctrl-C for long."""
    jobs, deadline = list(_jobs), time.monotonic() + 1
    for job in jobs:
        job.stop()
    for job in jobs:
        job.wait(max(0.0, deadline - time.monotonic()))
