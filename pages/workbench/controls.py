"""The workbench's controls, all made from the settings' declarations. A few are in front, and the rest are one fold
away. They only draw: `setup.py` reads the view."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import MODELS, model_class
from wordlab.engine.models.base import Model
from wordlab.engine.models.formula import STARTERS, Formula
from wordlab.engine.phrases import phrase, sentences, with_commas
from wordlab.engine.settings import Spec
from wordlab.engine.solver_settings import PRESETS
from wordlab.engine.value_titles import value_title
from wordlab.engine.workbench.limits import FRACTIONS, VOCABULARY_CAPS
from wordlab.engine.workbench.tries import EFFORT

from ..charts.look import model_pen
from ..controls import inputs
from ..controls.corpus_picker import corpus_choice, corpus_input
from ..controls.forms import setting_control, settings_form
from ..display.text import caption, heading, note
from ..language import tr, translated
from ..shell.views import FIRST_MODELS
from ..shell.visit import visit
from .formula import formula_button, formula_editor
from .setup import OTHER_MODELS, limits, model_defaults, model_names, model_values
from .sliders import RangePlace, slider, sparkline
from .view import TrainView

_RECIPES = {"tuned": phrase("Our tuned defaults"), "published": phrase("As published")}
_SPEED = {"max_vocab": VOCABULARY_CAPS, "fraction": FRACTIONS}
_FIRST_SLIDERS = {"glove": ("x_max", "rate"), "wordrank": ("rho", "rate")}


class Controls:
    """Draws them. `top` is for what needs more width."""

    def __init__(self, view: TrainView, top: DeltaGenerator) -> None:
        self.range: RangePlace | None = None
        self._view = view
        self._top = top
        with st.container(key="text-choice"):
            corpus_choice()
        corpus_input(describe=False)
        front = st.container(gap=None)
        self.buttons = st.container(horizontal=True, gap="small")
        self.tries = st.container()
        # Its forty controls would slow every redraw, so they are drawn only while it is open.
        # Another label makes another fold, so its state is handed on for a change of language.
        st.session_state["more-settings"] = st.session_state.get("more-settings", False)
        self._more = st.expander(tr("More settings and models"), key="more-settings", on_change="rerun")
        with front:
            speed = self._shared()
        if self._more.open:
            with self._more:
                inputs.several(tr("More models"), "more", OTHER_MODELS, placeholder="Skip-gram, PPMI-SVD, …")
                if Formula.name not in model_names(self._view):
                    formula_button()
                inputs.tick(tr("Train in full starts paused, to go an epoch at a time"), "paused")
                heading(tr("How the text is counted"), small=True)
                settings_form(CorpusOptions, without=["window", *speed])
        for name in dict.fromkeys([*FIRST_MODELS, *model_names(self._view)]):
            with front:
                self._section(model_class(name))

    def _shared(self) -> list[str]:
        """Gives the names of the controls for speed that it drew."""
        window = CorpusOptions.specs()["window"]
        self._slider(model_names(self._view), "window", "window", window, window.default)
        self._slider(model_names(self._view), "dim", "dim", Model.specs()["dim"], None)
        about = tr("How long each model trains. More effort usually gives better vectors, and takes longer.")
        with st.container(key="slider-effort", horizontal=True, vertical_alignment="center"):
            inputs.choose(tr("Effort"), "effort", PRESETS, EFFORT, st.select_slider, _drop_own_efforts, help=about)
        speed = [name for name in _SPEED if name in limits() or name in visit().opened.settings]
        for name in speed:
            spec = CorpusOptions.specs()[name]
            stops = sorted({*_SPEED[name], self._view.get(name, spec.default)}, key=lambda stop: stop or float("inf"))
            titles = {stop: f"{stop:,g}" if stop else tr("all") for stop in stops}
            with st.container(key=f"slider-{name}", horizontal=True, vertical_alignment="center"):
                inputs.choose(spec.label, name, titles, spec.default, st.select_slider, help=spec.help)
        return speed

    def _slider(self, models: Sequence[str], setting: str, key: str, spec: Spec, default: Any) -> None:
        automatic = st.session_state.get("automatic", {})
        slider(key, spec, default, next((automatic[name].get(setting) for name in models if name in automatic), None))
        if self._view.range == key:
            self.range = RangePlace(models, setting, spec, st.container(gap=None))

    def _section(self, model: type[Model]) -> None:
        pen = model_pen(model.name)
        header = st.container(horizontal=True, key=f"model-{model.name}")
        with header:
            st.html(f'<i class="wl-dot" style="background:{pen.colour}"></i>', width="content")
            if model.name not in FIRST_MODELS:
                heading(model.title, small=True)
            elif not inputs.tick(model.title, model.name, width="stretch", help=model.about):
                return
        if model is Formula:
            with self._top:
                formula_editor()
        in_front = self._front(model)
        if self._more.open:
            with self._more:
                self._folded(model, in_front)
        try:
            sketch = model.of(model_values(self._view, model)).sketch()
        except WordlabError as error:
            if model is not Formula:  # whose editor points at the mistake
                note(str(error), "warning")
            return
        if sketch:
            with header:
                sparkline(*sketch, pen.colour)

    def _front(self, model: type[Model]) -> list[str]:
        """Two sliders, and any other that a link has set. Gives the names of the settings that it drew."""
        specs = model.specs()
        defaults = model_defaults(self._view, model)
        values = model_values(self._view, model)
        sliders = [name for name in values if specs[name].stops and name != "dim"]
        names = [name for name in _FIRST_SLIDERS.get(model.name, sliders[:2]) if name in sliders]
        names += [name for name in sliders if name not in names and f"{model.name}.{name}" in visit().opened.settings]
        for name in names:
            self._slider([model.name], name, f"{model.name}.{name}", specs[name], defaults[name])
        if self._view.get(f"{model.name}.dim"):  # from a link or a clone, until it is back on auto
            self._slider([model.name], "dim", f"{model.name}.dim", specs["dim"], None)
        if values.get("preset") != defaults.get("preset"):
            caption(
                tr(
                    "{model} has an effort of its own: {effort}.",
                    model=model.title,
                    effort=value_title(values["preset"]),
                )
            )
        return [*names, "dim", *(STARTERS["GloVe"] if model is Formula else ())]

    def _folded(self, model: type[Model], without: Sequence[str]) -> None:
        heading(model.title, model_pen(model.name).colour, small=True)
        caption(model.about)
        _recipe(model)
        specs = model.specs()
        defaults = model_defaults(self._view, model)
        names = [name for name in model_values(self._view, model) if name not in without]
        with st.container(gap=None):
            for name in [name for name in names if specs[name].stops]:
                self._slider([model.name], name, f"{model.name}.{name}", specs[name], defaults[name])
        for name, column in zip([name for name in names if not specs[name].stops], cycle(st.columns(2))):
            with column:
                setting_control(f"{model.name}.{name}", specs[name], defaults[name])


def _drop_own_efforts() -> None:
    """The shared one takes over from any model's own."""
    visit().show(visit().view.without(*(f"{model.name}.preset" for model in MODELS)))


def _recipe(model: type[Model]) -> None:
    key = f"{model.name}.recipe"
    if not model.published or inputs.switch(tr("Recipe"), key, _RECIPES, label_visibility="collapsed") == "tuned":
        return
    specs = model.specs()
    changes = with_commas(
        f"{translated(specs[name].label).lower()} {translated(value_title(value))}"
        for name, value in model.published.items()
    )
    told = phrase(
        "The paper's solver and objective: {changes}. It is much slower to reach good vectors.", changes=changes
    )
    caption(sentences(told, model.departures))
