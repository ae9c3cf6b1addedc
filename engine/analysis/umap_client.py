"""Asking the UMAP worker for layouts, without ever waiting for it."""

import hashlib
import os
import subprocess
import sys
import threading
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache

from ..arrays import Array, unit_rows
from ..errors import WordlabError
from ..files import compiled_folder
from ..service.runtime import runtime
from ..service.task import Task
from ..settings import Settings, setting
from . import umap_worker

FEWEST_POINTS = 10


@dataclass(frozen=True, kw_only=True)
class UmapSettings(Settings):
    neighbours: int = setting(
        15, "UMAP neighbours", "Fewer show small clusters; more show the overall shape.", low=2, high=200
    )
    min_dist: float = setting(0.3, "UMAP minimum distance", "How tightly points may be packed.", low=0, high=1)


@dataclass(eq=False)
class Request:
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
        self._requests: LRUCache[tuple[object, ...], Request] = LRUCache(256)
        self._warming: Task | None = None

    def warm_up(self) -> Task:
        """Import and compile UMAP now. The worker has the lowest priority, so this takes no turn in the queue."""
        with self._asking:
            sample = unit_rows(np.random.default_rng(0).normal(size=(40, 4)))
            self._warming = self._warming or runtime.task(lambda _: self._exchange(sample, 2, UmapSettings()))
            return self._warming

    def ask(
        self, units: list[Array], dims: int, settings: UmapSettings, asker: str = "", owner: str = ""
    ) -> list[Request]:
        """One request a table of unit vectors. Equal requests are shared, and one that still waits is dropped
        once all who wanted it have asked for something else."""
        if len(units[0]) < FEWEST_POINTS:
            raise WordlabError(
                f"UMAP needs at least {FEWEST_POINTS} words, and there are {len(units[0])}, so this is PCA. "
                "Lower the minimum count, or use a longer text."
            )
        warming, asked = self.warm_up(), []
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

    def _start(self, unit: Array, dims: int, settings: UmapSettings, owner: str, warming: Task) -> Request:
        request = Request()

        def work(task: Task) -> None:
            warming.wait()
            with task.turn("umap"):
                request.points = self._exchange(unit, dims, settings)

        request.task = runtime.task(work, owner)
        return request

    def _exchange(self, unit: Array, dims: int, settings: UmapSettings) -> Array:
        if self._process is None or self._process.poll() is not None:
            quiet = {"NUMBA_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
            self._process = subprocess.Popen(
                [sys.executable, "-P", umap_worker.__file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **quiet, "NUMBA_CACHE_DIR": str(compiled_folder() / "umap")},
                process_group=0 if os.name == "posix" else None,  # Ctrl-C is the app's to handle
            )
        assert self._process.stdin and self._process.stdout
        try:
            umap_worker.send(self._process.stdin, {"dims": dims, **settings.values()}, unit)
            header, points = umap_worker.receive(self._process.stdout)
        except (OSError, ValueError):
            header, points = {"error": "its process ended"}, np.zeros(0)
        if header or not np.isfinite(points).all():
            raise WordlabError(f"UMAP failed ({header.get('error', 'no layout')}), so this is PCA. Try other settings.")
        return points


projector = Projector()
