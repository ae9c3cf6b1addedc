"""Measures and saves a run's epochs, each while the next one trains."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from ..models.vectors import Vectors
from ..native import at_once, in_background
from ..training.trainer import Checkpoint, Record
from .run import Run


class Keeper:
    """At most one epoch is on its way to the disk, so epochs arrive in order and one copy of the vectors is held."""

    def __init__(self, run: Run) -> None:
        last = run.history[-1] if run.history else {}
        self.run = run
        self.epoch = run.epoch  # the last one handed in, which the run may not have yet
        self.seconds = last.get("seconds", 0.0)  # at work, so not paused or queued
        self.watching = last.get("watching", 0.0)  # the part of that in which training stood still for us
        self._to_save: Callable[[], None] | None = None
        self._saving: Future[None] | None = None

    def keep(
        self, take: Callable[[], Checkpoint], measurer: Callable[[Vectors], Callable[[], Record]], wait: bool
    ) -> None:
        """Hand in the epoch that has just ended. Both callables are called before this returns. Without `wait`,
        the rest of the work starts at `begin`."""
        self.settle()
        with self._holding_up():
            kept = take()
            measure = measurer(kept.vectors)
        seconds, watching, began = self.seconds, self.watching, time.perf_counter()

        def save() -> None:
            record, _ = at_once(measure, lambda: self.run.write_snapshot(kept.vectors, kept.state))
            waited = time.perf_counter() - began if wait else 0.0
            self.run.add_epoch({"seconds": seconds + waited, "watching": watching + waited, **record})

        self.epoch += 1
        self._to_save = save
        self.settle(wait)

    def begin(self) -> None:
        """Start on the epoch that was handed in, if one is waiting."""
        if save := self._to_save:
            self._to_save, self._saving = None, in_background(save)

    def settle(self, wait: bool = True) -> None:
        """Raise whatever went wrong with the last epoch handed in. With `wait`, the run then has that epoch."""
        if wait:
            self.begin()
        if (saving := self._saving) and (wait or saving.done()):
            self._saving = None
            with self._holding_up():
                saving.result()

    def held_up(self, seconds: float) -> None:
        self.seconds += seconds
        self.watching += seconds

    @contextmanager
    def _holding_up(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.held_up(time.perf_counter() - began)
