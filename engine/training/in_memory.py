"""Training that saves nothing, for lessons, trials and estimates."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ..corpus.corpus import Corpus
from ..models.base import DirectModel, Model
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from .monitor import Monitor
from .placement import memory_needed, place
from .solver import Epoch, falling_rates
from .trainer import Record, Trainer, has_converged


@dataclass(frozen=True, eq=False)
class Fitted:
    model: Model
    vectors: Vectors
    history: list[Record]


def epochs(
    corpus: Corpus, model: Model, check: Callable[[], None] = lambda: None, measured: bool = True
) -> Iterator[Fitted]:
    """The state after each epoch, from epoch 0: the same vectors that a saved run would reach. `check` is called
    many times a second, and may raise to end the work. Raises Diverged."""
    model = place(model, corpus)
    if isinstance(model, DirectModel):
        vectors = model.fit(corpus)
        yield Fitted(model, vectors, [{"epoch": 0, **Monitor(corpus, model, None).measure(vectors)}])
        return
    assert isinstance(model, GradientModel)
    trainer, last, history = Trainer(corpus, model), model.epochs or 1, list[Record]()
    for number in range(last + 1):
        if number:
            for _ in trainer.solver.run(
                Epoch(number, *falling_rates(model.rate or 0, number, 1, last), number == last)
            ):
                check()
        vectors = trainer.solver.vectors()
        record = trainer.measure(vectors) if measured or model.solver == "two-stage" else {}  # which stops by its J
        history = [*history, {"epoch": number, **record}]
        yield Fitted(model, vectors, history)
        if has_converged(model, history):
            return


def fit(corpus: Corpus, model: Model, check: Callable[[], None] = lambda: None, measured: bool = True) -> Fitted:
    for latest in epochs(corpus, model, check, measured):  # noqa: B007 (only the last is wanted)
        pass
    return latest


def estimate(corpus: Corpus, model: Model) -> tuple[float | None, int]:
    """Seconds and bytes for training alone on this machine. The seconds come from timing a little of the real
    work, and are None for a model that is solved in one go."""
    model = place(model, corpus)
    if not isinstance(model, GradientModel):
        return None, memory_needed(model, corpus)
    draws = model.draws or 1
    trainer = Trainer(corpus, replace(model, draws=min(draws, 10**7)))
    work = trainer.solver.run(Epoch(1, model.rate or 0, model.rate or 0))
    first, began = next(filter(None, work)), time.perf_counter()  # the first slice may have waited for compilation
    done = next((share for share in work if time.perf_counter() - began > 0.4), 1.0)
    each = (time.perf_counter() - began) / max(done - first, 1e-3) * draws / trainer.solver.draws if first < 1 else 0.02
    return each * (model.epochs or 1), memory_needed(model, corpus)
