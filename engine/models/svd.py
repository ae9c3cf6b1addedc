"""The sparse truncated SVD that both baselines use."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Array


def truncated_svd(matrix: csr_array, dim: int, seed: int) -> tuple[Array, Array, Array]:
    """U (rows, dim), S (dim,) and V (columns, dim), largest first; zeros where the matrix has fewer to give."""
    from scipy.sparse.linalg import svds

    if not matrix.count_nonzero():
        left, values, right = np.zeros((matrix.shape[0], 0)), np.zeros(0), np.zeros((0, matrix.shape[1]))
    elif 2 * dim >= min(matrix.shape):  # too small for ARPACK
        left, values, right = np.linalg.svd(matrix.toarray(), full_matrices=False)
    else:
        left, values, right = svds(matrix, dim, v0=np.random.default_rng(seed).normal(size=min(matrix.shape)))
    best = np.argsort(-values, kind="stable")[:dim]
    missing = (0, dim - len(best))
    left, right = (np.pad(side[:, best], ((0, 0), missing)).astype(np.float32, order="C") for side in (left, right.T))
    return left, np.pad(values[best], missing).astype(np.float32), right
