"""Sorting each row of a table of scores, which is most of the cost of true ranks."""

import numpy as np

from ..arrays import Array
from . import kernel

_BITS = 11  # a digit, whose tallies stay in the first cache
_SHORT = 1024  # below this, clearing the tallies costs more than it saves


def sort_rows(table: Array, out: Array | None = None) -> Array:
    """Of floats, or of whole numbers from 0 up. By radix, which takes the same few passes on any processor:
    NumPy's AVX-512 sort is several times slower on AMD's Zen 4."""
    out = np.empty(table.shape, table.dtype) if out is None else out
    if table.shape[1] < _SHORT:
        out[:] = np.sort(table)
    else:
        whole = np.dtype(f"i{table.itemsize}")
        _by_radix(np.ascontiguousarray(table).view(whole), out.view(whole), np.iinfo(whole).max)
    return out


@kernel
def _by_radix(table: Array, out: Array, magnitude: int) -> None:
    """Floats sort as their bits do, once a negative one's magnitude is inverted."""
    size, mask = table.shape[1], np.uint64(2**_BITS - 1)
    keys, spare, places = np.empty(size, table.dtype), np.empty(size, table.dtype), np.empty(2**_BITS, np.uint32)
    for row in range(len(table)):
        low, high = magnitude, ~magnitude
        for at in range(size):
            keys[at] = key = table[row, at] ^ ((table[row, at] >> 63) & magnitude)
            low, high = min(low, key), max(high, key)
        for shift in range(0, 64, _BITS):
            if not np.uint64(high - low) >> np.uint64(shift):
                break
            places[:] = 0
            for key in keys:
                places[np.uint64(key - low) >> np.uint64(shift) & mask] += 1
            taken = 0
            for digit in range(len(places)):
                places[digit], taken = taken, taken + places[digit]
            for key in keys:
                bucket = np.uint64(key - low) >> np.uint64(shift) & mask
                spare[places[bucket]] = key
                places[bucket] += 1
            keys, spare = spare, keys
        for at in range(size):
            out[row, at] = keys[at] ^ ((keys[at] >> 63) & magnitude)
