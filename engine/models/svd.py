"""The sparse truncated SVD that both baselines use."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from scipy.sparse import csr_array, save_npz

from ..arrays import Array
from ..errors import WordlabError
from ..interrupts import give_way
from . import svd_worker

LARGE = 2e8  # of (non-zeros + words × dim) × dim, which takes a few seconds


def truncated_svd(matrix: csr_array, dim: int, seed: int) -> tuple[Array, Array, Array]:
    """U (rows, dim), S (dim,) and V (columns, dim), largest first; zeros where the matrix has fewer to give."""
    is_large = (matrix.nnz + matrix.shape[0] * dim) * min(dim, *matrix.shape) > LARGE
    left, values, right = (_in_worker if is_large else svd_worker.decompose)(matrix, dim, seed)
    best = np.argsort(-values, kind="stable")[:dim]
    missing = (0, dim - len(best))
    left, right = (np.pad(side[:, best], ((0, 0), missing)).astype(np.float32, order="C") for side in (left, right.T))
    return left, np.pad(values[best], missing).astype(np.float32), right


def _in_worker(matrix: csr_array, dim: int, seed: int) -> tuple[Array, Array, Array]:
    """ARPACK keeps Python's lock and cannot be interrupted. A process of its own can be paused and ended."""
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        given = Path(folder, "matrix.npz")
        result = Path(folder, "result.npz")
        save_npz(given, matrix, compressed=False)
        command = [sys.executable, "-P", svd_worker.__file__, str(given), str(result), str(dim), str(seed)]
        worker = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | one_thread,
            process_group=0 if os.name == "posix" else None,  # the system then ends it if we die while it is paused
        )
        with worker:
            try:
                _follow(worker)
            finally:
                _tell(worker, "kill")
        if worker.returncode:
            raise WordlabError("The factorisation failed, most likely for lack of memory. Lower the dimensions.")
        with np.load(result, allow_pickle=False) as arrays:
            left, values, right = arrays.values()
    return left, values, right


def _follow(worker: subprocess.Popen[bytes]) -> None:
    """The worker stands still for as long as this thread is made to wait."""
    while worker.poll() is None:
        _tell(worker, "suspend")
        give_way()
        _tell(worker, "resume")
        with suppress(subprocess.TimeoutExpired):
            worker.wait(0.2)


def _tell(worker: subprocess.Popen[bytes], order: str) -> None:
    """On Windows, a virtual environment's python.exe only launches the real one, so its children are told too."""
    if worker.poll() is None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(worker.pid)
            for each in (*(process.children() if os.name == "nt" else ()), process):
                getattr(each, order)()
