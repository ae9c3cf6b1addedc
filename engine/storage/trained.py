"""The one result of a training. It is held in memory; a saved `Run` is the same thing on disk."""

import math
import threading
from dataclasses import replace
from typing import Any

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..models.base import Model
from ..models.code import code_digest
from ..models.gradient import GradientModel
from ..models.imported import Imported
from ..models.vectors import Vectors
from ..training.loop import Checkpoint
from ..training.monitor import LossMonitor
from ..training.solvers import weighted_pairs
from .manifest import FAILURES, Manifest, Status
from .own_models import StandIn, is_built_in
from .snapshots import is_worth_rounding, most_snapshots, restored, rounded, thinned


class Trained:
    """Vectors, a history, and a failure if there was one. It may still be growing, an epoch at a time.

    Readers take `manifest` once and get a consistent view: it is replaced whole, never changed.
    """

    def __init__(self, id: str, manifest: Manifest, corpus: Corpus | None = None) -> None:
        self.id = id
        self.manifest = manifest
        self._corpus = corpus
        self._writing = threading.RLock()
        self._snapshots: dict[int, dict[str, Array]] = {}
        self._state: dict[str, Array] = {}

    def __repr__(self) -> str:
        manifest = self.manifest
        facts = [f"{manifest.vocabulary:,} words", f"{self.model.dim or 'auto'} dimensions"]
        facts += [f"epoch {self.epoch}"] if manifest.legs else []
        about = f"{manifest.name} on {manifest.corpus_name}, {self.status}"
        return f"<{type(self).__name__} {self.id}: {about}; {', '.join(facts)}>"

    @property
    def key(self) -> tuple[object, ...]:
        """Tells this result from any other, in a memo."""
        return self.id, self.manifest.created

    @property
    def corpus(self) -> Corpus:
        assert self._corpus, "only a saved run reads its own"
        return self._corpus

    @property
    def failure(self) -> str:
        """Diverged, collapsed or failed; empty if it has not. `message` says what to do about it."""
        return str(self.status) if self.status in FAILURES else ""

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
    def is_built_in(self) -> bool:
        """False for a user's own model, which only a process that has its class can train."""
        return is_built_in(self.model)

    def snapshot_at(self, epoch: int | None = None) -> int:
        """The latest kept epoch that is not after `epoch`."""
        kept = self.manifest.snapshots
        if not kept:
            raise WordlabError("The run {id} has no vectors yet. Let it train first.", id=self.id)
        return max((each for each in kept if epoch is None or each <= epoch), default=kept[0])

    def check_trainable(self) -> None:
        if isinstance(self.model, StandIn):
            raise WordlabError(
                "{model} is a model of its author's own, and a run does not store its code. Train it from Python, "
                "where the class is: engine.resume(run, epochs, model=TheClass).",
                model=self.model.title,
            )
        if self.has_other_code and not self._has_its_loss():
            raise WordlabError(
                "{model}'s code has changed since this run was trained, so going on would mix two models. Put the "
                "code back as it was, or train a new run.",
                model=self.model.title,
            )

    @property
    def has_other_code(self) -> bool:
        """Whether its model's code here differs from the code that trained it."""
        return self.manifest.code not in ("", code_digest(self.model))

    def _has_its_loss(self) -> bool:
        """Whether the code here gives the last vectors their recorded J, as it does if it was only rearranged."""
        if not isinstance(self.model, GradientModel) or not self.history:
            return True
        _, weights = weighted_pairs(self.model, self.corpus)
        loss = LossMonitor(self.corpus, self.model, weights).measure(self.vectors())["loss"]
        return math.isclose(loss, self.history[-1].get("loss", math.nan), rel_tol=1e-5)

    def vectors(self, epoch: int | None = None) -> Vectors:
        """The snapshot at or before `epoch`; by default the latest."""
        return Vectors(**restored(self.stored_snapshot(epoch)))

    def stored_snapshot(self, epoch: int | None = None) -> dict[str, Array]:
        """The same, as it is kept: an early one may be rounded."""
        with self._writing:
            return self._snapshots[self.snapshot_at(epoch)]

    def solver_state(self) -> dict[str, Array]:
        return self._state

    @property
    def memory(self) -> int:
        """The bytes of its arrays that are held in memory."""
        return sum(array.nbytes for arrays in (*self._snapshots.values(), self._state) for array in arrays.values())

    def update(self, **changes: Any) -> None:
        with self._writing:
            self.manifest = replace(self.manifest, **changes)

    def add_epoch(self, checkpoint: Checkpoint, keep_earlier: bool = True) -> None:
        arrays = checkpoint.vectors.pack()
        size = sum(array.nbytes for array in arrays.values())
        kept = self._epochs_to_keep(checkpoint.epoch, size, keep_earlier)
        earlier = {epoch: self._snapshots[epoch] for epoch in kept[:-1]}
        if is_worth_rounding(size):
            earlier = {epoch: rounded(each) for epoch, each in earlier.items()}
        with self._writing:
            self._snapshots = {**earlier, checkpoint.epoch: arrays}
            self._state = checkpoint.state
            self.update(history=checkpoint.history, snapshots=kept, basis=checkpoint.basis)

    @property
    def _finished_epochs(self) -> set[int]:
        """Those that were the last, before it was trained longer."""
        return {leg.first - 1 for leg in self.manifest.legs[1:]}

    def _epochs_to_keep(self, newest: int, exact_bytes: int, keep_earlier: bool) -> tuple[int, ...]:
        if not keep_earlier:
            return (newest,)
        others = [epoch for epoch in (*self.manifest.snapshots, newest) if epoch not in self._finished_epochs]
        finished = self._finished_epochs.intersection(self.manifest.snapshots)
        return tuple(sorted({*thinned(others, most_snapshots(exact_bytes)), *finished, newest}))
