"""What is asked for when a model is trained, and the one definition of "the same training"."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from ..corpus.corpus import Corpus
from ..corpus.options import CorpusOptions
from ..models.base import Model
from ..models.code import code_digest
from ..training.presets import resolve
from .own_models import plain_values


@dataclass(frozen=True, eq=False)
class Request:
    corpus: Corpus  # a text, with its counting options
    model: Model  # as asked for, so settings may be on auto
    longer: tuple[int, ...] = ()  # the epochs to add each time that it is trained longer
    watched: bool = True  # whether every epoch is measured and kept, which changes no vector

    @cached_property
    def key(self) -> str:
        """A setting on auto and the value that auto gives it make one key. Finding that value needs the counts."""
        corpus = self.corpus
        text = corpus.tokens.fingerprint if corpus.altered_counts is None else repr(corpus.key)
        model = resolve(self.model, corpus)
        return training_key(text, corpus.name, corpus.options, model, code_digest(model), self.longer)


def training_key(
    fingerprint: str, text_name: str, options: CorpusOptions, model: Model, code: str, longer: tuple[int, ...]
) -> str:
    """The text's name counts too, so that sharing a result never shows one visitor the name of another's file."""
    settings = sorted(plain_values(model).items())
    parts = (fingerprint, text_name, options.values(), model.name, settings, code, longer)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
