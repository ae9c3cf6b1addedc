"""The co-occurrence matrix X."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from scipy.sparse import csr_array

from ..arrays import Array, read_only, runs_of
from ..native import at_once, in_threads, kernel
from ..native.lanes import prefetch
from .split import Stretches


@dataclass(frozen=True, eq=False)
class Counts:
    """X in compressed rows: word w's contexts are contexts[starts[w]:starts[w + 1]], in rising order.

    Every training in the process shares these arrays, so they are read-only.
    """

    starts: Array  # (words + 1,) int64
    contexts: Array  # (pairs,) int32
    values: Array  # (pairs,) float32

    def __post_init__(self) -> None:
        for name, array in self.pack().items():
            object.__setattr__(self, name, read_only(array))

    def copy(self) -> "Counts":
        return Counts(self.starts.copy(), self.contexts.copy(), self.values.copy())

    def with_own_values(self) -> "Counts":
        """The same counts, whose `values` are a copy that may be written to."""
        lent = Counts(self.starts, self.contexts, self.values)
        vars(lent).update(values=self.values.copy(), totals=self.totals.copy())
        return lent

    @classmethod
    def of(cls, matrix: csr_array) -> "Counts":
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data)

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def n_pairs(self) -> int:
        return len(self.values)

    @cached_property
    def totals(self) -> Array:
        """X_i for every word."""
        return read_only(self.row_sums(self.values))

    def row_sums(self, per_pair: Array) -> Array:
        return _row_sums(self.starts, read_only(per_pair))

    def per_pair(self, per_word: Array) -> Array:
        """Each word's value, repeated for each of its pairs."""
        return np.repeat(per_word, np.diff(self.starts))

    def pair_words(self) -> Array:
        return self.per_pair(np.arange(self.size, dtype=np.int32))

    def places(self, words: Array) -> Array:
        """Where these words' pairs lie in `contexts` and `values`."""
        return runs_of(self.starts[words], np.diff(self.starts)[words])

    def rows(self, words: Array) -> "Counts":
        """The matrix of just these rows."""
        places = self.places(words)
        starts = np.concatenate([[0], np.cumsum(np.diff(self.starts)[words])])
        return Counts(starts, self.contexts[places], self.values[places])

    def only(self, chosen: Array) -> "Counts":
        """The same rows, with just the pairs at these rising places."""
        return Counts(np.searchsorted(chosen, self.starts), self.contexts[chosen], self.values[chosen])

    def matrix(self, per_pair: Array) -> csr_array:
        """A sparse matrix with X's shape and these entries. Nothing is copied."""
        starts = self.starts.astype(np.int32) if self.n_pairs < 2**31 else self.starts
        return csr_array((per_pair, self.contexts, starts), shape=(self.size, self.size))

    def dense(self, columns: int | None = None) -> Array:
        full = np.zeros((self.size, columns or self.size), np.float32)
        full[self.pair_words(), self.contexts] = self.values
        return full

    def pack(self) -> dict[str, Array]:
        return {"starts": self.starts, "contexts": self.contexts, "values": self.values}

    @classmethod
    def unpack(cls, arrays: dict[str, Array]) -> "Counts":
        """Raises ValueError on arrays that would send a kernel out of bounds."""
        counts = cls(arrays["starts"], arrays["contexts"], arrays["values"])
        rows_fit = counts.starts[0] == 0 and counts.starts[-1] == counts.n_pairs and (np.diff(counts.starts) >= 0).all()
        if not rows_fit or counts.contexts.view(np.uint32).max(initial=0) >= counts.size:
            raise ValueError("the counts are damaged")
        return counts


def window_weights(window: int, weighting: str) -> Array:
    """What a pair adds to X at distances 1 … window."""
    return 1 / np.arange(1, window + 1) if weighting == "harmonic" else np.ones(window)


