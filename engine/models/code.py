"""A digest of a model's mathematics, so that results of different code are never taken for one another.

It covers the model's methods and constants, and all that they reach: wrapped functions, default arguments, closures,
and the helpers and values of their module or notebook. A library's code is known by its name alone.
"""

import dis
import sys
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, cached_property, partial, partialmethod
from itertools import pairwise
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from .base import Model
from .source import statements, with_inner_code

# Neither kind takes any part in training.
_TEXTS = ("name", "title", "about", "formula", "published", "departures", "overflow")
_FOR_SHOW = ("latex", "sketch", "counts_from_scores", "predicts_counts")

_PLAIN = bool | int | float | complex | str | bytes | range | slice | Enum | None
_WHAT_IT_HOLDS: dict[type, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    property: ("fget",),
    cached_property: ("func",),
    partial: ("func", "args", "keywords"),
    partialmethod: ("func", "args", "keywords"),
    SimpleNamespace: ("__dict__",),
}


def code_digest(model: Model) -> str:
    """Changes with anything that training runs, but for the values of settings. It does not change with comments,
    layout, or how the model is shown."""
    description = _Description(model)
    description.add(type(model))
    settings = model.specs()
    description.add({each.name: getattr(model, each.name, None) for each in fields(model) if each.name not in settings})
    return description.digest()


def members_digest(model: Model, names: Iterable[str]) -> str:
    """The same, of just these methods and constants."""
    description = _Description(model)
    description.add({name: getattr(model, name) for name in names})
    return description.digest()


class _Description:
    """Text that is the same for two values when they would behave alike."""

    def __init__(self, model: Model) -> None:
        self._parts: list[str] = []
        self._seen: dict[int, tuple[int, object]] = {id(model): (0, model)}  # each is held, so that no id is reused

    def digest(self) -> str:
        return xxh3_64_hexdigest(ascii(self._parts).encode())

    def add(self, value: Any) -> None:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, _PLAIN):
            self._parts.append(repr(value))
        elif isinstance(value, tuple):
            self._parts.append(f"{len(value)} items")
            for each in value:
                self.add(each)
        elif id(value) in self._seen:
            self._parts.append(f"as number {self._seen[id(value)][0]}")
        else:
            self._seen[id(value)] = len(self._seen), value
            self.add(_contents(value))


def _contents(value: Any) -> object:
    """The simpler values that decide how this one behaves."""
    if isinstance(value, list):
        return tuple(value)
    if isinstance(value, Mapping):
        return tuple(value.items())
    if isinstance(value, set | frozenset):
        return tuple(sorted(value, key=repr))
    if isinstance(value, FunctionType) and _is_followed(value.__globals__.get("__name__")):
        return _function(value)
    if isinstance(value, type):
        return _members(value) if _is_followed(value.__module__) else value.__name__
    if isinstance(value, ModuleType):
        return value.__name__
    if type(value) in _WHAT_IT_HOLDS:
        return tuple(getattr(value, name) for name in _WHAT_IT_HOLDS[type(value)])
    if hasattr(value, "__array__"):
        array = np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
        return array.tolist() if array.dtype == object else (array.shape, xxh3_64_hexdigest(array.tobytes()))
    if _is_followed(type(value).__module__):
        return type(value), getattr(value, "__dict__", None)
    if callable(value) or hasattr(value, "__wrapped__"):  # a library's function, decorator or layer
        state = {name: each for name, each in getattr(value, "__dict__", {}).items() if _is_parameter(name, each)}
        return getattr(value, "__name__", type(value).__name__), getattr(value, "__wrapped__", None), state
    return type(value).__name__


def _is_parameter(name: str, value: object) -> bool:
    """Such as the `delta` of torch's HuberLoss."""
    return not name.startswith("_") and isinstance(value, _PLAIN)


@cache
def _is_followed(module: str | None) -> bool:
    """Whether this module's code is a model's or the user's, and not a library's or the rest of Wordlab's."""
    package = (module or "").partition(".")[0]
    if package == "wordlab":
        return str(module).startswith(__package__)
    path = getattr(sys.modules.get(package), "__file__", None) or ""
    is_library = package in sys.stdlib_module_names or "site-packages" in path or "dist-packages" in path
    return not is_library or any(each.__module__.partition(".")[0] == package for each in _subclasses(Model))


def _subclasses(parent: type) -> list[type]:
    children: list[type] = parent.__subclasses__()
    return [each for child in children for each in (child, *_subclasses(child))]


def _members(owner: type) -> tuple[object, ...]:
    """Those of every parent too, since `super()` reaches the ones that are overridden."""
    parents = [each for each in owner.__mro__ if _is_followed(each.__module__)]
    members = [(name, each) for parent in parents for name, each in sorted(vars(parent).items())]
    skipped = {"_abc_impl"}
    if issubclass(owner, Model):
        skipped |= {*_TEXTS, *_FOR_SHOW, *(each.name for each in fields(owner))}
    lists = {name for name, each in members if isinstance(each, list)}
    for _, each in members:
        if isinstance(each, FunctionType):
            skipped |= lists & _records(each.__code__)
    special = {"__post_init__", "__call__"} if is_dataclass(owner) else {"__init__", "__call__"}
    return tuple(
        (name, each) for name, each in members if name in special or not (name in skipped or name.startswith("__"))
    )


def _function(function: FunctionType) -> tuple[object, ...]:
    code = function.__code__
    outer = {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        try:
            outer[name] = cell.cell_contents
        except ValueError:  # it has not been assigned yet
            continue
    for name, attribute in _names_read(code):
        value = outer.setdefault(name, function.__globals__.get(name))
        if isinstance(value, ModuleType) and _is_followed(value.__name__):
            outer[f"{name}.{attribute}"] = getattr(value, attribute, None)
    outer.pop("__class__", None)  # what a bare super() uses
    used = tuple((name, outer[name]) for name in sorted(outer.keys() - _records(code)))
    return statements(code), function.__defaults__, function.__kwdefaults__, used


@cache
def _names_read(code: CodeType) -> frozenset[tuple[str, str]]:
    """Each name from outside that the code reads, with the attribute that it takes of it, if any."""
    return frozenset(
        (step.argval, after.argval if after.opname in ("LOAD_ATTR", "LOAD_METHOD") else "")
        for step, after in _steps(code)
        if step.opname == "LOAD_GLOBAL" or (step.opname == "LOAD_DEREF" and step.argval in code.co_freevars)
    )


@cache
def _records(code: CodeType) -> frozenset[str]:
    """The counters that the code sets and the lists that it appends to. Training changes them, and not the reverse."""
    return frozenset(
        step.argval
        for step, after in _steps(code)
        if step.opname == "STORE_GLOBAL"
        or (step.opname == "STORE_DEREF" and step.argval in code.co_freevars)
        or (after.opname in ("LOAD_ATTR", "LOAD_METHOD") and after.argval == "append")
    )


def _steps(code: CodeType) -> Iterable[tuple[dis.Instruction, dis.Instruction]]:
    steps = (step for each in with_inner_code(code) for step in dis.get_instructions(each))
    return pairwise(step for step in steps if step.opname != "EXTENDED_ARG")
