"""The background thread that trains one run, and its controls."""

import logging
import math
import threading
from dataclasses import replace

from filelock import BaseFileLock

from ..errors import WordlabError
from ..native import is_compiling
from ..phrases import phrase, sentences
from ..storage.manifest import Status
from ..storage.run import Run
from ..training.loop import Checkpoint, Trainer
from ..training.placement import fallback_note, memory_needed, moved_here, place
from .machine import Machine, OutOfTime, lower_priority
from .queue import Ticket
from .task import Cancelled
from .training import run_trainer


class Job:
    """Trains `run` from its last checkpoint to the end of its legs, and keeps its own hold on `lock` until then.

    The status is what has happened, not what was asked: a job counts as paused or stopped only once the run holds
    every epoch that has ended, so a page that stops redrawing then is never behind.
    """

    def __init__(
        self, machine: Machine, run: Run, lock: BaseFileLock, owner: str = "", sharing: int = 1, paused: bool = False
    ) -> None:
        self.run = run
        self.owner = owner
        self._machine = machine
        self._lock = lock
        self._sharing = sharing
        self._first = max(1, next((leg.first for leg in run.manifest.legs[::-1] if leg.first <= run.epoch + 1), 1))
        self._control = threading.Condition()
        self._pause_after = 0 if paused else math.inf  # an epoch
        self._is_paused = self._is_stopping = False
        self._trainer: Trainer | None = None
        lock.acquire()
        needs = "mps" if run.model.values().get("device") == "mps" else ""  # two threads on it can abort
        memory = memory_needed(run.model, run.corpus) if machine.queue.slots < math.inf else 0
        self._why_stopped = ""
        title = phrase("A run of {model}", model=run.model.title)
        self._ticket = machine.queue.join(Ticket(owner, needs, memory, title, self.stop))
        self._thread = threading.Thread(target=self._main, name=f"wordlab {run.id}", daemon=True)
        self._thread.start()

    def pause(self) -> None:
        self._pause_at(-math.inf)

    def resume(self) -> None:
        self._pause_at(math.inf)

    def step(self) -> None:
        """Run to the end of the current epoch, then pause."""
        self._pause_at(max(self._epoch, 0) + 1)

    def stop(self, why: str = "") -> None:
        """The run keeps its last whole epoch, and can be resumed from there. `why` becomes its message."""
        with self._control:
            self._why_stopped = why
            self._is_stopping = True
            self._is_paused = False
            self._control.notify_all()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the job has ended."""
        self._thread.join(timeout)
        return not self._thread.is_alive()

    @property
    def status(self) -> Status:
        return Status.PAUSED if self._is_paused else self.run.status

    @property
    def will_finish(self) -> bool:
        """False once it has been asked to pause, step or stop."""
        return self._pause_after == math.inf and not self._is_stopping

    @property
    def doing(self) -> str:
        """Empty during plain training."""
        if self._is_stopping:
            return phrase("stopping")
        if is_compiling():
            return phrase("compiling kernels, first time only")
        if self._should_pause() and not self._is_paused:
            return phrase("pausing")
        return self._trainer.doing if self._trainer else phrase("counting pairs")

    @property
    def place(self) -> int:
        """In the queue: 1 if it is next, and 0 if it is not waiting."""
        return self._machine.queue.place(self._ticket)

    @property
    def progress(self) -> float:
        """The share of the work that is done."""
        if not (legs := self.run.manifest.legs):
            return 0.0
        return min(1.0, max(0.0, (self._trained - self._first + 1) / max(1, legs[-1].last - self._first + 1)))

    @property
    def seconds_left(self) -> float | None:
        """From the last few epochs. The first may have waited on compilation, so it counts only while alone."""
        manifest = self.run.manifest
        recent = manifest.history[1 if len(manifest.history) > 2 else 0 :][-5:]
        if len(recent) < 2 or not manifest.legs:
            return None
        each = (recent[-1]["seconds"] - recent[0]["seconds"]) / (len(recent) - 1)
        return each * max(0.0, manifest.legs[-1].last - self._trained)

    @property
    def _epoch(self) -> int:
        """The last that has ended, which the run may not have yet."""
        return max(self.run.epoch, self._trainer.epoch if self._trainer else -1)

    @property
    def _trained(self) -> float:
        return max(self._epoch, 0) + (self._trainer.share if self._trainer else 0.0)

    def _pause_at(self, epoch: float) -> None:
        with self._control:
            self._pause_after = epoch
            self._is_paused = self._is_paused and self._should_pause()
            self._control.notify_all()

    def _should_pause(self) -> bool:
        return self._epoch >= self._pause_after

    def _take_turn(self) -> None:
        """Blocks while paused or queued. That only delays the work, so it cannot change the result."""
        while not self._is_stopping:
            if self._should_pause():
                self._hold()
            elif self._machine.queue.wait(self._ticket, lambda: self._is_stopping or self._should_pause()):
                self._machine.check_time(self.owner, self._ticket.used)
                return
        raise Cancelled

    def _hold(self) -> None:
        if self._trainer:
            self._trainer.wait()
        self.run.update()
        self._machine.queue.leave(self._ticket)  # others may use the machine meanwhile
        with self._control:
            while self._should_pause() and not self._is_stopping:
                self._is_paused = True
                self._control.wait()
        self._machine.queue.join(self._ticket)

    def _main(self) -> None:
        lower_priority(self._machine.niceness)
        status, message = self._outcome()
        self._trainer = None  # frees its arrays
        try:
            self.run.update()  # so that no snapshot which run.json calls the checkpoint is rounded
            self.run.round_early_snapshots()
            self.run.update(status=status, message=message)
        except OSError as error:
            self.run.manifest = replace(self.run.manifest, status=Status.FAILED, message=_not_saved(error))
        finally:
            self._machine.queue.leave(self._ticket)
            self._lock.release()

    def _outcome(self) -> tuple[Status, str]:
        try:
            return self._train()
        except Cancelled:
            return Status.STOPPED, self._why_stopped
        except OutOfTime as error:
            return Status.STOPPED, str(error)
        except WordlabError as error:
            return Status.FAILED, str(error)
        except MemoryError:
            return Status.FAILED, phrase("Out of memory. Lower the vocabulary cap, the window or the dimensions.")
        except OSError as error:
            return Status.FAILED, _not_saved(error)
        except Exception as error:
            logging.getLogger(__name__).exception("run %s failed", self.run.id)
            return Status.FAILED, _fault(self.run, repr(error))

    def _train(self) -> tuple[Status, str]:
        self._take_turn()
        run = self.run
        note = fallback_note(run.model, run.corpus)
        model = place(moved_here(run.model), run.corpus, self._sharing, self._machine.max_threads)
        run.update(model=model)
        self._trainer = Trainer(run.corpus, model, self._take_turn, run.add_epoch, overlap=True)
        status, message = run_trainer(self._trainer, run, self._checkpoint())
        return status, message or note

    def _checkpoint(self) -> Checkpoint | None:
        run = self.run
        if not run.history:
            return None
        return Checkpoint(run.model, run.vectors(), run.history, run.solver_state(), run.manifest.basis)


def _fault(run: Run, error: str) -> str:
    if run.is_built_in:
        return phrase("A fault in Wordlab stopped the run: {error}. Its epochs so far are kept.", error=error)
    return phrase(
        "A fault in {model}'s code stopped the run: {error}. Its epochs so far are kept.",
        model=run.model.title,
        error=error,
    )


def _not_saved(error: OSError) -> str:
    cure = phrase("Free some space, then resume it.")
    if isinstance(error, PermissionError):
        cure = phrase(
            "Close any program that holds its files, such as a backup tool, or mend the folder's permissions, "
            "then resume it."
        )
    return sentences(phrase("Could not save the run: {error}.", error=str(error)), cure)
