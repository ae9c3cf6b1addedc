"""Background work that is not a run: a projection, an experiment, a sweep."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakSet

from ..errors import WordlabError
from .queue import Ticket, queue

_long: WeakSet["Task"] = WeakSet()


def long_tasks(owner: str) -> int:
    return sum(task.owner == owner and not task.wait(0) for task in list(_long))


class Cancelled(Exception):
    pass


class Task:
    """Calls `work(task)` on its own thread. The work takes a `turn()` in the queue for each heavy piece."""

    def __init__(self, work: Callable[["Task"], object], owner: str = "", is_long: bool = False) -> None:
        """A long task counts against its owner's quota of jobs."""
        self.owner, self.error, self.progress = owner, "", 0.0
        self.stopping = False
        self._ticket: Ticket | None = None
        self._thread = threading.Thread(target=self._main, args=(work,), daemon=True)
        self._thread.start()
        if is_long:
            _long.add(self)

    @property
    def place(self) -> int:
        return queue.place(self._ticket)

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the task has ended."""
        self._thread.join(timeout)
        return not self._thread.is_alive()

    def stop(self) -> None:
        self.stopping = True

    def check(self) -> None:
        if self.stopping:
            raise Cancelled

    @contextmanager
    def turn(self, needs: str = "") -> Iterator[None]:
        self._ticket = queue.join(self.owner, needs)
        with queue.held(self._ticket, lambda: self.stopping):
            self.check()
            yield

    def _main(self, work: Callable[["Task"], object]) -> None:
        try:
            work(self)
        except Cancelled:
            pass
        except WordlabError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("a background task failed")
            self.error = f"A fault in Wordlab stopped this work ({type(error).__name__}). Try it again."
