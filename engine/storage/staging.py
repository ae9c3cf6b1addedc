"""Building and removing a run out of sight, so that a kill never leaves half of one among the others."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from ..files import patiently

_PREFIX = ".import-"


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yields a folder to fill, whose files become `target`'s only if the block succeeds."""
    parent = target if target.is_dir() else target.parent  # a folder that exists may be a disk of its own
    remove_abandoned(parent)
    scratch = parent / f"{_PREFIX}{uuid.uuid4().hex}"
    scratch.mkdir(parents=True)
    try:
        with FileLock(scratch / ".lock"):
            (folder := scratch / "run").mkdir()
            yield folder
            if parent != target:
                patiently(lambda: folder.replace(target))
                return
            for path in sorted(folder.iterdir(), key=lambda path: path.name == "run.json"):
                path.replace(target / path.name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def discard(folder: Path) -> None:
    scratch = folder.parent / f"{_PREFIX}{uuid.uuid4().hex}"
    scratch.mkdir()
    try:
        patiently(lambda: folder.replace(scratch / "run"))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def remove_abandoned(parent: Path) -> None:
    """Remove what killed processes left. The lock of one that is still at work cannot be taken."""
    for folder in parent.glob(f"{_PREFIX}*/run"):
        with suppress(OSError):
            with FileLock(folder.parent / ".lock", blocking=False):
                shutil.rmtree(folder)
            shutil.rmtree(folder.parent)
