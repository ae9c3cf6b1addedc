"""The process that runs UMAP. Importing and compiling it takes seconds, and its fit would stall the pages.

Each message, in either direction, is a line of JSON and then the float32 bytes of an array of its "shape".
The worker's first says that it is ready. It ends when it finds its input or output closed, however the app ended.
"""

import inspect
import json
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import numpy as np


def send(pipe: IO[bytes], header: dict[str, Any], array: np.ndarray) -> None:
    pipe.write(json.dumps({**header, "shape": array.shape}).encode() + b"\n" + array.astype(np.float32).tobytes())
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[dict[str, Any], np.ndarray]:
    """Raises ValueError if the other side has gone."""
    header = json.loads(pipe.readline())
    shape = header.pop("shape")
    return header, np.frombuffer(pipe.read(4 * int(np.prod(shape))), np.float32).reshape(shape).copy()


def import_umap() -> Any:
    """umap and its neighbour search compile dozens of functions as they are imported, which takes minutes, and we
    call almost none of them. So their signatures are set aside, and each compiles when it is first called."""
    import numba

    def lazily(decorator: Callable[..., Any]) -> Callable[..., Any]:
        def decorate(first: Any = None, **options: Any) -> Any:
            wrap = decorator(**{**options, "parallel": False})  # we use one thread, and that compiles far sooner
            return wrap(first) if inspect.isfunction(first) else wrap

        return decorate

    numba.jit = lazily(numba.jit)
    numba.njit = lazily(numba.njit)
    import umap

    return umap.UMAP


def project(fitter: Any, unit: np.ndarray, dims: int, neighbours: int, min_dist: float) -> np.ndarray:
    # Exact neighbours by one matrix product: quicker than UMAP's own search at this size, and less to compile.
    distances = np.maximum(1 - unit @ unit.T, 0)
    np.fill_diagonal(distances, -1)
    near = np.argsort(distances, axis=1)[:, : min(neighbours, len(unit) - 1)]
    known = near.astype(np.int32), np.maximum(np.take_along_axis(distances, near, 1), 0)
    centred = unit - unit.mean(0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:dims]
    start = np.pad(centred @ axes.T, ((0, 0), (0, dims - len(axes))))
    start += np.random.default_rng(0).normal(size=start.shape) * 1e-3
    settings = {"n_neighbors": near.shape[1], "n_components": dims, "min_dist": min_dist, "n_epochs": 200}
    steady = {"init": start, "random_state": 0, "compatibility_layout": True, "n_jobs": 1}
    return np.asarray(fitter(**settings, **steady, metric="cosine", precomputed_knn=known).fit_transform(unit))


def main() -> None:
    warnings.simplefilter("ignore")
    os.environ["PYTHONWARNINGS"] = "ignore"  # for the helper that clears up semaphores, which on Python 3.14 says so
    answers = sys.stdout.buffer
    sys.stdout = sys.stderr
    # Everything is imported before anything reads the input: on Windows, importing SciPy beside such a read hangs.
    fitter = import_umap()
    project(fitter, np.random.default_rng(0).normal(size=(40, 4)).astype(np.float32) / 4, 2, 10, 0.3)
    send(answers, {}, np.zeros(0))
    while True:
        try:
            settings, unit = receive(sys.stdin.buffer)
        except ValueError:
            return
        try:
            send(answers, {}, project(fitter, unit, **settings))
        except Exception as error:
            send(answers, {"error": f"{type(error).__name__}: {error}"}, np.zeros(0))


if __name__ == "__main__":
    with suppress(OSError):  # the app has gone
        main()
    os._exit(0)
