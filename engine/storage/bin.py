"""Deleted runs, which can be restored for a week.

A run's deleted.json says who deleted it, and when. In a class, others may still own the run, and its folder then stays
where it is. Once nobody owns it, the folder moves to bin/, and it is removed when the last deletion is forgotten.
"""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import WordlabError
from ..files import home, patiently, replacing
from .run import Run, runs_folder
from .staging import remove_abandoned

FORMAT = 1
KEPT_DAYS = 7
_RECORD = "deleted.json"


@dataclass(frozen=True)
class Deleted:
    run: Run
    by: str  # a workspace's owner
    when: float  # seconds since 1970
    for_everyone: bool = False  # so restoring it gives it back to all of its owners

    @property
    def days_left(self) -> float:
        return KEPT_DAYS - (time.time() - self.when) / 86_400

    @property
    def is_in_use(self) -> bool:
        """Whether the run is still among the saved ones, for its other owners."""
        return self.run.folder.parent != bin_folder()


def bin_folder() -> Path:
    return (home() / "bin").resolve()


def contents() -> list[Deleted]:
    """Everyone's deletions, the latest first. Those over a week old are forgotten on the way."""
    remove_abandoned(bin_folder())
    found = []
    for record in [*bin_folder().glob(f"*/{_RECORD}"), *runs_folder().glob(f"*/{_RECORD}")]:
        with suppress(WordlabError):
            run = Run.open(record.parent)
            for deleted in _read(run):
                if deleted.days_left > 0:
                    found.append(deleted)
                else:
                    forget(deleted)
    return sorted(found, key=lambda deleted: deleted.when, reverse=True)


def record(run: Run, by: str, for_everyone: bool = False) -> None:
    """Note that `by` has deleted the run. If for everyone, nobody else can restore it."""
    with _writing(run):
        others = [] if for_everyone else _others(run, by)
        _write(run.folder, [*others, Deleted(run, by, time.time(), for_everyone)])


def move_in(run: Run) -> None:
    with _writing(run):
        _move(run.folder, bin_folder() / run.id)


def restore(deleted: Deleted) -> Run:
    run = deleted.run
    folder = runs_folder() / deleted.run.id
    with _writing(run):
        others = _others(run, deleted.by)
        if not deleted.is_in_use:
            _move(run.folder, folder)
        _write(folder, others)
    return Run.open(folder)


def forget(deleted: Deleted) -> None:
    run = deleted.run
    with _writing(run):
        others = _others(run, deleted.by)
        if others or deleted.is_in_use:
            _write(run.folder, others)
        else:
            run.delete()


def _move(folder: Path, target: Path) -> None:
    if (target / "run.json").exists():
        raise WordlabError(
            "{target} holds another run of the same id, so both are left as they are. Move that one.", target=target
        )
    shutil.rmtree(target, ignore_errors=True)  # at most a lock file
    target.parent.mkdir(parents=True, exist_ok=True)
    if folder.stat().st_dev == target.parent.stat().st_dev:
        patiently(lambda: folder.rename(target))  # shutil.move would copy a held folder, and then delete half of it
    else:
        shutil.move(folder, target)


def _others(run: Run, by: str) -> list[Deleted]:
    return [each for each in _read(run) if each.by != by]


def _read(run: Run) -> list[Deleted]:
    """A record that cannot be read leaves the run in the bin of the machine's owner, from the day of the damage."""
    path = run.folder / _RECORD
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] != FORMAT:
            raise ValueError("a later format")
        return [Deleted(run, str(e["by"]), float(e["when"]), bool(e["for_everyone"])) for e in saved["deletions"]]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError):
        return [Deleted(run, "", path.stat().st_mtime, for_everyone=True)]


def _write(folder: Path, deletions: list[Deleted]) -> None:
    if not deletions:
        (folder / _RECORD).unlink(missing_ok=True)
        return
    with replacing(folder / _RECORD) as scratch:
        saved = [{"by": each.by, "when": each.when, "for_everyone": each.for_everyone} for each in deletions]
        scratch.write_text(json.dumps({"format": FORMAT, "deletions": saved}), encoding="utf-8")


@contextmanager
def _writing(run: Run) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WordlabError(
            "Cannot move or change the run {id}: {cause}. Check the disk.", id=run.id, cause=error.strerror
        ) from None
