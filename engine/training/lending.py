"""Handing the counts to a model's code, which must not be able to change them for any other training."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..errors import WordlabError
from ..models import MODELS
from ..models.base import DirectModel, Model
from ..models.gradient import GradientModel
from ..models.vectors import Vectors


def pairs_of(model: GradientModel, corpus: Corpus) -> Counts:
    with writes_explained(model):
        return model.pairs(_lent(corpus, model))


def solved(model: DirectModel, corpus: Corpus) -> Vectors:
    with writes_explained(model):
        return model.fit(_lent(corpus, model))


def _lent(corpus: Corpus, model: Model) -> Corpus:
    """NumPy refuses to write to a read-only array, but torch does not. So a user's own class gets a copy."""
    if type(model) in MODELS:
        return corpus
    tokens = replace(corpus.tokens, ids=corpus.tokens.ids.copy())
    return replace(corpus, tokens=tokens, altered_counts=corpus.counts.copy())


@contextmanager
def writes_explained(model: Model) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if "read-only" not in str(error):
            raise
        raise WordlabError(
            "{model}'s code writes to the counts, which are read-only. Change a copy instead, such as "
            "counts.values.copy().",
            model=model.title,
        ) from error
