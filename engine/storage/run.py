"""A saved run: a folder with a corpus, one model's settings, a history of measures and snapshots of the vectors."""

import os
import re
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from filelock import BaseFileLock, FileLock, Timeout

from ..arrays import Array
from ..corpus.cache import forget_text
from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..files import folder_bytes, home, patiently, replacing
from ..models.base import Model
from ..models.vectors import READABLE, Vectors
from ..phrases import phrase
from ..tensors import read_arrays, write_arrays
from ..training.loop import Checkpoint
from ..training.schedule import Leg
from .manifest import Manifest, Status
from .own_models import StandIn, plain_values
from .snapshots import is_worth_rounding, rounded
from .staging import discard, remove_abandoned, staged
from .texts import read_text, write_text
from .trained import Trained

_corpora: WeakValueDictionary[tuple[object, ...], Corpus] = WeakValueDictionary()  # runs share one copy
_recent: deque[Corpus] = deque(maxlen=4)  # kept alive between redraws


def runs_folder() -> Path:
    return home() / "runs"


def new_id(model: Model) -> str:
    name = re.sub(r"[^\w-]+", "-", model.name)[:40]
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{name}-{uuid.uuid4().hex[:4]}"


def new_folder(name: str, chosen: Path | None) -> Path:
    """Where a new run goes. `chosen` becomes its own folder if that is new or empty, and else its parent."""
    folder = (chosen or runs_folder() / name).resolve()
    remove_abandoned(folder)
    if (folder / "run.json").exists():
        raise WordlabError("{folder} already holds a run, which is left as it is. Name another folder.", folder=folder)
    return folder / name if folder.exists() and any(folder.iterdir()) else folder


