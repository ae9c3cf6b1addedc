"""Background work that is not a run: a preview, a projection, a lesson's training, a sweep."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..models.base import Model
from ..training.loop import Fitted, fit
from .machine import Machine
from .queue import Ticket


class Cancelled(Exception):
    pass


class Task:
    """Calls `work(task)` on its own thread. The work takes a `turn()` in the queue for each heavy piece."""

    key = None  # so a memoised function gives one result, whichever task asks for it

    def __init__(self, machine: Machine, work: Callable[["Task"], object], owner: str = "") -> None:
        self.owner, self.error, self.progress = owner, "", 0.0
        self.stopping = False
        self.result: Any = None  # what the work returned; it may put a part of that here meanwhile
        self._machine = machine
        self._ticket: Ticket | None = None
        self._thread = threading.Thread(target=self._main, args=(work,), daemon=True)
        self._thread.start()

    @property
    def place(self) -> int:
        """In the queue: 1 if it is next, and 0 if it is not waiting."""
        return self._machine.queue.place(self._ticket)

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
        self._ticket = self._machine.queue.join(self.owner, needs)
        with self._machine.queue.held(self._ticket, lambda: self.stopping):
            self.check()
            yield

    def fit(self, corpus: Corpus, model: Model, **options: Any) -> Fitted:
        """`loop.fit`, on the threads that this machine allows, until the task is stopped. Call it in a `turn()`."""
        return fit(corpus, model, self.check, max_threads=self._machine.max_threads, **options)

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
