"""A measure against a setting, for runs that vary it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import WordlabError
from ..measures.questions import standard_questions
from ..settings import spelled
from ..storage.manifest import Status
from ..storage.recipe import settings_of
from ..storage.trained import Trained
from ..training.placement import PLACED
from .compare import scores
from .figures import LABELS, SharedTest
from .snapshot import Snapshot
from .verdict import FIELDS


@dataclass
class Line:
    """Runs that differ only in the one setting, and in their seeds."""

    model: str
    label: str
    samples: dict[Any, list[float]]  # for each value, a figure a seed


def measure_title(measure: str) -> str:
    return LABELS.get(FIELDS.get(measure, measure), measure)


def lines_against(test: SharedTest, setting: str, measure: str) -> list[Line]:
    """A value at which any seed failed, or has not finished, has no figure: the survivors would flatter it."""
    figures = _figures(test, measure)
    groups: dict[tuple[object, ...], list[Trained]] = {}
    for run in test.runs:
        if setting not in settings_of(run):
            known = ", ".join([*run.model.specs(), *run.manifest.options.specs()])
            raise WordlabError(
                "{model} has no setting {setting!r}. Choose from: {known}.",
                model=run.model.title,
                setting=setting,
                known=known,
            )
        others = tuple(_other_settings(run, setting).items())
        groups.setdefault((run.model.name, run.manifest.code, others), []).append(run)
    lines = []
    for runs, label in zip(groups.values(), _labels([runs[0] for runs in groups.values()], setting), strict=True):
        by_value: dict[Any, dict[int, Trained]] = {}
        for run in runs:
            by_value.setdefault(settings_of(run)[setting], {})[run.model.seed] = run
        whole = {value: seeds.values() for value, seeds in by_value.items() if figures.keys() >= set(seeds.values())}
        samples = {value: [figures[run] for run in seeds] for value, seeds in whole.items()}
        lines.append(Line(runs[0].model.name, label, samples))
    return lines


def _figures(test: SharedTest, measure: str) -> dict[Trained, float]:
    """Of the finished runs that can take the measure, all on the same questions."""
    finished = [run for run in test.runs if run.status is Status.FINISHED]
    name = FIELDS.get(measure, measure)
    if name in LABELS:
        found = [test.final(run).get(name) for run in finished]
    elif measure in (sets := standard_questions()):
        snapshots = [Snapshot.of(run) for run in finished]
        found = [each.value for each in scores(snapshots, sets[measure])] if finished else []
    else:
        known = ", ".join(dict.fromkeys([*FIELDS, *sets, *LABELS]))
        raise WordlabError("measure must be one of {known}, not {measure!r}.", known=known, measure=measure)
    return {run: figure for run, figure in zip(finished, found, strict=True) if figure is not None}


def _other_settings(run: Trained, setting: str) -> dict[str, str]:
    """Those that were moved from their defaults."""
    manifest = run.manifest
    moved = {**manifest.options.changes(), **manifest.asked}
    if manifest.longer and setting != "epochs":
        moved["longer by"] = sum(manifest.longer)
    return {name: spelled(value) for name, value in moved.items() if name not in (setting, "seed", *PLACED)}


def _labels(runs: Sequence[Trained], setting: str) -> list[str]:
    """Each line's model, and what tells it from the other lines of that model."""
    labels: list[str] = []
    for run in runs:
        namesakes = [_other_settings(each, setting) for each in runs if each.model.title == run.model.title]
        own = _other_settings(run, setting).items()
        apart = ", ".join(f"{name} {value}" for name, value in own if any(n.get(name) != value for n in namesakes))
        label = f"{run.model.title} ({apart})" if apart else run.model.title
        labels.append(f"{label} #{run.id[-4:]}" if label in labels else label)
    return labels
