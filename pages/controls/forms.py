"""Controls made from the settings' own declarations."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import streamlit as st

from wordlab.engine.corpus.options import TABLE_OPTIONS, CorpusOptions
from wordlab.engine.settings import Settings, Spec
from wordlab.engine.value_titles import value_title

from ..shell.views import View
from ..shell.visit import visit
from . import inputs


def setting_control(key: str, spec: Spec, default: Any) -> None:
    label = spec.short_label
    placeholder = value_title(None) if default is None else None
    automatic = ["auto"] if spec.default is None else []
    if spec.choices or (spec.kind is bool and automatic):
        inputs.choose(label, key, (*automatic, *(spec.choices or ("on", "off"))), default, help=spec.help)
    elif spec.kind is bool:
        inputs.tick(label, key, default, help=spec.help)
    elif spec.kind is str:
        inputs.text(label, key, default or "", placeholder=placeholder, help=spec.help)
    else:
        inputs.control(
            st.number_input,
            label,
            key,
            visit().view.get(key, default),
            inputs.setter(key, default),
            min_value=spec.kind(spec.low),
            max_value=spec.kind(spec.high),
            step=_step(spec),
            format="%d" if spec.kind is int else "%g",
            placeholder=placeholder,
            help=spec.help,
        )


def _step(spec: Spec) -> float:
    if spec.kind is int:
        return 1
    if not spec.default or spec.high <= 1:
        return 0.01
    return 0.05 if spec.high <= 4 else 1.0


def values_in(
    view: View, settings: type[Settings], prefix: str = "", defaults: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The settings that apply, as the view has them."""
    specs = settings.specs()
    values = {}
    for name, spec in specs.items():
        default = (defaults or {}).get(name, spec.default)
        value = view.get(prefix + name, default)
        values[name] = default if value == "" else value
    for name, spec in specs.items():
        if spec.when and values.get(spec.when[0], getattr(settings, spec.when[0])) != spec.when[1]:
            del values[name]
    return values


def settings_form(settings: type[Settings], prefix: str = "", without: Sequence[str] = ()) -> None:
    specs = settings.specs()
    if settings is CorpusOptions:
        without = [*without, *TABLE_OPTIONS]  # the corpus picker draws these
    names = [name for name in values_in(visit().view, settings, prefix) if name not in without]
    for name, column in zip(names, cycle(st.columns(2))):
        with column:
            setting_control(prefix + name, specs[name], specs[name].default)
