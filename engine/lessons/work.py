"""A lesson's heavy work. It waits its turn in the queue, and is done once for everyone who opens the lesson."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from ..service.task import Task

T = TypeVar("T")
Start = Callable[[Callable[[Task], object]], Task]  # a workspace's `task`
PATIENCE = 10.0  # seconds without a visitor, after which no further step is begun


class Work(Generic[T]):
    """Steps that each give one result. A step takes its own `task.turn()`, so other jobs get in between two steps."""

    def __init__(self, steps: Sequence[Callable[[Task], T]]) -> None:
        self.results: list[T] = []  # in the order of the steps
        self.n_steps = len(steps)
        self._steps = steps
        self._task: Task | None = None
        self._followed_at = 0.0
        self._lock = threading.Lock()

    @property
    def is_done(self) -> bool:
        return len(self.results) == self.n_steps

    @property
    def place(self) -> int:
        """In the queue: 1 if it is next, and 0 if it is not waiting."""
        return self._task.place if self._task else 0

    @property
    def error(self) -> str:
        return self._task.error if self._task else ""

    def follow(self, start: Start, timeout: float = 0) -> bool:
        """Start the work or keep it going, and wait for up to `timeout` seconds. Whether it has ended or failed."""
        with self._lock:
            self._followed_at = time.monotonic()
            has_halted = self._task is None or self._task.wait(0)
            if has_halted and not self.is_done and not self.error:
                self._task = start(self._run)
            task = self._task
        if task:
            task.wait(timeout)
        return self.is_done or bool(self.error)

    def forget_error(self) -> None:
        """The next `follow` tries the failed step again."""
        with self._lock:
            if self.error:
                self._task = None

    def _run(self, task: Task) -> None:
        for step in self._steps[len(self.results) :]:
            self.results.append(step(task))
            if time.monotonic() - self._followed_at > PATIENCE:
                break
