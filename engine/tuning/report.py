"""What a study has found so far."""

from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np
import optuna
from optuna.trial import FrozenTrial, TrialState

from ..phrases import phrase, sentences, with_commas
from ..settings import spelled
from .judge import GOALS
from .plan import Plan
from .storage import abandoned
from .studies import plan_of

FAILED_TO_TRAIN = ("diverged", "collapsed")


@dataclass(frozen=True)
class Trial:
    number: int
    state: str  # complete, pruned, diverged, collapsed, running, stopped, failed, or why its settings were refused
    value: float | None  # of a complete one
    settings: dict[str, Any]
    curve: dict[int, float]  # by epoch
    seconds: float
    resampled: tuple[float, ...] = ()  # in a grid: Judge.resampled


@dataclass(frozen=True)
class Report:
    name: str
    plan: Plan
    trials: list[Trial]
    verdict: dict[str, Any] | None  # the best trial and the defaults, on the final share
    budget: dict[str, float]  # the "trials" or "minutes" that the Tune page was asked for

    @property
    def ended(self) -> int:
        return sum(trial.state != "running" for trial in self.trials)

    @property
    def has_running_trial(self) -> bool:
        return self.ended < len(self.trials)

    @property
    def judged(self) -> int:
        """Trials that count against a budget: not those that were cut short and will be tried again."""
        return sum(trial.state not in ("running", "stopped", "failed") for trial in self.trials)

    @property
    def minutes(self) -> float:
        return sum(trial.seconds for trial in self.trials if trial.state != "failed") / 60

    @property
    def spent(self) -> float:
        """The share of the budget that is used; 1 if there is none."""
        used = {"trials": self.judged, "minutes": self.minutes}
        return min(1.0, max((used[kind] / most for kind, most in self.budget.items()), default=1.0))

    @property
    def best(self) -> Trial | None:
        """In a grid, the first seed of the value with the best mean, and not the luckiest seed."""
        complete = [[trial] for trial in self.trials if trial.value is not None]
        groups = self.results().values() if self.plan.seeds else complete
        best = min(groups, key=lambda trials: self.plan.sign * fmean(values_of(trials)), default=None)
        return best[0] if best else None

    def best_so_far(self) -> tuple[list[int], list[float], list[float]]:
        """The complete trials' numbers and values, and the best value up to each."""
        done = {trial.number: trial.value for trial in self.trials if trial.value is not None}
        better = np.minimum if self.plan.sign > 0 else np.maximum
        return list(done), list(done.values()), better.accumulate(list(done.values())).tolist()

    def by_value(self) -> dict[Any, list[Trial]]:
        """For one setting at a time: each value's trials, one a seed."""
        ((name, values),) = self.plan.space.items()
        kept = [trial for trial in self.trials if trial.state not in ("stopped", "failed")]
        return {value: [trial for trial in kept if trial.settings.get(name) == value] for value in values}

    def results(self) -> dict[Any, list[Trial]]:
        """The same, of complete trials. A value that failed from any seed has none: the survivors would flatter it."""
        found = {}
        for value, trials in self.by_value().items():
            complete = [trial for trial in trials if trial.value is not None]
            if complete and not any(trial.state in FAILED_TO_TRAIN for trial in trials):
                found[value] = complete
        return found

    def summary(self) -> str:
        lines = [f"Study {self.name}: {self.ended} trials. Goal: {GOALS[self.plan.goal]}."]
        if self.best:
            lines.append(self.winner(self.best))
        return "\n".join(lines)

    def winner(self, best: Trial) -> str:
        """A search's best trial, and how it did on questions that the search never saw."""
        settings = with_commas(f"{name}={spelled(value, 3)}" for name, value in best.settings.items())
        told = phrase(
            "Best: trial {number}, {value:.2f} ({settings}).", number=best.number, value=best.value, settings=settings
        )
        if not self.verdict:
            return told
        scores = self.verdict["winner"], self.verdict["defaults"]
        winner, defaults = (phrase("no result") if score is None else f"{score:.2f}" for score in scores)
        if self.plan.preview:
            tested = phrase(
                "Trained in full, and on the final share, which the search never saw: {winner}, against {defaults} for "
                "the defaults.",
                winner=winner,
                defaults=defaults,
            )
        else:
            tested = phrase(
                "On the final share, which the search never saw: {winner}, against {defaults} for the defaults.",
                winner=winner,
                defaults=defaults,
            )
        return sentences(told, tested)


def values_of(trials: list[Trial]) -> list[float]:
    return [trial.value for trial in trials if trial.value is not None]


def report(study: optuna.Study) -> Report:
    trials = [_trial(trial) for trial in study.get_trials(False) if trial.state is not TrialState.WAITING]
    if any(trial.state == "running" for trial in trials):
        dead = abandoned(study)
        trials = [replace(trial, state="failed") if trial.number in dead else trial for trial in trials]
    saved = study.user_attrs
    found = Report(study.study_name, plan_of(study), trials, saved.get("verdict"), saved.get("budget", {}))
    stale = found.verdict and found.best and found.verdict["trial"] != found.best.number
    return Report(found.name, found.plan, trials, None, found.budget) if stale else found


def _trial(trial: FrozenTrial) -> Trial:
    state = trial.user_attrs.get("note") or {"FAIL": "failed"}.get(trial.state.name, trial.state.name.lower())
    value = trial.value if trial.state is TrialState.COMPLETE else None
    curve = dict(sorted(trial.intermediate_values.items()))
    resampled = tuple(trial.user_attrs.get("resampled", ()))
    return Trial(trial.number, state, value, trial.params, curve, seconds_at_work(trial), resampled)


def importances(study: optuna.Study) -> dict[str, float]:
    """Each setting's share in what sets the best trials apart. Empty until there are enough trials to say."""
    values = {trial.value for trial in study.get_trials(False, [TrialState.COMPLETE])}
    return optuna.importance.get_param_importances(study) if len(values) >= 5 else {}


def seconds_at_work(trial: FrozenTrial) -> float:
    """Without the time for which it gave way to others on a shared server."""
    return trial.duration.total_seconds() - trial.user_attrs.get("waited", 0.0) if trial.duration else 0.0
