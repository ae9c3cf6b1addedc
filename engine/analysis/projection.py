"""Flat pictures of vectors: PCA, alignment, and how much a picture can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import orthogonal_procrustes

from ..arrays import Array, largest
from .compare import NEAR, nearest_places, overlap


@dataclass(frozen=True, eq=False)
class Linear:
    """A projection that keeps parallel differences parallel, so an analogy's arrows mean something on it."""

    centre: Array
    basis: Array  # (dim, 2 or 3)

    def __call__(self, vectors: Array) -> Array:
        return (vectors - self.centre) @ self.basis


def pca(vectors: Array, dims: int) -> Linear:
    centre = vectors.mean(0)
    axes = np.linalg.eigh((vectors - centre).T @ (vectors - centre))[1][:, ::-1][:, :dims]
    axes = axes * np.sign(np.take_along_axis(axes, np.abs(axes).argmax(0)[None], 0))  # one sign, whatever LAPACK gave
    return Linear(centre, np.pad(axes, ((0, 0), (0, dims - axes.shape[1]))))


def joined(units: Sequence[Array]) -> Array:
    """Several models' unit vectors of the same words, end to end. Each is centred and scaled, to weigh the same."""
    centred = [unit - unit.mean(0) for unit in units]
    return np.hstack([each / max(float(np.linalg.norm(each)), 1e-30) for each in centred]).astype(float)


def alignment(points: Array, target: Array) -> Linear:
    """The shift, turn (or flip) and scaling that best lays `points` on `target`'s shape, at its size, centred."""
    centred = points - points.mean(0)
    wanted = target - target.mean(0)
    size = np.linalg.norm(wanted) / max(float(np.linalg.norm(centred)), 1e-30)
    return Linear(points.mean(0), orthogonal_procrustes(centred, wanted)[0] * size)


def kept_neighbours(unit: Array, points: Array) -> float:
    """The share of each word's true nearest neighbours that are also its nearest in the picture, on average."""
    words = np.arange(len(unit))[:: 1 + len(unit) // 600]
    closeness = -((points[words, None] - points[None]) ** 2).sum(-1)
    closeness[np.arange(len(words)), words] = -np.inf
    near = min(NEAR, max(1, len(unit) // 4))  # among ten words, any picture would keep ten neighbours
    return float(overlap(nearest_places(unit, words, near), largest(closeness, near)).mean())


def place_beside(extra: Array, unit: Array, points: Array) -> Array:
    """Where words that were not in a picture's fit go: among the three fitted words that they are nearest to."""
    cosines = extra @ unit.T
    near = largest(cosines, 3)
    weights = np.exp(30 * np.take_along_axis(cosines, near, 1).astype(float))
    nudges = np.random.default_rng(0).normal(size=(len(extra), points.shape[1])) * points.std() * 0.03
    return (points[near] * weights[..., None]).sum(1) / weights.sum(1, keepdims=True) + nudges
