"""Compiled code: how kernels are built, cached and spread over threads."""

import hashlib
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event

from ..files import compiled_folder
from .cache import KernelCache

# numba's cache overlooks changes to code inlined from another file, so the folder's name follows lanes.py.
_LANES = hashlib.sha256(Path(__file__).with_name("lanes.py").read_bytes()).hexdigest()[:8]
_CACHE = str(compiled_folder() / f"kernels-{_LANES}")
_choosing_folder = threading.Lock()  # numba takes the folder from a global, and kernels are defined on any thread

T = TypeVar("T")


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile on first use and cache on disk. Kernels release the GIL, and run on our own threads:
    numba's `parallel=True` aborts the process when two runs use it at once without OpenMP."""
    if function is None:
        return lambda later: kernel(later, **options)
    config: Any = numba.config  # its attributes are made at run time
    with _choosing_folder:
        usual = config.CACHE_DIR
        config.CACHE_DIR = _CACHE
        try:
            compiled: Any = numba.njit(function, nogil=True, error_model="numpy", **options)
            compiled._cache = KernelCache(function)
            return compiled
        finally:
            config.CACHE_DIR = usual


class _Compiling(event.Listener):
    """numba reports real compilation only, and not a load from its cache."""

    depth = 0

    def on_start(self, _: object) -> None:
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1


_compiling = _Compiling()
event.register("numba:compile", _compiling)


def is_compiling() -> bool:
    return _compiling.depth > 0


def is_cached(name: str) -> bool:
    """Whether a kernel, named as module.function, was ever compiled on this machine."""
    return any(Path(_CACHE).glob(f"*/{name}-*.nbi"))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[int], object], threads: int) -> None:
    """Call work(0) … work(threads − 1) at once. Plain daemon threads, since a pool would hold up Ctrl-C."""
    failures: list[BaseException] = []

    def guarded(share: int) -> None:
        try:
            work(share)
        except BaseException as failure:
            failures.append(failure)

    helpers = [threading.Thread(target=guarded, args=(share,), daemon=True) for share in range(1, threads)]
    for helper in helpers:
        helper.start()
    try:
        work(0)
    except Exception as failure:  # Ctrl-C alone does not wait for the others
        failures.insert(0, failure)
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[0]


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start `work` on a daemon thread."""
    future: Future[T] = Future()

    def guarded() -> None:
        try:
            future.set_result(work())
        except BaseException as failure:
            future.set_exception(failure)

    threading.Thread(target=guarded, daemon=True).start()
    return future


def at_once(*tasks: Callable[[], Any]) -> list[Any]:
    """Each task's result. The first runs on the caller's thread."""
    results: list[Any] = [None] * len(tasks)
    in_threads(lambda at: results.__setitem__(at, tasks[at]()), len(tasks))
    return results
