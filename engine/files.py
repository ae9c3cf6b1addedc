"""Where Wordlab keeps things, and how it writes them so that a crash never leaves half a file."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parent.parent  # holds app.py, in a checkout and in a wheel alike


def home() -> Path:
    """The folder of runs, downloads and cached counts."""
    chosen = os.environ.get("WORDLAB_HOME")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("wordlab", appauthor=False)


def compiled_folder() -> Path:
    """Compiled kernels belong to the machine, so they stay put when WORDLAB_HOME changes."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("wordlab", appauthor=False))


def folder_bytes(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # thinned out a moment ago
            size += path.stat().st_size if path.is_file() else 0
    return size


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path, which takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
