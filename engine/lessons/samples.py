"""The lessons' corpora, and models trained on them in a moment."""

from typing import Any

from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus, load_corpus
from ..memo import memo
from ..models import make_model
from ..service.task import Task
from ..training.loop import Fitted
from ..training.solver import Diverged
from .work import Work

COMMON_WORDS = 1000
STEPS = ("skipgram", "squared-error", "log-squares", "capped-weights", "glove")


@memo(4)
def sample(name: str) -> Corpus:
    """All of a synthetic text. Of sotu, its commonest words, which keeps real text quick."""
    return load_corpus(catalogue()[name].source()).with_options(holdout=0, max_vocab=COMMON_WORDS)


@memo(128)
def training(corpus: str, model: str, **settings: Any) -> Work[Fitted | None]:
    """Its one result is None if the training diverges."""
    return Work([lambda task: _train(task, corpus, model, **settings)])


def warm_up(task: Task) -> None:
    """Compile the kernels that only lessons use, so that no lesson waits for that."""
    for model in STEPS:
        _train(task, "ice-steam", model, draws=100)
    _train(task, "ice-steam", "wordrank", solver="two-stage", draws=100)


def _train(task: Task, corpus: str, model: str, **settings: Any) -> Fitted | None:
    on_real_text = corpus == "sotu"
    work = {"epochs": 4, "draws": 1_000_000 if on_real_text else 100_000, "threads": 1, "device": "cpu"}
    usual = {name: value for name, value in work.items() if name in make_model(model).specs()}
    chosen = make_model(model, **{"dim": 24 if on_real_text else 16, **usual, **settings})
    with task.turn():
        try:
            return task.fit(sample(corpus), chosen, measured=False)
        except Diverged:
            return None
