"""A quick t-SNE (van der Maaten and Hinton, 2008) that starts from an earlier picture, and stays lined up with it.

It is exact, so its cost grows with the square of the number of words: it is meant for a few hundred to two thousand.
Libraries' versions take at least 250 steps and seconds of time, where a good start needs a few dozen steps.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, largest, unit_rows
from .projection import alignment, joined, pca

_NEIGHBOURS = 15
_EXAGGERATION = 1.5  # of attraction, kept to the end: it opens gaps between clusters


def place(vectors: Array, start: Array, steps: int = 50) -> Array:
    """(words, 2): a picture of the vectors, in which each word is as near to its place in `start` as they allow.
    Vectors of one or two dimensions are their own picture."""
    vectors = np.nan_to_num(vectors, nan=0, posinf=0, neginf=0).astype(float)
    if vectors.shape[1] <= 2:
        return as_they_are(vectors)
    points = _descend(_affinities(unit_rows(vectors)), start, steps)
    return alignment(points, start)(points)


def shared_layout(tables: Sequence[Array], dims: int = 2) -> Array:
    """A picture of several models' vectors of the same words, with equal weight: a start that favours none of them."""
    units = [unit_rows(np.nan_to_num(table, nan=0, posinf=0, neginf=0).astype(float)) for table in tables]
    together = unit_rows(joined(units))
    affinities = _affinities(together)
    points = _descend(affinities, _descend(3 * affinities, pca(together, dims)(together), 30), 70)
    return pca(points, dims)(points)  # the longest way lies across the screen


def as_they_are(vectors: Array) -> Array:
    return np.pad(vectors, ((0, 0), (0, 2 - vectors.shape[1])))


def _affinities(unit: Array) -> Array:
    """t-SNE's symmetric P, which sums to 1. A neighbour's share falls with its place in the word's list, and not with
    its cosine, so that a model whose cosines are all high is drawn like any other."""
    cosines = (unit @ unit.T).astype(np.float32)
    np.fill_diagonal(cosines, -np.inf)
    near = largest(cosines, min(_NEIGHBOURS, len(unit) // 3 + 1, len(unit) - 1))
    shares = np.zeros_like(cosines)
    np.put_along_axis(shares, near, 1 / (np.arange(near.shape[1]) + 3), 1)
    return (shares + shares.T) / max(2 * float(shares.sum()), 1e-30)


def gradient(affinities: Array, points: Array) -> Array:
    """A quarter of the slope of KL(P ‖ Q), where Q_ij is in proportion to 1 / (1 + |y_i − y_j|²)."""
    ones = np.ones((len(points), 1), points.dtype)
    squares = (points**2).sum(1, keepdims=True)
    kernel = np.hstack([-2 * points, squares + 1, ones]) @ np.hstack([points, ones, squares]).T
    np.reciprocal(kernel, out=kernel)
    np.fill_diagonal(kernel, 0)
    with_ones = np.hstack([points, ones])
    pull = (affinities * kernel) @ with_ones
    total = max(float((kernel @ ones).sum()), 1e-30)
    force = pull - np.square(kernel, out=kernel) @ with_ones / total
    return force[:, -1:] * points - force[:, :-1]


def _descend(affinities: Array, start: Array, steps: int) -> Array:
    """Gradient descent with momentum, from `start` at about the size that t-SNE settles on."""
    centred = start - start.mean(0)
    apart = np.random.default_rng(0).normal(size=start.shape) * 0.01  # equal points would never part
    points = (centred / max(float(centred.std()), 1e-30) * len(start) ** 0.5 / 4 + apart).astype(np.float32)
    attraction = _EXAGGERATION * affinities
    velocity = np.zeros_like(points)
    for step in range(steps):
        rate = len(points) * min(1, 3 * (1 - step / steps))
        velocity = 0.8 * velocity - np.clip(rate * gradient(attraction, points), -1, 1)
        points += velocity
    return points
