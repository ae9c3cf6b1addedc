"""Tokens and counts, kept by content and settings: one copy in memory, and a capped folder on disk."""

import hashlib
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from ..arrays import Array
from ..files import folder_bytes, home
from ..tensors import read_arrays, write_arrays

MAX_BYTES = 2 * 2**30
_RULES = 4  # part of every file's name. Raise it when the files already there must no longer be trusted
_ABANDONED_AFTER = 3600  # seconds without a write, for a file that was still being written

T = TypeVar("T")
_in_memory: WeakValueDictionary[Path, Any] = WeakValueDictionary()
_locks: dict[Path, threading.Lock] = {}


def cached(
    key: tuple[object, ...],
    make: Callable[[], T],
    pack: Callable[[T], dict[str, Array]],
    unpack: Callable[[dict[str, Array]], T],
) -> T:
    """Two runs that ask at once share one result. A damaged or unwritable cache only costs time."""
    path = home() / "cache" / f"{hashlib.sha256(ascii((_RULES, key)).encode()).hexdigest()[:32]}.safetensors"
    with _locks.setdefault(path, threading.Lock()):
        value: T | None = _in_memory.get(path)
        if value is None:
            with suppress(OSError, KeyError, ValueError):
                value = unpack(read_arrays(path))
                path.touch()
        if value is None:
            value = make()
            with suppress(OSError):
                write_arrays(path, pack(value))
                _trim(path.parent)
        _in_memory[path] = value
        return value


def cache_bytes() -> int:
    return folder_bytes(home() / "cache")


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
