"""Vectors that were trained elsewhere."""

from dataclasses import dataclass

from ..phrases import phrase
from ..settings import setting
from .base import Model


@dataclass(frozen=True, kw_only=True)
class Imported(Model):
    """Not in MODELS, since it cannot be trained. Its run has a list of words in place of a text."""

    name = "imported"
    title = phrase("Imported")
    about = phrase("Vectors from a file, or from a transformer's input table.")
    formula = ""
    has_contexts = False

    dim: int = setting(1, "Dimensions", "Numbers in a vector.", symbol="d", low=1, high=100_000)
