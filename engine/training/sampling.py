"""Which pairs and rivals the sampled solver sees.

Pairs are drawn systematically: a word's weights are laid end to end, and marks are set along them at even
gaps from a random offset. Every pair is then drawn as often as its weight deserves, give or take one. A
pile of n marks is dealt round G groups like cards, so each group spans frequent and rare contexts.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, runs_of
from ..native import kernel
from ..native.lanes import padded

_RIVAL_PLACES = 2**20


@dataclass(frozen=True, eq=False)
class Marks:
    """Mark m of word w lies at (m + offsets[w]) · gap along the word's weights."""

    gap: float
    offsets: Array  # (words,) in [0, 1)
    counts: Array  # (words,) int64


def set_marks(mass: Array, draws: float, random: np.random.Generator) -> Marks:
    gap = mass.sum() / draws
    offsets = random.random(len(mass))
    return Marks(gap, offsets, np.ceil(mass / gap - offsets).astype(np.int64))


@kernel
def laid_end_to_end(weights: Array, unit: float, ends: Array) -> Array:
    """Fills `ends` with the running total of weight · unit, each rounded up so that no pair is left without room.
    The caller makes the array, since NumPy asks for huge pages and numba does not."""
    total = np.int64(0)
    for pair in range(len(weights)):
        total += np.int64(np.ceil(np.float64(weights[pair]) * unit))
        ends[pair] = total
    return ends


def shuffled_groups(piles: Array, group: int, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """For each group, in random order: its pile, its number h, and the pile's G. It holds marks h, h + G, h + 2G, …"""
    n_groups = -(-piles // group)
    order = random.permutation(n_groups.sum())
    pile = np.repeat(np.arange(len(piles)), n_groups)[order]
    return pile, runs_of(np.zeros_like(n_groups), n_groups)[order], n_groups[pile]


@dataclass(frozen=True, eq=False)
class Rivals:
    """Ready-made sets of rivals. Each is padded to whole lanes with rivals of no importance."""

    sets: Array  # (sets, k) int32
    importance: Array  # (sets, k) float32: how many contexts each stands for, 1 / (k q)
    by_context: Array  # (contexts,) float32: the same, for each context

    def own_importance(self, parts: int = 1) -> Array:
        """Each context's importance as a pair's own, when rivals come from one of `parts` parts of the vocabulary."""
        return np.maximum(self.by_context * parts, 1)

    def next_sets(self, count: int, random: np.random.Generator, sharing: int) -> Array:
        """A set for each of `count` groups, of which `sharing` in a row get the same."""
        return (random.integers(len(self.sets)) + np.arange(count) // sharing) % len(self.sets)


def draw_rivals(mass: Array, k: int, random: np.random.Generator) -> Rivals:
    """Contexts in proportion to mass^0.75, one from each of k strata. With k ≥ contexts, all of them."""
    size = len(mass)
    if not k or k >= size:
        sets = np.arange(size if k else 0)[None]
        importance = np.ones(size, np.float32)
    else:
        count = max(_RIVAL_PLACES, 16 * size) // k
        chance = mass**0.75
        spare = count * k - size  # every context gets one place, so that the estimate leaves none out
        places = 1 + np.diff(np.round(np.cumsum(chance) / chance.sum() * spare), prepend=0).astype(np.int64)
        sets = random.permuted(np.repeat(np.arange(size), places).reshape(k, count), axis=1).T
        importance = (count / places).astype(np.float32)
    padding = ((0, 0), (0, padded(sets.shape[1]) - sets.shape[1]))
    return Rivals(
        np.pad(sets, padding).astype(np.int32, order="C"),
        np.ascontiguousarray(np.pad(importance[sets], padding)),
        importance,
    )
