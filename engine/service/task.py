"""Background work that is not a run: a try, a projection, a lesson's training, a sweep."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..errors import WordlabError
from ..phrases import phrase
from ..storage.trained import Trained
from .machine import Machine, lower_priority
from .queue import Ticket

_A_FIGURE = phrase("A figure")


class Cancelled(Exception):
    pass


class Task:
    """Calls `work(task)` on its own thread. The work takes a `turn()` in the queue for each heavy piece.

    Without `work`, it is for the thread that made it, which then does the work itself.
    """

    key = None  # so a memoised function gives one result, whichever task asks for it

    def __init__(self, machine: Machine, work: Callable[["Task"], object] | None = None, owner: str = "") -> None:
        self.owner = owner
        self.error = ""
        self.progress = 0.0
        self.stopping = False
        self.result: Any = None  # what the work returned; it may put a part of that here meanwhile
        self.training: Trained | None = None  # the latest that it has asked for, as far as that has come
        self.waited = 0.0  # seconds for which it has given way to others
        self.machine = machine
        self._ticket = Ticket(owner)
        self._used_before: float | None = None  # the ticket's seconds when this turn began; None between turns
        self._why_stopped = ""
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

    def stop(self, why: str = "") -> None:
        """`why` becomes its error, for an owner who did not ask for this."""
        self._why_stopped = why
        self.stopping = True

    def go_last(self) -> None:
        """For work that nobody has asked for, before its first turn."""
        self._ticket.is_extra = True

    def check(self) -> None:
        """Call this often. It raises once the task is stopped, and within a turn it gives way to others' work."""
        if self._used_before is not None:
            began = time.monotonic()
            self.machine.queue.wait(self._ticket, lambda: self.stopping)
            self.waited += time.monotonic() - began
            self.machine.check_time(self.owner, self._ticket.used - self._used_before)
        if self.stopping:
            raise Cancelled

    def on_bytes(self, done: int, total: int) -> None:
        """For a download to report to."""
        self.check()
        self.progress = done / total if total else 0.0

    @contextmanager
    def turn(self, needs: str = "", title: str = _A_FIGURE, memory: int = 0) -> Iterator[None]:
        """Within a turn, another is the same turn. The arguments are a Ticket's."""
        if self._used_before is not None:
            yield
            return
        self._ticket = replace(self._ticket, needs=needs, title=title, memory=memory, has_begun=False, stop=self.stop)
        self._used_before = self._ticket.used
        self.machine.queue.join(self._ticket)
        try:
            self.check()
            yield
        finally:
            self._used_before = None
            self.machine.queue.leave(self._ticket)
            self._ticket = replace(self._ticket, stop=Ticket.stop)  # or the task, and its result, would be in a cycle

    def _main(self, work: Callable[["Task"], object]) -> None:
        lower_priority(self.machine.task_niceness)
        try:
            self.result = work(self)
        except Cancelled:
            self.error = self._why_stopped
        except WordlabError as error:
            self.error = str(error)
        except MemoryError:
            self.error = phrase("Out of memory. Lower the vocabulary cap, the window or the dimensions.")
        except Exception as error:
            logging.getLogger(__name__).exception("a background task failed")
            self.error = phrase(
                "A fault in Wordlab stopped this work ({error}). Try it again.", error=type(error).__name__
            )
