"""Cutting text at ASCII white space and numbering the distinct pieces, in compiled code.

This is the only part of reading that visits every token. A Python dict does it four times slower. Batches are
numbered apart, so that the text is never held twice. Their lists of distinct chunks, end to end, are then numbered as
one more text, which turns each batch's numbers into the whole text's.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..native import kernel

_BATCH = 1 << 22  # bytes
_SPACE = 32
_HASH, _LENGTH, _PLACE, _NUMBER = range(4)  # the columns of a hash table; an empty row has length 0


class _Numbered(NamedTuple):
    numbers: Array  # of each chunk, in order of first appearance
    ends: Array  # how many chunks there are up to the end of each text
    listing: bytes  # the distinct chunks, with a space after each


def number_chunks(documents: Iterable[str]) -> tuple[list[str], Array, Array]:
    """The distinct chunks; each chunk of the text as its place among those; and where each document starts."""
    batches = list(map(_numbered, _batches(documents)))
    if not batches:
        return [], np.zeros(0, np.int32), np.zeros(1, np.int64)
    whole = _numbered([batch.listing for batch in batches])
    firsts = np.cumsum([0, *(len(batch.numbers) for batch in batches)])
    stream = np.empty(firsts[-1], np.int32)
    starts = [firsts[:1]]
    for batch, first, renumbered in zip(batches, firsts, np.split(whole.numbers, whole.ends), strict=False):
        np.take(renumbered, batch.numbers, out=stream[first : first + len(batch.numbers)], mode="clip")
        starts.append(first + batch.ends)
    return whole.listing.decode().split(" ")[:-1], stream, np.concatenate(starts)


def _batches(documents: Iterable[str]) -> Iterator[list[bytes]]:
    batch = []
    size = 0
    for document in documents:
        batch.append(document.encode("utf-8", "replace"))
        if (size := size + len(batch[-1])) > _BATCH:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


def _numbered(texts: list[bytes]) -> _Numbered:
    numbers, ends, listing = _number(np.frombuffer(b"".join(texts), np.uint8), np.cumsum([*map(len, texts)]))
    return _Numbered(numbers.copy(), ends, listing.tobytes())  # copies, which let the spare room go


@kernel
def _number(data: Array, ends: Array) -> tuple[Array, Array, Array]:
    """A _Numbered's fields, for the texts that stop at `ends`."""
    room = len(data) + len(ends)  # pages never written cost no memory
    numbers = np.empty(room // 2, np.int32)
    listing = np.empty(room, np.uint8)
    table = np.zeros((1 << 12, 4), np.int64)
    counts = np.empty(len(ends), np.int64)
    at = used = distinct = listed = 0
    for text, end in enumerate(ends):
        while at < end:
            first = at
            mixed = np.int64(0)
            while at < end and not (data[np.uint64(at)] == _SPACE or 9 <= data[np.uint64(at)] <= 13):
                mixed = (mixed ^ np.int64(data[np.uint64(at)])) * 1099511628211  # FNV
                at += 1
            length = at - first
            at = min(at + 1, end)
            if not length:
                continue
            mixed ^= mixed >> 29
            mask = len(table) - 1
            slot = mixed & mask
            while table[slot, _LENGTH]:
                is_alike = table[slot, _HASH] == mixed and table[slot, _LENGTH] == length
                if is_alike and _equal(data, first, listing, table[slot, _PLACE], length):
                    break
                slot = (slot + 1) & mask
            if not table[slot, _LENGTH]:
                table[slot, _HASH] = mixed
                table[slot, _LENGTH] = length
                table[slot, _PLACE] = listed
                table[slot, _NUMBER] = distinct
                for byte in range(length):
                    listing[listed + byte] = data[first + byte]
                listing[listed + length] = _SPACE
                distinct = distinct + 1
                listed = listed + length + 1
            numbers[used] = table[slot, _NUMBER]
            used += 1
            if 2 * distinct > len(table):
                table = _doubled(table)
        counts[text] = used
    return numbers[:used], counts, listing[:listed]


@kernel
def _equal(left: Array, left_first: int, right: Array, right_first: int, length: int) -> bool:
    same = True
    for at in range(length):
        same &= left[np.uint64(left_first + at)] == right[np.uint64(right_first + at)]
    return same


@kernel
def _doubled(old: Array) -> Array:
    table = np.zeros((2 * len(old), old.shape[1]), np.int64)
    for row in range(len(old)):
        if old[row, _LENGTH]:
            slot = old[row, _HASH] & (len(table) - 1)
            while table[slot, _LENGTH]:
                slot = (slot + 1) & (len(table) - 1)
            for column in range(old.shape[1]):
                table[slot, column] = old[row, column]
    return table
