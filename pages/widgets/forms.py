"""Controls made from the settings' own declarations."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st
from wordlab.engine.corpus.options import TABLE_OPTIONS, CorpusOptions
from wordlab.engine.settings import Settings, Spec, spelled

from . import link


def setting_control(key: str, spec: Spec, default: Any) -> Any:
    label, about = spec.short_label, dict[str, Any](help=spec.help)
    automatic = [None] if spec.default is None else []
    if spec.choices or (spec.kind is bool and automatic):
        choices = [*("auto" for _ in automatic), *(spec.choices or ("on", "off"))]
        return spec.parse(key, link.choose(label, key, choices, spelled(default), **about))
    if spec.kind is bool:
        return link.tick(label, key, default, **about)
    if spec.kind is str:
        return link.text(label, key, default or "", placeholder="auto" if automatic else None, **about) or spec.default
    value = link.value_of(key, default, lambda texts: spec.parse(key, texts[-1]))
    step = 1 if spec.kind is int else 0.01 if not spec.default or spec.high <= 1 else 0.05 if spec.high <= 4 else 1.0
    limits: dict[str, Any] = {"min_value": spec.kind(spec.low), "max_value": spec.kind(spec.high), "step": step}
    shown: dict[str, Any] = {"format": "%d" if spec.kind is int else "%g", "placeholder": "auto"}
    return link.control(st.number_input, label, key, value, default, **limits, **shown, **about)


def folded_value(key: str, spec: Spec, default: Any) -> Any:
    """What a control that is out of sight holds. It stays in the address."""
    value = link.value_of(key, default, lambda texts: spec.parse(key, texts[-1]))
    value = spec.default if value == "" else spec.parse(key, value)
    link.publish(key, [] if value == default else [spelled(value)])
    return value


def applies(spec: Spec, settings: type[Settings], values: Mapping[str, Any]) -> bool:
    return not spec.when or values.get(spec.when[0], getattr(settings, spec.when[0])) == spec.when[1]


def settings_form(
    settings: type[Settings],
    prefix: str = "",
    defaults: Mapping[str, Any] | None = None,
    across: int = 2,
    fold: bool = True,
    without: Sequence[str] = (),
) -> dict[str, Any]:
    """The usual settings, and the rare ones folded away. One that does not apply is left out."""
    specs, values = settings.specs(), dict[str, Any]()
    without = [*without, *TABLE_OPTIONS] if settings is CorpusOptions else without  # the corpus picker draws these
    usual, rare = st.container(), st.expander("Rarely used") if fold and any(s.rare for s in specs.values()) else None
    places = {False: usual.columns(across), True: (rare or usual).columns(across)}
    drawn = {False: 0, True: 0}
    for name, spec in sorted(specs.items(), key=lambda item: item[1].when is not None):
        if name in without or not applies(spec, settings, values):
            continue
        folded = spec.rare and fold
        with places[folded][drawn[folded] % across]:
            values[name] = setting_control(prefix + name, spec, (defaults or {}).get(name, spec.default))
        drawn[folded] += 1
    return values


def fill_form(values: Settings, prefix: str = "") -> None:
    """Make the form show these settings when it is next drawn."""
    link.kept()[f"{prefix}recipe"] = "tuned"
    for name, value in values.values().items():
        spec = values.specs()[name]
        as_choice = spec.choices or (spec.kind is bool and spec.default is None)
        link.kept()[prefix + name] = spelled(value) if as_choice else (value or "") if spec.kind is str else value
