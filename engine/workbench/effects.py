"""How two tries differ, and whether that made a difference beyond what another seed would."""

import time
from dataclasses import dataclass

from ..analysis import verdict
from ..analysis.figures import shared_tests
from ..analysis.seeds import more_seeds
from ..analysis.snapshot import Snapshot
from ..measures.paired import Difference
from ..service.task import Task
from ..service.workspace import Workspace
from ..settings import Settings, spelled
from ..storage.trained import Trained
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
        return f"{self.label}: {self.before} → {self.after}"


def _changes(before: Settings, after: Settings) -> list[Change]:
    old = before.values()
    specs = after.specs()
    return [
        Change(
            name,
            "Effort" if name == "preset" else specs[name].short_label,
            spelled(old[name], 3) or "none",
            spelled(value, 3) or "none",
        )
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
        with task.turn(title="A verdict"):
            figures = verdict.resampled_figures([Snapshot.of(run) for run in runs], [])
        measure = _measure(after)
        if measure in figures and not any(run.failure for run in runs):
            gap = verdict.difference(measure, figures[measure][:SEEDS], figures[measure][SEEDS:])
            task.result = found = {**found, after.model.name: gap}
    return found


def what_changed(before: Try, after: Try, gaps: dict[str, Difference]) -> str:
    """`gaps` is from `gaps_over_seeds`, as far as that has come. Without a model's, nothing is called better."""
    changed = changes(before, after)
    told = [f"{'; '.join(map(str, changed))}."] if changed else []
    told += [f"{model.title} is added." for name, model in after.models.items() if name not in before.models]
    told += [f"{model.title} is left out." for name, model in before.models.items() if name not in after.models]
    told += [f"{after.models[name].title} cannot train." for name in after.refusals]
    if len(shared_tests([*before.results.values(), *after.results.values()])) > 1:
        told.append("These ranks are of other pairs, so they cannot be compared with the last try's.")
    told += [_effect(earlier, later, gaps.get(later.model.name)) for earlier, later in retrained(before, after)]
    return " ".join(filter(None, told))


def _measure(run: Trained) -> str:
    return verdict.CONTENT if run.model.has_contexts else verdict.RELATEDNESS


def _effect(before: Trained, after: Trained, gap: Difference | None) -> str:
    title = after.model.title
    if after.failure:
        return f"{title} {after.failure}."
    measure = _measure(after)
    (test,) = shared_tests([before, after])
    old, new = (test.final(run).get(verdict.FIELDS[measure]) for run in (before, after))
    if new is None:
        return ""
    if old is None:
        return f"{title} trains again."
    told = f"{title}'s {measure} {verdict.figure(measure, old)} → {verdict.figure(measure, new)}"
    if test.corpus.key != shared_tests([after])[0].corpus.key:
        told += f", on the questions that both tries can answer ({len(test.corpus.words):,} words)"
    if gap is None:
        return f"{told}."
    noise = f"seed noise (±{verdict.figure(measure, gap.high - gap.difference)})"
    if gap.verdict == "unclear" or (new - old) * gap.difference <= 0:
        return f"{told}. Over {SEEDS} seeds, that is within {noise}."
    return f"{told}. Over {SEEDS} seeds, that is {'better' if gap.verdict == 'a' else 'worse'}, beyond {noise}."
