"""Background work that is not a run: a try, a projection, a lesson's training, a sweep."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import WordlabError
from ..storage.trained import Trained
from .machine import Machine
from .queue import Ticket


class Cancelled(Exception):
    pass


class Task:
    """Calls `work(task)` on its own thread. The work takes a `turn()` in the queue for each heavy piece.

    Without `work`, it is for the thread that made it, which then does the work itself.
    """

    key = None  # so a memoised function gives one result, whichever task asks for it

    def __init__(self, machine: Machine, work: Callable[["Task"], object] | None = None, owner: str = "") -> None:
        self.owner, self.error, self.progress = owner, "", 0.0
        self.stopping = False
        self.result: Any = None  # what the work returned; it may put a part of that here meanwhile
        self.training: Trained | None = None  # the latest that it has asked for, as far as that has come
        self.machine = machine
        self._ticket: Ticket | None = None
        self._thread = threading.Thread(target=self._main, args=(work,), daemon=True)
        if work:
            self._thread.start()

    @property
    def place(self) -> int:
        """In the queue: 1 if it is next, and 0 if it is not waiting."""
        return self.machine.queue.place(self._ticket)

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the task has ended."""
        self._thread.join(timeout)
        return not self._thread.is_alive()

    def stop(self) -> None:
        self.stopping = True

    def check(self) -> None:
        if self.stopping:
            raise Cancelled

    def on_bytes(self, done: int, total: int) -> None:
        """For a download to report to."""
        self.check()
        self.progress = done / total if total else 0.0

    @contextmanager
    def turn(self, needs: str = "") -> Iterator[None]:
        """Within a turn, another is the same turn."""
        if self._ticket:
            yield
            return
        self._ticket = self.machine.queue.join(self.owner, needs)
        try:
            with self.machine.queue.held(self._ticket, lambda: self.stopping):
                self.check()
                yield
        finally:
            self._ticket = None

    def _main(self, work: Callable[["Task"], object]) -> None:
        try:
            self.result = work(self)
        except Cancelled:
            pass
        except WordlabError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "Out of memory. Lower the vocabulary cap, the window or the dimensions."
        except Exception as error:
            logging.getLogger(__name__).exception("a background task failed")
            self.error = f"A fault in Wordlab stopped this work ({type(error).__name__}). Try it again."
