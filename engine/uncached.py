"""Writing a large file straight to the disk, past the system's cache.

Filling fresh pages of that cache takes a core from 0.3 ms a MB to 3 in a virtual machine, which training then
lacks. The disk's own work takes next to none.
"""

import os
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .arrays import Array, aligned_bytes
from .native.lanes import padded

LEAST = 2**21  # bytes; a smaller file costs little either way
_BLOCK = 4096  # such a write's address, place and length must all be multiples of it
_PART = 2**21
_SLOW = 5e-9  # seconds a byte: on a disk under 200 MB a second, the wait costs more than the cache does
_PATIENCE = 2
_strikes = Counter[int]()  # for each disk, how many writes in a row were slow or refused


def write_uncached(path: Path, pieces: Sequence[Array]) -> bool:
    """Writes these arrays of bytes end to end. False means that the caller must write the file the usual way."""
    size, disk = sum(map(len, pieces)), path.parent.stat().st_dev
    if size < LEAST or not hasattr(os, "O_DIRECT") or _strikes[disk] >= _PATIENCE:
        return False
    began = time.perf_counter()
    try:
        _write(path, pieces, size)
    except OSError:  # not every file system allows it, and any other fault will show again
        _strikes[disk] += 1
        return False
    _strikes[disk] = _strikes[disk] + 1 if time.perf_counter() - began > _SLOW * size else 0
    return True


def _write(path: Path, pieces: Sequence[Array], size: int) -> None:
    part = aligned_bytes(_PART, _BLOCK)
    placed = list(zip(pieces, np.cumsum([0, *map(len, pieces[:-1])]), strict=True))
    with open(path, "wb", 0, opener=lambda name, flags: os.open(name, flags | os.O_DIRECT, 0o666)) as file:
        for first in range(0, size, _PART):
            length = min(_PART, size - first)
            shares = [piece[max(0, first - at) : max(0, first + length - at)] for piece, at in placed]
            np.concatenate(shares, out=part[:length])
            blocks = part[: padded(length, _BLOCK)]
            blocks[length:] = 0
            if file.write(blocks.data) != len(blocks):
                raise OSError("a write fell short")
        file.truncate(size)
        os.fsync(file.fileno())  # now, beside training, or the run would end by waiting for every file at once
