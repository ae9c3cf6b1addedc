"""What a sweep of one setting shows: each model's best value, and the lead of one model over another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis import verdict
from ..phrases import listed, phrase, sentences
from ..settings import spelled
from .judge import RANKED
from .report import Report, Trial


@dataclass(frozen=True)
class Lead:
    """By how much one side is better, in the goal's units. Below zero, it is worse."""

    size: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


def lead(goal: str, ours: Sequence[Trial], theirs: Sequence[Trial], comparisons: int) -> Lead:
    """With the interval that Compare gives. Trials stored with no resamples allow for their seeds alone."""
    has_resamples = all(trial.resampled for trial in (*ours, *theirs))
    unit = 1 if goal in RANKED else 100
    sides = [
        [np.array(trial.resampled if has_resamples else [trial.value] * 2) / unit for trial in side]
        for side in ((theirs, ours) if goal in RANKED else (ours, theirs))
    ]
    gap = verdict.difference(verdict.CONTENT if goal in RANKED else goal, sides[0], sides[1], comparisons)
    return Lead(unit * gap.difference, unit * gap.low, unit * gap.high)


def leads(first: Report, second: Report) -> dict[Any, Lead]:
    """The second study's, at each value where both have a result."""
    theirs = first.results()
    ours = second.results()
    comparisons = len(first.by_value())
    return {value: lead(first.plan.goal, ours[value], theirs[value], comparisons) for value in ours if value in theirs}


def who_leads(names: Sequence[str], setting: str, found: dict[Any, Lead]) -> str:
    """`found` holds the leads of the second of `names`."""
    behind = [value for value, each in found.items() if each.high < 0]
    ahead = [value for value, each in found.items() if each.low > 0]
    unclear = [value for value, each in found.items() if not each.is_clear]
    told = [
        phrase("{name} leads at {setting} {values}.", name=name, setting=setting, values=_listed(won))
        for name, won in zip(names, (behind, ahead), strict=True)
        if won
    ]
    if unclear:
        told.append(
            phrase("At {setting} {values}, the gap is within chance.", setting=setting, values=_listed(unclear))
        )
    if len(found) > 1 and bool(ahead) != bool(behind) and not isinstance(next(iter(found)), str | bool):
        told.append(_trend(found, 1 if ahead else -1))
    return sentences(*told)


def _trend(found: dict[Any, Lead], sign: int) -> str:
    """From the lowest value to the highest. `sign` turns each lead into that of the model that is ahead."""
    low, high = min(found), max(found)
    first = found[low]
    last = found[high]
    start = phrase("{lead:,.1f} at {value}", lead=sign * first.size, value=spelled(low, 3))
    end = phrase("{lead:,.1f} at {value}", lead=sign * last.size, value=spelled(high, 3))
    if first.low <= last.high and last.low <= first.high:
        return phrase("The lead goes from {start} to {end}, but those two intervals overlap.", start=start, end=end)
    if sign * last.size > sign * first.size:
        return phrase("The lead grows from {start} to {end}.", start=start, end=end)
    return phrase("The lead shrinks from {start} to {end}.", start=start, end=end)


def best_value(report: Report) -> str:
    """Which value is best so far, whether that could be chance, and where training failed."""
    (name,) = report.plan.space
    results = report.results()
    told = []
    if report.best:
        best = report.best.settings[name]
        others = [value for value in results if value != best]
        close = [
            value for value in others if not lead(report.plan.goal, results[best], results[value], len(others)).is_clear
        ]
        if close:
            told.append(
                phrase(
                    "The best {setting} is {value}, but its lead over {others} is within chance.",
                    setting=name,
                    value=spelled(best, 3),
                    others=_listed(close),
                )
            )
        else:
            told.append(phrase("The best {setting} is {value}.", setting=name, value=spelled(best, 3)))
    if diverged := _values_with(report, "diverged"):
        told.append(phrase("Training diverged at {values}.", values=_listed(diverged)))
    if collapsed := _values_with(report, "collapsed"):
        told.append(phrase("Training collapsed at {values}.", values=_listed(collapsed)))
    return sentences(*told)


def _values_with(report: Report, state: str) -> list[Any]:
    return [value for value, trials in report.by_value().items() if any(trial.state == state for trial in trials)]


def _listed(values: Sequence[Any]) -> str:
    return listed(spelled(value, 3) for value in values)
