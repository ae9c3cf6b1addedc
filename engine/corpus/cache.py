"""Tokens and counts, kept by content and settings: one copy in memory, and a capped folder on disk.

A file's name starts with the fingerprint of the text that it came from, so that a text's files can be removed with it.
"""

import hashlib
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from ..arrays import Array
from ..files import folder_bytes, home, patiently
from ..tensors import read_arrays, write_arrays

MAX_BYTES = 2 * 2**30
_RULES = 6  # part of every file's name. Raise it when the files already there must no longer be trusted
_ABANDONED_AFTER = 3600  # seconds without a write, for a file that was still being written

T = TypeVar("T")
_in_memory: WeakValueDictionary[Path, Any] = WeakValueDictionary()
_locks: dict[Path, threading.Lock] = {}


def cached(
    key: tuple[object, ...],
    make: Callable[[], T],
    pack: Callable[[T], dict[str, Array]],
    unpack: Callable[[dict[str, Array]], T],
    fingerprint: Callable[[T], str],
) -> T:
    """Two runs that ask at once share one result. One with an empty fingerprint is not written to disk."""
    slot = home() / _digest(key)
    with _locks.setdefault(slot, threading.Lock()):
        value: T | None = _in_memory.get(slot)
        if value is None:
            value = read_cached(key, unpack)
        if value is None:
            value = make()
            if text := fingerprint(value):
                write_cached(key, text, pack(value))
        _in_memory[slot] = value
        return value


def read_cached(key: tuple[object, ...], unpack: Callable[[dict[str, Array]], T]) -> T | None:
    """A damaged file counts as missing."""
    for path in _folder().glob(f"*-{_digest(key)}.safetensors"):
        with suppress(OSError, KeyError, ValueError):
            value = unpack(read_arrays(path))
            path.touch()
            return value
    return None


def write_cached(key: tuple[object, ...], fingerprint: str, arrays: dict[str, Array]) -> None:
    """An unwritable cache only costs time."""
    with suppress(OSError):
        write_arrays(_folder() / f"{fingerprint[:16]}-{_digest(key)}.safetensors", arrays)
        _trim(_folder())


def forget_text(fingerprint: str) -> None:
    """Remove all that came from this text, and any file whose name does not say which text it came from."""
    for path in _folder().glob("*.safetensors"):
        text, dash, _ = path.name.partition("-")
        if text == fingerprint[:16] or not dash:
            patiently(partial(path.unlink, missing_ok=True))


def _folder() -> Path:
    return home() / "cache"


def _digest(key: tuple[object, ...]) -> str:
    return hashlib.sha256(ascii((_RULES, key)).encode()).hexdigest()[:32]


def limit_disk(most_bytes: int) -> None:
    global MAX_BYTES
    MAX_BYTES = min(MAX_BYTES, most_bytes)


def cache_bytes() -> int:
    return folder_bytes(_folder())


def _trim(folder: Path) -> None:
    """Remove what killed writers left, and the files that were used longest ago, down to the cap."""
    stats = {}
    for path in folder.iterdir():
        with suppress(FileNotFoundError):  # another process is trimming too
            stats[path] = path.stat()
    room = MAX_BYTES
    for path, stat in sorted(stats.items(), key=lambda item: item[1].st_mtime, reverse=True):
        if path.suffix == ".safetensors":
            room -= stat.st_size
            if room < 0:
                path.unlink(missing_ok=True)
        elif path.name.startswith(".") and time.time() - stat.st_mtime > _ABANDONED_AFTER:
            path.unlink(missing_ok=True)
