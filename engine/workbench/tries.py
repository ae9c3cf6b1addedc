"""A try is the real training of the settings on screen. It equals what `wordlab train` gives for the same settings."""

from dataclasses import dataclass, field
from typing import Any

from ..analysis.figures import shared_tests
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..models.base import Model
from ..service.task import Task
from ..service.workspace import Workspace
from ..storage.recipe import asked_model
from ..storage.request import Request
from ..storage.trained import Trained
from ..training.presets import resolve

RANK = "content_median"
EFFORT = "quick"  # the preset with which the workbench starts


@dataclass(eq=False)
class Try:
    corpus: Corpus
    models: dict[str, Model]  # by name, as asked for
    number: int = 0
    results: dict[str, Trained] = field(default_factory=dict)  # of those that have an epoch to show
    refusals: dict[str, str] = field(default_factory=dict)  # why any other cannot train

    def has_settings_of(self, other: "Try") -> bool:
        texts = [(each.corpus.key, each.corpus.name, each.corpus.options) for each in (self, other)]
        return texts[0] == texts[1] and self.models == other.models


def finished(task: Task, workspace: Workspace, corpus: Corpus, models: list[Model]) -> Try:
    """A try that was made before, from the cache if it is still there."""
    results = {model.name: workspace.train(task, Request(corpus, model)) for model in models}
    return Try(corpus, {model.name: model for model in models}, results=results)


def with_effort(model: Model, preset: str) -> Model:
    """A model that is solved in one go has no preset."""
    return model.with_values({"preset": preset}) if "preset" in model.specs() else model


def in_full(model: Model) -> Model:
    return with_effort(model, "standard") if model.values().get("preset") == EFFORT else model


def automatic(run: Trained) -> dict[str, Any]:
    """What auto means for each of the run's sliders that has one."""
    asked = asked_model(run)
    names = [name for name, spec in asked.specs().items() if spec.stops and spec.default is None]
    on_auto = resolve(asked.with_values(dict.fromkeys(names)), run.corpus)
    return {name: getattr(run.model if getattr(asked, name) is None else on_auto, name) for name in names}


def whole_range(
    task: Task, workspace: Workspace, corpus: Corpus, models: list[Model], setting: str, values: list[Any]
) -> dict[str, dict[Any, float | None]]:
    """Each model's rank at each value of a setting of theirs or of the corpus's; None where it does not train."""
    found: dict[str, dict[Any, float | None]] = {model.name: {} for model in models}
    for value in values:
        for model in models:
            try:
                run = workspace.train(task, _varied(corpus, model, setting, value))
                rank = shared_tests([run])[0].final(run).get(RANK)
            except WordlabError:
                rank = None
            task.result = found = {**found, model.name: {**found[model.name], value: rank}}
    return found


def _varied(corpus: Corpus, model: Model, setting: str, value: Any) -> Request:
    if setting in corpus.options.specs():
        return Request(corpus.with_options(**{setting: value}), model, watched=False)
    return Request(corpus, model.with_values({setting: value}), watched=False)
