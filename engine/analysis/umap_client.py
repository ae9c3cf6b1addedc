"""Asking the UMAP worker for layouts, without ever waiting for it."""

import atexit
import hashlib
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from cachetools import LRUCache

from ..arrays import Array
from ..errors import WordlabError
from ..files import compiled_folder
from ..memo import on_forgetting
from ..native import in_background
from ..phrases import phrase
from ..service.runtime import runtime
from ..service.task import Task
from ..settings import Settings, setting
from . import umap_worker

FEWEST_POINTS = 10
PATIENCE = 300.0  # seconds, for the worker's start or for one layout
DEMO_IDLE = 60.0  # seconds after which the public demo ends an unused worker, to have its memory back
WORKER = [sys.executable, "-P", umap_worker.__file__]


@dataclass(frozen=True, kw_only=True)
class UmapSettings(Settings):
    neighbours: int = setting(
        10, "UMAP neighbours", "Fewer show small clusters; more show the overall shape.", low=2, high=200
    )
    min_dist: float = setting(0.3, "UMAP minimum distance", "How tightly points may be packed.", low=0, high=1)


@dataclass(eq=False)
class LayoutJob:
    points: Array | None = None
    task: Task | None = None
    wanted_by: set[str] = field(default_factory=set)

    @property
    def has_ended(self) -> bool:
        return self.task is not None and self.task.wait(0)

    @property
    def place(self) -> int:
        return self.task.place if self.task else 0

    @property
    def error(self) -> str:
        return self.task.error if self.task else ""


class Projector:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._asking = threading.Lock()
        self._requests: LRUCache[tuple[object, ...], LayoutJob] = LRUCache(256)
        self._warming: Task | None = None
        self._is_wanted = False
        self._asked_at = 0.0  # for a new layout
        atexit.register(self._end)

    def warm_up(self) -> Task:
        """Import and compile UMAP now. That is no visitor's work, so it takes no turn in the queue."""
        with self._asking:
            self._warming = self._warming or runtime.task(lambda _: self._worker())
            return self._warming

    @property
    def is_ready(self) -> bool:
        return self._warming is not None and self._warming.wait(0)

    def ask(
        self, units: list[Array], dims: int, settings: UmapSettings, asker: str = "", owner: str = ""
    ) -> list[LayoutJob]:
        """One request a table of unit vectors. Equal requests are shared, and one that still waits is dropped
        once all who wanted it have asked for something else."""
        if len(units[0]) < FEWEST_POINTS:
            raise WordlabError(
                "UMAP needs at least {fewest} words, and there are {count}, so this is PCA. "
                "Lower the minimum count, or use a longer text.",
                fewest=FEWEST_POINTS,
                count=len(units[0]),
            )
        warming = self.warm_up()
        asked = []
        self._is_wanted = True
        self._set_priority()
        with self._asking:
            for unit in units:
                key: tuple[object, ...] = hashlib.sha256(unit.tobytes()).digest(), unit.shape, dims, settings
                if key not in self._requests:
                    self._requests[key] = self._start(unit, dims, settings, owner, warming)
                asked.append(self._requests[key])
                asked[-1].wanted_by.add(asker)
            for key, request in list(self._requests.items()):
                if request not in asked and request.points is None and request.task:
                    request.wanted_by.discard(asker)
                    if not request.wanted_by:
                        request.task.stop()
                        del self._requests[key]
        return asked

    def _start(self, unit: Array, dims: int, settings: UmapSettings, owner: str, warming: Task) -> LayoutJob:
        request = LayoutJob()
        self._asked_at = time.monotonic()

        def work(task: Task) -> None:
            warming.wait()
            try:
                with task.turn("umap", phrase("A UMAP layout")):
                    request.points = self._exchange(unit, dims, settings)
            finally:
                if runtime.demo:
                    later = threading.Timer(DEMO_IDLE, self._end_if_unused, [time.monotonic()])
                    later.daemon = True
                    later.start()

        request.task = runtime.task(work, owner)
        return request

    def make_room(self) -> None:
        """A public demo that is short of memory ends an idle worker before it turns anyone away."""
        if runtime.demo:
            self._end_if_unused(time.monotonic())

    def _end_if_unused(self, since: float) -> None:
        with self._asking:
            if self._asked_at < since and all(each.has_ended for each in self._requests.values()):
                self._end()
                self._warming = None

    def _worker(self) -> subprocess.Popen[bytes]:
        """One that is ready, started afresh if need be."""
        if self._process is None or self._process.poll() is not None:
            quiet = {"NUMBA_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
            self._process = subprocess.Popen(
                WORKER,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **quiet, "NUMBA_CACHE_DIR": str(compiled_folder() / "umap-lazy")},
                process_group=0 if os.name == "posix" else None,  # Ctrl-C is the app's to handle
            )
            self._set_priority()
            self._answer(self._process)
        return self._process

    def _set_priority(self) -> None:
        """On Windows, a process below normal priority gets next to no time on a busy machine, so it is raised once
        someone waits. Elsewhere a lowered one cannot be raised again, so it starts level with training."""
        with suppress(psutil.Error, AttributeError):  # it has ended, or is not started
            worker = psutil.Process(self._process.pid)  # type: ignore[union-attr]
            if sys.platform != "win32":
                worker.nice(max(worker.nice(), runtime.machine.niceness))
                return
            for each in (worker, *worker.children()):  # a virtual environment's python.exe only launches the real one
                each.nice(psutil.NORMAL_PRIORITY_CLASS if self._is_wanted else psutil.BELOW_NORMAL_PRIORITY_CLASS)

    def _exchange(self, unit: Array, dims: int, settings: UmapSettings) -> Array:
        points = self._answer(self._worker(), ({"dims": dims, **settings.values()}, unit))
        if not np.isfinite(points).all():
            raise WordlabError("UMAP found no layout, so this is PCA. Try other settings.")
        return points

    def _answer(self, process: subprocess.Popen[bytes], request: tuple[dict[str, Any], Array] | None = None) -> Array:
        def talk() -> tuple[dict[str, Any], Array]:
            assert process.stdin and process.stdout
            if request:
                umap_worker.send(process.stdin, *request)
            return umap_worker.receive(process.stdout)

        try:
            header, points = in_background(talk).result(PATIENCE)
        except (OSError, ValueError) as error:
            self._end()
            if isinstance(error, TimeoutError):
                header = {"error": phrase("it gave no answer in {seconds:.0f} s", seconds=PATIENCE)}
            else:
                header = {"error": phrase("its process ended")}
        if header:
            raise WordlabError("UMAP failed ({cause}), so this is PCA. Try other settings.", cause=header["error"])
        return points

    def _end(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()


projector = Projector()
on_forgetting(projector.make_room)
