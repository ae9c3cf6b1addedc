"""The lessons' corpora, and models trained on them in a moment."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus, load_corpus
from ..memo import memo
from ..models import make_model
from ..training.loop import Fitted, fit

COMMON_WORDS = 1000
STEPS = ("skipgram", "squared-error", "log-squares", "capped-weights", "glove")


@memo(4)
def sample(name: str) -> Corpus:
    """All of a synthetic text. Of sotu, its commonest words, which keeps real text quick."""
    return load_corpus(catalogue()[name].source()).with_options(holdout=0, max_vocab=COMMON_WORDS)


@memo(128)
def trained(corpus: str, model: str, **settings: Any) -> Fitted:
    """Raises Diverged."""
    on_real_text = corpus == "sotu"
    work = {"epochs": 4, "draws": 1_000_000 if on_real_text else 100_000, "threads": 1, "device": "cpu"}
    usual = {name: value for name, value in work.items() if name in make_model(model).specs()}
    chosen = make_model(model, **{"dim": 24 if on_real_text else 16, **usual, **settings})
    return fit(sample(corpus), chosen, measured=False)


def first_trainings() -> list[Callable[[], Fitted]]:
    """Done ahead, these leave no lesson waiting for more than a moment, or for a kernel to compile."""
    two_stage = partial(trained, "ice-steam", "wordrank", solver="two-stage", draws=100)
    return [*(partial(trained, "sotu", name) for name in (*STEPS, "lsa")), two_stage]
