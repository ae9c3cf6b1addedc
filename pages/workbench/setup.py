"""The settings on the workbench, as the visitor or a link left them. Any page can read them, and so train the try."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import MODELS, model_class
from wordlab.engine.models.base import Model
from wordlab.engine.workbench.limits import starting_limits
from wordlab.engine.workbench.tries import EFFORT

from ..controls.corpus_picker import Text, load, options_in, text_in, view_of_text
from ..controls.forms import values_in
from ..controls.run_picker import choose_runs
from ..shell.views import FIRST_MODELS, TRY, SetupView
from ..shell.visit import change, visit
from ..shell.visitor import workspace

OTHER_MODELS = {model.name: model.title for model in MODELS if model.name not in FIRST_MODELS}


@dataclass(frozen=True)
class Setup:
    source: Text | None
    options: CorpusOptions
    models: dict[str, Model]
    problems: dict[str, str]  # for each model whose settings cannot go together

    def corpus(self) -> Corpus:
        return load(self.source, self.options)

    @property
    def needs_download(self) -> bool:
        return isinstance(self.source, str) and not catalogue()[self.source].at_hand


def read_setup(view: SetupView) -> Setup:
    models = {}
    problems = {}
    for name in model_names(view):
        try:
            models[name] = model_class(name).of(model_values(view, model_class(name)))
        except WordlabError as error:
            problems[name] = str(error)
    return Setup(text_in(view), options_in(view), models, problems)


def model_names(view: SetupView) -> list[str]:
    more = [name for name in dict.fromkeys(view.more) if name in OTHER_MODELS]
    return [name for name in FIRST_MODELS if view.get(name)] + more


def model_defaults(view: SetupView, model: type[Model]) -> dict[str, Any]:
    """What its settings are until they are touched: ours or the paper's, with the shared dimensions and effort."""
    defaults = {name: spec.default for name, spec in model.specs().items()}
    if view.get(f"{model.name}.recipe") == "published":
        defaults |= model.published
    defaults["dim"] = view.get("dim")
    if "preset" in defaults:
        defaults["preset"] = view.get("effort", EFFORT)
    return defaults


def model_values(view: SetupView, model: type[Model]) -> dict[str, Any]:
    return values_in(view, model, f"{model.name}.", model_defaults(view, model))


def limits() -> dict[str, Any]:
    return st.session_state.get("limits", {})


def start_within_limits(corpus: Corpus) -> None:
    """On a large text or a crowded server, the controls for speed come into view, already set. A link to a try says
    all of its settings, so its text gets none."""
    tab = visit()
    is_as_linked = TRY in (tab.opened.run or ()) and tab.shared.corpus == tab.opened.corpus
    # Asked once a visit, so that the cap never moves between two tries that are being compared.
    is_packed = st.session_state.setdefault("is_packed", workspace().is_packed)
    wanted = {} if is_as_linked else starting_limits(corpus, workspace().is_crowded, is_packed)
    if wanted != limits():
        untouched = [name for name in {*wanted, *limits()} if tab.shared.get(name) == limits().get(name)]
        st.session_state.limits = wanted
        settings = tab.shared.without(*untouched).settings
        change(settings={**settings, **{name: wanted[name] for name in untouched if name in wanted}})
        st.rerun()


def fill_setup(corpus: Corpus, models: Sequence[Model], run_id: str = "") -> None:
    """Make the controls show this text and these models. What the models agree on goes to the shared controls."""
    names = [model.name for model in models]
    view = view_of_text(corpus, run_id).taking({name: name in names for name in FIRST_MODELS})
    view = replace(view, more=tuple(name for name in names if name in OTHER_MODELS), settings=corpus.options.changes())
    for setting, key, usual in (("dim", "dim", None), ("preset", "effort", EFFORT)):
        values = {getattr(model, setting) for model in models if setting in model.specs()}
        if len(values) == 1 and usual not in values:
            view = view.with_key(key, values.pop())
    for model in models:
        defaults = model_defaults(view, type(model))
        for name, value in model.values().items():
            if value != defaults[name]:
                view = view.with_key(f"{model.name}.{name}", value)
    change(**vars(view))


def send_to_train(corpus: Corpus, models: Sequence[Model], run_id: str = "") -> None:
    """Make these the current try. `run_id` is that of a saved run of this text."""
    fill_setup(corpus, models, run_id)
    choose_runs([TRY])
