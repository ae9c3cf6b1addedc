"""How two tries differ, and whether that made a difference beyond what another seed would."""

import time
from dataclasses import dataclass

from ..analysis import verdict
from ..analysis.figures import shared_tests
from ..analysis.listing import STATUS_TITLES
from ..analysis.seeds import more_seeds
from ..analysis.snapshot import Snapshot
from ..measures.paired import Difference
from ..phrases import phrase, sentences
from ..service.task import Task
from ..service.workspace import Workspace
from ..settings import Settings, Spec
from ..storage.trained import Trained
from ..value_titles import value_title
from .tries import Try

SEEDS = 3  # of each of the two tries
_DRAWING = 1.0  # seconds that the browser has the cores to itself, before further seeds are trained


@dataclass(frozen=True)
class Change:
    setting: str
    label: str
    before: str
    after: str

    def __str__(self) -> str:
        return phrase("{setting}: {before} → {after}.", setting=self.label, before=self.before, after=self.after)


def _title(spec: Spec, value: object) -> str:
    if isinstance(value, str) and not spec.choices:  # it was typed
        return value or phrase("none")
    return value_title(value, 3)


def _changes(before: Settings, after: Settings) -> list[Change]:
    old = before.values()
    specs = after.specs()
    return [
        Change(
            name,
            phrase("Effort") if name == "preset" else specs[name].short_label,
            _title(specs[name], old[name]),
            _title(specs[name], value),
        )
        for name, value in after.values().items()
        if value != old[name]
    ]


def changes(before: Try, after: Try) -> list[Change]:
    """A change that was made to every model is listed once."""
    found = _changes(before.corpus.options, after.corpus.options)
    if before.corpus.name != after.corpus.name:
        found.insert(0, Change("corpus", phrase("Text"), before.corpus.title, after.corpus.title))
    for name, model in after.models.items():
        found += _changes(before.models[name], model) if name in before.models else []
    return list(dict.fromkeys(found))


def retrained(before: Try, after: Try) -> list[tuple[Trained, Trained]]:
    """Each model's earlier and later result, if they differ and can take one test."""
    pairs = [(before.results[name], run) for name, run in after.results.items() if name in before.results]
    return [pair for pair in pairs if pair[0].id != pair[1].id and len(shared_tests(pair)) == 1]


def _other_seeds(run: Trained) -> list[int]:
    return [seed for seed in range(SEEDS) if seed != run.model.seed][: SEEDS - 1]


def gaps_over_seeds(task: Task, workspace: Workspace, pairs: list[tuple[Trained, Trained]]) -> dict[str, Difference]:
    """For each model, the later try less the earlier, over seeds of those very settings."""
    task.go_last()
    time.sleep(_DRAWING)
    found: dict[str, Difference] = {}
    for before, after in pairs:
        if before.failure or after.failure or not shared_tests([after])[0].is_held_out:
            continue
        runs = [seed for run in (after, before) for seed in (run, *more_seeds(task, workspace, run, _other_seeds(run)))]
        with task.turn(title=phrase("A verdict")):
            figures = verdict.resampled_figures([Snapshot.of(run) for run in runs], [])
        measure = _measure(after)
        if measure in figures and not any(run.failure for run in runs):
            gap = verdict.difference(measure, figures[measure][:SEEDS], figures[measure][SEEDS:])
            task.result = found = {**found, after.model.name: gap}
    return found


def what_changed(before: Try, after: Try, gaps: dict[str, Difference]) -> str:
    """`gaps` is from `gaps_over_seeds`, as far as that has come. Without a model's, nothing is called better."""
    told = [str(change) for change in changes(before, after)]
    told += [
        phrase("{model} is added.", model=model.title)
        for name, model in after.models.items()
        if name not in before.models
    ]
    told += [
        phrase("{model} is left out.", model=model.title)
        for name, model in before.models.items()
        if name not in after.models
    ]
    told += [phrase("{model} cannot train.", model=after.models[name].title) for name in after.refusals]
    if len(shared_tests([*before.results.values(), *after.results.values()])) > 1:
        told.append(phrase("These ranks are of other pairs, so they cannot be compared with the last try's."))
    told += [_effect(earlier, later, gaps.get(later.model.name)) for earlier, later in retrained(before, after)]
    return sentences(*told)


def _measure(run: Trained) -> str:
    return verdict.CONTENT if run.model.has_contexts else verdict.RELATEDNESS


def _effect(before: Trained, after: Trained, gap: Difference | None) -> str:
    title = after.model.title
    if after.failure:
        return phrase("{model} {failure}.", model=title, failure=STATUS_TITLES[after.status])
    measure = _measure(after)
    (test,) = shared_tests([before, after])
    old, new = (test.final(run).get(verdict.FIELDS[measure]) for run in (before, after))
    if new is None:
        return ""
    if old is None:
        return phrase("{model} trains again.", model=title)
    parts = {
        "model": title,
        "measure": verdict.title(measure),
        "before": verdict.figure(measure, old),
        "after": verdict.figure(measure, new),
    }
    if test.corpus.key == shared_tests([after])[0].corpus.key:
        told = phrase("{model}'s {measure} {before} → {after}.", **parts)
    else:
        told = phrase(
            "{model}'s {measure} {before} → {after}, on the questions that both tries can answer ({count:,} words).",
            count=len(test.corpus.words),
            **parts,
        )
    return sentences(told, _against_noise(measure, new - old, gap)) if gap else told


def _against_noise(measure: str, change: float, gap: Difference) -> str:
    parts = {"seeds": SEEDS, "noise": verdict.figure(measure, gap.high - gap.difference)}
    if gap.verdict == "unclear":
        mean = verdict.figure(measure, abs(gap.difference))
        return phrase(
            "Over {seeds} seeds the gap is {gap}, and that is within seed noise (±{noise}).", gap=mean, **parts
        )
    if change * gap.difference <= 0:
        return phrase("Over {seeds} seeds, the gap goes the other way, so this one was seed noise.", seeds=SEEDS)
    if gap.verdict == "a":
        return phrase("Over {seeds} seeds, that is better, beyond seed noise (±{noise}).", **parts)
    return phrase("Over {seeds} seeds, that is worse, beyond seed noise (±{noise}).", **parts)
