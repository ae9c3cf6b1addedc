"""A try is one choice of settings, with its previews. This says how two differ, and whether that made a difference."""

import time
from dataclasses import dataclass
from typing import Any

from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..memo import memo
from ..models import make_model
from ..models.base import Model
from ..service.task import Task
from ..settings import Settings, spelled
from ..solver_settings import SolverSettings
from ..training.presets import resolve
from .results import Result, preview
from .size import REPLACED, Size, preview_model

RANK = "content_median"
_SEEDS = 4
_SEED_FACTOR = 3.18 * 2**0.5  # Student's t at 95% for four seeds, for the difference of two trainings
_LEAST_NOISE = 0.01
_IGNORED = ("min_count", "max_vocab", *REPLACED)  # by every preview
# A preview orders the values of these otherwise than a full run does: see docs/performance.md.
_MISJUDGED = {"glove": ("x_max", "power", "rate", "decay")}


@dataclass(frozen=True, eq=False)
class Try:
    number: int
    corpus: Corpus
    models: dict[str, Model]  # by name, as asked for
    results: dict[str, Result]
    controls: dict[str, Any]  # whatever the page needs to go back to it

    def has_settings(self, corpus: Corpus, models: dict[str, Model]) -> bool:
        return (self.corpus.key, self.corpus.options, self.models) == (corpus.key, corpus.options, models)

    def shares_test(self, other: "Try") -> bool:
        """Whether their ranks can be compared."""
        return self._test == other._test

    @property
    def _test(self) -> object:
        words = max((len(each.embedding.words) for each in self.results.values() if each.embedding), default=0)
        return self.corpus.tokens.fingerprint, self.corpus.options.holdout, words


@dataclass(frozen=True)
class Change:
    setting: str
    label: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.label}: {self.before} → {self.after}"


def _changes(before: Settings, after: Settings) -> list[Change]:
    old, specs = before.values(), after.specs()
    return [
        Change(name, specs[name].short_label, spelled(old[name], 3) or "none", spelled(value, 3) or "none")
        for name, value in after.values().items()
        if value != old[name]
    ]


def changes(before: Try, after: Try) -> list[Change]:
    """A change that was made to every model is listed once."""
    found = _changes(before.corpus.options, after.corpus.options)
    if before.corpus.name != after.corpus.name:
        found.insert(0, Change("corpus", "Text", before.corpus.name, after.corpus.name))
    for name, model in after.models.items():
        found += _changes(before.models[name], model) if name in before.models else []
    return list(dict.fromkeys(found))


def automatic(model: Model, test: Corpus, size: Size) -> dict[str, Any]:
    """What auto would mean in this model's preview, for each of its sliders that has an auto."""
    names = [name for name, spec in model.specs().items() if spec.stops and spec.default is None]
    try:
        resolved = resolve(preview_model(model.with_values(dict.fromkeys(names)), test, size), test)
    except WordlabError:
        return {}
    return {name: getattr(resolved, name) for name in names}


def has_same_objective(one: Model, other: Model) -> bool:
    """If so, and on the same counts, their losses are in one unit."""
    how = {*SolverSettings.specs(), "dim", "seed", "rivals", "bias_rate", "start", "period", "tolerance"}
    return one.name == other.name and all(change.setting in how for change in _changes(one, other))


def what_changed(before: Try, after: Try, noise: dict[str, float]) -> str:
    """`noise` is each model's `seed_noise`, where that is known yet."""
    changed = changes(before, after)
    told = [f"{'; '.join(map(str, changed))}."] if changed else []
    told += [f"{model.title} is added." for name, model in after.models.items() if name not in before.models]
    told += [f"{model.title} is left out." for name, model in before.models.items() if name not in after.models]
    if not before.shares_test(after):
        return " ".join([*told, "These ranks are of other pairs, so they cannot be compared with the last try's."])
    for name, result in after.results.items():
        earlier = before.results.get(name)
        if earlier and (earlier.model != result.model or before.corpus.key != after.corpus.key):
            told.append(_effect(earlier, result, noise.get(name)))
    if unjudged := _unjudged(changed, before, after):
        told.append(f"A preview cannot judge {' or '.join(unjudged)}: train in full to be sure.")
    return " ".join(filter(None, told))


def is_judged(model: str, setting: str) -> bool:
    """Whether a preview of this model can be trusted to say which value of the setting is better."""
    return setting not in (*_IGNORED, *_MISJUDGED.get(model, ()))


def _unjudged(changed: list[Change], before: Try, after: Try) -> list[str]:
    found = [change.label for change in changed if change.setting in _IGNORED]
    for name, model in after.models.items():
        own = _changes(before.models.get(name, model), model)
        found += [f"{model.title}'s {each.label}" for each in own if each.setting in _MISJUDGED.get(name, ())]
    return list(dict.fromkeys(found))


def _effect(before: Result, after: Result, noise: float | None) -> str:
    title = after.model.title
    if after.failure:
        return f"{title} {'cannot train' if after.failure == 'refused' else after.failure}."
    measure, name, scale, form = (
        (RANK, "content rank", 1, ",.0f") if after.model.has_contexts else ("relatedness", "relatedness", 100, ".1f")
    )
    old, new = before.last(measure), after.last(measure)
    if new is None:
        return ""
    if old is None:
        return f"{title} trains again: its {name} is {scale * new:{form}}."
    told = f"{title}'s {name} {scale * old:{form}} → {scale * new:{form}}"
    if noise is None or measure != RANK:
        return f"{told}."
    margin = max(1, round(noise * old))
    if abs(new - old) <= margin:
        return f"{told}: within seed noise (±{margin:,})."
    return f"{told}: {'better' if new < old else 'worse'}, beyond seed noise (±{margin:,})."


def seed_noise(task: Task, test: Corpus, models: list[str], size: Size, delay: float = 0) -> dict[str, float]:
    """For each model, the share by which the ranks of two seeds on a canvas's test differ at most, 19 times in 20."""
    noise: dict[str, float] = {}
    time.sleep(delay)
    for name in models:
        model = preview_model(make_model("glove" if name == "formula" else name), test, size)  # its default's twin
        if model.has_contexts and (found := _seed_noise(task, test, model)):
            task.result = noise = {**noise, name: found}
    return noise


@memo(256)
def _seed_noise(task: Task, test: Corpus, model: Model) -> float | None:
    return None


def whole_range(
    task: Task, corpus: Corpus, models: list[Model], setting: str, values: list[Any], size: Size
) -> dict[str, dict[Any, float | None]]:
    """Each model's rank at each value of a setting of theirs or of the corpus's; None where it does not train."""
    found: dict[str, dict[Any, float | None]] = {model.name: {} for model in models}
    is_counting = setting in corpus.options.specs()
    for value in values:
        for model in models:
            try:
                counted = corpus.with_options(**{setting: value}) if is_counting else corpus
                rank = preview(task, counted, model.with_values({} if is_counting else {setting: value}), size).last(
                    RANK
                )
            except WordlabError:
                rank = None
            task.result = found = {**found, model.name: {**found[model.name], value: rank}}
    return found
