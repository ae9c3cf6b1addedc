"""The settings on the workbench, as the visitor or a link left them. Any page can read them, and so train the try."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.options import TABLE_OPTIONS, CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import MODELS, model_class
from wordlab.engine.models.base import Model
from wordlab.engine.settings import Spec
from wordlab.engine.solver_settings import PRESETS
from wordlab.engine.workbench.limits import starting_limits
from wordlab.engine.workbench.tries import EFFORT

from ..shell.visit import TRY
from ..shell.visitor import FIRST_CORPUS, FIRST_MODELS, workspace
from ..widgets import link
from ..widgets.corpus_picker import Text, fill_setup, load
from ..widgets.forms import applies, folded_value

OTHER_MODELS = {model.name: model.title for model in MODELS if model.name not in FIRST_MODELS}
_EFFORT = Spec(EFFORT, "Effort", "", str, choices=PRESETS)
_RECIPE = Spec("tuned", "Recipe", "", str, choices=("tuned", "published"))
_TICKED = Spec(True, "", "", bool)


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


def read_setup(source: Text | None) -> Setup:
    """All that is not at its default goes into the address."""
    specs = {name: spec for name, spec in CorpusOptions.specs().items() if name not in TABLE_OPTIONS}
    options = {name: folded_value(name, spec, limits().get(name, spec.default)) for name, spec in specs.items()}
    for name in limits():
        link.publish(name, [str(options[name])])
    models = {}
    problems = {}
    for name in model_names():
        try:
            models[name] = model_class(name).of(model_values(model_class(name)))
        except WordlabError as error:
            problems[name] = str(error)
    return Setup(source, CorpusOptions.of(options), models, problems)


def model_names() -> list[str]:
    more = [name for name in dict.fromkeys(link.value_of("more", [], list)) if name in OTHER_MODELS]
    link.publish("more", more)
    return [name for name in FIRST_MODELS if folded_value(name, _TICKED, True)] + more


def model_defaults(model: type[Model]) -> dict[str, Any]:
    """What its settings are until they are touched: ours or the paper's, with the shared dimensions and effort."""
    defaults = {name: spec.default for name, spec in model.specs().items()}
    if folded_value(f"{model.name}.recipe", _RECIPE, "tuned") == "published":
        defaults |= model.published
    defaults["dim"] = folded_value("dim", Model.specs()["dim"], None)
    if "preset" in defaults:
        defaults["preset"] = folded_value("effort", _EFFORT, EFFORT)
    return defaults


def model_values(model: type[Model]) -> dict[str, Any]:
    """Those that apply."""
    defaults = model_defaults(model)
    values: dict[str, Any] = {}
    for name, spec in sorted(model.specs().items(), key=lambda item: item[1].when is not None):
        if name == "dim":
            values[name] = folded_value(f"{model.name}.dim", spec, None) or defaults[name]
        elif applies(spec, model, values):
            values[name] = folded_value(f"{model.name}.{name}", spec, defaults[name])
    return values


def limits() -> dict[str, Any]:
    return link.kept().get("limits", {})


def start_within_limits(corpus: Corpus) -> None:
    """On a large text or a crowded server, the controls for speed come into view, already set. A link to a try says
    all of its settings, so its text gets none."""
    linked_text = (link.opened("corpus") or [FIRST_CORPUS])[-1]
    is_as_linked = TRY in link.opened("run") and link.kept().get("corpus", FIRST_CORPUS) == linked_text
    wanted = {} if is_as_linked else starting_limits(corpus, workspace().is_crowded)
    if wanted != limits():
        link.kept()["limits"] = wanted
        st.rerun()


def send_to_train(corpus: Corpus, models: Sequence[Model]) -> None:
    """Make these the current try. What they agree on goes to the shared controls."""
    fill_setup(corpus, models)
    kept = link.kept()
    for setting, shared_key in (("dim", "dim"), ("preset", "effort")):
        having = [model for model in models if setting in model.specs()]
        values = {getattr(model, setting) for model in having}
        link.forget(shared_key)
        if len(values) == 1:
            kept[shared_key] = values.pop()
            for model in having:
                link.forget(f"{model.name}.{setting}")
    kept["run"] = [TRY]
