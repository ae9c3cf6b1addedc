"""What the workbench shows of one model: a preview, which is trained here, or a saved run."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..analysis import figures
from ..analysis.projection import place_beside
from ..analysis.snapshot import Snapshot
from ..analysis.words import nearest
from ..arrays import Array
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..measures.scores import Embedding
from ..memo import memo
from ..models.base import Model
from ..service.task import Task
from ..storage.run import Run
from ..training import outcome
from ..training.loop import Checkpoint, Record, Trainer
from ..training.placement import place
from ..training.solver import Diverged
from .canvas import Canvas, canvas
from .size import Size, left_out, preview_corpus, preview_model


@dataclass(frozen=True, eq=False)
class Result:
    model: Model  # placed
    history: list[Record]
    basis: dict[str, Any]
    embedding: Embedding | None = None
    frames: dict[int, Array] = field(default_factory=dict)  # the canvas's words at some epochs, the last among them
    untrained: int = 0  # so many of the commonest words
    problem: str = ""
    failure: str = ""  # diverged, collapsed or refused

    def last(self, measure: str) -> float | None:
        return self.history[-1].get(measure) if self.history and not self.failure else None

    def neighbours(self, word: str, most: int) -> list[str]:
        """Empty for a word that was not trained."""
        if not self.embedding or word not in self.embedding.words[self.untrained :]:
            return []
        number = self.embedding.words.index(word)
        found = nearest(self.embedding, self.embedding.unit[number], most, [number, *range(self.untrained)])
        return [near for near, _ in found]

    def map_with(self, on: Canvas, extra: list[str]) -> tuple[list[str], dict[int, Array]]:
        """The canvas's words and these others, and their points in each frame."""
        if not self.embedding or not self.frames:
            return [], {0: np.zeros((0, 2))}
        others = [word for word in extra if word not in on.clusters.words]
        numbers, unit = [self.embedding.words.index(word) for word in others], self.embedding.unit

        def with_others(points: Array) -> Array:
            if self.model.dim == 2:
                return np.vstack([points, self.embedding.matrix[numbers]])  # type: ignore[union-attr]
            return np.vstack([points, place_beside(unit[numbers], unit[on.numbers], points)])

        return on.clusters.words + others, {epoch: with_others(points) for epoch, points in self.frames.items()}


def preview(task: Task, corpus: Corpus, model: Model, size: Size) -> Result:
    """Everyone who asks for the same preview shares one training."""
    return _preview(task, corpus, preview_model(model, corpus, size), size)


@memo(200_000_000, lambda result: 300_000 + (2 * result.embedding.matrix.nbytes if result.embedding else 0))
def _preview(task: Task, corpus: Corpus, model: Model, size: Size) -> Result:
    on, frames, epochs = canvas(task, corpus, size), dict[int, Array](), list[Checkpoint]()

    def on_epoch(fitted: Checkpoint) -> None:
        epochs[:] = [fitted]
        frames[fitted.epoch] = on.points(fitted.vectors.pick())
        task.progress = (fitted.epoch + 1) / (size.epochs + 1)

    with task.turn():
        try:
            small, vectors = preview_corpus(corpus, size), None
            model = place(model, small)
            with suppress(Diverged):
                vectors = Trainer(small, model, task.check, on_epoch, overlap=size.overlaps).run().vectors
            failure, problem = outcome.failure(model, vectors, max(frames, default=0) + 1)
        except WordlabError as error:
            failure, problem = "refused", str(error)
    if not epochs:
        return Result(model, [], {}, problem=problem, failure=failure)
    last = epochs[0]
    embedding = Embedding(small.words, last.vectors.pick())
    return Result(model, list(last.history), last.basis, embedding, frames, left_out(corpus, size), problem, failure)


def of_run(run: Run, on: Canvas | None, kind: str = "sum") -> Result:
    """As far as it has come. It gets a map if the canvas is of its own text."""
    failure = str(run.status) if run.status in ("diverged", "collapsed") else ""
    if run.epoch < 0:
        return Result(run.model, [], {}, problem=run.message, failure=failure)
    view = Snapshot.of(run, kind=kind)
    has_map = on and on.test.tokens.fingerprint == run.manifest.fingerprint and on.numbers.max() < len(run.words)
    frames = {view.epoch: _points(view, on)} if on and has_map else {}
    return Result(
        run.model,
        figures.shared_tests([run])[0].curve(run),
        run.manifest.basis,
        view.embedding,
        frames,
        0,
        run.message,
        failure,
    )


@memo(64)
def _points(view: Snapshot, on: Canvas) -> Array:
    return on.points(view.embedding.matrix)