class Run(Trained):
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        super().__init__(folder.name, manifest)
        self.folder = folder
        self._unsaved_epochs = 0
        self._saved_at = time.monotonic()

    @classmethod
    def create(
        cls, corpus: Corpus, model: Model, batch: str = "", folder: Path | None = None, legs: tuple[Leg, ...] = ()
    ) -> "Run":
        """A run with no epochs yet, in `new_folder`."""
        return cls.save(Trained("", Manifest.new(corpus, model, legs), corpus), batch, folder)

    @classmethod
    def save(
        cls,
        trained: Trained,
        batch: str = "",
        folder: Path | None = None,
        admit: Callable[["Run"], object] | None = None,
    ) -> "Run":
        """Write a result as it stands, in `new_folder`. `admit` sees the run before anyone else can."""
        name = new_id(trained.model)
        manifest = replace(trained.manifest, batch=batch or name, created=time.time())
        others = () if folder else runs_folder().resolve().glob("*/corpus.safetensors")
        try:
            target = new_folder(name, folder)
            with staged(target) as scratch:
                draft = cls(scratch, manifest)
                write_text(scratch / "corpus.safetensors", trained.corpus.tokens, others)
                for epoch in manifest.snapshots:
                    write_arrays(draft.snapshot_path("vectors", epoch), trained.stored_snapshot(epoch))
                if state := trained.solver_state():
                    write_arrays(draft.snapshot_path("state", draft.epoch), state)
                draft.update()
                if admit:
                    admit(draft)
        except OSError as error:
            raise WordlabError(
                "Cannot save a run in {folder}: {error}. Free some space, or choose another folder.",
                folder=folder or runs_folder(),
                error=str(error),
            ) from None
        run = cls(target, manifest)
        _keep(_corpora.setdefault(run._corpus_key, trained.corpus))
        return run

    @classmethod
    def open(cls, folder: Path) -> "Run":
        try:
            saved = patiently(lambda: (folder / "run.json").read_text(encoding="utf-8"))
            run = cls(folder.resolve(), Manifest.from_json(saved))
        except WordlabError as error:
            raise WordlabError("Cannot open the run {name}: {error}", name=folder.name, error=str(error)) from None
        except (OSError, ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise _damaged(folder, f"run.json: {error}") from None
        if run.manifest.status is Status.TRAINING and not run.is_locked():
            run.manifest = replace(run.manifest, status=Status.INTERRUPTED)
        return run

    @property
    def key(self) -> tuple[object, ...]:
        return self.folder, self.manifest.created

    @property
    def _corpus_key(self) -> tuple[object, ...]:
        return self.manifest.fingerprint, self.manifest.options, self.manifest.corpus_name

    @property
    def corpus(self) -> Corpus:
        shared = _corpora.get(self._corpus_key)
        return _keep(shared or _corpora.setdefault(self._corpus_key, self.read_corpus()))

    def read_corpus(self) -> Corpus:
        """From this run's own file, whatever is in memory."""
        manifest = self.manifest
        try:
            tokens = read_text(self.folder / "corpus.safetensors")
        except (OSError, ValueError, KeyError) as error:
            raise _damaged(self.folder, str(error)) from None
        corpus = Corpus(manifest.corpus_name, tokens, manifest.options, manifest.corpus_origin)
        if tokens.fingerprint != manifest.fingerprint or len(corpus.words) != manifest.vocabulary:
            raise _damaged(self.folder, phrase("its corpus is not the one that it was trained on"))
        return corpus

    def stored_snapshot(self, epoch: int | None = None) -> dict[str, Array]:
        with self._writing:  # or the snapshot might be thinned out between choosing and reading it
            if not self.snapshot_path("vectors", self.snapshot_at(epoch)).exists() and not self._unsaved_epochs:
                self.reload()  # another process may have trained it on
            return read_arrays(self.snapshot_path("vectors", self.snapshot_at(epoch)))

    def vectors(self, epoch: int | None = None) -> Vectors:
        try:
            vectors = super().vectors(epoch)
        except (OSError, TypeError, ValueError, KeyError) as error:
            raise _damaged(self.folder, str(error)) from None
        shape = (self.manifest.vocabulary, self.model.dim)
        for name, array in vectors.pack().items():
            if array.shape != shape[: 1 if name.endswith("bias") else 2] or array.dtype != np.float32:
                raise _damaged(self.folder, phrase("its {name} array does not fit its vocabulary", name=name))
        if (vectors.context is None) == self.model.has_contexts or not vectors.largest() < READABLE:
            raise _damaged(self.folder, phrase("its vectors are incomplete or not finite"))
        return vectors

    def solver_state(self) -> dict[str, Array]:
        path = self.snapshot_path("state", self.epoch)
        try:
            return read_arrays(path) if path.exists() else {}
        except OSError as error:
            raise _damaged(self.folder, str(error)) from None

    def check(self) -> None:
        """Read all of the run, to raise its error now if it is damaged."""
        self.read_corpus()
        self.solver_state()
        for epoch in self.manifest.snapshots:
            self.vectors(epoch)

    def adopt(self, model: type[Model] | Model) -> None:
        """Hand a run of a user's own model its class again. The run's settings hold, and not an instance's."""
        if model.name != self.model.name:
            raise WordlabError(
                "The run {id} is of {model}, not of {given}. Give its own class.",
                id=self.id,
                model=self.model.name,
                given=model.name,
            )
        values = plain_values(self.model)
        try:
            adopted = replace(model, **values) if isinstance(model, Model) else model(**values)
        except TypeError as error:
            raise WordlabError(
                "{model} no longer takes this run's settings ({error}). Train it anew.",
                model=model.title,
                error=str(error),
            ) from None
        self.manifest = replace(self.manifest, model=adopted)

    def disk_bytes(self) -> int:
        return folder_bytes(self.folder)

    def unchanging(self) -> AbstractContextManager[object]:
        """While this is held, no epoch is added and no snapshot thinned out by this process."""
        return self._writing

    def reload(self) -> None:
        """Take up whatever another process, or another Run of this folder, has saved since."""
        with self._writing:
            model = self.model
            self.manifest = Run.open(self.folder).manifest
            self._unsaved_epochs = 0
            if isinstance(self.model, StandIn) and not isinstance(model, StandIn):
                self.adopt(model)

    @contextmanager
    def locked(self) -> Iterator[BaseFileLock]:
        """The right to change the run, whose manifest is read afresh. The system lets go if this process dies."""
        if not (self.folder / "run.json").exists():
            raise WordlabError(
                "The run {id} has been deleted or moved. If it is in the bin, restore it first.", id=self.id
            )
        lock = self._lock()
        try:
            with lock.acquire(timeout=1):
                self.reload()
                if self.status is Status.TRAINING:  # the lock was free
                    self.manifest = replace(self.manifest, status=Status.INTERRUPTED)
                for leftover in self.folder.rglob(".*.partial"):
                    if time.time() - leftover.stat().st_mtime > 5:  # access.json is written without this lock
                        leftover.unlink()
                yield lock
        except Timeout:
            raise WordlabError(
                "The run {id} is still being trained. Wait for that to end, or stop it.", id=self.id
            ) from None
        except OSError as error:
            raise WordlabError(
                "Cannot write to {folder}: {error}. Free some space, or mend its permissions.",
                folder=self.folder,
                error=str(error),
            ) from None

    def update(self, **changes: Any) -> None:
        """Save the manifest with these changes. Only for whoever holds the lock, or has just made the run."""
        with self._writing:
            manifest = replace(self.manifest, **changes)
            with replacing(self.folder / "run.json") as scratch, scratch.open("w", encoding="utf-8") as file:
                file.write(manifest.to_json())
                file.flush()
                if manifest.status is not Status.TRAINING:
                    os.fsync(file.fileno())
            self.manifest = manifest
            self._saved_at = time.monotonic()
            if self._unsaved_epochs:
                self._unsaved_epochs = 0
                self._remove_thinned()

    def update_while_training(self, **changes: Any) -> bool:
        """`update`, from beside the job that holds the lock. False if that job has ended."""
        with self._writing:
            if self.status is not Status.TRAINING:
                return False
            try:
                self.update(**changes)
            except OSError as error:
                raise WordlabError(
                    "Cannot write to the run {id}: {cause}. Check the disk.", id=self.id, cause=error.strerror
                ) from None
            return True

    def add_epoch(self, checkpoint: Checkpoint, keep_earlier: bool = True) -> None:
        """Arrays first, then run.json, then the clean-up: a crash at any point leaves a run that opens."""
        path = self.snapshot_path("vectors", checkpoint.epoch)
        write_arrays(path, checkpoint.vectors.pack())
        if checkpoint.state:
            write_arrays(self.snapshot_path("state", checkpoint.epoch), checkpoint.state)
        kept = self._epochs_to_keep(checkpoint.epoch, path.stat().st_size, keep_earlier)
        with self._writing:
            self.manifest = replace(self.manifest, history=checkpoint.history, snapshots=kept, basis=checkpoint.basis)
            self._unsaved_epochs += 1
            # run.json holds the whole history. Writing it after each of thousands of epochs would take quadratic time.
            if 50 * self._unsaved_epochs >= checkpoint.epoch or time.monotonic() - self._saved_at > 1:
                self.update()

    def round_early_snapshots(self) -> None:
        """The checkpoint stays exact, and so do the vectors that were final before the run was trained longer."""
        exact = {self.epoch, *self._finished_epochs}
        for epoch in set(self.manifest.snapshots) - exact:
            path = self.snapshot_path("vectors", epoch)
            with self._writing, suppress(OSError):  # it stays as it is
                if is_worth_rounding(path.stat().st_size):
                    write_arrays(path, rounded(read_arrays(path)))

    def files(self) -> list[Path]:
        """The arrays that the manifest refers to."""
        vectors = [self.snapshot_path("vectors", epoch) for epoch in self.manifest.snapshots]
        state = self.snapshot_path("state", self.epoch)
        return [self.folder / "corpus.safetensors", *vectors, *([state] if state.exists() else [])]

    def _remove_thinned(self) -> None:
        """Later epochs are left alone, since one may be on its way in."""
        for path in set(self.folder.glob("snapshots/*-*.safetensors")) - set(self.files()):
            number = path.stem.rpartition("-")[2]
            if number.isdecimal() and int(number) < self.epoch:
                with suppress(OSError):  # on Windows, a reader holds it; the next epoch tries again
                    path.unlink()

    def _lock(self) -> FileLock:
        return FileLock(self.folder / ".lock", thread_local=False)

    def is_locked(self) -> bool:
        try:
            with self._lock().acquire(blocking=False):
                pass
        except Timeout:
            return True
        except OSError:  # a read-only disk, where nobody can be training
            pass
        return False

    def delete(self) -> None:
        """For good, and with whatever the cache holds of a private text."""
        if self.manifest.corpus_origin not in catalogue():
            forget_text(self.manifest.fingerprint)
        discard(self.folder)

    def snapshot_path(self, kind: str, epoch: int) -> Path:
        return self.folder / "snapshots" / f"{kind}-{epoch:05d}.safetensors"


def _keep(corpus: Corpus) -> Corpus:
    with suppress(ValueError, IndexError):  # not there, or another thread is moving it too
        _recent.remove(corpus)
    _recent.append(corpus)
    return corpus


def _damaged(folder: Path, why: str) -> WordlabError:
    return WordlabError(
        "The run {name} is damaged ({why}). Restore its folder from a copy, or train it again.",
        name=folder.name,
        why=why,
    )
