"""Tokens and counts, kept by content and settings: one copy in memory, and a capped folder on disk."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from ..arrays import Array
from ..files import folder_bytes, home
from ..tensors import read_arrays, write_arrays

MAX_BYTES = 2 * 2**30
_RULES = 1  # raise when reading, tokenising or counting would give another result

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
    room = MAX_BYTES
    for path in sorted(folder.glob("*.safetensors"), key=lambda p: p.stat().st_mtime, reverse=True):
        room -= path.stat().st_size
        if room < 0:
            path.unlink()
