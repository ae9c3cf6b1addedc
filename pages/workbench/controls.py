"""The workbench's controls, all made from the settings' declarations. Those with stops are sliders, and the rest
are one fold away."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.options import TABLE_OPTIONS, CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import MODELS, model_class
from wordlab.engine.models.base import Model
from wordlab.engine.models.formula import Formula
from wordlab.engine.settings import Spec, spelled

from ..charts.look import model_pen
from ..shell.visitor import FIRST_MODELS
from ..widgets import link
from ..widgets.corpus_picker import corpus_choice, corpus_input, fill_setup
from ..widgets.forms import applies, folded_value, setting_control, settings_form
from ..widgets.text import caption, heading, note
from .formula import formula_button, formula_editor
from .sliders import RangePlace, slider, sparkline

_OTHERS = {model.name: model.title for model in MODELS if model.name not in FIRST_MODELS}
_PAUSED = Spec(False, "Train in full starts paused, to go an epoch at a time", "", bool)
_RECIPE = Spec("tuned", "Recipe", "", str, choices=("tuned", "published"))
_RECIPES = {"tuned": "Our tuned defaults", "published": "As published"}


@dataclass
class Setup:
    source: Any = None  # as corpus_picker gives it
    options: dict[str, Any] = field(default_factory=dict)
    models: dict[str, Model] = field(default_factory=dict)
    is_valid: bool = True
    is_paused: bool = False
    range: RangePlace | None = None


def send_to_train(corpus: Corpus, models: Sequence[Model]) -> None:
    """Make the workbench preview these. If they agree on their dimensions, the shared slider takes that."""
    fill_setup(corpus, models)
    dims = {model.dim for model in models}
    link.kept()["dim"] = next(iter(dims)) if len(dims) == 1 else None
    link.kept().update({f"{model.name}.dim": None for model in models if len(dims) == 1})
    link.kept("train")["showing"] = "preview"


class Controls:
    """Draws them. `top` is for what needs more width."""

    def __init__(self, top: DeltaGenerator) -> None:
        self.setup, self._top, self._automatic = Setup(), top, link.kept().get("automatic", {})
        link.publish("range", [asked] if (asked := link.value_of("range", "", lambda texts: texts[-1])) else [])
        with st.container(key="text-choice"):
            choice = corpus_choice()
        self.setup.source = corpus_input(choice, describe=False)
        shared, sections = st.container(gap=None), st.container(gap=None)
        self.buttons = st.container(horizontal=True, gap="small")
        # Its forty controls would slow every redraw, so they are drawn only while it is open.
        self._more = st.expander("More settings and models", key="more-settings", on_change="rerun")
        more = self._open_fold() if self._more.open else self._closed_fold()
        names = [name for name in FIRST_MODELS if link.value_of(name, True, lambda texts: texts[-1] == "on")] + more
        with shared:
            window = CorpusOptions.specs()["window"]
            self.setup.options["window"] = self._slider(names, "window", "window", window, window.default)
            self._dim = self._slider(names, "dim", "dim", Model.specs()["dim"], None)
        for name in (*FIRST_MODELS, *more):
            with sections:
                self._section(model_class(name))
        self._offers_formula = Formula.name not in more

    def _open_fold(self) -> list[str]:
        with self._more:
            more = link.several("More models", "more", _OTHERS, placeholder="Skip-gram, PPMI-SVD, …")
            self.setup.is_paused = link.tick(_PAUSED.label, "paused")
            heading("Counting", small=True)
            self.setup.options = settings_form(CorpusOptions, fold=False, without=["window"])
        return more

    def _closed_fold(self) -> list[str]:
        specs = {name: spec for name, spec in CorpusOptions.specs().items() if name not in ("window", *TABLE_OPTIONS)}
        self.setup.options = {name: folded_value(name, spec, spec.default) for name, spec in specs.items()}
        self.setup.is_paused = folded_value("paused", _PAUSED, False)
        link.publish(
            "more", more := [name for name in dict.fromkeys(link.value_of("more", [], list)) if name in _OTHERS]
        )
        return more

    def finish(self) -> None:
        """After whatever else goes among the buttons."""
        if self._offers_formula:
            with self.buttons:
                formula_button()

    def _slider(self, models: Sequence[str], setting: str, key: str, spec: Spec, default: Any) -> Any:
        automatic = next((self._automatic[name].get(setting) for name in models if name in self._automatic), None)
        value = slider(key, spec, default, automatic)
        if link.kept().get("range") == key:
            self.setup.range = RangePlace(models, setting, spec, st.container(gap=None))
        return value

    def _section(self, model: type[Model]) -> None:
        pen, header = model_pen(model.name), st.container(horizontal=True, key=f"model-{model.name}")
        with header:
            st.html(f'<i class="wl-dot" style="background:{pen.colour}"></i>', width="content")
            if model.name not in FIRST_MODELS:
                heading(model.title, small=True)
            elif not link.tick(model.title, model.name, True, width="stretch"):
                return
        values = self._values(model)
        try:
            chosen = model.of(values)
        except WordlabError as error:
            self.setup.is_valid = False
            if model is not Formula:  # whose editor points at the mistake
                note(str(error), "warning")
            return
        self.setup.models[model.name] = chosen
        if sketch := chosen.sketch():
            with header:
                sparkline(*sketch, pen.colour)

    def _values(self, model: type[Model]) -> dict[str, Any]:
        if self._more.open:
            with self._more:
                heading(model.title, model_pen(model.name).colour, small=True)
                caption(model.about)
                defaults, columns = _recipe(model), cycle(st.columns(2))
        else:
            defaults = model.published if folded_value(f"{model.name}.recipe", _RECIPE, "tuned") != "tuned" else {}
        values: dict[str, Any] = {"dim": self._dim}
        if model is Formula:
            with self._top:
                values |= formula_editor()
        for name, spec in sorted(model.specs().items(), key=lambda item: (item[0] == "rate", item[1].when is not None)):
            key, default = f"{model.name}.{name}", defaults.get(name, spec.default)
            if name == "dim":
                if _has_own_dim(key, spec):
                    values[name] = self._slider([model.name], name, key, spec, None) or self._dim
                else:
                    link.publish(key, [])
            elif name in values or not applies(spec, model, values):
                continue
            elif spec.stops:
                values[name] = self._slider([model.name], name, key, spec, default)
            elif self._more.open:
                with next(columns):
                    values[name] = setting_control(key, spec, default)
            else:
                values[name] = folded_value(key, spec, default)
        return values


def _has_own_dim(key: str, spec: Spec) -> bool:
    """From a link or a clone. It gets a slider of its own, until that is put back on auto."""
    return spelled(link.value_of(key, None, lambda texts: spec.parse(key, texts[-1]))) != "auto"


def _recipe(model: type[Model]) -> dict[str, Any]:
    """The defaults that the chosen recipe puts in place of ours."""
    key = f"{model.name}.recipe"
    if not model.published or link.switch("Recipe", key, _RECIPES, label_visibility="collapsed") == "tuned":
        return {}
    specs = model.specs()
    changes = ", ".join(f"{specs[name].label.lower()} {spelled(value)}" for name, value in model.published.items())
    caption(f"The paper's solver and objective: {changes}. It is much slower to reach good vectors. {model.departures}")
    return model.published
