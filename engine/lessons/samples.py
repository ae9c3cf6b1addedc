"""The lessons' corpora, and models trained on them in a moment."""

from typing import Any

from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus, load_corpus
from ..memo import memo
from ..models import make_model
from ..models.base import Model
from ..service.task import Task
from ..service.training import train
from ..storage.request import Request
from ..storage.trained import Trained

REAL = "sotu"
SYNTHETIC = "ice-steam"
COMMON_WORDS = 1000
STEPS = ("skipgram", "squared-error", "log-squares", "capped-weights", "glove")


@memo(4)
def text(name: str) -> Corpus:
    return load_corpus(catalogue()[name].source())


@memo(4)
def sample(name: str) -> Corpus:
    """All of a synthetic text. Of a real one, its commonest words, which keeps it quick."""
    return text(name).with_options(holdout=0, max_vocab=COMMON_WORDS)


def brief(corpus: Corpus, model: str, **settings: Any) -> Model:
    """A model that trains on this sample in a moment."""
    on_real_text = len(corpus.words) >= COMMON_WORDS
    work = {"epochs": 4, "draws": 1_000_000 if on_real_text else 100_000, "threads": 1, "device": "cpu"}
    usual = {name: value for name, value in work.items() if name in make_model(model).specs()}
    return make_model(model, **{"dim": 24 if on_real_text else 16, **usual, **settings})


def trained(task: Task, corpus: Corpus, model: Model) -> Trained:
    return train(task, Request(corpus, model, watched=False))
