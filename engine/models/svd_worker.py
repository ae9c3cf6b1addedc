"""The decomposition itself. As a program, it reads its matrix from one file, and writes the result to another."""

import os
import sys
import threading

import numpy as np
from scipy.sparse import csr_array


def decompose(matrix: csr_array, dim: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """U, S and Vᵀ, in any order."""
    from scipy.sparse.linalg import svds

    if not matrix.count_nonzero():
        return np.zeros((matrix.shape[0], 0)), np.zeros(0), np.zeros((0, matrix.shape[1]))
    if 2 * dim >= min(matrix.shape):  # too small for ARPACK
        return np.linalg.svd(matrix.toarray(), full_matrices=False)
    return svds(matrix, dim, v0=np.random.default_rng(seed).normal(size=min(matrix.shape)))


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    from scipy.sparse import linalg, load_npz  # noqa: F401 (on Windows, importing hangs once a thread reads the input)

    threading.Thread(target=_end_with_parent, daemon=True).start()
    given, result, dim, seed = sys.argv[1:]
    np.savez(result, *decompose(load_npz(given), int(dim), int(seed)))
