"""Names for the arrays that the engine passes around."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
if TYPE_CHECKING:
    from torch import Tensor as Tensor
else:
    Tensor = Any  # importing torch takes seconds


def aligned_bytes(size: int, boundary: int) -> Array:
    """Zeros that start at an address which is a multiple of `boundary`."""
    spare = np.zeros(size + boundary, np.uint8)
    return spare[-spare.ctypes.data % boundary :][:size]


def read_only(array: Array) -> Array:
    """A view that refuses writes. numba compiles a kernel again for one, so give each argument one kind only."""
    view = array.view()
    view.flags.writeable = False
    return view


def weighted_quantile(values: Array, weights: Array, share: float) -> float:
    """The least whole number at or below which `share` of the weight lies."""
    below = np.cumsum(np.bincount(values, weights))
    return float(np.searchsorted(below, share * below[-1]))


def runs_of(starts: Array, lengths: Array) -> Array:
    """The ranges start … start + length, end to end."""
    ends = np.cumsum(lengths, dtype=np.int64)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + lengths, lengths)


def unit_rows(matrix: Array) -> Array:
    """Each row at length 1. A row of zeros stays as it is."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), np.float32(1e-30))


def largest(values: Array, most: int) -> Array:
    """The places of the largest values along the last axis, largest first."""
    if (most := min(most, values.shape[-1])) < 1:
        return np.zeros((*values.shape[:-1], 0), np.int64)
    top = np.argpartition(values, values.shape[-1] - most, axis=-1)[..., values.shape[-1] - most :]
    return np.take_along_axis(top, np.argsort(-np.take_along_axis(values, top, -1), axis=-1, kind="stable"), -1)
