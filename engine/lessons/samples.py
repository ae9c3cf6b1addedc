"""The lessons' corpora, and models trained on them in a moment."""

from typing import Any

from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus, load_corpus
from ..errors import WordlabError
from ..measures.relatedness import Relatedness
from ..measures.scores import FEWEST
from ..memo import memo
from ..models import make_model
from ..models.base import Model
from ..service.task import Task
from ..service.training import count_in_turn, train
from ..storage.request import Request
from ..storage.trained import Trained

REAL = "sotu"
SYNTHETIC = "ice-steam"
COMMON_WORDS = 1000
FEWEST_WORDS = 30  # in the vocabulary of a text that a lesson can use
FEWEST_TOKENS = 5000  # in a text that is tested; with fewer, the held-out share is a sentence or two
STEPS = ("skipgram", "squared-error", "log-squares", "capped-weights", "glove")


@memo(4)
def text(name: str) -> Corpus:
    return load_corpus(catalogue()[name].source())


def is_usual(corpus: Corpus) -> bool:
    """Whether it is the text that the lessons' prose describes."""
    return corpus.origin == REAL


def too_small(corpus: Corpus) -> WordlabError:
    return WordlabError("“{text}” is too small for this lesson. Choose a longer text.", text=corpus.title)


def sample(name: str) -> Corpus:
    return commonest(text(name))


def commonest(corpus: Corpus) -> Corpus:
    """All of a synthetic text. Of a real one, its commonest words, which keeps it quick."""
    return _commonest(corpus, corpus.name, corpus.origin)


@memo(6)
def _commonest(corpus: Corpus, *_names: str) -> Corpus:
    """The names are part of the memo's key, so that nobody sees what another visitor called the same text."""
    return corpus.with_options(holdout=0, max_vocab=COMMON_WORDS)


def check_testable(task: Task, corpus: Corpus) -> None:
    """Raises unless the held-out text has enough questions for relatedness."""
    if len(corpus.tokens.ids) < FEWEST_TOKENS:
        raise too_small(corpus)
    with task.turn(memory=corpus.memory):
        if len(Relatedness(corpus).questions) < FEWEST:
            raise too_small(corpus)


def brief(corpus: Corpus, model: str, **settings: Any) -> Model:
    """A model that trains on this sample in a moment."""
    on_real_text = len(corpus.words) >= COMMON_WORDS
    work = {"epochs": 4, "draws": 1_000_000 if on_real_text else 100_000, "threads": 1, "device": "cpu"}
    usual = {name: value for name, value in work.items() if name in make_model(model).specs()}
    return make_model(model, **{"dim": 24 if on_real_text else 16, **usual, **settings})


def trained(task: Task, corpus: Corpus, model: Model) -> Trained:
    return train(task, Request(corpus, model, watched=False))


def finished(task: Task, request: Request) -> Trained:
    """A longer training, which outlasts the server unless its text is a visitor's own."""
    count_in_turn(task, request.corpus)
    if not request.corpus.counts.n_pairs:
        raise too_small(request.corpus)
    run = train(task, request, on_disk=True)
    if run.failure:
        raise WordlabError(
            "{model} found no usable vectors in “{text}”. Choose a longer text.",
            model=request.model.title,
            text=request.corpus.title,
        )
    return run
