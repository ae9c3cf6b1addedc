"""Cutting text at ASCII white space and numbering the distinct pieces, in compiled code.

This is the only part of reading that visits every token. A Python dict does it six times slower, and holds the
interpreter's lock meanwhile.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from ..arrays import Array
from ..native import at_once, kernel

_BATCH = 1 << 22  # bytes


def number_chunks(documents: Iterable[str]) -> tuple[list[str], Array, Array]:
    """The distinct chunks; each chunk of the text as its place among those; and where each document starts."""
    chunks: dict[bytes, int] = {}
    stream, starts = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]

    def merge(data: bytes, local: Array, spans: Array, counts: Array) -> None:
        known = [
            chunks.setdefault(data[first:last], len(chunks)) for first, last in zip(*spans.T.tolist(), strict=True)
        ]
        stream.append(np.array(known, np.int32)[local])
        starts.append(starts[-1][-1] + counts)

    unmerged: list[Callable[[], None]] = []  # each batch is merged, in Python, while the kernel cuts the next
    for batch in _batches(documents):
        data, ends = b"".join(batch), np.cumsum([len(document) for document in batch])
        numbered = at_once(partial(_number, np.frombuffer(data, np.uint8), ends), *unmerged)[0]
        unmerged = [partial(merge, data, *numbered)]
    for last_merge in unmerged:
        last_merge()
    return [chunk.decode() for chunk in chunks], np.concatenate(stream), np.concatenate(starts)


def _batches(documents: Iterable[str]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document.encode("utf-8", "replace"))
        if (size := size + len(batch[-1])) > _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@kernel
def _number(data: Array, ends: Array) -> tuple[Array, Array, Array]:
    """Each chunk's number within this batch, each number's span of bytes, and the chunks up to each of `ends`."""
    most = (len(data) + len(ends)) // 2 + 1  # pages never written cost no memory
    numbers, spans, hashes = np.empty(most, np.int32), np.empty((most, 2), np.int64), np.empty(most, np.int64)
    table, counts = np.full(1 << 16, -1, np.int32), np.empty(len(ends), np.int64)
    at = used = distinct = 0
    for document, end in enumerate(ends):
        while at < end:
            first, mixed = at, np.int64(0)
            while at < end and not (data[at] == 32 or 9 <= data[at] <= 13):
                mixed = (mixed ^ np.int64(data[at])) * 1099511628211  # FNV
                at += 1
            if at == first:
                at += 1
                continue
            mixed ^= mixed >> 29
            slot = mixed & (len(table) - 1)
            while table[slot] >= 0 and not (
                hashes[table[slot]] == mixed and _equal(data, spans, table[slot], first, at)
            ):
                slot = (slot + 1) & (len(table) - 1)
            if table[slot] < 0:
                table[slot], hashes[distinct], spans[distinct, 0], spans[distinct, 1] = distinct, mixed, first, at
                distinct += 1
            numbers[used] = table[slot]
            used += 1
            if 2 * distinct > len(table):
                table = _grown(hashes[:distinct], 4 * len(table))
        counts[document] = used
    return numbers[:used], spans[:distinct], counts


@kernel(inline="always")
def _equal(data: Array, spans: Array, known: int, first: int, last: int) -> bool:
    start, same = spans[known, 0], spans[known, 1] - spans[known, 0] == last - first
    for at in range(last - first if same else 0):
        same &= data[start + at] == data[first + at]
    return same


@kernel
def _grown(hashes: Array, size: int) -> Array:
    table = np.full(size, -1, np.int32)
    for number, mixed in enumerate(hashes):
        slot = mixed & (size - 1)
        while table[slot] >= 0:
            slot = (slot + 1) & (size - 1)
        table[slot] = number
    return table
