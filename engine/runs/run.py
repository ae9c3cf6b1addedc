"""A run: a folder with a corpus, one model's settings, a history of measures and snapshots of the vectors."""

import os
import shutil
import threading
import time
import uuid
from collections import deque
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from filelock import FileLock, Timeout

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.tokenise import Tokens
from ..errors import WordlabError
from ..files import folder_bytes, home, replacing
from ..models.base import Model
from ..models.imported import Imported
from ..models.vectors import READABLE, Vectors
from ..tensors import read_arrays, write_arrays
from .manifest import Leg, Manifest, Status

SNAPSHOT_BYTES = 100 * 2**20
MOST_SNAPSHOTS, FEWEST_SNAPSHOTS = 32, 3
_corpora: WeakValueDictionary[tuple[object, ...], Corpus] = WeakValueDictionary()  # runs share one copy
_recent: deque[Corpus] = deque(maxlen=4)  # kept alive between redraws


def runs_folder() -> Path:
    return home() / "runs"


def new_folder(name: str, chosen: Path | None) -> Path:
    """Where a new run goes. `chosen` becomes its own folder if that is new or empty, and else its parent."""
    folder = (chosen or runs_folder() / name).resolve()
    if (folder / "run.json").exists():
        raise WordlabError(f"{folder} already holds a run, which is left as it is. Name another folder.")
    return folder / name if folder.exists() and any(folder.iterdir()) else folder