def count(text: Stretches, size: int, weights: Array, threads: int = 1) -> Counts:
    """Fills one row at a time from an index of each word's places: no hashing and no global sort."""
    window = len(weights)
    frequency = np.bincount(text.ids, minlength=size)
    firsts = np.concatenate([[0], np.cumsum(frequency)])
    stream, places = _index(text.ids, text.starts, firsts)
    # Each row gets room for the most contexts that it could have; pages never written cost no memory.
    room = np.minimum(2 * window * frequency, size)
    cost = np.concatenate([[0], np.cumsum(2 * window * frequency + room)])
    edges = np.searchsorted(cost, np.linspace(0, cost[-1], threads + 1))
    lengths = np.zeros(size, np.int64)
    parts: list[tuple[Array, Array]] = [(np.empty(0), np.empty(0))] * threads

    def fill(share: int) -> None:
        first, last = edges[share], edges[share + 1]
        most = int(room[first:last].sum())
        contexts = np.empty(most, np.int32)
        values = np.empty(most, np.float32)
        used = _fill_rows(stream, places, firsts, weights, first, last, lengths, contexts, values)
        parts[share] = contexts[:used], values[:used]

    in_threads(fill, threads)
    contexts, values = at_once(*(partial(np.concatenate, column) for column in zip(*parts, strict=True)))
    return Counts(np.concatenate([[0], np.cumsum(lengths)]), contexts, values)


@kernel
def _index(ids: Array, starts: Array, firsts: Array) -> tuple[Array, Array]:
    """The text with an end marker around each stretch, and the places in it sorted by word."""
    marker = len(firsts) - 1
    stream = np.full(len(ids) + len(starts), marker, np.int32)
    places = np.empty(len(ids), np.uint32)
    free = firsts.copy()
    for stretch in range(len(starts) - 1):
        for at in range(starts[stretch], starts[stretch + 1]):
            stream[at + stretch + 1] = ids[at]
            places[free[ids[at]]] = at + stretch + 1
            free[ids[at]] += 1
    return stream, places


@kernel
def _fill_rows(
    stream: Array,
    places: Array,
    firsts: Array,
    weights: Array,
    first: int,
    last: int,
    lengths: Array,
    contexts: Array,
    values: Array,
) -> int:
    marker = len(firsts) - 1
    row = np.zeros(marker)
    # One bit a context, so that reading a row back needs no sort; and one bit for each block of 64 of those, or looking
    # through them all for every word would take time quadratic in the vocabulary.
    met = np.zeros(64 * (marker // 4096 + 1), np.uint64)
    touched = np.zeros(marker // 4096 + 1, np.uint64)
    one = np.uint64(1)
    used = 0
    for word in range(first, last):
        is_rare = len(weights) * (firsts[word + 1] - firsts[word]) < len(met)  # for the rest, noting blocks costs more
        for at in range(firsts[word], firsts[word + 1]):
            prefetch(stream, places[min(at + 8, len(places) - 1)])
            for side in (-1, 1):
                for gap in range(len(weights)):
                    context = stream[np.int64(places[at]) + side * (gap + 1)]
                    if context == marker:
                        break
                    row[np.uint32(context)] += weights[gap]
                    met[np.uint32(context >> 6)] |= one << np.uint64(context & 63)
                    if is_rare:
                        touched[np.uint32(context >> 12)] |= one << np.uint64(context >> 6 & 63)
        before = used
        for part in range(len(touched)):
            blocks = touched[part] if is_rare else ~np.uint64(0)
            touched[part] = 0
            while blocks:
                block = 64 * part + np.int64(trailing_zeros(blocks))  # type: ignore[call-arg]
                bits = met[block]
                met[block] = 0
                blocks = blocks & (blocks - one)
                while bits:
                    context = 64 * block + np.int64(trailing_zeros(bits))
                    contexts[used] = context
                    values[used] = row[context]
                    row[context] = 0
                    bits &= bits - one
                    used += 1
        lengths[word] = used - before
    return used


@kernel(fastmath=True)
def _row_sums(starts: Array, values: Array) -> Array:
    sums = np.zeros(len(starts) - 1)
    for word in range(len(sums)):
        row = values[starts[word] : starts[word + 1]]
        total = 0.0
        for at in range(len(row)):
            total += row[at]
        sums[word] = total
    return sums


def expected_pairs(frequency: Array, window: int) -> int:
    """How many non-zero counts the same words would give in random order. Real text gives somewhat fewer."""
    levels, words = np.unique(frequency, return_counts=True)
    draws = np.geomspace(1, 2 * window * levels[-1] + 1, 64)
    distinct = -np.expm1(-np.outer(draws, levels / frequency.sum())) @ words
    return round(np.exp(np.interp(np.log(2 * window * levels), np.log(draws), np.log(distinct))) @ words)
