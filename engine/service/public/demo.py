"""Who is visiting the public demo, whether there is room for more, and clearing up after those who have gone."""

import atexit
import gc
import logging
import os
import shutil
import threading
import time
from collections.abc import Callable

from filelock import FileLock, Timeout

from ... import memo
from ...corpus import cache
from ...errors import WordlabError
from ...files import folder_bytes, home
from ...memory import memory_in_use, release_freed_memory
from ...storage import bin
from ...storage.pins import Pins
from ..classroom.access import Access
from ..classroom.quotas import Quotas
from ..classroom.room import Classroom
from ..runtime import Runtime
from .limits import PublicLimits, limits_from_environment

PRESENT = 180  # seconds after an action for which a visitor keeps their place
_ROUND = 10  # seconds between two rounds of clearing up


class Full(WordlabError):
    pass


class Demo:
    def __init__(
        self, quotas: Quotas, limits: PublicLimits, runtime: Runtime, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.room = Classroom(None, quotas)
        self.limits = limits
        self.runtime = runtime
        self.pasted: set[str] = set()  # the visitors whose own text may be in a cache
        self._clock = clock
        self._last_seen: dict[str, float] = {}
        self._lock = threading.Lock()
        self._is_short_of_memory = False
        self._is_short_of_disk = False

    def enter(self, owner: str) -> None:
        """Call this at each of a visitor's actions. Whoever has a place keeps it."""
        with self._lock:
            if not self._is_present(owner):
                present = self._present()
                is_short = self._is_short_of_disk or (self._is_short_of_memory and present > 0)
                if is_short or present >= self.limits.visitors:
                    raise Full(
                        "Sorry, the demo is full just now. Please reload this page in a few minutes. "
                        "Wordlab also runs on your own computer, without this limit."
                    )
            self._last_seen[owner] = self._clock()

    def allow_training(self) -> None:
        """A visitor who is alone is never refused, since nobody's leaving would make room."""
        with self._lock:
            if self._is_short_of_memory and self._present() > 1:
                raise Full("Sorry, the demo is too busy to train just now. Please try again in a few minutes.")

    def allow_disk(self, more: int) -> None:
        if folder_bytes(home()) + more > self.limits.total_disk_mb * 1e6:
            raise Full("Sorry, the demo has no room to save more just now. Please try again in a few minutes.")

    def clear_up(self) -> None:
        """Delete all that is left of those who have been away too long, and see what room remains."""
        for owner in list(self._last_seen):
            with self._lock:  # so that nobody comes back to half of their work
                if self._clock() - self._last_seen[owner] > 60 * self.limits.keep_minutes:
                    self._forget(owner)
        most_memory = 0.9 * self.limits.total_memory_mb * 1e6
        release_freed_memory()
        if memory_in_use() > most_memory and not self._is_short_of_memory:
            memo.forget_all()
            gc.collect()
            release_freed_memory()
        self._is_short_of_memory = memory_in_use() > most_memory
        self._is_short_of_disk = folder_bytes(home()) > self.limits.total_disk_mb * 1e6

    def keep_clearing_up(self) -> None:
        while True:
            time.sleep(_ROUND)
            try:
                self.clear_up()
            except Exception:  # the next round tries again
                logging.getLogger(__name__).exception("clearing up failed")

    def _is_present(self, owner: str) -> bool:
        return owner in self._last_seen and self._clock() - self._last_seen[owner] < PRESENT

    def _present(self) -> int:
        return sum(map(self._is_present, self._last_seen))

    def _forget(self, owner: str) -> None:
        for run in self.runtime.runs()[0]:
            if owner in Access.of(run).owners:
                self.runtime.end(run)
                run.delete()
        for deleted in bin.contents():
            if deleted.by == owner:
                bin.forget(deleted)
        Pins(owner).delete_all()
        if owner in self.pasted:
            memo.forget_all()
            self.pasted.remove(owner)
        del self._last_seen[owner]


def open_demo(runtime: Runtime) -> Demo:
    """From now on, this process serves the public."""
    quotas, limits = limits_from_environment()
    _move_to_empty_home()
    cache.limit_disk(limits.total_disk_mb * 10**6 // 4)
    demo = Demo(quotas, limits, runtime)
    memory = limits.total_memory_mb * 1e6
    runtime.share(demo.room, work_bytes=0.5 * memory, cache_bytes=0.1 * memory)
    runtime.demo = demo
    threading.Thread(target=demo.keep_clearing_up, daemon=True).start()
    return demo


def _move_to_empty_home() -> None:
    """The owner's runs, pins, studies and downloads are then out of reach, and a restart leaves nothing behind."""
    folder = home() / "public"
    lock = FileLock(home() / "public.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise WordlabError(
            "Another public demo is using {folder}. Give this one its own WORDLAB_HOME.", folder=home()
        ) from None
    shutil.rmtree(folder, ignore_errors=True)
    atexit.register(lock.release)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ["WORDLAB_HOME"] = str(folder)
    os.environ.pop("WORDLAB_STORAGE", None)
