"""A user's own model in a saved run. Its title, formula and settings are stored as data, and its code never is."""

from dataclasses import dataclass, fields, make_dataclass
from typing import Any

from ..models import MODELS
from ..models.base import Model
from ..models.imported import Imported
from ..settings import setting

_TEXTS = ("title", "about", "formula")


@dataclass(frozen=True, kw_only=True)
class StandIn(Model):
    """Takes the place of a class that this process does not have. It can be shown, but not trained."""


def is_built_in(model: Model) -> bool:
    return type(model) in (*MODELS, Imported)


def plain_values(model: Model) -> dict[str, Any]:
    """All of its fields that JSON can hold. A user's class may have others, such as a tensor."""
    values = {each.name: getattr(model, each.name) for each in fields(model) if each.init}
    return {name: value for name, value in values.items() if isinstance(value, bool | int | float | str | None)}


def describe(model: Model) -> dict[str, Any]:
    return {**{name: getattr(model, name) for name in _TEXTS}, "has_contexts": model.has_contexts}


def stand_in(name: str, described: dict[str, Any], values: dict[str, Any]) -> Model:
    """Raises ValueError, TypeError or KeyError on a damaged description."""
    settings = []
    for key, value in values.items():
        if key.startswith("__") or (key not in Model.specs() and hasattr(StandIn, key)):
            raise ValueError(f"{key!r} cannot be a setting")
        if key not in Model.specs():
            kind = type(value) if isinstance(value, bool | int | float) else str
            settings.append((key, kind, setting(None, key, key, kind=kind)))
    attributes: dict[str, Any] = {key: str(described[key]) for key in _TEXTS}
    attributes |= {"name": str(name), "has_contexts": bool(described["has_contexts"])}
    made = make_dataclass("StandIn", settings, bases=(StandIn,), namespace=attributes, frozen=True, kw_only=True)
    return made(**values)
