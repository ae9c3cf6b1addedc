"""The process that runs UMAP. Importing umap takes from seconds to minutes, and its fit would stall the pages.

Each message, in either direction, is a line of JSON and then the float32 bytes of an array of its "shape".
The worker ends when its input closes, which happens however the app ends.
"""

import json
import os
import queue
import sys
import threading
import warnings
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


def project(unit: np.ndarray, dims: int, neighbours: int, min_dist: float) -> np.ndarray:
    from umap import UMAP

    # Exact neighbours by one matrix product: quicker than UMAP's own search at this size, and less to compile.
    distances = np.maximum(1 - unit @ unit.T, 0)
    np.fill_diagonal(distances, -1)
    near = np.argsort(distances, axis=1)[:, : min(neighbours, len(unit) - 1)]
    known = near.astype(np.int32), np.maximum(np.take_along_axis(distances, near, 1), 0)
    centred = unit - unit.mean(0)
    start = np.pad(
        centred @ np.linalg.svd(centred, full_matrices=False)[2][:dims].T, ((0, 0), (0, max(0, dims - unit.shape[1])))
    )
    start += np.random.default_rng(0).normal(size=start.shape) * 1e-3
    settings = {"n_neighbors": near.shape[1], "n_components": dims, "min_dist": min_dist, "n_epochs": 200}
    fitter = UMAP(
        **settings,
        metric="cosine",
        init=start,
        precomputed_knn=known,
        random_state=0,
        compatibility_layout=True,
        n_jobs=1,
    )
    return np.asarray(fitter.fit_transform(unit))


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(19)
    warnings.simplefilter("ignore")
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    requests: queue.Queue[tuple[dict[str, Any], np.ndarray]] = queue.Queue()

    def listen() -> None:
        try:
            while True:
                requests.put(receive(sys.stdin.buffer))
        finally:
            os._exit(0)  # at once, even in the middle of a fit

    threading.Thread(target=listen, daemon=True).start()
    while True:
        settings, unit = requests.get()
        try:
            send(answers, {}, project(unit, **settings))
        except Exception as error:
            send(answers, {"error": f"{type(error).__name__}: {error}"}, np.zeros(0))


if __name__ == "__main__":
    main()
