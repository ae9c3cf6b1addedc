"""Which of a run's epochs keep their vectors, and how. Early ones serve the animation and the epoch slider, so once
training has ended they take one byte a number."""

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..models.base import Model
from ..training.loop import legs_of
from ..training.presets import resolve

EARLY_BYTES = 16 * 2**20  # the aim for the early snapshots
MOST_BYTES = 100 * 2**20  # the cap for all
MOST_SNAPSHOTS = 32
USUAL_SNAPSHOTS = 7
FEWEST_SNAPSHOTS = 3
_TABLES = ("word", "context")


def is_worth_rounding(exact_bytes: int) -> bool:
    return exact_bytes * MOST_SNAPSHOTS > EARLY_BYTES


def most_snapshots(exact_bytes: int) -> int:
    early = _early_bytes(exact_bytes)
    wanted = min(MOST_SNAPSHOTS, max(USUAL_SNAPSHOTS, 1 + EARLY_BYTES // early))
    return max(FEWEST_SNAPSHOTS, min(wanted, 1 + (MOST_BYTES - exact_bytes) // early))


def expected_bytes(corpus: Corpus, model: Model, longer: int = 0) -> int:
    """About how much disk a run will take once it has finished."""
    model = resolve(model, corpus)
    exact = 8 * len(corpus.words) * (model.dim + 1)
    epochs = longer + sum(leg.last for leg in legs_of(model))
    finished = 2 * exact if longer else exact
    return corpus.tokens.ids.nbytes + finished + _early_bytes(exact) * min(most_snapshots(exact) - 1, epochs)


def thinned(epochs: list[int], most: int) -> list[int]:
    """Keeps the first and the last, and more of the early epochs, where most changes."""
    kept = list(epochs)
    while len(kept) > most:
        roots = np.sqrt(kept)
        del kept[1 + int(np.argmin(roots[2:] - roots[:-2]))]
    return kept


def rounded(arrays: dict[str, Array]) -> dict[str, Array]:
    """Each vector as int8, with a float32 scale of its own. Biases stay exact."""
    result = dict(arrays)
    for name in _TABLES:
        if name in arrays and arrays[name].dtype == np.float32:
            scale = np.maximum(np.abs(arrays[name]).max(1, keepdims=True) / 127, np.finfo(np.float32).tiny)
            result |= {name: np.rint(arrays[name] / scale).astype(np.int8), f"{name}_scale": scale}
    return result


def restored(arrays: dict[str, Array]) -> dict[str, Array]:
    """As float32, whether rounded or exact."""
    result = dict(arrays)
    for name in _TABLES:
        if f"{name}_scale" in result:
            result[name] = result[name] * result.pop(f"{name}_scale")
    return result


def _early_bytes(exact_bytes: int) -> int:
    return exact_bytes // 4 if is_worth_rounding(exact_bytes) else exact_bytes