class Run:
    """Readers take `manifest` once and get a consistent view: it is replaced whole, never changed."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self._writing = threading.RLock()

    @classmethod
    def create(
        cls, corpus: Corpus, model: Model, batch: str = "", folder: Path | None = None, legs: tuple[Leg, ...] = ()
    ) -> "Run":
        """A run with no epochs yet, in `new_folder`."""
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{model.name}-{uuid.uuid4().hex[:4]}"
        manifest = Manifest(
            name=model.title,
            batch=batch or name,
            created=time.time(),
            model=model,
            asked=model.changes(),
            corpus_name=corpus.name,
            corpus_origin=corpus.origin,
            fingerprint=corpus.tokens.fingerprint,
            options=corpus.options,
            vocabulary=len(corpus.words),
            legs=legs,
        )
        try:
            run = cls(new_folder(name, folder), manifest)
            write_arrays(run.folder / "corpus.safetensors", corpus.tokens.pack())
            run.update()
        except OSError as error:
            raise WordlabError(
                f"Cannot save a run in {folder or runs_folder()}: {error}. Free some space, or choose another folder."
            ) from None
        _keep(_corpora.setdefault(run._corpus_key, corpus))
        return run

    @classmethod
    def open(cls, folder: Path) -> "Run":
        try:
            run = cls(folder.resolve(), Manifest.from_json((folder / "run.json").read_text(encoding="utf-8")))
        except WordlabError as error:
            raise WordlabError(f"Cannot open the run {folder.name}: {error}") from None
        except (OSError, ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise _damaged(folder, f"run.json: {error}") from None
        if run.manifest.status is Status.TRAINING and not run.is_locked():
            run.manifest = replace(run.manifest, status=Status.INTERRUPTED)
        return run

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def model(self) -> Model:
        return self.manifest.model

    @property
    def status(self) -> Status:
        return self.manifest.status

    @property
    def message(self) -> str:
        return self.manifest.message

    @property
    def history(self) -> tuple[dict[str, float], ...]:
        return self.manifest.history

    @property
    def epoch(self) -> int:
        """The last epoch that has ended; −1 before there are any vectors."""
        return max(self.manifest.snapshots, default=-1)

    @property
    def words(self) -> list[str]:
        return self.corpus.words

    @property
    def has_text(self) -> bool:
        """Imported vectors come with words, but no text to count."""
        return not isinstance(self.model, Imported)

    @property
    def _corpus_key(self) -> tuple[object, ...]:
        return self.manifest.fingerprint, self.manifest.options, self.manifest.corpus_name

    @property
    def corpus(self) -> Corpus:
        manifest = self.manifest
        if (shared := _corpora.get(self._corpus_key)) is not None:
            return _keep(shared)
        try:
            tokens = Tokens.unpack(read_arrays(self.folder / "corpus.safetensors"))
        except (OSError, ValueError, KeyError) as error:
            raise _damaged(self.folder, str(error)) from None
        corpus = Corpus(manifest.corpus_name, tokens, manifest.options, manifest.corpus_origin)
        if tokens.fingerprint != manifest.fingerprint or len(corpus.words) != manifest.vocabulary:
            raise _damaged(self.folder, "its corpus is not the one that it was trained on")
        return _keep(_corpora.setdefault(self._corpus_key, corpus))

    def snapshot_at(self, epoch: int | None = None) -> int:
        """The latest kept epoch that is not after `epoch`."""
        kept = self.manifest.snapshots
        if not kept:
            raise WordlabError(f"The run {self.id} has no vectors yet. Let it train first.")
        return max((each for each in kept if epoch is None or each <= epoch), default=kept[0])

    def vectors(self, epoch: int | None = None) -> Vectors:
        """The snapshot at or before `epoch`; by default the latest."""
        with self._writing:  # or the snapshot might be thinned out between choosing and reading it
            try:
                vectors = Vectors(**read_arrays(self._path("vectors", self.snapshot_at(epoch))))
            except (OSError, TypeError) as error:
                raise _damaged(self.folder, str(error)) from None
        shape = (self.manifest.vocabulary, self.model.dim)
        for name, array in vectors.pack().items():
            if array.shape != shape[: 1 if name.endswith("bias") else 2] or array.dtype != np.float32:
                raise _damaged(self.folder, f"its {name} array does not fit its vocabulary")
        if (vectors.context is None) == self.model.has_contexts or not vectors.largest() < READABLE:
            raise _damaged(self.folder, "its vectors are incomplete or not finite")
        return vectors

    def solver_state(self) -> dict[str, Array]:
        path = self._path("state", self.epoch)
        try:
            return read_arrays(path) if path.exists() else {}
        except OSError as error:
            raise _damaged(self.folder, str(error)) from None

    def check(self) -> None:
        """Read all of the run, to raise its error now if it is damaged."""
        _ = self.corpus, self.solver_state()
        for epoch in self.manifest.snapshots:
            self.vectors(epoch)

    def disk_bytes(self) -> int:
        return folder_bytes(self.folder)

    def unchanging(self) -> AbstractContextManager[object]:
        """While this is held, no epoch is added and no snapshot thinned out by this process."""
        return self._writing

    def update(self, **changes: Any) -> None:
        with self._writing:
            manifest = replace(self.manifest, **changes)
            with replacing(self.folder / "run.json") as scratch, scratch.open("w", encoding="utf-8") as file:
                file.write(manifest.to_json())
                file.flush()
                if manifest.status is not Status.TRAINING:
                    os.fsync(file.fileno())
            self.manifest = manifest

    def write_snapshot(self, vectors: Vectors, state: dict[str, Array]) -> None:
        """The next epoch's arrays. They are no part of the run until `add_epoch`."""
        write_arrays(self._path("vectors", self.epoch + 1), vectors.pack(), uncached=True)
        if state:
            write_arrays(self._path("state", self.epoch + 1), state, uncached=True)

    def add_epoch(self, record: dict[str, float]) -> None:
        """Arrays first, then run.json, then the clean-up: a crash at any point leaves a run that opens."""
        epoch = self.epoch + 1
        kept = thinned([*self.manifest.snapshots, epoch], _room(self._path("vectors", epoch).stat().st_size))
        with self._writing:
            self.update(history=(*self.history, {"epoch": epoch, **record}), snapshots=tuple(kept))
            wanted = {self._path("state", epoch), *(self._path("vectors", each) for each in kept)}
            for path in set((self.folder / "snapshots").iterdir()) - wanted:
                path.unlink(missing_ok=True)

    def lock(self) -> FileLock:
        """Held by whichever process is training the run. The system lets go of it if that process dies."""
        return FileLock(self.folder / ".lock", thread_local=False)

    def is_locked(self) -> bool:
        try:
            with self.lock().acquire(blocking=False):
                pass
        except Timeout:
            return True
        except OSError:  # a read-only disk, where nobody can be training
            pass
        return False

    def delete(self) -> None:
        (self.folder / "run.json").unlink(missing_ok=True)
        shutil.rmtree(self.folder)

    def _path(self, kind: str, epoch: int) -> Path:
        return self.folder / "snapshots" / f"{kind}-{epoch:05d}.safetensors"


def _room(snapshot_bytes: int) -> int:
    return min(MOST_SNAPSHOTS, max(FEWEST_SNAPSHOTS, SNAPSHOT_BYTES // snapshot_bytes))


def expected_bytes(corpus: Corpus, model: Model, longer: int = 0) -> int:
    """About how much disk a run will take once it has finished."""
    model = model.resolved(corpus)
    each = 8 * len(corpus.words) * ((model.dim or 1) + 1)
    return corpus.tokens.ids.nbytes + each * min(_room(each), 1 + longer + (getattr(model, "epochs", 0) or 0))


def thinned(epochs: list[int], most: int) -> list[int]:
    """Keeps the first and the last, and more of the early epochs, where most changes."""
    kept = list(epochs)
    while len(kept) > most:
        roots = np.sqrt(kept)
        del kept[1 + int(np.argmin(roots[2:] - roots[:-2]))]
    return kept


def _keep(corpus: Corpus) -> Corpus:
    with suppress(ValueError, IndexError):  # not there, or another thread is moving it too
        _recent.remove(corpus)
    _recent.append(corpus)
    return corpus


def _damaged(folder: Path, why: str) -> WordlabError:
    return WordlabError(f"The run {folder.name} is damaged ({why}). Restore its folder from a copy, or train it again.")
