"""The lessons' corpora, and models trained on them in a moment."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..arrays import Array
from ..corpus.cache import cached
from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus, load_corpus
from ..memo import memo
from ..models import make_model
from ..models.base import Model
from ..service.task import Task
from ..training.loop import Fitted
from ..training.solver import Diverged

COMMON_WORDS = 1000
STEPS = ("skipgram", "squared-error", "log-squares", "capped-weights", "glove")
_RULES = 1  # part of every stored result's name. Raise it when presets or measures change what a lesson would find


@memo(4)
def text(name: str) -> Corpus:
    return load_corpus(catalogue()[name].source())


@memo(4)
def sample(name: str) -> Corpus:
    """All of a synthetic text. Of sotu, its commonest words, which keeps real text quick."""
    return text(name).with_options(holdout=0, max_vocab=COMMON_WORDS)


def brief(corpus: str, model: str, **settings: Any) -> Model:
    """A model that trains on this sample in a moment."""
    on_real_text = corpus == "sotu"
    work = {"epochs": 4, "draws": 1_000_000 if on_real_text else 100_000, "threads": 1, "device": "cpu"}
    usual = {name: value for name, value in work.items() if name in make_model(model).specs()}
    return make_model(model, **{"dim": 24 if on_real_text else 16, **usual, **settings})


@memo(128)
def trained(task: Task, corpus: str, model: Model) -> Fitted | None:
    """None if it diverges."""
    with task.turn():
        try:
            return task.fit(sample(corpus), model, measured=False)
        except Diverged:
            return None


@dataclass(frozen=True, eq=False)
class _Stored:
    arrays: dict[str, Array]


def on_disk(task: Task, key: tuple[object, ...], work: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """A longer lesson's result, which outlasts the server. Only work that is not yet done takes a turn."""

    def make() -> _Stored:
        with task.turn():
            return _Stored(work())

    return cached(("lesson", _RULES, *key), make, lambda stored: stored.arrays, _Stored).arrays
