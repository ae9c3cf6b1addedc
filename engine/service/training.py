"""The one function that trains a request in memory: through the queue, and once for everyone who asks."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
from cachetools import LRUCache

from ..arrays import Array
from ..corpus.cache import read_cached, write_cached
from ..corpus.corpus import Corpus
from ..memo import on_forgetting, sized_cache
from ..models.vectors import Vectors
from ..phrases import phrase
from ..storage.manifest import Manifest, Status
from ..storage.request import Request
from ..storage.trained import Trained
from ..training.loop import Checkpoint, Trainer, legs_of
from ..training.outcome import failure
from ..training.placement import fallback_note, memory_needed, place
from ..training.solver import Diverged
from .task import Task

CACHE_BYTES = 400_000_000

Slot = tuple[str, bool]  # a request's key, and whether it is watched
_finished: LRUCache[Slot, Trained] = sized_cache(CACHE_BYTES, lambda each: min(each.memory + 10**6, CACHE_BYTES // 2))
_underway: dict[Slot, Trained] = {}
_changed = threading.Condition()


def _forget() -> None:
    with _changed:
        _finished.clear()


on_forgetting(_forget)


def train(
    task: Task,
    request: Request,
    on_epoch: Callable[[Checkpoint], object] | None = None,
    on_disk: bool = False,
    sharing: int = 1,
) -> Trained:
    """Meanwhile, `task.training` is the result as far as it has come. One that diverges is returned, with its failure.

    Args:
        task: Whose turn in the queue it takes. Only with `on_epoch` may it be in a turn already.
        request: What to train.
        on_epoch: Sees every epoch and may raise to end the training, which is then no other asker's.
        on_disk: Whether the result should outlast the server, as a lesson's does. Only its last vectors do.
        sharing: How many trainings will be using the machine.
    """
    count_in_turn(task, request.corpus)
    slot = (request.key, request.watched)
    # The result keeps the text, but not the counts, which are far larger and have a cache of their own.
    text = replace(request.corpus, altered_counts=None)
    trained = Trained(request.key, Manifest.new(request.corpus, request.model), text)
    if on_epoch:
        return _train(task, request, trained, on_epoch, sharing)
    with _changed:
        while slot in _underway:
            task.training = _underway[slot]
            task.check()
            _changed.wait(0.1)
        if slot in _finished:
            task.training = _finished[slot]
            return task.training
        task.training = _underway[slot] = trained
    try:
        stored = read_cached(slot, lambda arrays: _unpack(arrays, trained)) if on_disk else None
        if not stored:
            _train(task, request, trained, lambda _: None, sharing)
            if on_disk and text.cache_name and trained.history and trained.is_built_in:
                write_cached(slot, text.cache_name, _pack(trained))
        with _changed:
            _finished[slot] = trained
        return trained
    finally:
        with _changed:
            del _underway[slot]
            _changed.notify_all()


def count_in_turn(task: Task, corpus: Corpus) -> None:
    if not corpus.is_counted:
        with task.turn(title=phrase("Counting a text"), memory=corpus.memory):
            _ = corpus.counts


def run_trainer(trainer: Trainer, trained: Trained, start: Checkpoint | None = None) -> tuple[Status, str]:
    """How the training ended, and what to tell the user. Divergence is caught here and nowhere else."""
    legs = trained.manifest.legs
    vectors = None
    with suppress(Diverged):
        vectors = trainer.run(legs, start).vectors
    how, advice = failure(trainer.model, vectors, trained.epoch + 1)
    if how:
        return Status(how), advice
    if legs and trained.epoch < legs[-1].last:
        return Status.FINISHED, phrase(
            "The loss has converged, so training stopped after epoch {epoch}.", epoch=trained.epoch
        )
    return Status.FINISHED, ""


def _train(
    task: Task, request: Request, trained: Trained, on_epoch: Callable[[Checkpoint], object], sharing: int
) -> Trained:
    def add_epoch(checkpoint: Checkpoint) -> None:
        trained.add_epoch(checkpoint, keep_earlier=request.watched)
        on_epoch(checkpoint)

    corpus = request.corpus
    title = phrase("A try of {model}", model=request.model.title)
    with task.turn(title=title, memory=memory_needed(request.model, corpus)):
        model = place(request.model, corpus, sharing, task.machine.max_threads)
        trained.update(model=model, legs=legs_of(model, request.longer))
        overlap = request.watched and task.machine.max_threads > 1
        trainer = Trainer(corpus, model, task.check, add_epoch, request.watched, overlap)
        status, message = run_trainer(trainer, trained)
    trained.update(status=status, message=message or fallback_note(request.model, corpus))
    return trained


def _pack(trained: Trained) -> dict[str, Array]:
    manifest = np.frombuffer(trained.manifest.to_json().encode(), np.uint8)
    return {**trained.vectors().pack(), "manifest": manifest}


def _unpack(arrays: dict[str, Array], trained: Trained) -> Trained:
    manifest = Manifest.from_json(arrays.pop("manifest").tobytes().decode())
    trained.add_epoch(Checkpoint(manifest.model, Vectors(**arrays), manifest.history))
    trained.manifest = replace(manifest, snapshots=trained.manifest.snapshots)
    return trained
