"""Where Wordlab keeps things, and how it writes them so that a crash never leaves half a file."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import platformdirs

from .paths import user_path

ROOT = Path(__file__).resolve().parent.parent  # holds app.py, in a checkout and in a wheel alike
WAITS = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)  # seconds between tries at a file that another program holds

T = TypeVar("T")


def home() -> Path:
    """The folder of runs, downloads and cached counts."""
    chosen = os.environ.get("WORDLAB_HOME")
    return user_path(chosen).resolve() if chosen else platformdirs.user_data_path("wordlab", appauthor=False)


def compiled_folder() -> Path:
    """Compiled kernels belong to the machine, so they stay put when WORDLAB_HOME changes."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("wordlab", appauthor=False))


def folder_bytes(folder: Path) -> int:
    """A file that several folders share counts in equal parts."""
    size = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # thinned out a moment ago
            stat = path.stat()
            size += stat.st_size // max(1, stat.st_nlink) if path.is_file() else 0
    return size


def patiently(action: Callable[[], T]) -> T:
    """Windows refuses to replace, move or open a file while a virus scanner or any reader holds it."""
    for seconds in WAITS:
        try:
            return action()
        except PermissionError:
            time.sleep(seconds)
    return action()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path, which takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        patiently(lambda: scratch.replace(path))
    finally:
        with suppress(OSError):  # must not hide the error that brought us here
            scratch.unlink()
