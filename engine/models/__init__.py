"""The models. To add one, write its file and name its class in MODELS."""

from dataclasses import Field
from typing import Any

from ..errors import WordlabError
from ..phrases import with_commas
from .base import Model
from .formula import Formula
from .glove import GloVe
from .glove_zeros import GloVeZeros
from .lsa import LSA
from .ppmi_svd import PpmiSvd
from .sgns import SGNS
from .skipgram import SkipGram
from .stepping_stones import CappedWeights, LogSquares, SquaredError
from .wordrank import WordRank

MODELS: list[type[Model]] = [
    GloVe,
    WordRank,
    SkipGram,
    SquaredError,
    LogSquares,
    CappedWeights,
    LSA,
    PpmiSvd,
    GloVeZeros,
    SGNS,
    Formula,
]


def model_class(name: str) -> type[Model]:
    for model in MODELS:
        if model.name == name:
            return model
    raise WordlabError(
        "There is no model {name!r}. Choose from: {names}.",
        name=name,
        names=with_commas(model.name for model in MODELS),
    )


def make_model(given: str | type[Model] | Model, /, **settings: Any) -> Model:
    """From a name, a class or an instance. With recipe="published", the paper's recipe stands in for our defaults;
    other settings still win."""
    model = model_class(given) if isinstance(given, str) else given
    recipe = settings.pop("recipe", "tuned")
    if not (isinstance(model, Model) or (isinstance(model, type) and issubclass(model, Model))):
        raise WordlabError(
            "A model is a name, or a subclass of GradientModel or an instance of one, not {given!r}.", given=given
        )
    if isinstance(model, type) and (missing := sorted(model.__abstractmethods__)):
        raise WordlabError(
            "{model} has no {methods} method. Write it, as docs/api.md shows.",
            model=model.title,
            methods=" or ".join(missing),
        )
    if isinstance(model, type) and any(isinstance(value, Field) for value in vars(model).values()):
        raise WordlabError(
            "{model} has settings, so put @dataclass(frozen=True, kw_only=True) above its class.", model=model.title
        )
    if recipe not in ("tuned", "published"):
        raise WordlabError("recipe must be tuned or published, not {recipe!r}.", recipe=recipe)
    if recipe == "published" and not model.published:
        raise WordlabError("{model} has no published recipe here. Leave the recipe out.", model=model.title)
    values = {**(model.published if recipe == "published" else {}), **settings}
    return model.of(values) if isinstance(model, type) else model.with_values(values)
